package suggest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"cchost/host/internal/agents"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/host/internal/engine"
	"cchost/host/internal/finding"
	"cchost/host/internal/history"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
	"cchost/host/internal/replay"
	"cchost/pdk"
)

func newSetup(t *testing.T) Setup {
	home := fixture.Home(t)
	e, err := engine.New(home, embedded.Checkers())
	fixture.Must(t, err)
	t.Cleanup(e.Checkers.Close)
	e.ManagedDir = home + "/managed"
	return Setup{Engine: e, BinDir: home + "/bin", Env: link.Env{Home: home, Shell: "/bin/bash"}, Dirs: e.Dirs("", "")}
}

// judge takes a command, or the name of a tool after an @, and its address.
func (s Setup) judge(e *engine.Engine, commands []string, visit func(replay.Result)) {
	replay.Run(func(add func(*history.Call)) {
		for _, command := range commands {
			c := agents.Call{Agent: agents.Claude, Mode: policy.Default, Dir: s.Env.Home + "/project", Tool: "Bash", Input: map[string]any{"command": command}}
			if tool, ok := strings.CutPrefix(command, "@"); ok {
				c.Tool, c.Input["url"], _ = strings.Cut(tool, " ")
			}
			add(&history.Call{Call: c})
		}
	}, []*replay.Judge{replay.NewJudge(e, s.BinDir, s.Env)}, func(results []replay.Result) { visit(results[0]) })
}

func TestAdvice(t *testing.T) {
	setup := newSetup(t)
	times := func(n int, command string) []string { return slices.Repeat([]string{command}, n) }
	for name, c := range map[string]struct {
		commands []string
		want     string
	}{
		"the commonest first reason is not the best change": {
			slices.Concat(times(45, "git push && python3 /opt/x.py"), times(1, "git push"), times(5, "acme status -v")),
			"allow 'acme status' 5/5; allow git.push --target main 1/46; allow git.push 1/46; together 6; write acme 5",
		},
		"changes that help only together": {
			slices.Concat(times(3, "touch new && git commit -m x && git push"), times(2, "touch new")),
			"trust 2/5; allow git.push --target main + trust 3/3; together 5",
		},
		"the narrow rule comes first, although it clears less": {
			slices.Concat(times(3, "git push origin main"), []string{"git push origin feat/a", "git push origin feat/b"}),
			"allow git.push --target 'feat/*' 2/2; allow git.push --target main 3/3; allow git.push 5/5; together 5",
		},
		"hosts": {
			[]string{"curl https://docs.example.com/a", "curl -L https://docs.example.com/b", "curl http://192.0.2.1/", "@WebFetch https://example.org/", "@WebFetch https://example.org/a"},
			"allow --tool WebFetch --target example.org 2/2; allow --target docs.example.com 1/1; allow --tool WebFetch 2/2; together 3",
		},
		"what the agent runs by itself": {[]string{"docker inspect web", "ps aux"}, "together 0"},
		"a rule counts for the ids beneath it": {
			[]string{"git stash", "git stash pop"},
			"allow git.stash 2/2; trust 2/2; allow git.stash.pop 1/1; together 2",
		},
		"a folder": {
			[]string{"cat ~/other/plan.txt", "cat ~/.bashrc", "cat ~/.config/app/settings"},
			"allow --path ~/other --access read 1/1; together 1",
		},
		"tools": {
			[]string{"@mcp__tracker__listIssues", "@mcp__db__execute_sql", "@mcp__vault__get_secret", "@mcp__tracker__frobnicate"},
			"allow --tool mcp__tracker__listIssues 1/1; together 1",
		},
		"dangers": {[]string{"git push --force", "cat .env", "rm -rf src", "git reset --hard", "sudo ls"}, "together 0"},
		"arbitrary code": {
			[]string{"python3 /opt/x.py", "bash /opt/x.sh", "docker run alpine", "npm install left-pad", "curl -d a example.com", "kubectl apply -f data.json", "gh api -X POST x"},
			"together 0",
		},
		"what may be an interpreter": {[]string{"acme", "acme -e status", "acme run status", "acme bash status", "acme sync"}, "together 0; write acme 5"},
	} {
		t.Run(name, func(t *testing.T) {
			s := New(setup)
			setup.judge(setup.Engine, c.commands, s.Add)
			advice, err := s.Advise(10)
			fixture.Must(t, err)
			slices.SortStableFunc(advice.Suggestions, func(a, b *Suggestion) int { // the order of equals depends on the folder's name
				if a.Gain != b.Gain || a.breadth != b.breadth {
					return 0
				}
				return a.changes[0].compare(b.changes[0])
			})
			var got []string
			for _, suggestion := range advice.Suggestions {
				var commands []string
				for _, step := range suggestion.Changes {
					commands = append(commands, strings.ReplaceAll(step.Command[strings.LastIndex(step.Command, "cchost ")+len("cchost "):], setup.Env.Home, "~"))
				}
				got = append(got, fmt.Sprintf("%s %d/%d", strings.Join(commands, " + "), suggestion.Gain.Calls, suggestion.Involved))
			}
			got = append(got, fmt.Sprint("together ", advice.Together.Calls))
			for _, unknown := range advice.Unknown {
				got = append(got, fmt.Sprint("write ", unknown.Changes[0].Subject, " ", unknown.Gain.Calls))
			}
			if strings.Join(got, "; ") != c.want {
				t.Errorf("got %s", strings.Join(got, "; "))
			}
		})
	}
}

