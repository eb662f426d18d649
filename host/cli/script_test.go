package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"cchost/host/internal/dev/fixture"
)

// scratch holds the programs and the sockets, whose paths must be short.
var scratch, binDir string

// programsVariable gives binDir to a test that is run again in a process of its own.
const programsVariable = "CCHOST_TEST_PROGRAMS"

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("/tmp", "cchost-test"); err == nil {
		scratch, err = filepath.EvalSymlinks(scratch)
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	if binDir = os.Getenv(programsVariable); binDir != "" {
		m.Run()
		return
	}
	binDir = scratch + "/bin"
	if output, err := exec.Command("go", "build", "-tags=prebuilt", "-trimpath", "-ldflags=-s -w", "-o", binDir+"/", "cchost/cmd/...").CombinedOutput(); err != nil {
		panic(string(output))
	}
	m.Run()
}

func payload(mode, dir, command string) string {
	data, _ := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "in-" + mode, "cwd": dir, "permission_mode": mode,
		"tool_name": "Bash", "tool_input": map[string]any{"command": command},
	})
	return string(data)
}

// TestScripts runs testdata/script. Each script starts in the project of a new home folder.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(fixture.Root(), "testdata/script"),
		Setup: func(env *testscript.Env) error {
			u := &user{t: env.T().(testing.TB), home: env.WorkDir + "/home", bin: binDir}
			fixture.Fill(u.t, u.home)
			u.warm()
			env.Cd = u.home + "/project"
			env.Vars = append(append(env.Vars, u.env()...), "PATH="+binDir+":"+os.Getenv("PATH"), "BIN="+binDir, "ROOT="+fixture.Root())
			env.Defer(u.stopServer)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// call MODE COMMAND writes a hook's input to $WORK/payload.
			"call": func(ts *testscript.TestScript, _ bool, args []string) {
				name := ts.Getenv("WORK") + "/payload"
				ts.Check(os.WriteFile(name, []byte(payload(args[0], ts.MkAbs("."), unescape(ts, args[1]))), 0o600))
			},
			// write FILE TEXT takes Go's escapes, for what a script cannot hold.
			"write": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o700))
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(unescape(ts, args[1])), 0o644))
			},
			"checker": writeChecker,
			"module":  writeModule,
			"archive": writeArchive,
			"verdict": wantVerdict,
			// replace FILE REGEXP TEXT edits a file, which must match.
			"replace": func(ts *testscript.TestScript, _ bool, args []string) {
				old := ts.ReadFile(args[0])
				edited := regexp.MustCompile(args[1]).ReplaceAllString(old, unescape(ts, args[2]))
				if edited == old {
					ts.Fatalf("nothing changed")
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(edited), 0o644))
			},
			// status N PROGRAM ARGS... is exec, with the exit status that it must have.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec(args[1], args[2:]...); fmt.Sprint(err) != "exit status "+args[0] {
					ts.Fatalf("got %v", err)
				}
			},
			// await FILE TEXT waits for a background command.
			"await": func(ts *testscript.TestScript, _ bool, args []string) {
				await(ts, args[1], func() bool { return strings.Contains(ts.ReadFile(args[0]), args[1]) })
			},
		},
	})
}

func unescape(ts *testscript.TestScript, text string) string {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
	ts.Check(err)
	return text
}
