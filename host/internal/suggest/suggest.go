// Package suggest finds the changes of configuration that would have saved the most prompts.
//
// What stands in a call's way only names candidates, since several things can stand in the way
// of one call. A candidate's gain is measured by replaying the calls with the change applied.
package suggest

import (
	"crypto/sha256"
	"encoding/json"
	"slices"

	"cchost/host/internal/config"
	"cchost/host/internal/engine"
	"cchost/host/internal/finding"
	"cchost/host/internal/history"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
	"cchost/host/internal/replay"
	"cchost/pdk/pack"
)

const (
	// maxHeld is how many bytes of distinct calls are kept for the trials, each counting for callOverhead more than its input.
	maxHeld      = 32 << 20
	callOverhead = 700
	// maxCombined is how many changes one suggestion may hold.
	maxCombined = 3
)

// A Setup is the cchost for which changes are tried.
type Setup struct {
	Engine *engine.Engine
	BinDir string
	Env    link.Env
	Dirs   config.Dirs
	// Find, if set, returns a checker that can be installed for a program, or nil.
	Find    func(program string) *pack.Archive
	Plugins []Plugin
	// Progress, if set, hears of each trial.
	Progress func()
}

// A Session collects results, and then ranks changes.
type Session struct {
	Setup
	open    Gain
	leftOut int
	held    int
	calls   []*call
	byKey   map[[sha256.Size]byte]*call
	// blocks holds the calls that each change may help, and needs those that may take several.
	blocks map[Change][]*call
	needs  map[[maxCombined]Change][]*call
	// dangers holds the ids that were seen as a danger.
	dangers map[string]bool
	// targeted holds the rules that could be given a target.
	targeted map[Change]bool
	checkers map[string]string
	packages map[Change]*pack.Archive
}

// A call stands for all the calls that are judged alike.
type call struct {
	*history.Call
	Gain
	order int
}

// A Gain counts calls that the hook leaves to the agent's gate.
type Gain struct {
	// Calls is the sum of Prompts, which are recorded, and of the calls that do not record whether they raised one.
	Calls   int `json:"calls"`
	Prompts int `json:"prompts"`
}

func (g *Gain) add(other Gain) { g.Calls, g.Prompts = g.Calls+other.Calls, g.Prompts+other.Prompts }

func sum(calls []*call) (g Gain) {
	for _, c := range calls {
		g.add(c.Gain)
	}
	return g
}

// New starts a session.
func New(setup Setup) *Session {
	return &Session{
		Setup: setup, byKey: map[[sha256.Size]byte]*call{}, blocks: map[Change][]*call{}, needs: map[[maxCombined]Change][]*call{},
		dangers: map[string]bool{}, targeted: map[Change]bool{}, checkers: map[string]string{}, packages: map[Change]*pack.Archive{},
	}
}

// mayPrompt reports whether a call that the hook passes on did raise a prompt, or may have.
func mayPrompt(r replay.Result) bool {
	if r.Decision.Verdict != policy.Pass || !r.CanAllow || r.Bucket() == replay.Workings {
		return false
	} else if r.Unaided() != "" {
		return r.Unaided() == policy.Ask
	}
	promptless := r.Mode == policy.BypassPermissions || r.Mode == policy.Auto || r.Mode == policy.DontAsk
	return !promptless
}

// Add takes the result of a call under the present configuration.
func (s *Session) Add(r replay.Result) {
	for _, f := range r.Blockers() {
		if f.Class == finding.Danger || f.Class == finding.Catastrophe {
			s.dangers[f.ID] = true
		}
	}
	if !mayPrompt(r) {
		return
	}
	gain := Gain{Calls: 1}
	if r.Outcome.Prompted() {
		gain.Prompts = 1
	}
	s.open.add(gain)
	dropBodies(r)
	encoded, _ := json.Marshal([]any{r.Agent, r.Mode, r.Project, r.Dir, r.Tool, r.Input}) // it was decoded from JSON
	key := sha256.Sum256(encoded)
	if s.byKey[key] == nil {
		if s.held+len(encoded)+callOverhead > maxHeld {
			s.leftOut++
			return
		}
		s.held, r.Size = s.held+len(encoded)+callOverhead, len(encoded)
		s.byKey[key] = &call{Call: r.Call, order: len(s.calls)}
		s.calls = append(s.calls, s.byKey[key])
		s.index(s.byKey[key], r)
	}
	s.byKey[key].add(gain)
}

// dropBodies removes the inputs that no verdict depends on, and that make calls large or unlike.
func dropBodies(r replay.Result) {
	if m := r.Decision.Metadata; m != nil {
		for _, key := range []string{"content", "old_string", "new_string", "new_source", "edits", "description", "prompt", "timeout"} {
			if !slices.Contains([]string{m.Command, m.Path, m.URL, m.Pattern, m.Include}, key) {
				delete(r.Input, key)
			}
		}
	}
}

func (s *Session) index(c *call, r replay.Result) {
	var needed []Change
	curable := true
	for part, f := range r.Blockers() {
		changes := s.remedies(r, part, f)
		for _, change := range changes {
			if known := s.blocks[change]; len(known) == 0 || known[len(known)-1] != c {
				s.blocks[change] = append(known, c)
			}
		}
		curable = curable && len(changes) > 0 && changes[0].Kind != WriteChecker
		if curable {
			needed = append(needed, changes[0])
		}
	}
	if slices.ContainsFunc(needed, func(c Change) bool { return c.Kind == TrustProject }) {
		// Trust lifts the changes of the repository too.
		needed = slices.DeleteFunc(needed, func(other Change) bool {
			return other.Kind == AllowEffect && blocksAsTask(r, other.Subject)
		})
	}
	slices.SortFunc(needed, Change.compare)
	needed = slices.Compact(needed)
	if curable && len(needed) > 1 && len(needed) <= maxCombined {
		var key [maxCombined]Change
		copy(key[:], needed)
		s.needs[key] = append(s.needs[key], c)
	}
}

func blocksAsTask(r replay.Result, id string) bool {
	for _, f := range r.Blockers() {
		if f.ID == id && f.Class == finding.Task {
			return true
		}
	}
	return false
}
