package facts

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"cchost/host/internal/facts/contents"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// maxRevisions bounds how often a call is analysed again.
const maxRevisions = 4

var errUnsettled = errors.New("what its checkers ask keeps changing with what it writes")

// Revise corrects the answers that will not hold by the time their steps run, and reports whether the call must be
// analysed again. Only a whole analysis can tell: in a loop or beside a job, a later step may come first.
func (a *Answerer) Revise(s *Survey) bool {
	if len(a.given) == 0 || s.Err != nil {
		return false
	}
	order := sync.OnceValue(s.Order)
	due, isStale := map[questionKey]steps.Fact{}, false
	for _, step := range s.Steps {
		for _, fact := range step.Facts {
			key, then := keyOf(fact.Dir, fact.Question), s.answerAt(step, fact, order)
			// Steps that ask the same must get the same.
			if other, isAsked := due[key]; isAsked && !isSame(other.Answer, then) {
				then = pdk.Answer{Question: fact.Question}
			}
			due[key] = steps.Fact{Answer: then, Dir: fact.Dir}
		}
	}
	for key, fact := range due {
		given := a.given[key]
		isWithdrawn := given.Status == "" && a.revisions > 0 // which is never wrong, and ends the revising
		if !isSame(given, fact.Answer) && !isWithdrawn {
			a.give(fact.Dir, fact.Answer)
			isStale = true
		}
	}
	if a.revisions++; isStale && a.revisions > maxRevisions {
		s.Err = cmp.Or(s.Err, errUnsettled)
		return false
	}
	return isStale
}

func isSame(a, b pdk.Answer) bool { return a.Status == b.Status && a.Text == b.Text }

// answerAt returns what holds when a step runs.
func (s *Survey) answerAt(step *steps.Step, fact steps.Fact, order func() steps.Order) pdk.Answer {
	q, unknown := fact.Question, pdk.Answer{Question: fact.Question}
	name := s.pathOf(fact.Dir, q)
	if name == "" {
		return unknown
	}
	earlier := slices.DeleteFunc(slices.Clone(s.Steps), func(other *steps.Step) bool {
		return other == step || other.Remote || follows(order(), step, other)
	})
	// A file's text only tightens, so it is better told than kept back on a suspicion.
	if q.Topic != pdk.FileText && (s.isDetached(step) || slices.ContainsFunc(earlier, s.mayChangeAnything)) {
		return unknown
	}
	place := s.Files.Resolve(name)
	if !isAboutFile(q) {
		return s.repositoryAnswerAt(step, q, place, earlier)
	}
	writers := s.writersOf(place.Path, earlier)
	switch {
	case q.Topic == pdk.Setting && slices.ContainsFunc(earlier, func(other *steps.Step) bool { return other.MayDo(pdk.Repository) }):
		return unknown
	case s.changes.obscures(step, place.Path, false):
		return unknown
	case len(writers) == 0:
		return s.answerNow(fact.Dir, q)
	case len(writers) > 1, q.Topic != pdk.FileText, s.withholds(q, name, place):
		return unknown
	case s.surelyFills(writers[0], place.Path) && order().Before(commandOf(writers[0]), step):
		return contents.Answer(q, place.Path, []byte(writers[0].Contents[0]))
	}
	return unknown
}

// follows reports whether another step surely starts after one, or is started by one that runs only once.
func follows(order steps.Order, step, other *steps.Step) bool {
	return order.Before(step, outermostOf(commandOf(other))) || other.Parent == step && order.RunsOnce(step)
}

func outermostOf(step *steps.Step) *steps.Step {
	for step.Parent != nil {
		step = step.Parent
	}
	return step
}

// commandOf returns the one command that a redirect belongs to, which has a place in the order, or else the step itself.
func commandOf(step *steps.Step) *steps.Step {
	if step.Args == nil && len(step.Sources) == 1 {
		return step.Sources[0]
	}
	return step
}

func (s *Survey) repositoryAnswerAt(step *steps.Step, q pdk.Question, dir disk.Place, earlier []*steps.Step) pdk.Answer {
	repo, unknown := s.finder().Find(dir.Path), pdk.Answer{Question: q}
	if repo == nil || dir.Info == nil || dir.PerProcess {
		return unknown
	}
	for _, file := range []string{repo.Dir + "/HEAD", repo.Common + "/config", dir.Path + "/.git"} {
		if len(s.writersOf(file, earlier)) > 0 {
			return unknown
		}
	}
	if len(s.updatesBefore(step, repo, s.Order)) == 0 {
		return repositoryAnswer(q, repo)
	}
	branches := s.branchesAt(step, repo)
	if q.Topic != pdk.CurrentBranch || len(branches) != 1 || branches[0].name == "" || !contents.IsFit(branches[0].name) {
		return unknown
	}
	return pdk.Answer{Question: q, Status: pdk.Found, Text: branches[0].name}
}

// mayChangeAnything reports whether a step can change files that its effects do not name.
func (s *Survey) mayChangeAnything(step *steps.Step) bool {
	return step.Err != nil || slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool {
		isOpaque := slices.Contains([]pdk.Kind{pdk.Exec, pdk.Task, pdk.Unknown, pdk.System, pdk.Secret}, e.Kind)
		return (isOpaque || altersContents(&e) && len(e.Paths) == 0) && s.Holds(step, e.When)
	})
}

// writersOf returns those of the steps whose effects name a resolved file, or a folder above it, to change it.
func (s *Survey) writersOf(file string, among []*steps.Step) []*steps.Step {
	return slices.DeleteFunc(slices.Clone(among), func(step *steps.Step) bool {
		return !slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { return s.changesFile(step, &e, file) })
	})
}

func (s *Survey) changesFile(step *steps.Step, e *pdk.Effect, file string) bool {
	if !altersContents(e) && e.How != pdk.Create {
		return false
	}
	names := e.Paths
	if e.How == pdk.Move {
		names = slices.Concat(names, e.From)
	}
	reaches := func(t Target) bool {
		changed := s.Files.Resolve(t.Name).Path
		if t.Unknown || !pdk.Known(changed) && s.Files.Lstat(file) == nil {
			return !s.IsFresh(t.Name)
		}
		return changed == file || e.How != pdk.Create && disk.Within(file, changed)
	}
	return slices.ContainsFunc(names, func(name string) bool { return slices.ContainsFunc(s.Targets(step.Dir, name), reaches) })
}

// surelyFills reports whether the command spells out all that a step leaves in a resolved file.
func (s *Survey) surelyFills(step *steps.Step, file string) bool {
	if len(step.Contents) != 1 || step.Appends || step.Args != nil || len(step.Effects[0].Paths) != 1 {
		return false
	}
	name := disk.Join(step.Dir, step.Effects[0].Paths[0])
	return pdk.Known(name) && s.Files.Resolve(name).Path == file
}
