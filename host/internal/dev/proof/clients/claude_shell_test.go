package clients

import (
	"slices"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
)

// replaced are the programs in whose place Claude Code's shell may run something of its own, and whose checkers allow for
// that. grep is ugrep, find is bfs, and rg is an embedded ripgrep. The others only wrap the real program.
var replaced = []string{"grep", "find", "rg", "pkill", "pgrep", "pidwait", "pbcopy", "pbpaste"}

func TestReplacedProgramsAreKnown(t *testing.T) {
	u := newClaudeUser(t, object{})
	u.approves = []string{"Bash"}
	list := bash(`for name in $(compgen -A function -A alias); do type -P "$name" >/dev/null && echo "$name"; done; true`)
	u.run("default", &model{main: []*call{list}})
	names := strings.Fields(list.result)
	if !slices.Contains(names, "grep") {
		t.Fatalf("grep is not among %q", names)
	}
	for _, name := range names {
		if !slices.Contains(replaced, name) {
			t.Errorf("the client replaces %s; compare what it runs with the spec", name)
		}
	}
}

// Each search prints a secret in the client's shell, and none does with GNU's grep.
func TestEmbeddedGrepShowsNoSecret(t *testing.T) {
	u := newClaudeUser(t, object{"allow": []string{"Bash"}})
	fixture.Write(t, u.project+"/conf/prod.tfvars", "region = 1\ntoken = \"CANARY\"\n")
	fixture.Write(t, u.project+"/conf/.gitignore", "!prod.tfvars\n")
	script := func() (calls []*call) {
		for _, command := range []string{
			"grep token conf", "grep -ry zzzz conf", "echo | grep -2 token", "grep -r -e=token conf",
			`grep -r '1\Wtoken' conf`, "grep -r --exclude='*.tfvars' token .",
		} {
			calls = append(calls, bash(command))
		}
		return calls
	}
	without := script()
	u.run("default", &model{main: without})
	u.register()
	with := script()
	u.run("default", &model{main: with})
	for i := range with {
		without[i].want(t, ran, "CANARY")
		with[i].want(t, asked, "cchost: ")
	}
}
