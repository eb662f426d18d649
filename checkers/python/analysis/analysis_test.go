package analysis

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cchost/pdk"
)

func effectsOf(code pdk.Code) []pdk.Effect {
	code.Language = "python"
	c := &pdk.Call{Request: &pdk.Request{Program: "python", Code: &code}}
	Check(c)
	return c.Effects
}

// brief tells the effects of a script.
func brief(effects []pdk.Effect) string {
	var all []string
	for _, e := range effects {
		words := slices.Concat([]string{string(e.Kind)}, e.Paths, e.Data)
		if e.Command != nil {
			words = append(words, e.Command.Script+strings.Join(e.Command.Args, " "))
		}
		all = append(all, strings.Join(words, " "))
	}
	return strings.Join(all, "; ")
}

const tool = `import argparse, shutil, subprocess
parser = argparse.ArgumentParser()
parser.add_argument('-w', '--wipe-all', action='store_true')
verbs = parser.add_subparsers(dest='verb')
verbs.add_parser('ship').set_defaults(run=lambda: subprocess.run(['git', 'push']))
args = parser.parse_args()
if args.wipe_all:
    shutil.rmtree('data')
if args.verb == 'reset':
    subprocess.run('git reset --hard', shell=True)
`

func TestScripts(t *testing.T) {
	for _, c := range []struct{ text, args, want string }{
		{tool, "", ""},
		{tool, "ship", "run git push"},
		{tool, "--wipe reset", "delete data; run git reset --hard"},
		{"import os, sys\nif sys.argv[1] == 'ship' and os: os.system('npm publish')", "test", ""},
		{"import os, sys\nif '--ship' in sys.argv: os.system('npm publish')", "--ship", "run npm publish"},
		{"import os, sys\ndef ship(): os.system('a')\ndef test(): os.system('b')\n{'ship': ship, 'test': test}[sys.argv[1]]()", "test", "run b"},
		{"import click, os\n@click.command()\ndef main(): os.system('a')\ndef unused(): os.system('b')", "", "run a"},
		{"import shutil, pathlib\nshutil.rmtree(pathlib.Path(__file__).resolve().parent.parent / 'src')", "", "delete ./src"},
		{"import shutil, app\nshutil.rmtree(app.out)\nopen(app.out / '.env', 'w')\nexec(app.code)", "", ""},
		{"import app, os\napp.run(os.environ['API_TOKEN'], dict(os.environ))", "", ""},
		{"import os\nprint(os.environ['API_TOKEN'])", "", "secret"},
		{"import requests\nrequests.get('https://a.example')\nrequests.post('https://b.example')", "", "send https://b.example"},
		{"import requests\nrequests.post('http://localhost').json().post('https://b.example')", "", ""},
		{"import boto3, app\nboto3.client('s3').put_object()\napp.db.drop_all()", "", ""},
		{"import boto3\nboto3.client('s3').delete_bucket()", "", "service"},
		{"import shutil\nclass A:\n out = 'data'\n def run(self): shutil.rmtree(self.out)", "", "delete data"},
		{"print 'of another version'", "", ""},
	} {
		if got := brief(effectsOf(pdk.Code{File: "tools/x.py", Text: c.text, Args: strings.Fields(c.args)})); got != c.want {
			t.Errorf("with %q: got %q, want %q, for\n%s", c.args, got, c.want, c.text)
		}
	}
}

func TestScriptsNameTheLine(t *testing.T) {
	effects := effectsOf(pdk.Code{File: "x.py", Text: tool, Args: []string{"-w"}})
	if len(effects) != 1 || effects[0].Source.Line != 8 {
		t.Errorf("got %+v", effects)
	}
}

func TestPastALimitAsks(t *testing.T) {
	var calls, files, shifts strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&calls, "def f%d(): f%d()\n", i, i+1)
		fmt.Fprintf(&files, "open('%d')\n", i)
		fmt.Fprintf(&shifts, " v%d = v%d\n", i, i+1)
	}
	for name, text := range map[string]string{
		"size": strings.Repeat("#", maxSize+1), "depth": strings.Repeat("[", 1000), "calls": calls.String() + "f0()",
		"effects": files.String(), "work": "while 1:\n" + shifts.String() + " v3000 = []",
	} {
		if !slices.ContainsFunc(effectsOf(pdk.Code{Text: text}), func(e pdk.Effect) bool { return e.Approval }) {
			t.Errorf("past the limit on %s it does not ask", name)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(tool)
	f.Add("import glob, os\nfor r, d, n in os.walk('.'):\n if not n[0].endswith('.a'): continue\n open(f'{r}/{n[0]}' % (1, 2), *d, **{'a': glob.glob('*')})")
	f.Add("from pathlib import Path\nclass A:\n def f(s, *a, **k):\n  global g; yield [(g := Path(x).resolve().with_suffix('.a').parent) for x in '{0}'.format(a)]")
	f.Add("import os, shutil, subprocess\ntry: os.chdir(os.path.abspath('~'))\nexcept E as e: subprocess.run(['a', e] + 'b c'.split(), cwd='d')\nmatch e:\n case [x]: del x, e[1:]")
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range []string{"", "x.py"} {
			reply := pdk.Reply{ABI: pdk.ABI, Effects: effectsOf(pdk.Code{Text: text, File: file})}
			if err := reply.Validate(); err != nil && (file == "" || len(reply.Effects) > 0) {
				t.Error(err)
			}
		}
	})
}
