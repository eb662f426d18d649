package replay_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"cchost/host/internal/agents"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/host/internal/engine"
	"cchost/host/internal/history"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
	"cchost/host/internal/replay"
	"cchost/host/internal/sandbox"
)

func newJudges(t testing.TB) (judges []*replay.Judge, home string) {
	home = fixture.Home(t)
	e, err := engine.New(home, embedded.Checkers())
	fixture.Must(t, err)
	t.Cleanup(e.Checkers.Close)
	e.ManagedDir = home + "/managed"
	return []*replay.Judge{replay.NewJudge(e, home+"/bin", link.Env{Home: home, Shell: "/bin/bash"})}, home
}

func TestReport(t *testing.T) {
	judges, home := newJudges(t)
	calls := []struct {
		mode    policy.Mode
		outcome history.Outcome
		command string
		bucket  replay.Bucket
	}{
		{"default", history.Approved, "cat notes.txt | wc -l", replay.ByShape},
		{"default", history.Refused, "ls src", replay.ByShape},
		{"default", history.Unanswered, "touch new", replay.Gated},
		{"plan", history.Approved, "touch new", replay.Gated},
		{"plan", history.Unrecorded, "acme sync", replay.LeftOver},
		{"default", history.Approved, "touch new; acme sync", replay.LeftOver},
		{"default", history.Unasked, "cat .env", replay.Gated},
		{"default", history.Blocked, "cat .env; acme sync", replay.Gated},
		{"default", history.HookAllowed, "touch new", replay.Gated},
		{"default", history.Unrecorded, "ls", replay.ByShape},
	}
	var report replay.Report
	replay.Run(func(add func(*history.Call)) {
		for _, c := range calls {
			add(&history.Call{Outcome: c.outcome, Call: agents.Call{
				Agent: agents.Claude, Mode: c.mode, Dir: home + "/project", Tool: "Bash", Input: map[string]any{"command": c.command},
			}})
		}
	}, judges, func(results []replay.Result) {
		if want := calls[report.Calls]; results[0].Bucket() != want.bucket {
			t.Errorf("%v is %s", want, results[0].Bucket())
		}
		report.Add(results[0])
	})
	p := report.Prompts
	got := fmt.Sprintf("%d+%d+%d calls; %d recorded: %d-%d-%d+%d=%d, %d estimated, %d overruled; %d dangers, %d unasked",
		report.Cleared.Shape, report.Gated, report.LeftOver, p.Recorded, p.Before, p.Cleared, p.Denied, p.Added, p.After,
		p.Estimated, p.Overruled.Calls, report.Dangers.Caught, report.Dangers.RanUnasked)
	if want := "3+5+2 calls; 7 recorded: 7-2-2+1=4, 3 estimated, 1 overruled; 2 dangers, 1 unasked"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// BenchmarkReplay reads and judges a transcript of the model-labelled commands, each with 4 KB of output.
// Each pass has new checkers, so that no reply is memoised from the pass before.
func BenchmarkReplay(b *testing.B) {
	home := fixture.Home(b)
	var transcript strings.Builder
	shapes := fixture.Shapes(b)
	for i, c := range shapes {
		command, _ := json.Marshal(c.Command)
		fmt.Fprintf(&transcript, `{"type":"assistant","cwd":"%s/project","message":{"content":[{"type":"tool_use","id":"%d","name":"Bash","input":{"command":%s}}]}}`+"\n", home, i, command)
		fmt.Fprintf(&transcript, `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"%d","content":"%s"}]}}`+"\n", i, strings.Repeat(`some output\n`, 315))
	}
	fixture.Write(b, home+"/session.jsonl", transcript.String())
	b.SetBytes(int64(transcript.Len()))
	for b.Loop() {
		b.StopTimer()
		e, err := engine.New(home, embedded.Checkers())
		fixture.Must(b, err)
		fixture.Must(b, e.Checkers.Warm(func(*sandbox.Checker) {}))
		judges := []*replay.Judge{replay.NewJudge(e, home+"/bin", link.Env{Home: home, Shell: "/bin/bash"})}
		b.StartTimer()
		var report replay.Report
		replay.Run(func(add func(*history.Call)) {
			new(history.Reader).Read([]history.File{{Name: home + "/session.jsonl"}}, add)
		}, judges, func(results []replay.Result) { report.Add(results[0]) })
		b.StopTimer()
		if e.Checkers.Close(); report.Calls != len(shapes) {
			b.Fatalf("%d calls", report.Calls)
		}
		b.StartTimer()
	}
	b.ReportMetric(float64(b.N*len(shapes))/b.Elapsed().Seconds(), "commands/s")
}

// TestOwnGate in dev/proof/clients holds the same cases against the real client.
func TestEstimateOfTheAgentsOwnGate(t *testing.T) {
	judges, home := newJudges(t)
	for _, c := range fixture.GateCases(t, home) {
		call := agents.Call{Agent: agents.Claude, Mode: policy.Mode(c.Mode), Dir: home + "/project", Tool: c.Tool, Input: c.Input}
		if got := judges[0].Unaided(link.Env{Home: home}, call); (got == policy.Ask) != c.Asks {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestOnlyPromptsCountAsSaved(t *testing.T) {
	judges, home := newJudges(t)
	shell := func(session string, mode policy.Mode, command string) agents.Call {
		return agents.Call{Agent: agents.Claude, Session: session, Mode: mode, Tool: "Bash", Input: map[string]any{"command": command}}
	}
	write := func(mode policy.Mode, file string) agents.Call {
		return agents.Call{Agent: agents.Claude, Session: "b", Mode: mode, Tool: "Write", Input: map[string]any{"file_path": file}}
	}
	var report replay.Report
	replay.Run(func(add func(*history.Call)) {
		for _, c := range []agents.Call{
			shell("a", policy.Default, "ls"), shell("a", policy.Default, "git -C src status"), shell("a", policy.Default, "git push"),
			shell("b", policy.BypassPermissions, "git -C src status"), shell("b", policy.BypassPermissions, "git push --force"),
			write(policy.Default, home+"/.claude/plans/a.md"), write(policy.Plan, "/Users/other/.claude/plans/a.md"),
			{Agent: agents.Codex, Session: "c", Mode: policy.Default, Tool: "Bash", Input: map[string]any{"command": "git push"}},
		} {
			c.Dir = home + "/project"
			add(&history.Call{Call: c})
		}
	}, judges, func(results []replay.Result) { report.Add(results[0]) })
	got := fmt.Sprintf("%d cleared, %d anyway, %d workings", report.Cleared.Shape, report.Cleared.Anyway, report.Workings)
	for _, s := range report.Prompts.Sessions.Sorted() {
		got += fmt.Sprintf("; %s %d to %d", s.ID, s.Before, s.After)
	}
	if want := "3 cleared, 2 anyway, 2 workings; a 2 to 1; b 0 to 1"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
