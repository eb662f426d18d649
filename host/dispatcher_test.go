package host_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"cchost/host"
	"cchost/host/internal/config"
	"cchost/host/internal/dev/fixture"
)

func echo(_ context.Context, call host.Call) (any, error) { return call.Input["script"], nil }

func TestRegister(t *testing.T) {
	d := host.NewDispatcher(nil)
	for _, metadata := range []host.Metadata{
		{}, {ReadOnly: true}, {Danger: "tiny"}, {Danger: "low", Leave: true}, {Danger: "low", ReadOnly: true, Leave: true, Command: "script"},
	} {
		if err := d.Register("x", metadata, echo); !errors.Is(err, host.ErrMetadata) {
			t.Errorf("%+v: %v", metadata, err)
		}
	}
	fixture.Must(t, d.Register("x", host.Metadata{Danger: "low"}, echo))
	if d.Register("x", host.Metadata{Danger: "none", ReadOnly: true}, echo) == nil {
		t.Error("a tool was registered twice")
	}
}

func TestDispatch(t *testing.T) {
	w := newWorld(t)
	broken := errors.New("no terminal")
	yes := func(*host.Session, host.Call) (bool, error) { return true, nil }
	for name, c := range map[string]struct {
		mode    host.Mode
		tool    string
		script  any
		approve func(*host.Session, host.Call) (bool, error)
		asked   int
		want    error
	}{
		"read":         {host.Plan, "sh", "ls", yes, 0, nil},
		"pass":         {"", "sh", "touch x", yes, 1, nil},
		"ask":          {"", "sh", "cat .env", yes, 1, nil},
		"deny":         {host.Plan, "sh", "touch x", yes, 0, host.ErrDenied},
		"unregistered": {"", "Bash", "ls", yes, 0, host.ErrUnregistered},
		"bad input":    {"", "sh", 1, yes, 0, host.ErrEvaluation},
		"not JSON":     {"", "sh", func() {}, yes, 0, host.ErrEvaluation},
		"no approver":  {host.BypassPermissions, "sh", "touch x", nil, 0, host.ErrNoApprover},
		"dontAsk":      {host.DontAsk, "sh", "touch x", yes, 0, host.ErrNoApprover},
		"refused":      {"", "sh", "touch x", func(*host.Session, host.Call) (bool, error) { return false, nil }, 1, host.ErrRejected},
		"failed":       {"", "sh", "touch x", func(*host.Session, host.Call) (bool, error) { return true, broken }, 1, broken},
		"input changed": {"", "sh", "touch x", func(_ *host.Session, call host.Call) (bool, error) {
			call.Input["script"] = "touch y"
			return true, nil
		}, 1, nil},
		"mode changed": {"", "sh", "touch x", func(s *host.Session, _ host.Call) (bool, error) {
			s.SetMode(host.Plan)
			return true, nil
		}, 1, host.ErrDenied},
		"folder changed": {"", "sh", "acme", func(s *host.Session, _ host.Call) (bool, error) {
			s.Chdir(w.project + "/src")
			return true, nil
		}, 2, nil},
	} {
		session, asked := w.session(c.mode), 0
		var approver host.Approver
		if c.approve != nil {
			approver = func(_ context.Context, call host.Call, _ *host.Decision) (bool, error) {
				asked++
				return c.approve(session, call)
			}
		}
		d := host.NewDispatcher(approver)
		fixture.Must(t, d.Register("sh", host.Metadata{Danger: "medium", Command: "script"}, echo))
		ran, err := d.Dispatch(t.Context(), session, c.tool, map[string]any{"script": c.script})
		if !errors.Is(err, c.want) || asked != c.asked || err == nil && ran != c.script || err != nil && (ran != nil || !errors.As(err, new(*host.DeniedError))) {
			t.Errorf("%s: ran %v, asked %d times: %v", name, ran, asked, err)
		}
	}
}

func TestSessionDir(t *testing.T) {
	w := newWorld(t)
	s := w.session(host.Default)
	for _, c := range []struct {
		to, want string
		verdict  host.Verdict
	}{
		{".", w.project, host.Allow},
		{"src", w.project + "/src", host.Allow},
		{w.home + "/.ssh", w.home + "/.ssh", host.Ask},
	} {
		s.Chdir(c.to)
		if d := s.Check("cat config"); s.Dir() != c.want || d.Verdict != c.verdict {
			t.Errorf("after Chdir(%q): in %s, %s: %s", c.to, s.Dir(), d.Verdict, d.Reason)
		}
	}
}

// Run it with -race.
func TestConcurrentSessions(t *testing.T) {
	w := newWorld(t)
	projects, tables := []string{w.project, w.home + "/trusted", w.home + "/prod"}, []string{devTable, trustedTable, prodTable}
	fixture.Shell(t, w.home, `git clone -q . ../trusted; git clone -q . ../prod; echo 'profile = "prod"' > ../prod/checkers.toml; echo | tee -a ../{trusted,prod}/notes.txt`)
	fixture.Must(t, config.ChangeTrust(config.DirsOf(w.home, ""), projects[1], func(g *config.Grant) { g.Tasks = true }))
	var group sync.WaitGroup
	for i := range 64 {
		s, err := w.NewSession(host.SessionOptions{Project: projects[i%3], Mode: allModes[i%7]})
		fixture.Must(t, err)
		group.Go(func() {
			cells(tables[i%3], func(class host.Class, mode host.Mode, want host.Verdict) {
				if mode != s.Mode() {
					return
				}
				// The number keeps replies out of the memo.
				if d := s.Check(fmt.Sprintf("ls %d; %s", i, ofClass[class])); d.Verdict != want {
					t.Errorf("%s, %s, %s: want %s, got %s: %s", projects[i%3], mode, class, want, d.Verdict, d.Reason)
				}
			})
		})
	}
	group.Wait()
}
