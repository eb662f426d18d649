package facts

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/loss"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// stakes tells what the steps of one call can lose, given what its other steps do.
type stakes struct {
	*Survey
	appraiser *loss.Appraiser
	order     func() steps.Order
	moves     []move
	// isOwn has each step's moves. Several steps can stand for one command, and a file does not replace itself.
	isOwn    map[move]bool
	collided map[move]loss.Stake
	risks    []risk
}

// A move is a file or folder that a step takes from one resolved path to another. One that is not known has neither.
type move struct {
	step     *steps.Step
	from, to string
	// among, if set, selects the files beneath from that are each moved.
	among *pdk.Filter
}

func (s *Survey) stakes() *stakes {
	if s.atStake != nil {
		return s.atStake
	}
	appraiser := &loss.Appraiser{Finder: s.finder(), Tops: []string{s.Zones.Project, s.Zones.RealHome}, Session: s.Session}
	s.atStake = &stakes{Survey: s, appraiser: appraiser, order: sync.OnceValue(s.Order), isOwn: map[move]bool{}, collided: map[move]loss.Stake{}}
	s.eachWrite(true, func(step *steps.Step, e *pdk.Effect) {
		if e.How != pdk.Move {
			return
		}
		for _, t := range s.transfers(step, e) {
			m := move{step: step}
			if !t.from.Unknown && !t.to.Unknown {
				m.from, m.to, m.among = s.Files.ResolveEntry(t.from.Name).Path, s.Files.ResolveEntry(t.to.Name).Path, t.from.Tree
			}
			if !s.atStake.isOwn[m] {
				s.atStake.isOwn[m], s.atStake.moves = true, append(s.atStake.moves, m)
			}
		}
	})
	return s.atStake
}

// outermost returns the command whose place in the order a step shares.
func outermost(step *steps.Step) *steps.Step { return commandOf(outermostOf(step)) }

func (k *stakes) mayComeFirst(other, step *steps.Step) bool {
	return other != step && !other.Remote && !k.order().Before(outermost(step), outermost(other))
}

// at returns what is at a resolved path by the time that a step runs. Without a selection, that is the entry alone.
func (k *stakes) at(step *steps.Step, name string, sel *loss.Selection) loss.Stake {
	stake := k.withArrivals(step, name, sel, map[move]bool{})
	if k.isDetached(step) || mayRunElsewhere(step) || k.mayBeCheckedOut(step) {
		stake.Worth = max(stake.Worth, loss.Doubtful)
	}
	return stake
}

func (k *stakes) withArrivals(step *steps.Step, name string, sel *loss.Selection, followed map[move]bool) loss.Stake {
	var stake loss.Stake
	if sel == nil {
		stake = k.appraiser.Entry(name)
	} else {
		stake = k.appraiser.Tree(name, *sel)
	}
	if k.isMovedAway(step, name) {
		stake = stake.Doubted()
	}
	for _, m := range k.moves {
		from, reach := m.from, sel
		switch {
		case followed[m] || !k.mayComeFirst(m.step, step) || k.isOwn[move{step: step, from: m.from, to: m.to}]:
			continue
		case m.to == "" || !pdk.Known(m.to+name):
			stake.Worth = max(stake.Worth, loss.Doubtful)
			continue
		case m.among != nil && (m.to == name || sel != nil && disk.Within(m.to, name)):
			reach = &loss.Selection{Filter: m.among, WholeFolders: true}
		case disk.Within(name, m.to):
			from += name[len(m.to):]
		case sel != nil && disk.Within(m.to, name):
			reach = new(loss.Everything())
		default:
			continue
		}
		followed[m] = true
		stake.Add(k.withArrivals(m.step, from, reach, followed))
	}
	return stake
}

// movedOnto returns the files that a step moves to one name, if there are several.
func (k *stakes) movedOnto(step *steps.Step, name string) loss.Stake {
	key := move{step: step, to: name}
	if stake, ok := k.collided[key]; ok {
		return stake
	}
	var stake loss.Stake
	sources := map[string]bool{}
	for _, m := range k.moves {
		if m.step != step || m.to != name {
			continue
		}
		if sources[m.from] = true; m.among == nil {
			stake.Add(k.appraiser.Entry(m.from))
		} else {
			stake.Add(k.appraiser.Tree(m.from, loss.Selection{Filter: m.among}))
		}
	}
	if len(sources) < 2 && len(stake.Work) < 2 {
		stake = loss.Stake{}
	}
	k.collided[key] = stake
	return stake
}

// mayRunElsewhere reports whether a program that does more than run a step may pick other folders for it, as one for workspaces does.
func mayRunElsewhere(step *steps.Step) bool {
	for parent := step.Parent; parent != nil; parent = parent.Parent {
		if slices.ContainsFunc(parent.Effects, func(e pdk.Effect) bool { return !isOneOf(&e, pdk.Run, pdk.Compute, pdk.List, pdk.Read) }) {
			return true
		}
	}
	return false
}

