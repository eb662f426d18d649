package filters

import (
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack"
	"cchost/pdk/pack/packtest"
)

func init() { pdk.Register(Handlers) }

// onlyReads reports whether a call would be allowed, given harmless input.
func onlyReads(src *pack.Source, program string, args ...string) bool {
	return !slices.ContainsFunc(src.Check(pdk.Request{Program: program, Args: args}).Effects, func(e pdk.Effect) bool {
		return e.Kind != pdk.Compute && e.Kind != pdk.Query && (e.Kind != pdk.Read || len(e.Paths) > 0)
	})
}

func TestHoles(t *testing.T) {
	src := packtest.Read(t, "..")
	for _, test := range []struct {
		program, script string
		want            bool
	}{
		{"sed", pdk.Number + ",+" + pdk.Number + "p", true},
		{"sed", "s/a/" + pdk.Token + "/", true},
		{"sed", "s.a." + pdk.Token + ".", false},
		{"sed", "s/a/b/" + pdk.Token, false},
		{"sed", "s/a/" + pdk.Name + "/", false},
		{"sed", "1" + pdk.Token, false},
		{"awk", "NR == " + pdk.Number, true},
		{"awk", `$1 == "` + pdk.Token + `"`, true},
		{"awk", "{" + pdk.Token + `("x")}`, false},
		{"awk", `{print ENVIRON["` + pdk.Token + `"]}`, false},
		{"jq", ".[" + pdk.Number + `]["` + pdk.Token + `"]`, true},
		{"jq", "." + pdk.Token, false},
	} {
		if got := onlyReads(src, test.program, test.script); got != test.want {
			t.Errorf("%s %q only reads: %v", test.program, test.script, got)
		}
	}
}

// scrambles returns texts that hide a payload among the pieces.
func scrambles(count int, payload string, pieces ...string) []string {
	random := rand.New(rand.NewPCG(1, 2))
	some := func() (text string) {
		for range random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	texts := make([]string, count)
	for i := range texts {
		texts[i] = some() + payload + some()
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// output returns all that a program prints. It is given no environment and no input.
func output(t *testing.T, dir, program string, args ...string) string {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, []string{}
	out, _ := cmd.CombinedOutput() // many scripts are invalid
	return string(out)
}

// With --sandbox, GNU sed names the commands that it would refuse.
func TestAgainstRealSed(t *testing.T) {
	const refusal = "disabled in sandbox mode"
	src, dir := packtest.Read(t, ".."), t.TempDir()
	if !strings.Contains(output(t, dir, "sed", "--sandbox", "e"), refusal) {
		t.Skip("GNU sed is not installed")
	}
	for _, script := range scrambles(20000, "w x", "s/", "y/", "/", "/", "[", "]", "^", `\`, "\n", ";", "a", ":a", "b", "#", "{", "}", " ", "[:", ":]", "1", "p") {
		if onlyReads(src, "sed", script) && strings.Contains(output(t, dir, "sed", "--sandbox", "-e", script), refusal) {
			t.Errorf("sed %q writes", script)
		}
	}
}

// With -W dump, mawk lists a program's instructions and runs nothing.
func TestAgainstRealAwk(t *testing.T) {
	if _, err := exec.LookPath("mawk"); err != nil {
		t.Skip("mawk is not installed")
	}
	src, dir := packtest.Read(t, ".."), t.TempDir()
	for _, body := range scrambles(5000, ";system(1);", "/", "/", `"`, "[", "]", `\`, "\n", "#", "x", "1", "++", "(x)", "if(x)", "length", "=", "$") {
		program := "{" + body + "\n}"
		if onlyReads(src, "awk", program) && strings.Contains(output(t, dir, "mawk", "-W", "dump", program), "\tsystem\n") {
			t.Errorf("awk %q runs a command", program)
		}
	}
}

// fuzz checks that any arguments, which NUL separates, give a valid reply.
func fuzz(f *testing.F, programs string, seeds ...string) {
	packtest.FuzzArguments(f, packtest.Read(f, ".."), strings.Fields(programs), "\x00", seeds...)
}

func FuzzSed(f *testing.F) {
	fuzz(f, "sed", `\,a,I,+2!{s/[[:alpha:]/]/\//gw x`, "-i\x00\x00-e\x00:a;y/a/b/;a\\\nb\x00--file=x")
}

func FuzzAwk(f *testing.F) {
	fuzz(f, "awk", `/[]a/]/ {print $1/2 > "x"; getline y < "z"; "a" | getline; ARGV[1] = ENVIRON["A"]}`)
}

func FuzzJQ(f *testing.F) {
	fuzz(f, "jq yq", `{env, a: "\($ENV["A"])"} | load("x") # b`, ".\x00a\x00--args\x00b")
}
