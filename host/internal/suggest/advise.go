package suggest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"cchost/host/internal/history"
	"cchost/host/internal/replay"
)

// A Suggestion is one change, or a few that clear calls only together.
type Suggestion struct {
	// ID stays the same from run to run.
	ID      string `json:"id"`
	Changes []Step `json:"changes"`
	// Gain is what it clears. For several changes, it leaves out what one of them clears alone.
	Gain Gain `json:"gain"`
	// Involved is how many calls it was tried on: those in whose way its subject stands.
	Involved int `json:"involved"`
	// Clears has the distinct calls, the most frequent first.
	Clears []Cleared `json:"clears"`

	changes []Change
	calls   []*call
	breadth breadth
}

// A Step is a change, with its words for the user.
type Step struct {
	Change
	Command string `json:"command"`
	Caution string `json:"caution,omitempty"`
}

// Cleared is a call that a suggestion clears.
type Cleared struct {
	Tool    string `json:"tool"`
	Subject string `json:"subject"`
	Times   int    `json:"times"`
}

// Advice is the outcome of a session.
type Advice struct {
	// Open counts the calls that raised a prompt, or may have, and that cchost leaves to the agent.
	Open Gain `json:"open"`
	// LeftOut is how many of them there was no room to try.
	LeftOut     int           `json:"left_out"`
	Suggestions []*Suggestion `json:"suggestions"`
	// Together is the gain of all the suggestions at once.
	Together Gain `json:"together"`
	// Unknown has the programs that no checker knows. A gain there is an upper bound: it takes every use for a read.
	Unknown []*Suggestion `json:"unknown_programs"`
}

// Advise returns at most limit suggestions, the best first.
func (s *Session) Advise(limit int) (*Advice, error) {
	candidates, err := s.candidates()
	if err != nil {
		return nil, err
	}
	var applicable, toWrite []*Suggestion
	for _, c := range candidates {
		if c.changes[0].Kind == WriteChecker {
			toWrite = append(toWrite, c)
		} else {
			applicable = append(applicable, c)
		}
	}
	a := &Advice{Open: s.open, LeftOut: s.leftOut}
	if a.Suggestions, err = s.best(applicable, limit); err != nil {
		return nil, err
	}
	if a.Unknown, err = s.best(toWrite, limit); err != nil {
		return nil, err
	}
	var all []Change
	for _, suggestion := range a.Suggestions {
		all = append(all, suggestion.changes...)
	}
	slices.SortFunc(all, Change.compare)
	all = slices.Compact(all)
	err = s.try(all, s.involved(all...), func(c *call, _ replay.Result) { a.Together.add(c.Gain) })
	return a, err
}

func (s *Session) candidates() (candidates []*Suggestion, err error) {
	if err := s.indexPlugins(); err != nil {
		return nil, err
	}
	propose := func(calls []*call, changes ...Change) {
		// A rule for an effect lifts a danger that has the very same id.
		if !slices.ContainsFunc(changes, func(c Change) bool { return c.Kind == AllowEffect && s.dangers[c.Subject] }) {
			id, most := sha256.Sum256(fmt.Append(nil, changes)), sum(calls)
			candidates = append(candidates, &Suggestion{ID: fmt.Sprintf("%x", id[:4]), Gain: most, Involved: most.Calls, changes: changes, calls: calls, breadth: s.breadthOf(changes)})
		}
	}
	for change := range s.blocks {
		propose(s.involved(change), change)
	}
	for changes, calls := range s.needs {
		propose(calls, slices.DeleteFunc(changes[:], func(c Change) bool { return c == Change{} })...)
	}
	return candidates, nil
}

// indexPlugins finds the calls that any plugin vouches for. No blocker points to a plugin.
func (s *Session) indexPlugins() error {
	var all []Change
	for _, p := range s.Plugins {
		all = append(all, Change{Kind: TrustPlugin, Subject: p.Name})
	}
	return s.try(all, s.calls, func(c *call, _ replay.Result) {
		for _, change := range all {
			s.blocks[change] = append(s.blocks[change], c)
		}
	})
}

// involved returns the calls that the changes may help, in the order in which they were made.
func (s *Session) involved(changes ...Change) (calls []*call) {
	for _, change := range changes {
		calls = append(calls, s.blocks[change]...)
		if change.Kind == WriteChecker || change.Kind == AllowCommand || change.Target != "" { // these can be very many, and cover no other
			continue
		}
		for other, more := range s.blocks {
			if other != change && change.covers(other) {
				calls = append(calls, more...)
			}
		}
	}
	slices.SortFunc(calls, func(a, b *call) int { return a.order - b.order })
	return slices.Compact(calls)
}

// rank puts the narrower first, and then the better. Until a candidate is measured, its gain is the most that it could be.
func rank(a, b *Suggestion) int {
	return cmp.Or(int(a.breadth-b.breadth), b.Gain.Calls-a.Gain.Calls, b.Gain.Prompts-a.Gain.Prompts, len(a.changes)-len(b.changes), cmp.Compare(a.ID, b.ID))
}

// best measures candidates until none of the rest could be among the best.
func (s *Session) best(candidates []*Suggestion, limit int) ([]*Suggestion, error) {
	slices.SortFunc(candidates, rank)
	best := []*Suggestion{}
	for _, c := range candidates {
		if len(best) == limit && rank(c, best[limit-1]) > 0 {
			break
		}
		if err := s.measure(c); err != nil {
			return nil, err
		}
		if c.Gain.Calls > 0 {
			best = append(best, c)
			slices.SortFunc(best, rank)
			best = best[:min(len(best), limit)]
		}
	}
	return best, nil
}

func (s *Session) measure(c *Suggestion) error {
	c.Gain = Gain{}
	alone := map[*call]bool{}
	for _, change := range c.changes {
		c.Changes = append(c.Changes, Step{change, change.Command(), change.Caution()})
		if len(c.changes) > 1 {
			if err := s.try([]Change{change}, c.calls, func(one *call, _ replay.Result) { alone[one] = true }); err != nil {
				return err
			}
		}
	}
	times := map[Cleared]int{}
	err := s.try(c.changes, c.calls, func(one *call, r replay.Result) {
		if !alone[one] {
			c.Gain.add(one.Gain)
			e := r.Example()
			times[Cleared{Tool: e.Tool, Subject: e.Subject}] += one.Calls
		}
	})
	c.Clears = slices.Collect(maps.Keys(times))
	for i, cleared := range c.Clears {
		c.Clears[i].Times = times[cleared]
	}
	slices.SortFunc(c.Clears, func(a, b Cleared) int {
		return cmp.Or(b.Times-a.Times, cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Tool, b.Tool))
	})
	if c.changes[0].Kind == TrustPlugin {
		c.Involved = c.Gain.Calls // the rest are other plugins'
	}
	return err
}

// try replays calls with the changes applied, and visits those that are then cleared.
func (s *Session) try(changes []Change, calls []*call, cleared func(*call, replay.Result)) error {
	if len(changes) == 0 {
		return nil
	}
	overlay, additions, err := s.stage(changes)
	if err != nil {
		return err
	}
	if s.Progress != nil {
		s.Progress()
	}
	judge, next := replay.NewJudge(s.Engine.Trial(overlay, additions...), s.BinDir, s.Env), 0
	replay.Run(func(add func(*history.Call)) {
		for _, c := range calls {
			add(c.Call)
		}
	}, []*replay.Judge{judge}, func(results []replay.Result) {
		if results[0].Clears() {
			cleared(calls[next], results[0])
		}
		next++
	})
	return nil
}
