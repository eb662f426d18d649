package facts

import (
	"path"
	"slices"
	"strings"
	"sync"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/gitstate"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// An update is what a step does to a repository.
type update struct {
	gitstate.Update
	step *steps.Step
	// elsewhere says that it runs in another work tree, which has a HEAD of its own.
	elsewhere bool
}

// updatesBefore returns the changes to a repository that can come before a step.
func (s *Survey) updatesBefore(step *steps.Step, repo *gitstate.Repository, order func() steps.Order) (updates []update) {
	for _, other := range s.Steps {
		if !other.MayDo(pdk.Repository) || !mayComeFirst(other, step, order) {
			continue
		}
		git := declaredUpdate(other)
		u := update{Update: gitstate.Update{Update: *git.Update, Earlier: order().Before(other, step)}, step: other}
		u.Stages, _ = s.spellOut(u.Stages)
		s.eachRepository(other, git, func(dir string, changed *gitstate.Repository) {
			if changed != nil && changed.Common == repo.Common {
				u.Dir, u.elsewhere = dir, changed.Dir != repo.Dir
				updates = append(updates, u)
			}
		}, func() {
			updates = append(updates, update{Update: gitstate.Update{Update: anyUpdate, Dir: repo.WorkTree}, step: other})
		})
	}
	return updates
}

// mayComeFirst reports whether another step on this machine may run before a step.
func mayComeFirst(other, step *steps.Step, order func() steps.Order) bool {
	return other != step && !other.Remote && !order().Before(step, other)
}

// anyUpdate is what a step may do whose checker does not say.
var anyUpdate = pdk.Update{Stages: []string{pdk.Any}, StagesNew: true, Commits: true, Moves: true, Unstores: true, Branch: pdk.Name}

func declaredUpdate(step *steps.Step) *pdk.Git {
	for _, e := range step.Effects {
		if e.Git != nil && e.Git.Update != nil {
			return e.Git
		}
	}
	return &pdk.Git{Update: &anyUpdate}
}

// pending returns what else the command does to the files that a step shows.
func (s *Survey) pending(step *steps.Step, repo *gitstate.Repository, matters func(name string) bool) (p gitstate.Pending) {
	order := sync.OnceValue(s.Order)
	for _, u := range s.updatesBefore(step, repo, order) {
		u.Moves = u.Moves || u.elsewhere && u.Commits
		p.Updates = append(p.Updates, u.Update)
	}
	alterations := sync.OnceValue(func() []alteration { return s.alterationsBefore(step, order) })
	p.Alters = func(name string) (may, surely bool) {
		name = disk.Join(repo.WorkTree, name)
		for _, a := range alterations() {
			isBeneath := disk.Within(name, a.path) && (a.filter == nil || disk.Selects(a.filter, path.Base(name)))
			may = may || isBeneath || name == a.path
			isCovered := name == a.path || isBeneath && a.whole
			surely = surely || a.earlier && isCovered
		}
		return may, surely
	}
	p.NewFiles = sync.OnceValues(func() ([]string, error) { return s.filesOnDisk(repo, matters) })
	return p
}

// An alteration is a path that a step writes or removes, with what the filter reaches beneath it.
type alteration struct {
	path   string
	filter *pdk.Filter
	// earlier says that it comes first, and whole that nothing beneath the path is spared.
	earlier, whole bool
}

func (s *Survey) alterationsBefore(step *steps.Step, order func() steps.Order) (found []alteration) {
	for _, other := range s.Steps {
		for i := range other.Effects {
			e := &other.Effects[i]
			if !altersContents(e) || !mayComeFirst(other, step, order) {
				continue
			}
			for _, t := range s.affected(other, e) {
				found = append(found, alteration{
					path: s.Files.Resolve(t.Name).Path, filter: t.reach(e.Tree),
					earlier: order().Before(other, step) && !t.Guessed, whole: t.removed && t.Tree == nil,
				})
			}
		}
	}
	return found
}

func altersContents(e *pdk.Effect) bool { return e.Kind == pdk.Delete || WritesContents(e) }

// WritesContents reports whether an effect can change what a file holds.
func WritesContents(e *pdk.Effect) bool {
	return e.Kind == pdk.Write && e.How != pdk.Create && e.How != pdk.Attributes
}

// filesOnDisk returns the paths, from the top, of the work tree's files that matter and are not ignored.
func (s *Survey) filesOnDisk(repo *gitstate.Repository, matters func(name string) bool) (names []string, err error) {
	top := strings.TrimSuffix(repo.WorkTree, "/") + "/"
	err = s.reached(repo.WorkTree, &pdk.Filter{SkipIgnored: true}, s.mattersToReading, func(name string, isLink bool) bool {
		inside := strings.TrimPrefix(path.Clean(name), top)
		isIgnored := !s.changes.mayAlterIgnoring() && disk.Ignored(name, false)
		isOwnFile := !isLink && s.Files.WorkTree(name) == repo.WorkTree && !strings.HasPrefix(inside, ".git/")
		if isOwnFile && !isIgnored && matters(inside) {
			names = append(names, inside)
		}
		return true
	})
	return names, err
}

// spelledOut puts what is known of the holes in a selection of stored files in their place.
func (s *Survey) spelledOut(c pdk.Contents) pdk.Contents {
	var exactOperands, exactPathspecs bool
	c.Operands, exactOperands = s.spellOut(c.Operands)
	c.Pathspecs, exactPathspecs = s.spellOut(c.Pathspecs)
	c.Partial = c.Partial || !exactOperands || !exactPathspecs
	return c
}

// spellOut turns a wildcard's matches into pathspecs of their own, and a listing into pathspecs that cover it.
func (s *Survey) spellOut(args []string) (spelled []string, exact bool) {
	exact = true
	for _, arg := range args {
		before, h, after, _ := steps.CutHole(arg)
		origin := s.Origin(h)
		hasOnePathHole := !pdk.Known(arg) && h.Shape() == pdk.FilePath && pdk.Known(after)
		isListedGlob := origin.OneOf != nil && origin.Glob != ""
		switch {
		case !hasOnePathHole || strings.Contains(before, ":"):
			spelled = append(spelled, arg)
		case isListedGlob && !s.gainsMatches(origin) && !slices.ContainsFunc(origin.OneOf, hasMagic):
			for _, member := range origin.OneOf {
				spelled = append(spelled, before+member+after)
			}
		case origin.Tree != nil && after == "":
			spelled, exact = append(spelled, covering(before, origin.Tree)...), false
		default:
			spelled = append(spelled, arg)
		}
	}
	return spelled, exact
}

func hasMagic(pathspec string) bool { return strings.HasPrefix(pathspec, ":") }

func covering(before string, tree *steps.Tree) (pathspecs []string) {
	for _, root := range tree.Roots {
		if len(tree.Filter.Include) == 0 {
			pathspecs = append(pathspecs, ":(literal)"+before+root)
		}
		for _, name := range tree.Filter.Include {
			pathspecs = append(pathspecs, ":(icase)"+before+root+"/*"+name)
		}
	}
	return pathspecs
}
