package main

import (
	"os"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"speccheck": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script"})
}

func TestDefinitions(t *testing.T) {
	for _, c := range []struct {
		help, flag string
		want       arity
	}{
		{"  -b, --ignore-blanks  ignore leading blanks", "-b", noValue},
		{"  -o, --output=FILE  write to FILE", "-o", oneValue},
		{"  -C DIR, --directory=DIR", "--directory", oneValue},
		{"      --color[=WHEN]  colour the output", "--color", attachedValue},
		{"  -p, --indicator-style=slash", "-p", noValue | oneValue},
		{"  -c, --check, --check=first  check", "--check", noValue | attachedValue | oneValue},
		{"    --[no-]depth <n>  deepen", "--depth", oneValue},
		{"    --[no-]depth <n>  deepen", "--no-depth", noValue},
		{"  -a, --assignee string   Filter by assignee", "-a", oneValue},
		{`      --pull string[="always"]   Pull first`, "--pull", attachedValue},
		{"    -A, --all-namespaces=false:", "-A", noValue | attachedValue},
		{"    -f, --filename=[]:", "-f", oneValue},
		{"     --alt-svc <file name> Enable alt-svc", "--alt-svc", oneValue},
		{"     --disallow-user Disallow a user name", "--disallow-user", noValue},
		{"  --arg <name> <value>  set a variable", "--arg", twoValues},
		{"-c cmd : program passed in", "-c", oneValue},
		{"  -d\tdisplay diffs", "-d", noValue},
		{"usage: ssh [-46A] [-b address]", "-b", oneValue},
		{"  --foo is used when nothing else is", "--foo", anyArity},
		{"  --port  The port  [string]", "--port", anyArity},
		{"  which is the same as giving\n  --force", "--force", 0},
	} {
		var got arity
		if def := parseDocument(c.help).definition(c.flag); def != nil {
			got = def.arities
		}
		if got != c.want {
			t.Errorf("%s in %q: arities %04b, want %04b", c.flag, c.help, got, c.want)
		}
	}
}

func TestEndlessHelpIsEnded(t *testing.T) {
	r, err := newRoom()
	if err != nil {
		t.Fatal(err)
	}
	defer func(d time.Duration) { timeout = d }(timeout)
	timeout = 50 * time.Millisecond
	if text, ok := r.output("sh", "-c", "echo usage: x; sleep 600 & sleep 600"); ok || text != "" {
		t.Errorf("got %q, %v", text, ok)
	}
	r.close()
	if _, err := os.Stat(r.dir); err == nil {
		t.Error("the scratch home is left")
	}
}
