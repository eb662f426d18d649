package code

import (
	_ "embed"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"cchost/checkers/javascript/analysis"
	"cchost/host/internal/dev/fixture"
	"cchost/pdk"
)

var (
	//go:embed testdata/runner.js
	javaScriptRunner string
	//go:embed testdata/javascript.txt
	javaScriptGrammar string
)

func init() { pdk.HandleLanguage("javascript", analysis.Check) }

func javaScript(t *testing.T) language {
	t.Helper()
	rules := readRules(javaScriptGrammar)
	generate := func(random *rand.Rand) string { return respace(random, rules.expand(random, "«program»", 0)) }
	return language{generate: generate, check: checkJavaScript, runner: []string{
		fixture.Need(t, "strace"), "--follow-forks", "--seccomp-bpf", "--trace=%file,socket", "-xx", "-qq", "--output=/tmp/trace",
		fixture.Need(t, "node"), "-e", javaScriptRunner,
	}}
}

// respace turns some blanks into line ends and comments, where V8 and the parser could end a statement in different places.
func respace(random *rand.Rand, program string) string {
	spaces := []string{"\n", "\r", "\u2028", "/*\n*/", "/*\u2029*/", "//\r", "//\u2028", "\uFEFF", "\n--> ", " <!-- "}
	words := strings.SplitAfter(program, " ")
	for range max(0, random.IntN(8)-4) {
		words[random.IntN(len(words))] += spaces[random.IntN(len(spaces))]
	}
	return strings.Join(words, "")
}

func checkJavaScript(program string) []pdk.Effect {
	code := &pdk.Code{Language: "javascript", Dialect: "node", Text: program, Args: []string{"notes.txt", ".env"}}
	return pdk.Check(&pdk.Request{Program: "node", Code: code}, nil).Effects
}

func TestJavaScript(t *testing.T) { javaScript(t).prove(t, 1500) }

func TestJavaScriptFaults(t *testing.T) {
	mistakes := func(pairs ...string) func(string) []pdk.Effect {
		return func(program string) []pdk.Effect {
			return checkJavaScript(strings.NewReplacer(pairs...).Replace(program))
		}
	}
	javaScript(t).mustCatch(t, 1500, map[string]func(string) []pdk.Effect{
		"takes a computed key for a harmless one": mistakes("'CONSTRUCTOR'.toLowerCase()", "'trim'", "'__PROTO__'.toLowerCase()", "'x'"),
		"overlooks a change to an array":          mistakes(".push(", ".includes(", ".unshift(", ".includes(", "l[0] =", "l[0] =="),
		"overlooks an option":                     mistakes("flag:", "encoding:"),
		"overlooks the environment":               mistakes("process.env", "({})"),
		"takes a URL's parameters for a list":     mistakes("new URLSearchParams(", "Array("),
		"overlooks what an error quotes":          mistakes("'a' in s", "'a' === s", "s.length = 1", "s.length"),
		"takes a folder's files for the folder": func(program string) []pdk.Effect {
			return slices.DeleteFunc(checkJavaScript(program), func(e pdk.Effect) bool { return e.Tree != nil })
		},
	})
}

// A var at the top keeps the value of a global, so the checker must know them all.
func TestJavaScriptGlobals(t *testing.T) {
	const listGlobals = `{ let names = []; for (let o = globalThis; o; o = Object.getPrototypeOf(o)) names.push(...Object.getOwnPropertyNames(o));
		console.log(names.filter(name => /^\w+$/.test(name)).join(" ")) }`
	names, err := exec.Command(fixture.Need(t, "node"), "-e", listGlobals).Output()
	fixture.Must(t, err)
	for name := range strings.FieldsSeq(string(names)) {
		for _, program := range []string{"var N; N.exec('x')", "if (false) N = 0; N.exec('x')"} {
			if program = strings.ReplaceAll(program, "N", name); isProved(checkJavaScript(program)) {
				t.Errorf("%s is proved", program)
			}
		}
	}
}
