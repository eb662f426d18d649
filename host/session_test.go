package host_test

import (
	"testing"

	"cchost/host"
	"cchost/host/internal/dev/fixture"
)

func TestWhatASessionMadeIsNoLoss(t *testing.T) {
	type turn struct {
		// run is decided and then run. A person does byHand.
		run, byHand string
	}
	w := newWorld(t)
	for name, test := range map[string]struct {
		turns   []turn
		command string
		want    host.Class
	}{
		"its own file":          {[]turn{{run: "echo x >a.md"}}, "rm a.md", host.Edit},
		"its own files":         {[]turn{{run: "echo x >a.md"}, {run: "echo y >>a.md; cp a.md b.md"}}, "rm a.md b.md", host.Edit},
		"its own folder":        {[]turn{{run: "mkdir d"}, {run: "echo x >d/a.md"}}, "rm -r d", host.Edit},
		"git clean":             {[]turn{{run: "mkdir d && echo x >d/a.md"}}, "git clean -fd d", host.Task},
		"a person's files":      {[]turn{{byHand: "echo x >a.md; echo y >b.md"}}, "rm a.md b.md", host.Danger},
		"an edit of a person's": {[]turn{{byHand: "echo x >a.md"}, {run: "echo y >>a.md"}}, "rm a.md", host.Other},
		"an edit of git's":      {[]turn{{run: "echo y >>package.json"}}, "git restore package.json", host.Danger},
		"changed much later":    {[]turn{{run: "echo x >a.md"}, {byHand: "touch -t 209901010000 a.md"}}, "rm a.md", host.Other},
		"work moved onto it":    {[]turn{{run: "echo x >a.md"}, {byHand: "echo y >b.md"}, {run: "mv b.md a.md"}}, "rm a.md", host.Other},
		"work moved into it":    {[]turn{{run: "mkdir d"}, {byHand: "echo y >b.md"}, {run: "mv b.md d"}}, "rm -r d", host.Danger},
		"what its code made":    {[]turn{{byHand: "echo 'sleep 0.1; for n in a b; do echo x >$n.png; done' >plot.sh"}, {run: "sh plot.sh"}}, "rm *.png", host.Other},
		"older than its code":   {[]turn{{byHand: "echo x >a.png; echo x >b.png; echo : >plot.sh"}, {run: "sh plot.sh"}}, "rm *.png", host.Danger},
	} {
		t.Run(name, func(t *testing.T) {
			fixture.Shell(t, w.home, "git clean -fdq")
			home, s := w.home, w.sessionNamed(name)
			for _, turn := range test.turns {
				if turn.run != "" {
					s.Check(turn.run)
				}
				fixture.Shell(t, home, turn.run+turn.byHand)
			}
			if d := s.Check(test.command); d.Class != test.want {
				t.Errorf("got %s: %s", d.Class, d.Reason)
			}
		})
	}
}

func (w *world) sessionNamed(id string) *host.Session {
	s, err := w.NewSession(host.SessionOptions{ID: id, Project: w.project})
	fixture.Must(w.t, err)
	return s
}

func TestWhatAnotherSessionMadeIsWork(t *testing.T) {
	w := newWorld(t)
	maker, other := w.sessionNamed("one"), w.sessionNamed("two")
	maker.Check("echo x >a.md")
	fixture.Shell(t, w.home, "echo x >a.md")
	if own, foreign := maker.Check("rm a.md"), other.Check("rm a.md"); own.Class != host.Edit || foreign.Class != host.Other {
		t.Errorf("got %s and %s", own.Class, foreign.Class)
	}
}