// Of two changes that clear as many calls, the one with recorded prompts is better, although the other concerns more.
func TestLimitKeepsTheBest(t *testing.T) {
	s := New(newSetup(t))
	s.judge(s.Engine, []string{"git push origin a", "git push origin a && python3 /opt/x.py", "cat ~/other/plan.txt"}, func(r replay.Result) {
		if strings.HasPrefix(r.Subject(), "cat") {
			r.Outcome = history.Approved
		}
		s.Add(r)
	})
	advice, err := s.Advise(1)
	fixture.Must(t, err)
	if best := advice.Suggestions[0]; best.Gain != (Gain{Calls: 1, Prompts: 1}) {
		t.Errorf("got %+v", best)
	}
}

// The checkers' cases hold every danger and every way to run code that they know of. All the
// rules that their harmless cases lead to must together lift none of these.
func TestNoRuleLiftsDangerOrCode(t *testing.T) {
	s := New(newSetup(t))
	var commands []string
	for _, name := range fixture.CaseFiles(t) {
		for _, c := range fixture.Cases(t, name) {
			if c.Expect != string(finding.Read) && c.Expect != string(finding.WideRead) {
				commands = append(commands, c.Command)
			}
		}
	}
	s.judge(s.Engine, commands, s.Add)
	rules := slices.DeleteFunc(slices.Collect(maps.Keys(s.blocks)), func(c Change) bool { return c.Kind != AllowEffect })
	if len(rules) < 10 {
		t.Fatalf("only %v", rules)
	}
	commands = slices.DeleteFunc(commands, func(command string) bool { // to save time
		return !slices.ContainsFunc(rules, func(rule Change) bool { return strings.Contains(command, strings.Split(rule.Subject, ".")[0]) })
	})
	overlay, _, err := s.stage(rules)
	fixture.Must(t, err)
	s.judge(s.Engine.Trial(overlay), commands, func(r replay.Result) {
		for _, part := range r.Decision.Parts {
			for _, f := range part.Findings {
				runsCode := f.Kind == pdk.Exec || f.Kind == pdk.Task || f.Kind == pdk.Unknown
				if f.Verdict == policy.Allow && f.Class != finding.Read && (f.Class == finding.Danger || runsCode) {
					t.Errorf("%s: %s lifts %s, which %s", r.Subject(), f.Rule, f.ID, f.Phrase)
				}
			}
		}
	})
}
