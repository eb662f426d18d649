package engine

import (
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"cchost/host/internal/config"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/host/internal/rules"
	"cchost/host/internal/text"
)

func newEngine(t testing.TB) *Engine {
	e, err := New(fixture.Home(t), embedded.Checkers())
	fixture.Must(t, err)
	e.ManagedDir = path.Dir(e.Home) + "/managed"
	t.Cleanup(e.Checkers.Close)
	return e
}

func (e *Engine) bash(command string) *Request {
	return &Request{Shell: "bash", Project: e.Home + "/project", Call: Call{Tool: "Bash", Input: map[string]any{"command": command}, Mode: policy.Default, Dir: e.Home + "/project"}}
}

func (e *Engine) expect(t *testing.T, r *Request, want policy.Verdict) {
	t.Helper()
	if d := e.Decide(r); d.Verdict != want {
		t.Errorf("%v in %s: want %s, got %s: %s", r.Input, r.Mode, want, d.Verdict, d.Reason)
	}
}

func TestAgentRules(t *testing.T) {
	e := newEngine(t)
	fixture.Write(t, e.Home+"/.config/cchost/checkers.toml", "allow = [{effect = 'git.push'}, {command = 'acme'}, {path = '~/other'}]")
	var agents rules.List
	add := func(verdict policy.Verdict, rule config.Rule, wildcard string) {
		r := rules.New(rule, verdict, "settings.json", zone.Site{Home: e.Home, Project: e.Home + "/project"})
		agents = append(agents, r.AsAgents("", wildcard))
	}
	for _, command := range []string{"npm test", "git reset", "cat", "touch", "rm"} {
		add(policy.Allow, config.Rule{Command: command}, "")
	}
	add(policy.Allow, config.Rule{}, "git reset --hard")
	add(policy.Allow, config.Rule{Path: "./.env"}, "")
	add(policy.Ask, config.Rule{Command: "git push"}, "")
	add(policy.Deny, config.Rule{}, "acme * --prod")
	add(policy.Deny, config.Rule{}, "ls * | wc -l")
	add(policy.Deny, config.Rule{Path: "~/other/**", Access: "read"}, "")
	add(policy.Deny, config.Rule{Path: "notes.txt", Access: "read"}, "")
	for _, c := range []struct {
		want    policy.Verdict
		mode    policy.Mode
		command string
	}{
		{policy.Allow, policy.Default, `cd "$(git rev-parse --show-toplevel)" && npm test 2>&1 | tail`},
		{policy.Allow, policy.Default, "touch x"},
		{policy.Pass, policy.Default, "npm test && npm publish-all"},
		{policy.Pass, policy.Default, "npm test > out.txt"},
		{policy.Pass, policy.Default, "NODE_OPTIONS=-rx npm test"},
		{policy.Pass, policy.Default, "cd ~ && npm test"},
		{policy.Pass, policy.Default, "touch ~/x"},
		{policy.Pass, policy.Default, `cat "$X"`},
		{policy.Pass, policy.Auto, "npm test"},
		{policy.Deny, policy.Plan, "touch x"},
		{policy.Ask, policy.Default, "git reset --hard"},
		{policy.Ask, policy.Default, "cat .env"},
		{policy.Ask, policy.Default, "rm -rf src"},
		{policy.Ask, policy.Default, "git -C src push"},
		{policy.Allow, policy.Default, "acme up"},
		{policy.Deny, policy.Default, "timeout 5 acme up --prod"},
		{policy.Deny, policy.Default, "ls src | wc -l"},
		{policy.Deny, policy.Default, "cat ../other/plan.txt"},
		{policy.Deny, policy.Default, "head < notes.txt"},
		{policy.Deny, policy.Default, "grep -r TODO ."},
	} {
		r := e.bash(c.command)
		r.Mode, r.Rules = c.mode, agents
		e.expect(t, r, c.want)
	}
}

func TestSurroundings(t *testing.T) {
	e := newEngine(t)
	project := e.Home + "/project"
	for _, c := range []struct {
		want    policy.Verdict
		command string
		change  func(*Request)
	}{
		{policy.Pass, "ls", func(r *Request) { r.Unconfined = true }},
		{policy.Ask, "cat .env", func(r *Request) { r.Unconfined = true }},
		{policy.Ask, "ls", func(r *Request) { r.Err = errors.New("bad settings") }},
		{policy.Ask, "ls", func(r *Request) { r.Dir = "project" }},
		{policy.Ask, "ls", func(r *Request) {
			r.Rules = rules.List{rules.New(config.Rule{}, policy.Ask, "", zone.Site{}).AsAgents("", "*")}
		}},
		{policy.Deny, "ls", func(r *Request) { r.Mode, r.Rules = policy.DontAsk, rules.List{nil} }}, // a panic
		{policy.Pass, "touch ~/other/x", func(r *Request) { r.TmpDir = e.Home + "/other" }},
		{policy.Ask, "find src -type f -delete", func(r *Request) { r.Own = []string{project + "/src/main.go"} }},
		{policy.Ask, "find src -name '*.go' -delete", func(r *Request) { r.Own = []string{project + "/src/main.go"} }},
	} {
		r := e.bash(c.command)
		c.change(r)
		e.expect(t, r, c.want)
	}
}

