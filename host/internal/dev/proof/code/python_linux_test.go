package code

import (
	_ "embed"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"testing"

	"cchost/checkers/python/analysis"
	"cchost/host/internal/dev/fixture"
	"cchost/pdk"
)

var (
	//go:embed testdata/runner.py
	pythonRunner string
	//go:embed testdata/python.txt
	pythonGrammar string
)

func python(t *testing.T) language {
	t.Helper()
	// The one on the PATH may be a script that needs more than the sandbox has.
	interpreter, err := exec.Command(fixture.Need(t, "python3"), "-I", "-c", "import sys; print(sys.executable, end='')").Output()
	fixture.Must(t, err)
	rules := readRules(pythonGrammar)
	return language{
		generate: func(random *rand.Rand) string { return rules.expand(random, "«program»", 0) },
		check:    checkPython,
		runner:   []string{string(interpreter), "-I", "-c", pythonRunner},
	}
}

func checkPython(program string) []pdk.Effect {
	c := &pdk.Call{Request: &pdk.Request{Program: "python", Code: &pdk.Code{Text: program, Args: []string{"notes.txt", "src"}}}}
	analysis.Check(c)
	return c.Effects
}

func TestPython(t *testing.T) { python(t).prove(t, 2000) }

func TestPythonFaults(t *testing.T) {
	blindTo := func(expression, stand string) func(string) []pdk.Effect {
		pattern := regexp.MustCompile(expression)
		return func(program string) []pdk.Effect { return checkPython(pattern.ReplaceAllString(program, stand)) }
	}
	python(t).mustCatch(t, 1000, map[string]func(string) []pdk.Effect{
		"overlooks what is appended":     blindTo(`\.append\(`, ".remove("),
		"takes a loop to run once":       blindTo(`for _ in range\(2\):`, "if 1:"),
		"overlooks the mode of open":     blindTo(`'w'\)`, "'r')"),
		"lets os.system be a value":      blindTo(`os\.(system|remove)\b`, "len"),
		"lets a template look things up": blindTo(`\{0\.[^}]*\}`, "{0}"),
		"takes pathlib to hide dot files": func(program string) []pdk.Effect {
			effects := checkPython(program)
			for _, e := range effects {
				if e.Tree != nil {
					e.Tree.SkipHidden = true
				}
			}
			return effects
		},
	})
}
