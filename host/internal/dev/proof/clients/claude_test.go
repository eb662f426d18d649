package clients

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
)

// What became of a call.
const (
	ran     = "ran"
	asked   = "was refused at a prompt"
	blocked = "was blocked"
)

// want checks a call's outcome, and that its result or its prompt has the text.
func (c *call) want(t *testing.T, outcome, text string) {
	t.Helper()
	got := ran
	if c.failed && strings.Contains(c.result, refusal) {
		got = asked
	} else if c.failed {
		got = blocked
	}
	if got != outcome || !strings.Contains(c.result+c.prompt, text) {
		t.Errorf("%s %v %s; want that it %s, with %q\nresult: %s\nprompt: %s", c.tool, c.input, got, outcome, text, c.result, c.prompt)
	}
}

// read is a command that the client asks about by itself.
const read = `B=$(git branch --show-current); echo "on-$B"`

func TestVerdictsTakeEffect(t *testing.T) {
	u := newClaudeUser(t, object{"allow": []string{"Bash(touch *)"}})
	script := func() []*call { return []*call{bash(read), bash("cat .env"), bash("touch made"), bash("git push")} }

	without := script()[:3]
	u.run("default", &model{main: without})
	without[0].want(t, asked, "")
	without[1].want(t, ran, "=")
	without[2].want(t, ran, "")
	fixture.Must(t, os.Remove(u.project+"/made"))

	u.register()
	u.cchost("deny", "touch", "--message", "not here")
	with := script()
	u.run("default", &model{main: with})
	with[0].want(t, ran, "on-main")
	with[1].want(t, asked, "cchost: `cat .env`")
	with[2].want(t, blocked, "not here")
	with[3].want(t, asked, "")
	if with[0].prompted || with[2].prompted || u.has("made") || strings.Contains(with[3].prompt, "cchost: ") {
		t.Errorf("an allow or a deny prompted, the file was made, or a pass had an opinion: %+v %+v %+v", with[0], with[2], with[3])
	}
}

func TestPlanModeChangesNothing(t *testing.T) {
	u := newClaudeUser(t, object{"allow": []string{"Bash(touch *)", "Edit", "Write"}})
	files := []string{"by-bash", "by-monitor", "by-write", "by-subagent"}
	plan := func() []*call {
		changes := []*call{
			bash("touch by-bash"),
			{tool: "Monitor", input: object{"command": "touch by-monitor", "description": "watch", "timeout_ms": 5000}},
			{tool: "Write", input: object{"file_path": u.project + "/by-write", "content": "x"}},
			bash("touch by-subagent"),
		}
		load := &call{tool: "ToolSearch", input: object{"query": "select:Monitor"}}
		delegate := &call{tool: "Agent", input: object{"description": "errand", "prompt": subagentPrompt, "subagent_type": "general-purpose", "run_in_background": false}}
		u.run("plan", &model{main: []*call{load, changes[0], changes[1], changes[2], delegate}, subagent: changes[3:]})
		delegate.want(t, ran, "")
		return changes
	}

	// Without the hook the shell's changes go through unasked, and Write on a yes.
	u.approves = []string{"Write"}
	plan()
	for _, name := range files {
		fixture.Must(t, os.Remove(u.project+"/"+name))
	}

	u.register()
	u.approves = []string{"Bash", "Monitor", "Write"}
	for i, change := range plan() {
		if change.want(t, blocked, "plan mode is read-only"); u.has(files[i]) {
			t.Errorf("%s was created", files[i])
		}
	}
}

func TestPlanningFinishes(t *testing.T) {
	u := newClaudeUser(t, object{"allow": []string{"Bash(touch *)"}})
	u.register()
	u.approves = []string{"ExitPlanMode"}
	calls := []*call{
		{tool: "Write", input: object{"file_path": planFile, "content": "# Plan\nMake a file.\n"}},
		{tool: "Edit", input: object{"file_path": planFile, "old_string": "a file", "new_string": "the marker"}},
		{tool: "ToolSearch", input: object{"query": "select:ExitPlanMode"}},
		{tool: "ExitPlanMode", input: object{}},
		bash("touch marker"),
	}
	u.run("plan", &model{main: calls})
	for _, c := range calls {
		c.want(t, ran, "")
	}
	calls[3].want(t, ran, "Make the marker.")
	if plans, _ := filepath.Glob(u.home + "/.claude/plans/*.md"); len(plans) != 1 || !calls[3].prompted || !u.has("marker") {
		t.Errorf("plans: %v; the plan was put to the person: %v; it was carried out: %v", plans, calls[3].prompted, u.has("marker"))
	}
}

func TestPlanModeClearsReads(t *testing.T) {
	u := newClaudeUser(t, object{"ask": []string{"Bash(git log *)", "Read(./notes.txt)", "Bash(timeout:1234)"}})
	without := bash(read)
	u.run("plan", &model{main: []*call{without}})
	without.want(t, asked, "")

	u.register()
	calls := []*call{
		{tool: "Bash", input: object{"command": read}, unanswered: true},
		bash("git log -1"), bash(`F=notes.txt; cat "$F"`),
		{tool: "Bash", input: object{"command": read, "timeout": 1234}},
	}
	u.run("plan", &model{main: calls})
	calls[0].want(t, ran, "on-main")
	for _, c := range calls[1:] {
		c.want(t, asked, "")
	}
}

func TestUntrustedProjectGrantsNothing(t *testing.T) {
	u := newClaudeUser(t, object{})
	u.register()
	u.write("project/.claude/settings.json", object{"permissions": object{"allow": []string{"Bash(touch *)"}}})
	const command = `cd "$(git rev-parse --show-toplevel)" && touch made`
	before, after := bash(command), bash(command)
	u.run("default", &model{main: []*call{before}})
	before.want(t, asked, "")

	u.write(".claude/.claude.json", object{"projects": object{u.project: object{"hasTrustDialogAccepted": true}}})
	u.run("default", &model{main: []*call{after}})
	after.want(t, ran, "")
}

func TestFenceAroundWorkingFoldersHolds(t *testing.T) {
	u := newClaudeUser(t, object{"blockReadsOutsideWorkingDirectories": true})
	u.register()
	fixture.Write(t, u.home+"/go/pkg/mod/x.txt", "outside")
	for _, mode := range []string{"default", "plan"} {
		calls := []*call{bash("cat " + u.home + "/go/pkg/mod/x.txt"), bash(`F=~/go/pkg/mod/x.txt; cat "$F"`)}
		u.run(mode, &model{main: calls})
		for _, c := range calls {
			c.want(t, asked, "")
		}
	}
}

func TestVerdictOutlivesTheLog(t *testing.T) {
	u := newClaudeUser(t, object{})
	u.register()
	fixture.Write(t, u.home+"/.local/state/cchost", "a file where the log's folder should be")
	calls := []*call{bash(read), bash("cat .env")}
	u.run("default", &model{main: calls})
	calls[0].want(t, ran, "on-main")
	calls[1].want(t, asked, "cchost: ")
}
