package shell_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/shell"
	"cchost/host/internal/shell/budget"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// anyProgram takes every program for one that touches nothing, but for "sh", which runs its second argument.
type anyProgram struct{}

func (anyProgram) Check(req pdk.Request, _ steps.Place) *steps.Answer {
	effect := pdk.Effect{Kind: pdk.Compute}
	if req.Program == "sh" && len(req.Args) > 1 {
		effect = pdk.Effect{Kind: pdk.Run, Command: &pdk.Command{Shell: "sh", Script: req.Args[1], Args: req.Args[2:]}}
	}
	return &steps.Answer{Reply: &pdk.Reply{Effects: []pdk.Effect{effect}}}
}

func analyze(dir, dialect, script string) *shell.Analysis {
	return shell.Analyze(script, shell.Config{
		Dir: dir, Home: "/home/me", Shell: dialect, Checkers: anyProgram{}, Index: disk.NewIndex(func(string) bool { return false }),
	})
}

// The differential test shows that nothing is missed. This one shows that nothing is made up.
func TestExactInvocations(t *testing.T) {
	for _, c := range []struct{ dialect, script, want string }{
		{"bash", `a='x y'; p $a "$a" '$a'`, "x|y|x y|$a"},
		{"zsh", `a='x y'; p $a $(echo 1 2)`, "x y|1|2"},
		{"bash", `IFS=,; a=x,,y,; p $a`, "x||y"},
		{"bash", `p {a,b}{1..2} ~/x "~" \~`, "a1|a2|b1|b2|/home/me/x|~|~"},
		{"bash", `f=d/e.tar.gz; p ${f##*/} ${f%%.*} ${f/e/E} ${f:2:1} ${f^^}`, "e.tar.gz|d/e|d/E.tar.gz|e|D/E.TAR.GZ"},
		{"bash", `e=; p "${e:-d}" "${e-d}" "${e:+x}" $e $((2 * (3 + 4)))`, "d|||14"},
		{"bash", `for i in 1 2; do p $i; done`, "1; 2"},
		{"bash", `f() { local a=$1; shift; p $a "$@" $#; }; a=0; f 1 2 '3 4'; p $a`, "1|2|3 4|2; 0"},
		{"bash", `a=1; (a=2); a=3 true; echo | a=4; p $a`, "1"},
		{"bash", `a=1; q && a=2; p $a`, "1; 2"},
		{"bash", `IFS=. read -r a b <<< 1.2.3 && p $a $b`, "1|2.3"},
		{"bash", "p \"$(printf '%s-%s\\n' a b)\"", "a-b"},
		{"bash", `sh -c 'p "$1" "$0"' a b`, "b|a"},
		{"bash", "p a # b \\\np c", "a; c"},
		{"bash", `a=b; b=x; p ${!a} $'\x41\102\''`, "x|AB'"},
		{"zsh", `cd /; cd /usr; OLDPWD=/etc; cd - && p $PWD`, "/"},
		{"bash", `p "$(q)" "$THEIRS"`, "$(q)|$THEIRS"},
	} {
		a := analyze(t.TempDir(), c.dialect, c.script)
		var got []string
		for _, step := range a.Steps {
			if step.Effects[0].Kind == pdk.Unknown {
				got = append(got, "unknown: "+step.Effects[0].Phrase)
			} else if len(step.Args) > 0 && step.Args[0] == "p" {
				got = append(got, a.Show(strings.Join(step.Args[1:], "|")))
			}
		}
		want := strings.Split(c.want, "; ")
		if slices.Sort(got); !slices.Equal(slices.Compact(got), slices.Sorted(slices.Values(want))) {
			t.Errorf("%s: %s\n got %q\nwant %q", c.dialect, c.script, got, want)
		}
	}
}

