package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"cchost/pdk"
)

// A runner is the real program of a language. Its dry run shows each command in a line that fits the expression.
type runner struct {
	language string
	dryRun   []string
	shown    string
}

var runners = map[string]runner{
	"Makefile":     {"makefile", []string{"make", "-n", "--no-print-directory"}, `(?m)^(echo .*)`},
	"justfile":     {"justfile", []string{"just", "--dry-run"}, `(?m)^(echo .*)`},
	"Taskfile.yml": {"taskfile", []string{"task", "--dry"}, `(?m)^task: \[\S+\] (echo .*)`},
	"mise.toml":    {"mise", []string{"mise", "run", "--dry-run"}, `(?m)^\[\S+\] +\$ (echo .*)`},
	"package.json": {"package-json", []string{"npm", "run"}, `(?m)^> (echo .*)`},
}

var echoes = regexp.MustCompile(`(?m)^[^#\n].*`)

// effectsOf answers a reader's questions from the files.
func effectsOf(language string, files fs.FS, args []string) []pdk.Effect {
	request := &pdk.Request{Program: "run", Carrier: "run", Code: &pdk.Code{Language: language, Args: args, InFiles: true}}
	for {
		reply := pdk.Check(request, nil)
		if len(reply.Questions) == 0 {
			return reply.Effects
		}
		for _, q := range reply.Questions {
			answer := pdk.Answer{Question: q, Status: pdk.Found}
			if q.Topic == pdk.Matches {
				names, _ := fs.Glob(files, path.Clean(q.Path))
				answer.Text = strings.Join(names, "\n")
			} else if data, err := fs.ReadFile(files, path.Clean(q.Path)); err == nil {
				answer.Text = string(data)
			} else if strings.HasPrefix(q.Path, "../") { // as above the root
				answer.Status = ""
			} else {
				answer.Status = pdk.Absent
			}
			request.Answers = append(request.Answers, answer)
		}
	}
}

func normalised(commands []string) []string {
	for i, command := range commands {
		commands[i] = strings.Join(strings.Fields(command), " ")
	}
	slices.Sort(commands)
	return slices.Compact(commands)
}

func archives(t testing.TB) map[string]*txtar.Archive {
	names, _ := filepath.Glob("testdata/*.txtar")
	all := map[string]*txtar.Archive{}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		all[filepath.Base(name)] = archive
	}
	return all
}

// Each line of an archive's comment has arguments, "=>", and what the commands that they lead to echo, with "|" between them.
// The first file tells the runner. Where that is installed, its dry run must agree.
func TestReaders(t *testing.T) {
	for name, archive := range archives(t) {
		files, _ := txtar.FS(archive)
		r := runners[archive.Files[0].Name]
		for line := range strings.Lines(string(archive.Comment)) {
			words, echoed, _ := strings.Cut(line, "=>")
			args, want := strings.Fields(words), normalised(strings.Split("echo "+strings.ReplaceAll(echoed, "|", "|echo "), "|"))
			t.Run(name+" "+words, func(t *testing.T) {
				var got []string
				for _, e := range effectsOf(r.language, files, args) {
					if e.Kind == pdk.Run {
						got = append(got, echoes.FindAllString(e.Command.Script, -1)...)
					}
				}
				if got = normalised(got); !slices.Equal(got, want) {
					t.Errorf("the reader finds %q, want %q", got, want)
				}
				if got = r.commands(t, files, args); !slices.Equal(got, want) {
					t.Errorf("%s runs %q, want %q", r.dryRun[0], got, want)
				}
			})
		}
	}
}

func (r runner) commands(t *testing.T, files fs.FS, args []string) (commands []string) {
	if _, err := exec.LookPath(r.dryRun[0]); err != nil {
		t.Skip("not compared with " + r.dryRun[0] + ", which is not installed")
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(r.dryRun[0], slices.Concat(r.dryRun[1:], args)...)
	cmd.Dir, cmd.Env = dir, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "NO_COLOR=1", "npm_config_update_notifier=false",
		"MISE_TRUSTED_CONFIG_PATHS=" + dir, "MISE_OFFLINE=1", "MISE_HIDE_UPDATE_WARNING=1", "MISE_USE_VERSIONS_HOST=0",
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, found := range regexp.MustCompile(r.shown).FindAllSubmatch(output, -1) {
		commands = append(commands, string(found[1]))
	}
	return normalised(commands)
}

func TestLines(t *testing.T) {
	for name, text := range map[string]string{
		"Makefile":     "A = 1 \\\n 2\ntest:\n\techo x\n",
		"justfile":     "a := '''\n'''\ntest:\n  echo x\n",
		"Taskfile.yml": "tasks:\n  test:\n    cmd: |\n      echo x\n",
		"mise.toml":    "\n\n[tasks.test]\nrun = 'echo x'\n",
		"package.json": "{\n\"scripts\": {\n\"a\": \"b\",\n\"test\": \"echo x\"}}",
	} {
		for _, text := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			effects := effectsOf(runners[name].language, fstest.MapFS{name: {Data: []byte(text)}}, []string{"test"})
			if want := (pdk.Source{File: name, Line: 4}); effects[0].Source == nil || *effects[0].Source != want {
				t.Errorf("%q: got %s", text, pdk.Marshal(pdk.Reply{Effects: effects}))
			}
		}
	}
}

func TestPastALimitAPersonDecides(t *testing.T) {
	doubling := "a0 = x\n"
	for c := 'a'; c < 'z'; c++ {
		doubling += string(c+1) + "0 = " + strings.Repeat("$("+string(c)+"0)", 4) + "\n"
	}
	for _, c := range [][2]string{
		{"Makefile", doubling + "test:\n\t$(z0)\n"},
		{"Makefile", "include Makefile\n"},
		{"justfile", "test a='x': (test a + 'x')\n"},
		{"Taskfile.yml", "tasks: {test: {cmds: [{task: test, vars: {A: '{{.A}}x'}}]}}"},
	} {
		effects := effectsOf(runners[c[0]].language, fstest.MapFS{c[0]: {Data: []byte(c[1])}}, []string{"test"})
		if !slices.ContainsFunc(effects, func(e pdk.Effect) bool { return e.Approval }) {
			t.Errorf("%q: got %s", c[1], pdk.Marshal(pdk.Reply{Effects: effects}))
		}
	}
}

func fuzz(f *testing.F, name string) {
	for _, archive := range archives(f) {
		for line := range strings.Lines(string(archive.Comment)) {
			if args, _, _ := strings.Cut(line, "=>"); archive.Files[0].Name == name {
				f.Add(archive.Files[0].Data, args)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text []byte, args string) {
		reply := pdk.Reply{ABI: pdk.ABI, Effects: effectsOf(runners[name].language, fstest.MapFS{name: {Data: text}}, strings.Fields(args))}
		if err := reply.Validate(); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzMakefile(f *testing.F)    { fuzz(f, "Makefile") }
func FuzzJustfile(f *testing.F)    { fuzz(f, "justfile") }
func FuzzTaskfile(f *testing.F)    { fuzz(f, "Taskfile.yml") }
func FuzzMise(f *testing.F)        { fuzz(f, "mise.toml") }
func FuzzPackageJSON(f *testing.F) { fuzz(f, "package.json") }
