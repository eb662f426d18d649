package host_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"cchost/host"
	"cchost/host/internal/dev/fixture"
)

func (w *world) write(files map[string]string) {
	for name, text := range files {
		fixture.Write(w.t, w.project+"/"+name, text)
	}
}

func TestScriptsNameTheFileAndLine(t *testing.T) {
	w := newWorld(t)
	w.write(map[string]string{
		"tools/lib.sh": "\nwipe() {\n  git reset --hard\n}\n",
		"tools/a.sh":   "cd tools\n. ./lib.sh\nwipe\n",
		"b.sh":         "ls\n\neval 'ls\ngit clean -fdx'\n",
		"c.py":         "import shutil\n\nshutil.rmtree('src')\n",
		"d.js":         "\nrequire('child_process').execSync('git push')\n",
		"Makefile":     "all:\n\tls\n\tnpm test\n",
		"package.json": "{\"scripts\": {\n\"test\": \"npm publish\"}}",
	})
	for command, want := range map[string]string{
		"ls; sh tools/a.sh": "`sh tools/a.sh` runs `git reset --hard` in tools/lib.sh:3, which ",
		"cat b.sh | sh":     "`sh` runs `git clean -fdx` in b.sh:3, which ",
		"python3 c.py":      "`python3 c.py` runs c.py:3, which deletes src",
		"node d.js":         "`node d.js` runs `git push` in d.js:2, which ",
		"make":              "`make` runs `npm publish` in package.json:2, which ",
	} {
		if d := w.session(host.Default).Check(command); !strings.HasPrefix(d.Reason, want) {
			t.Errorf("%s: got %s", command, d.Reason)
		}
	}
}

func TestScriptsKeepTheirCredentials(t *testing.T) {
	const password = "k9x2m4q7z1w8"
	w := newWorld(t)
	w.write(map[string]string{
		"a.sh":     "mysql -p" + password + " -e 'DROP TABLE t'\n",
		"b.sh":     "TOKEN=" + password + "\ncurl -X DELETE \"https://example.com/?t=$TOKEN\"\n",
		"c.sh":     "git push -f https://me:" + password + "@example.com/r main\n",
		"Makefile": "API_TOKEN = " + password + "\nall:\n\tcurl -X DELETE https://example.com/$(API_TOKEN)\n",
	})
	for _, command := range []string{"sh a.sh", "sh b.sh", "sh c.sh", "make"} {
		d := w.session(host.Default).Check(command)
		if all, _ := json.Marshal(d); d.Class != host.Danger || strings.Contains(string(all), password) {
			t.Errorf("%s: got %s", command, all)
		}
	}
}

func TestRulesAndScripts(t *testing.T) {
	w := newWorld(t)
	w.write(map[string]string{"send.sh": "git push\n", "wipe.sh": "git reset --hard\n", "ok.sh": "ls\n"})
	for user, lines := range map[string]string{
		"deny = [{command = 'git push'}, {command = 'ls'}]": `
			deny   sh send.sh
			allow  sh ok.sh`,
		"allow = [{effect = 'git.push'}]": `
			allow  sh send.sh
			ask    sh wipe.sh`,
		"allow = [{command = 'sh wipe.sh'}, {command = 'sh send.sh'}]": `
			allow  sh send.sh
			allow  sh wipe.sh
			ask    sh wipe.sh now`,
		"deny = [{path = 'wipe.sh', access = 'read'}]": `
			allow  sh ok.sh
			pass   cd src && echo 'sh ../wipe.sh' > x.sh && sh x.sh`,
	} {
		w.configure(layers{user: "format = 1\n" + user, trusted: true})
		w.expect(lines)
	}
}

func TestScriptsPastALimit(t *testing.T) {
	w := newWorld(t)
	var manyTexts strings.Builder
	for i := range 10 {
		fmt.Fprintf(&manyTexts, "echo ls %d > x.sh; sh x.sh; ", i)
	}
	w.write(map[string]string{"deep.sh": "sh deep.sh x \"$@\"\n", "steps.sh": strings.Repeat("ls\n", 20_000)})
	w.wantClasses(map[string]host.Class{"sh deep.sh": host.Failure, "sh steps.sh": host.Failure, manyTexts.String(): host.Failure})
}
