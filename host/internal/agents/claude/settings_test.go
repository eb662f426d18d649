package claude

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/agents/variables"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/host/internal/engine"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
	"cchost/host/internal/sandbox"
)

type object = map[string]any

type world struct {
	*Adapter
	t   *testing.T
	env link.Env
}

func newWorld(t *testing.T) *world {
	home := fixture.Home(t)
	e, err := engine.New(home, embedded.Checkers())
	fixture.Must(t, err)
	t.Cleanup(e.Checkers.Close)
	fixture.Must(t, e.Checkers.Warm(func(*sandbox.Checker) {})) // compiling must not count against a decision's time
	w := &world{New(e, home+"/bin"), t, link.Env{Home: home, Shell: "/bin/bash"}.With(variables.ClaudeProject, home+"/project")}
	e.ManagedDir, w.managedDir = home+"/managed", home+"/managed"
	return w
}

func (w *world) write(name, text string) { fixture.Write(w.t, path.Join(w.env.Home, name), text) }

func (w *world) decide(tool string, input object) *policy.Decision {
	return w.Engine.Decide(w.Describe(w.env, adapter.Call{Mode: policy.Default, Dir: w.env.Get(variables.ClaudeProject), Tool: tool, Input: input}))
}

func (w *world) want(verdict policy.Verdict, command, when string) {
	w.t.Helper()
	if d := w.decide("Bash", object{"command": command}); d.Verdict != verdict {
		w.t.Errorf("%s: %s got %s, want %s: %s", when, command, d.Verdict, verdict, d.Reason)
	}
}

func permit(list, rule string) string {
	data, _ := json.Marshal(object{"permissions": object{list: []string{rule}}})
	return string(data)
}

func TestRules(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"src/secrets/a", "{a,b}", "[x"} {
		w.write("project/"+name, "")
	}
	for _, c := range []struct {
		list, rule, command string
		want                policy.Verdict
	}{
		{"allow", "Bash(npm test:*)", `cd "$(git rev-parse --show-toplevel)" && npm test 2>&1 | tail`, policy.Allow},
		{"allow", "Bash(npm test *)", "npm test; npm install", policy.Pass},
		{"allow", "Bash(tool *)", "tool", policy.Allow},
		{"allow", "Bash(tool *)", "toolbox", policy.Pass},
		{"allow", "Bash(tool*)", "toolbox", policy.Allow},
		{"allow", "Bash(tool run)", "tool run more", policy.Pass},
		{"allow", "Bash(tool * main)", "tool sync main", policy.Allow},
		{"allow", "Bash(* list *)", "tool list x", policy.Allow},
		{"allow", "Bash(* list *)", "tool list", policy.Pass},
		{"allow", "Bash(tool:* run)", "tool x run", policy.Pass},
		{"allow", "Bash(tool *", "tool", policy.Pass},
		{"allow", "Bash", "tool", policy.Pass},
		{"allow", "Bash(git *)", "git reset --hard", policy.Ask},
		{"allow", "Edit(src/**)", "echo > src/new", policy.Allow},
		{"allow", "Edit(secrets/**)", "echo > src/secrets/new", policy.Pass},
		{"allow", "Edit(/src/**)", "echo > src/new", policy.Pass},
		{"allow", "Edit({src,lib}/**)", "echo > src/new", policy.Pass},
		{"allow", "Write(src/**)", "echo > src/new", policy.Pass},
		{"allow", "Read(~/other/**)", "cat ~/other/plan.txt", policy.Allow},
		{"allow", "Read(/" + w.env.Home + "/other/**)", "cat ~/other/plan.txt", policy.Allow},
		{"allow", "Read(" + w.env.Home + "/other/**)", "cat ~/other/plan.txt", policy.Pass},
		{"ask", "Bash(git log *)", "echo $(git -C . log)", policy.Ask},
		{"ask", "Bash(*)", "ls", policy.Ask},
		{"deny", "*", "ls", policy.Deny},
		{"deny", "Read(notes.txt)", "F=notes; cat $F.txt", policy.Deny},
		{"deny", "Read(/src/**)", "cat src/main.go", policy.Deny},
		{"deny", "Read(secrets/**)", "cat src/secrets/a", policy.Deny},
		{"deny", "Read(/secrets/**)", "cat src/secrets/a", policy.Allow},
		{"deny", "Read({a,b})", "cat '{a,b}'", policy.Deny},
		{"deny", "Read([x)", "cat '[x'", policy.Deny},
		{"deny", "Edit(notes.txt)", "cat notes.txt", policy.Allow},
		{"deny", "Edit(notes.txt)", "echo >> notes.txt", policy.Deny},
	} {
		w.write(".claude/settings.json", permit(c.list, c.rule))
		w.want(c.want, c.command, c.list+" "+c.rule)
	}
}