func TestPlanFile(t *testing.T) {
	e := newEngine(t)
	fixture.Shell(t, e.Home, "mkdir -p ~/.claude/plans; ln -s ~/project/README.md ~/.claude/plans/link.md")
	for _, c := range []struct {
		want      policy.Verdict
		dir, file string
	}{
		{policy.Pass, ".claude/plans", ".claude/plans/a.md"},
		{policy.Deny, ".claude/plans", ".claude/plans/a.sh"},
		{policy.Deny, ".claude/plans", ".claude/plans/link.md"},
		{policy.Deny, ".claude/plans", ".claude/plans/../CLAUDE.md"},
		{policy.Deny, "project", "project/README.md"},
		{policy.Deny, "project/.claude/commands", "project/.claude/commands/a.md"},
	} {
		r := e.bash("")
		r.Tool, r.Input, r.Mode, r.PlanDir = "Write", map[string]any{"file_path": e.Home + "/" + c.file}, policy.Plan, e.Home+"/"+c.dir
		e.expect(t, r, c.want)
	}
}

// A project can set variables for hooks.
func TestConfigHomeCannotLoosen(t *testing.T) {
	e := newEngine(t)
	project := e.Home + "/project"
	fixture.Write(t, e.Home+"/.config/cchost/checkers.toml", "deny = [{command = 'date'}]")
	for _, dir := range []string{e.Home + "/xdg", project, e.Home} {
		fixture.Write(t, dir+"/cchost/checkers.toml", "allow = [{command = 'acme'}]")
	}
	t.Chdir(project)
	for _, c := range []struct {
		want                         policy.Verdict
		command, configHome, project string
	}{
		{policy.Allow, "acme", e.Home + "/xdg", project},
		{policy.Deny, "date", e.Home + "/missing", project},
		{policy.Pass, "acme", project, project},
		{policy.Pass, "acme", project, project + "/src"},
		{policy.Pass, "acme", "/proc/self/cwd", project},
		{policy.Pass, "acme", e.Home, e.Home + "/cchost"},
	} {
		r := e.bash(c.command)
		r.ConfigHome, r.Project = c.configHome, c.project
		e.expect(t, r, c.want)
	}
}

// FuzzDecide only judges its commands; it runs none.
func FuzzDecide(f *testing.F) {
	e := newEngine(f)
	for _, c := range fixture.Cases(f, fixture.Root()+"/testdata/cases/policy.txt") {
		f.Add(c.Command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		r := e.bash(command)
		d := e.Decide(r)
		if strings.Contains(d.Reason, "internal error") || d.Reason == "" || d.Reason != text.Printable(d.Reason) {
			t.Fatalf("reason %q", d.Reason)
		}
		if (d.Verdict == policy.Allow) != (d.Class == finding.Read) {
			t.Fatalf("%s is %s", d.Class, d.Verdict)
		}
		r.Mode = policy.Plan
		if inPlan := e.Decide(r); inPlan.Class == d.Class && d.Class != finding.Read && d.Class != finding.WideRead && inPlan.Verdict != policy.Deny {
			t.Fatalf("%s is %s in plan mode", d.Class, inPlan.Verdict)
		}
		r.Tool, r.Input = "Write", map[string]any{"file_path": "src/" + command}
		if d := e.Decide(r); strings.Contains(d.Reason, "internal error") || d.Verdict != policy.Deny && !strings.Contains(command, "..") {
			t.Fatalf("Write is %s in plan mode: %s", d.Verdict, d.Reason)
		}
	})
}

// BenchmarkSearch judges searches of 100,000 files in 5,000 folders. Cold is with an empty index, not an empty page cache.
func BenchmarkSearch(b *testing.B) {
	e := newEngine(b)
	for i := range 5000 {
		dir := fmt.Sprintf("%s/project/tree/%d/%d", e.Home, i/50, i%50)
		fixture.Must(b, os.MkdirAll(dir, 0o755))
		for k := range 20 {
			fixture.Must(b, os.WriteFile(fmt.Sprintf("%s/file%d.go", dir, k), nil, 0o644))
		}
	}
	for _, command := range []string{"grep -rn TODO .", "rg TODO"} {
		for _, state := range []string{"cold", "warm"} {
			b.Run(command+"/"+state, func(b *testing.B) {
				r := e.bash(command)
				e.Decide(r)
				for i := 0; b.Loop(); i++ {
					if state == "cold" { // another policy has another index
						r.Own = []string{fmt.Sprint("/", command, i)}
					}
					if d := e.Decide(r); d.Verdict != policy.Allow {
						b.Fatal(d.Reason)
					}
				}
			})
		}
	}
}
