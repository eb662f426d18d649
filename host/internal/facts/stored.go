package facts

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/gitstate"
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// Limits on the search of a repository for what it must not show.
const (
	maxHistoryTime    = 3 * time.Second
	maxSubmoduleDepth = 4
)

// A memoKey stands for what decides which stored files matter. An index is made for one set of zones and rules.
type memoKey struct {
	index         *disk.Index
	top, workTree string
}

var memos, _ = lru.New[memoKey, *gitstate.Memo](8)

// stored judges what git would show of its files and settings.
func (a *assessment) stored() {
	git := a.effect.Git
	if git.Contents == nil && git.Settings == nil {
		return
	}
	a.eachRepository(a.step, git, func(dir string, repo *gitstate.Repository) {
		if git.Settings != nil {
			a.settings(repo, git.Settings)
		}
		if git.Contents != nil && repo != nil {
			a.contents(repo, dir, a.spelledOut(*git.Contents), 0)
		}
	}, func() { a.unsure("shows a part of a repository that could be any") })
}

// unsure notes that a secret may be shown, which is no reason to ask.
func (a *assessment) unsure(phrase string) *finding.Finding {
	f := &finding.Finding{ID: finding.Unpredictable, EffectID: a.effect.ID, Kind: a.effect.Kind, Class: finding.Other, Phrase: phrase, ByZone: true, Blind: true}
	a.findings = append(a.findings, f)
	return f
}

func (s Surroundings) finder() gitstate.Finder {
	return gitstate.Finder{Files: s.Files, Home: s.Zones.RealHome, ConfigHomes: s.Zones.ConfigHomes()}
}

// eachRepository visits each folder that a step may run in, with the repository that git uses there, or nil.
func (s *Survey) eachRepository(step *steps.Step, git *pdk.Git, visit func(dir string, repo *gitstate.Repository), unknown func()) {
	for _, t := range s.Targets(step.Dir, ".") {
		if !t.IsOnePath() || !pdk.Known(git.GitDir+git.WorkTree) {
			unknown()
			continue
		}
		dir := s.Files.Resolve(t.Name).Path
		repo := s.finder().Find(dir)
		if git.GitDir != "" {
			if repo = s.finder().Open(s.Files.Resolve(disk.Join(dir, git.GitDir)).Path); repo != nil {
				repo.WorkTree = dir
			}
		}
		if repo != nil && git.WorkTree != "" {
			repo.WorkTree = s.Files.Resolve(disk.Join(dir, git.WorkTree)).Path
		}
		visit(dir, repo)
	}
}

// pathsOf returns the absolute paths that a stored file goes by.
func pathsOf(repo *gitstate.Repository, name string) []string {
	return slices.Compact([]string{disk.Join(repo.Top, name), disk.Join(repo.WorkTree, name)})
}

// query starts a question about the stored files that a secret's pattern or a rule names.
func (s *Survey) query(repo *gitstate.Repository, dir string) gitstate.Query {
	key := memoKey{s.Index, repo.Top, repo.WorkTree}
	memo, ok := memos.Get(key)
	if !ok {
		memo = &gitstate.Memo{}
		memos.Add(key, memo)
	}
	isNamed := func(name string) bool {
		return s.Zones.IsMixed(name) || s.Zones.IsSecret(name, false) || s.Zones.MayHaveCredentialLines(name) ||
			s.Watched.Restricts(name, false) || s.Watched.Restricts(name, true)
	}
	matters := func(name string) bool { return slices.ContainsFunc(pathsOf(repo, name), isNamed) }
	if s.historyDeadline.IsZero() {
		s.historyDeadline = time.Now().Add(maxHistoryTime)
	}
	return gitstate.Query{WorkingDir: dir, Matters: matters, Memo: memo, Deadline: s.historyDeadline}
}

// dependsOnContents reports whether only what is in a file can keep it from being shown.
func (s *Survey) dependsOnContents(name string) bool {
	if s.Watched.Restricts(name, false) {
		return false
	}
	return s.Zones.IsMixed(name) || s.Zones.IsSettings(name) && !s.Zones.IsSecret(name, false)
}

func (a *assessment) contents(repo *gitstate.Repository, dir string, contents pdk.Contents, depth int) {
	q := a.query(repo, dir)
	q.Contents, q.Pending = contents, a.pending(a.step, repo, q.Matters)
	shown, err := repo.Shown(q)
	switch err = cmp.Or(err, a.judgeShown(repo, shown, q.Deadline)); {
	case errors.Is(err, gitstate.ErrTooLarge):
		f := a.unsure("goes through more history than can be searched for secrets")
		f.ID, f.Class, f.Hint = finding.FailedCheck, finding.Failure, "Name a range of commits, or limit their number with -n."
	case err != nil:
		a.unsure("shows files of a repository that cannot be checked for secrets: " + err.Error())
	}
	for _, folder := range repo.Submodules(&contents) {
		if inner := a.finder().Find(folder); inner != nil && inner.Top == folder && depth < maxSubmoduleDepth {
			a.contents(inner, folder, withinSubmodule(contents), depth+1)
		}
	}
}

// withinSubmodule returns what a command may show of a submodule, whose commits it does not name.
func withinSubmodule(c pdk.Contents) pdk.Contents {
	inner := pdk.Contents{View: pdk.Files, Submodules: true, Partial: c.Partial || len(c.Pathspecs) > 0}
	if c.View != pdk.Files || len(c.Revisions)+len(c.Operands) > 0 {
		inner.Revisions = []string{pdk.Name}
	}
	return inner
}

// trackedButIgnored returns the files of git's index that a walk with the filter passes over, and that can matter.
func (a *assessment) trackedButIgnored(root string, filter *pdk.Filter) (targets []Target) {
	dir := a.Files.Resolve(root).Path
	repo := a.finder().Find(dir)
	if repo == nil {
		return nil
	}
	names, err := repo.Tracked(a.query(repo, dir))
	if err != nil {
		a.unsure("uses the names in an index that cannot be checked for secrets: " + err.Error())
	}
	isShown := shows(a.effect)
	for _, name := range names {
		name = disk.Join(repo.WorkTree, name)
		isReached := disk.Within(name, dir) && disk.Selects(filter, path.Base(name)) && disk.Ignored(name, false)
		if isReached && (a.effect.Kind != pdk.Read || isShown(name)) {
			targets = append(targets, Target{Name: name})
		}
	}
	return targets
}