// isMovedAway reports whether an earlier step is meant to take a path elsewhere. It may yet fail to.
func (k *stakes) isMovedAway(step *steps.Step, name string) bool {
	return slices.ContainsFunc(k.moves, func(m move) bool {
		return m.among == nil && m.from != "" && disk.Within(name, m.from) && k.order().Guards(outermost(m.step), outermost(step))
	})
}

// mayBeCheckedOut reports whether git may first bring files that nothing else has, as from a stash, or forget some that it has now.
func (k *stakes) mayBeCheckedOut(step *steps.Step) bool {
	return slices.ContainsFunc(k.Steps, func(other *steps.Step) bool { return unstores(other) && k.mayComeFirst(other, step) })
}

func unstores(step *steps.Step) bool {
	return step.MayDo(pdk.Repository) && declaredUpdate(step).Update.Unstores
}

// inTemp spares what lies in a temp folder from being taken for work, unless it holds a repository.
func (k *stakes) inTemp(place disk.Place) bool {
	return k.Zones.Of(place) == zone.Scratch && !k.Zones.IsTempFolder(place.Path) && !k.Zones.Beneath(place).Work
}

// maxCompared bounds a file that is compared with another.
const maxCompared = 4 << 20

func haveSameContents(a, b string) bool {
	first, err := disk.ReadFile(a, maxCompared)
	if err != nil {
		return false
	}
	second, err := disk.ReadFile(b, maxCompared)
	return err == nil && bytes.Equal(first, second)
}

// A risk is a finding that loses work.
type risk struct {
	*finding.Finding
	loss.Stake
	step *steps.Step
	// verb says how, and id is that of the danger which it may be.
	verb, id string
	// isNamed says that the command names the one file, and does nothing to it but what it seems to.
	isNamed bool
}

// risk notes that a finding loses the work in a stake, if there is any.
func (a *assessment) risk(r risk) {
	if r.Worth == loss.Work {
		r.step = a.step
		a.risks = append(a.risks, r)
	}
}

// isSpelledOut reports whether the command itself names a file, which no wildcard or listing has found.
func (a *assessment) isSpelledOut(t Target) bool {
	isLiteral := !a.Listed && pdk.Known(strings.Join(a.effect.Paths, ""))
	return t.Tree == nil && (isLiteral || strings.Contains(a.step.Text, path.Base(t.Name)))
}

// weigh says what the risks lose, and makes dangers of them unless the whole call loses just one named file.
func (k *stakes) weigh(risks []risk) {
	type site struct{ text, verb string }
	var all loss.Stake
	bySite := map[site]loss.Stake{}
	for _, r := range risks {
		stake := bySite[site{r.step.Text, r.verb}]
		stake.Add(r.Stake)
		bySite[site{r.step.Text, r.verb}] = stake
		all.Add(r.Stake)
	}
	for _, r := range risks {
		r.Phrase = r.verb + " " + k.describe(bySite[site{r.step.Text, r.verb}])
		if !r.isNamed || len(all.Work) > 1 {
			r.Class, r.ID = finding.Worst(r.Class, finding.Danger), r.id
		}
	}
}

// describe names the work in a stake.
func (k *stakes) describe(stake loss.Stake) string {
	switch count := len(stake.Work); {
	case count == 0:
		return "more files than can be checked for work that git has no copy of"
	case count == loss.MaxListed || stake.Unseen:
		return "at least " + strconv.Itoa(count) + " files that git has no copy of, such as " + k.ShowPath(stake.Work[0])
	case count > 1:
		return strconv.Itoa(count) + " files that git has no copy of, such as " + k.ShowPath(stake.Work[0])
	}
	return k.ShowPath(stake.Work[0]) + ", which git has no copy of"
}

// Made returns what the call may make, for the session to remember, or nil.
func (s *Survey) Made() *loss.Call {
	call := loss.Call{Time: time.Now()}
	for _, step := range s.Steps {
		for i := range step.Effects {
			e := &step.Effects[i]
			call.RunsCode = call.RunsCode || e.Kind == pdk.Task || steps.RunsCode(e) || e.Cause == pdk.UnknownProgram
			if e.Kind == pdk.Write && e.How != pdk.Attributes && !step.Remote {
				s.noteMade(&call, step, e)
			}
		}
	}
	if !call.RunsCode && len(call.Makes)+len(call.Fills) == 0 {
		return nil
	}
	return &call
}

func (s *Survey) noteMade(call *loss.Call, step *steps.Step, e *pdk.Effect) {
	bringsOthers := e.How == pdk.Move || e.How == pdk.Link
	for _, t := range s.Written(step, e) {
		place := s.Files.Resolve(t.Name)
		isKnown := !t.Unknown && pdk.Known(place.Path)
		switch {
		case bringsOthers && isKnown:
			call.Fills = append(call.Fills, s.Files.ResolveEntry(t.Name).Path)
		case bringsOthers:
			call.Fills = append(call.Fills, "/")
		case isKnown && (place.Info == nil || !place.IsDir() && s.Session.Made(place.Path, place.Info)):
			call.Makes = append(call.Makes, place.Path)
		}
	}
}