// The limit on work is fixed, so a long script only stays under it if its work grows no faster than its length.
func TestLongScripts(t *testing.T) {
	for _, c := range []struct{ start, line, want string }{
		{"", "v#=#; q $v1\n", "1"},
		{"", "export v#=#\n", "1"},
		{"v1=1\n", "A=# B=# v1=x q\n", "1"},
		{"", "v#=# && q &&\n", "1"},
		{"", "v#=#; q || exit\n", "1"},
		{"set -eu\n", "v#=#; q $v#\n", "1"},
		{"trap q EXIT\n", "v#=#; q $v#\n", "1"},
		{"", "f#() { local a=$1; v#=$a; }; f# #\n", "1"},
		{"", "if q; then v#=#; else v#=x; fi\n", "1 x"},
		{"", "for v# in x #; do q $v#; done\n", "1"},
	} {
		script := strings.Builder{}
		script.WriteString(c.start)
		for i := range 3000 {
			script.WriteString(strings.ReplaceAll(c.line, "#", strconv.Itoa(i)))
		}
		a := analyze(t.TempDir(), "bash", script.String()+"p $v1")
		var got []string
		for _, step := range a.Steps {
			if len(step.Args) > 0 && step.Args[0] == "p" {
				got = append(got, step.Args[1:]...)
			}
		}
		if a.Err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("%q: got %q, error %v; want %s", c.line, got, a.Err, c.want)
		}
	}
}

var hostile = map[string]string{
	"long":              "echo " + strings.Repeat("a", budget.MaxScript),
	"subshells":         strings.Repeat("( ", 400_000),
	"substitutions":     strings.Repeat("$(", 400_000),
	"arithmetic":        "echo $((" + strings.Repeat("(", 900_000),
	"chain":             strings.Repeat("a&&", 300_000) + "a",
	"commands":          strings.Repeat("a;", 400_000),
	"doubling":          "a=x; " + strings.Repeat("a=$a$a; ", 64),
	"doubling an array": "a=(x); " + strings.Repeat(`a=("${a[@]}" "${a[@]}"); `, 64),
	"loops":             strings.Repeat("for a in 1 2 3 4 5 6 7 8; do ", 20) + ":" + strings.Repeat("; done", 20),
	"eval":              `a='eval "$a"; eval "$a"'; eval "$a"`,
	"braces":            "echo " + strings.Repeat("{a,", 200_000) + "}",
	"comments":          strings.Repeat("a # \\\n", 100_000),
}

func TestLimits(t *testing.T) {
	for name, script := range hostile {
		if a := analyze(t.TempDir(), "bash", script); a.Err == nil {
			t.Errorf("%s: no limit was hit", name)
		}
	}
}

func BenchmarkHostile(b *testing.B) {
	for name, script := range hostile {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				analyze("/nowhere", "bash", script)
			}
		})
	}
}

// FuzzAnalyze requires that the analysis ends, and that a command appended on a
// line of its own is either seen or makes part of something that is doubted.
func FuzzAnalyze(f *testing.F) {
	for _, c := range fixture.Shapes(f) {
		f.Add(c.Command)
	}
	for _, c := range fixture.Cases(f, fixture.Root()+"/testdata/cases/shell.txt") {
		f.Add(c.Command)
	}
	// What only zsh's grammar parses is interpreted too.
	for _, script := range []string{
		`echo ${(s:,:)a[1,2]:h:t} ${${a}#x} ${+a} ${=a} ${:-x} $a[(r)x] *(.N) =(ls) <1-5>`,
		`() { ls } a; f g() { ls }; function { ls }; { ls } always { ls }; ls &| ls &! ls >! a >>| b &>| c`,
		`for a b in 1 2; ls; for a (1 2) ls; repeat 2 ls; case a { (a) ls ;| }; a[1,2]=(x); (( a[(i)x] ^^ 1.5 )); echo ${(e)}`,
	} {
		f.Add(script)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, script string) {
		a := analyze(dir, "", script+"\n\n(exec last command)")
		seen := a.Err != nil || slices.ContainsFunc(a.Steps, func(step *steps.Step) bool {
			return step.Effects[0].Kind == pdk.Unknown || slices.Equal(step.Args, []string{"last", "command"})
		})
		if !seen {
			t.Errorf("the last line was lost after %q", script)
		}
	})
}