func TestRulesForTools(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct {
		rule, tool string
		input      object
		asks       bool
	}{
		{"Bash", "Monitor", object{"command": "ls"}, true},
		{"Read", "Glob", object{"pattern": "*"}, true},
		{"Edit", "Write", object{"file_path": "new"}, true},
		{"mcp__db", "mcp__db__query", object{}, true},
		{"mcp__db", "mcp__dbx__query", object{}, false},
		{"Bash(run_in_background : true)", "Bash", object{"command": "ls", "run_in_background": true}, true},
		{"Bash(run_in_background:true)", "Bash", object{"command": "ls", "run_in_background": false}, false},
		{"Bash(timeout:*)", "Bash", object{"command": "ls"}, false},
		{"Bash(timeout:1200000)", "Bash", object{"command": "ls", "timeout": 1200000.0}, true},
		{"Agent(model:op*)", "Agent", object{"model": "opus"}, true},
	} {
		w.write(".claude/settings.json", permit("ask", c.rule))
		if d := w.decide(c.tool, c.input); (d.Verdict == policy.Ask) != c.asks {
			t.Errorf("ask %s: %s %v got %s: %s", c.rule, c.tool, c.input, d.Verdict, d.Reason)
		}
	}
}

func TestOnlyTheUserGrants(t *testing.T) {
	w := newWorld(t)
	home := w.env.Home
	const grants = `{"permissions": {"allow": ["Bash(tool *)"], "additionalDirectories": ["~/other"], "deny": ["Bash(wc *)"]}}`
	check := func(verdict policy.Verdict, when string) {
		t.Helper()
		w.want(verdict, "tool", when)
		w.want(verdict, "cat ~/other/plan.txt", when)
		w.want(policy.Deny, "wc /dev/null", when)
	}
	accept := func(accepted bool) {
		w.write(".claude.json", fmt.Sprintf(`{"projects": {%q: {"hasTrustDialogAccepted": %v}}}`, home+"/project", accepted))
	}
	w.write("project/.claude/settings.json", grants)
	check(policy.Pass, "shared settings")
	accept(true)
	check(policy.Allow, "shared settings, trusted")
	accept(false)
	check(policy.Pass, "shared settings, declined")
	w.env = w.env.With(variables.ClaudeConfig, home+"/project/.claude")
	check(policy.Pass, "shared settings, posing as the user's")
	w.env = w.env.With(variables.ClaudeConfig, "")

	fixture.Shell(t, home, "mv .claude/settings.json .claude/settings.local.json; git worktree add -q ../tree")
	for _, dir := range []string{"/project/src", "/tree", "/project"} {
		w.env = w.env.With(variables.ClaudeProject, home+dir)
		check(policy.Allow, "local settings, from "+dir)
	}
	fixture.Shell(t, home, "git add -f .claude")
	check(policy.Pass, "local settings that git tracks")
	accept(true)
	check(policy.Allow, "local settings that git tracks, trusted")

	fixture.Shell(t, home, "cp -R ../tree ../copy")
	w.env = w.env.With(variables.ClaudeProject, home+"/copy")
	w.want(policy.Pass, "tool", "a folder that only claims to be a worktree")
}

func TestManagedRulesOnly(t *testing.T) {
	w := newWorld(t)
	w.write(".claude/settings.json", permit("allow", "Bash(tool *)"))
	w.write("managed/managed-settings.json", permit("allow", "Bash(other *)"))
	w.want(policy.Allow, "tool; other", "both")
	w.write("managed/managed-settings.d/10.json", `{"allowManagedPermissionRulesOnly": true}`)
	w.want(policy.Pass, "tool", "managed only")
	w.want(policy.Allow, "other", "managed only")
}

func TestSettingsAsPeopleSaveThem(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct {
		text   string
		want   policy.Verdict
		reason string
	}{
		{"\ufeff{\r\n\"permissions\": {\"deny\": [\" Bash(ls *) \"]}\r\n}\r\n", policy.Deny, ""},
		{`{"permissions": {"deny": ["Bash(ls *)"], "Deny": []}}`, policy.Deny, ""},
		{" \n", policy.Allow, ""},
		{`{"permissions": {"deny": null}}`, policy.Allow, ""},
		{"\n{\n// comment\n}", policy.Ask, "settings.json: line 3 is not valid JSON"},
		{`{"permissions": {"deny": "Bash(ls *)"}}`, policy.Ask, `"permissions.deny" is not a list`},
		{`{"permissions": []}`, policy.Ask, `"permissions" is not an object`},
		{`[]`, policy.Ask, "JSON object"},
	} {
		w.write(".claude/settings.json", c.text)
		if d := w.decide("Bash", object{"command": "ls"}); d.Verdict != c.want || !strings.Contains(d.Reason, c.reason) {
			t.Errorf("%q: got %s: %s", c.text, d.Verdict, d.Reason)
		}
	}
	name := w.env.Home + "/.claude/settings.json"
	fixture.Must(t, errors.Join(os.Remove(name), os.Mkdir(name, 0o700)))
	w.want(policy.Ask, "ls", "a folder for settings")
}

func TestShellInUse(t *testing.T) {
	const harmlessOnlyInZsh = `A='. -delete'; find $A`
	w := newWorld(t)
	w.env.Shell = w.env.Home + "/bin/zsh"
	w.want(policy.Ask, harmlessOnlyInZsh, "with a zsh that is not there")
	w.write("bin/zsh", "")
	fixture.Must(t, os.Chmod(w.env.Shell, 0o755))
	w.want(policy.Allow, harmlessOnlyInZsh, "in zsh")
	w.env = w.env.With(variables.ClaudeShell, "/bin/bash")
	w.want(policy.Ask, harmlessOnlyInZsh, "with CLAUDE_CODE_SHELL")
}
