package analysis

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"cchost/pdk"
)

func init() { pdk.HandleLanguage("javascript", Check) }

func check(code pdk.Code) []pdk.Effect {
	code.Language, code.Dialect = "javascript", "node"
	effects := pdk.Check(&pdk.Request{Program: "node", Code: &code}, nil).Effects
	return slices.DeleteFunc(effects, func(e pdk.Effect) bool { return e.Kind == pdk.Compute })
}

func describe(effects []pdk.Effect) string {
	var all []string
	for _, e := range effects {
		words := append([]string{string(e.Kind)}, e.Paths...)
		if e.Command != nil {
			words = append(append(words, e.Command.Script), e.Command.Args...)
		}
		if words = append(words, e.Hint); e.Source != nil {
			words = append(words, "line", strconv.Itoa(e.Source.Line))
		}
		all = append(all, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return strings.Join(all, "; ")
}

func TestScripts(t *testing.T) {
	const imports = "const fs = require('fs'), path = require('path'), {execSync, spawnSync} = require('child_process');\n"
	for _, test := range []struct{ text, args, want string }{
		{"\nfs.rmSync(path.join(__dirname, '..', 'dist'), {recursive: true})", "", "delete ./dist line 3"},
		{"function ship() {\n  execSync('git push')\n}\nship()", "", "run git push line 3"},
		{"function unused() { execSync('git push') }", "", ""},
		{"if (process.argv[2] === 'ship') execSync('git push')", "test", ""},
		{"if (process.argv[2] === 'ship') execSync('git push')", "ship", "run git push line 2"},
		{"if (process.argv.slice(2).includes('--ship')) spawnSync('git', ['push'])", "", ""},
		{"if (process.argv.slice(2).includes('--ship')) spawnSync('git', ['push'])", "--ship", "run git push line 2"},
		{"switch (process.argv[2]) { case 'a': execSync('a'); break; case 'b': execSync('b'); case 'c': execSync('c') }", "b", "run b line 2; run c line 2"},
		{"(() => { if (!process.argv[2]) return; execSync('git push') })()", "", ""},
		{"fs.rmSync(require('./config').out, {recursive: true})", "", ""},
		{"require('dotenv').parse(fs.readFileSync('.env'))", "", ""},
		{"const text = fs.readFileSync('.env', 'utf8');\nconsole.log(text.trim())", "", "read .env line 3"},
		{"const env = {...process.env}; console.log(env.CI); spawnSync(process.execPath, [], {env})", "", ""},
		{"fetch('http://localhost:3000/x', {method: 'POST'}); fetch('https://example.com/')", "", ""},
		{"fetch('https://example.com/', {method: 'POST'})", "", "send line 2"},
		{"let x: number", "", ""},
	} {
		effects := check(pdk.Code{File: "tools/run.js", Text: imports + test.text, Args: strings.Fields(test.args)})
		if got := describe(effects); got != test.want {
			t.Errorf("%s with %q: got %q, want %q", test.text, test.args, got, test.want)
		}
	}
}

func TestLineEndsAndByteOrderMarks(t *testing.T) {
	const text = "const fs = require('fs') // a comment\nconsole.log(`two\nlines`, fs.readFileSync(`a\\\nb`))\nfs.writeFileSync('c', '')\n"
	for _, file := range []string{"", "run.js"} {
		want := describe(check(pdk.Code{Text: text, File: file}))
		if got := describe(check(pdk.Code{Text: "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), File: file})); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, text := range map[string]string{
		"size":  strings.Repeat(" ", maxSource+1),
		"depth": strings.Repeat("[", maxDepth+1) + strings.Repeat("]", maxDepth+1),
		"work":  "let o = {}, k = ''.trim();" + strings.Repeat("o[k] = o[k] || (", 30) + "1" + strings.Repeat(")", 30),
	} {
		if !slices.ContainsFunc(check(pdk.Code{Text: text}), func(e pdk.Effect) bool { return e.Approval }) {
			t.Errorf("past the limit of %s, nobody is asked", name)
		}
	}
}

// FuzzInterpret requires that no text makes the analysis panic, or name an empty path.
func FuzzInterpret(f *testing.F) {
	files, _ := filepath.Glob("../cases/*.txt")
	for _, file := range files {
		cases, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		for line := range strings.Lines(string(cases)) {
			if start := strings.IndexAny(line, `"'`); start >= 0 {
				f.Add(strings.Trim(line[start:], "\"'\n"), "node", false)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text, dialect string, isScript bool) {
		in, _ := interpret(&pdk.Code{Text: text, Dialect: dialect, OnlyTightens: isScript}, nil)
		for _, e := range in.Effects {
			if slices.Contains(e.Paths, "") {
				t.Errorf("an empty path in %+v", e)
			}
		}
	})
}

func BenchmarkSnippet(b *testing.B) {
	const text = "const fs=require('fs'); const d=JSON.parse(fs.readFileSync('data.json','utf8')); console.log(Object.keys(d).map(k=>`${k}: ${d[k].length}`).join())"
	for b.Loop() {
		check(pdk.Code{Text: text})
	}
}
