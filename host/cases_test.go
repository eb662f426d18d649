package host_test

import (
	"path/filepath"
	"strings"
	"testing"

	"cchost/host"
	"cchost/host/internal/bundler"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/host/internal/engine"
)

// world is a user with a project, and an engine that serves them.
type world struct {
	*host.Engine
	t                      testing.TB
	home, project, managed string
}

func newWorld(t testing.TB) *world {
	w := &world{t: t, home: fixture.Home(t)}
	w.project, w.managed = w.home+"/project", filepath.Dir(w.home)+"/managed"
	var err error
	w.Engine, err = host.New(host.Options{Checkers: embedded.Checkers(), Home: w.home, ManagedDir: w.managed, NoAudit: true})
	fixture.Must(t, err)
	t.Cleanup(w.Close)
	return w
}

func (w *world) session(mode host.Mode) *host.Session {
	s, err := w.NewSession(host.SessionOptions{Project: w.project, Mode: mode, Shell: "bash"})
	fixture.Must(w.t, err)
	return s
}

func TestCases(t *testing.T) {
	if !bundler.IsCurrent(embedded.Checkers()) {
		t.Fatal("the checkers have changed since they were built; run `make bundle`")
	}
	w := newWorld(t)
	fixture.Shell(t, w.home, `export GIT_{AUTHOR,COMMITTER}_{NAME=dev,EMAIL=dev@example.com}
		git branch topic $(git commit-tree -p HEAD -m unmerged HEAD^{tree})
		git worktree add -q ../topic topic && echo work >../topic/draft.md
		git stash store $(git stash create) && echo >>README.md`)
	session := w.session(host.Default)
	ids, err := engine.New(w.home, embedded.Checkers())
	fixture.Must(t, err)
	for _, file := range fixture.CaseFiles(t) {
		folder := filepath.Base(filepath.Dir(filepath.Dir(file)))
		t.Run(folder+"/"+strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			for _, c := range fixture.Cases(t, file) {
				d := session.Check(c.Command)
				if string(d.Class) != c.Expect {
					t.Errorf("line %d: want %s, got %s: %s\n\t%s", c.Line, c.Expect, d.Class, c.Command, d.Reason)
				}
				for _, part := range d.Parts {
					for _, f := range part.Findings {
						if f.Class != host.Failure && f.Kind != "compute" && ids.CheckID(f.ID) != "" {
							t.Errorf("line %d: no rule could name %s; run `make generate bundle`, which finds the handlers' calls of c.ID", c.Line, f.ID)
						}
					}
				}
			}
		})
	}
}

func TestShapes(t *testing.T) {
	session := newWorld(t).session(host.Default)
	for _, c := range fixture.Shapes(t) {
		d := session.Check(c.Command)
		if string(d.Verdict) != c.Expect && (c.Expect != "not-allow" || d.Verdict == host.Allow) {
			t.Errorf("line %d: want %s, got %s: %s\n\t%s", c.Line, c.Expect, d.Verdict, c.Command, d.Reason)
		}
	}
}
