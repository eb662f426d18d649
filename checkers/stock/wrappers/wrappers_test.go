package wrappers

import (
	"slices"
	"strings"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack/packtest"
)

// Users' rules name these ids.
func TestIDs(t *testing.T) {
	src := packtest.Read(t, "..")
	for command, id := range map[string]string{
		"env":            "env.dump",
		"printenv":       "printenv.dump",
		"ps -ef -o args": "ps.environment",
		"kill -9 -1":     "kill.all",
		"pkill -u dev":   "pkill.all",
		"sysctl a.b=1":   "sysctl.write",
	} {
		words := strings.Fields(command)
		reply := src.Check(pdk.Request{Program: words[0], Args: words[1:]})
		if !slices.ContainsFunc(reply.Effects, func(e pdk.Effect) bool { return e.ID == id }) {
			t.Errorf("%s has no effect %s", command, id)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, seed := range []string{"-eo a,b --sort c axe", "-s 0 -1", "send #{a} Enter", "-S a=b c", "-I{} -0 a {}", "-eo pipefail -c a b"} {
		f.Add(seed)
	}
	src := packtest.Read(f, "..")
	f.Fuzz(func(t *testing.T, text string) {
		for program := range strings.FieldsSeq("ps kill pkill tmux env xargs bash sudo su flock watch") {
			reply := src.Check(pdk.Request{Program: program, Args: strings.Split(text, " "), Stdin: &text})
			if err := reply.Validate(); err != nil {
				t.Fatal(program, err)
			}
		}
	})
}
