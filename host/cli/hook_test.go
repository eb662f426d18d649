package cli_test

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/link"
)

// A user has a home folder, and cchost installed in bin.
type user struct {
	t         testing.TB
	home, bin string
	// runtimeDir is XDG_RUNTIME_DIR, by default one that all tests share. as, if set, is the user id that runs the programs.
	runtimeDir *string
	as         *syscall.Credential
	moreEnv    []string
}

func newUser(t *testing.T) *user {
	u := &user{t: t, home: fixture.Home(t), bin: binDir}
	u.warm()
	t.Cleanup(u.stopServer)
	return u
}

var warmed sync.Once

// warm fills the tests' shared cache of compiled modules, which they would otherwise all compile at once.
func (u *user) warm() {
	warmed.Do(func() {
		other := &user{t: u.t, home: fixture.Home(u.t), bin: u.bin}
		if r := other.run("cchost init", ""); r.status != 0 {
			u.t.Fatalf("%+v", r)
		}
	})
}

func (u *user) env() []string {
	return slices.Concat(fixture.Env(u.home), []string{"XDG_RUNTIME_DIR=" + *cmp.Or(u.runtimeDir, &scratch)}, u.moreEnv)
}

type result struct {
	status         int
	stdout, stderr string
}

func (u *user) command(line string) *exec.Cmd {
	words := strings.Fields(line)
	cmd := exec.Command(u.bin+"/"+words[0], words[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = u.home+"/project", u.env(), &syscall.SysProcAttr{Credential: u.as}
	return cmd
}

func (u *user) run(line, stdin string) result {
	var stdout, stderr strings.Builder
	cmd := u.command(line)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Start(); err != nil {
		return result{-1, "", err.Error()}
	}
	if line == adapter.HookProgram {
		defer time.AfterFunc(adapter.Timeout*time.Second, func() {
			u.t.Error("the agent has given up on the hook")
			_ = cmd.Process.Kill()
		}).Stop()
	}
	_ = cmd.Wait()
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func (u *user) payload(command string) string { return payload("default", u.home+"/project", command) }

// want checks the verdict of cchost-hook. It is "" for a pass.
func (u *user) want(verdict, command string) {
	u.t.Helper()
	r := u.run("cchost-hook", u.payload(command))
	if r.status != 0 || r.stderr != "" || gjson.Get(r.stdout, "hookSpecificOutput.permissionDecision").Str != verdict {
		u.t.Errorf("%s: want %q, got %+v", command, verdict, r)
	}
}

func (u *user) server() (pid, calls int) {
	u.t.Helper()
	r := u.run("cchost server status --json", "")
	if pid = int(gjson.Get(r.stdout, "pid").Int()); pid <= 0 {
		u.t.Fatalf("no server: %+v", r)
	}
	return pid, int(gjson.Get(r.stdout, "calls").Int())
}

func (u *user) stopServer() { u.run("cchost server stop", "") }

// install gives the user a copy of a program, as make install does.
func (u *user) install(program string) { u.installFrom(binDir, program) }

func (u *user) installFrom(dir, program string) {
	u.bin = u.home + "/bin"
	fixture.Shell(u.t, u.home, "mkdir -p ~/bin && cp "+dir+"/"+program+" ~/bin/new && mv ~/bin/new ~/bin/"+program)
}

func await(t interface{ Fatalf(string, ...any) }, what string, ready func() bool) {
	// The first pauses are short, for what has to be caught in the act.
	for start := time.Now(); !ready(); time.Sleep(200*time.Microsecond + time.Since(start)/100) {
		if time.Since(start) > time.Minute {
			t.Fatalf("%s never came", what)
		}
	}
}

func TestHookAgreesWithAndWithoutServer(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	// Each call without a server loads its checkers anew, so only CI tries every shape.
	step := 12
	if os.Getenv("CCHOST_TEST_ALL") != "" {
		step = 1
	}
	shapes, made := fixture.Shapes(t), 0
	for i := 0; i < len(shapes); i += step {
		made++
		input := u.payload(shapes[i].Command)
		if served, alone := u.run("cchost-hook", input), u.run("cchost hook", input); served != alone || served.status != 0 {
			t.Errorf("%s\nwith the server: %+v\nwithout: %+v", shapes[i].Command, served, alone)
		}
	}
	if _, calls := u.server(); calls != made {
		t.Errorf("the server answered %d of %d calls", calls, made)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	good := u.payload("ls")
	without := func(key string) string { return strings.Replace(good, `"`+key+`"`, `"other"`, 1) }
	for _, c := range []struct{ input, cause string }{
		{"", "is empty"},
		{good[:len(good)-1], "not the JSON"},
		{good + good, "not the JSON"},
		{"ls \x00\xff\x1b[2J", "not the JSON"},
		{"[]", "not the JSON"},
		{strings.Repeat("[", 1<<20), "not the JSON"},
		{"null", "no hook_event_name"},
		{without("tool_name"), "no tool_name"},
		{without("tool_input"), "no tool_input"},
		{without("permission_mode"), "no permission_mode"},
		{without("cwd"), "no absolute cwd"},
		{good + strings.Repeat(" ", link.MaxPayload), "larger than"},
	} {
		for _, hook := range []string{"cchost-hook", "cchost hook"} {
			r := u.run(hook, c.input)
			if r.status != 2 || r.stdout != "" || !strings.Contains(r.stderr, c.cause) || strings.Count(r.stderr, "\n") != 1 || strings.Contains(r.stderr, "\x1b") {
				t.Errorf("%s on %.40q: %+v", hook, c.input, r)
			}
		}
	}
	if r := u.run("cchost-hook", without("command")); !strings.Contains(r.stdout, `"ask"`) {
		t.Errorf("no command: %+v", r)
	}
	u.want("ask", "echo "+strings.Repeat("x", 8<<20))
	u.want("", "echo 'unclosed")
	u.want("allow", "ls")
}

func TestServerKeepsNoDescriptor(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	r, w, err := os.Pipe()
	fixture.Must(t, err)
	defer r.Close()
	cmd := u.command("cchost-hook")
	cmd.Stdin, cmd.ExtraFiles = strings.NewReader(u.payload("echo")), []*os.File{w}
	fixture.Must(t, cmd.Run())
	fixture.Must(t, w.Close())
	u.server()
	fixture.Must(t, r.SetReadDeadline(time.Now().Add(time.Minute)))
	if _, err := io.ReadAll(r); err != nil {
		t.Errorf("the agent's pipe was left open: %v", err)
	}
}

func TestBrokenInstallRefuses(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.install("cchost-hook")
	for _, c := range []struct{ script, cause string }{
		{"", "must be installed beside"},
		{"kill -9 $$", "the check ended with signal: killed"},
		{`printf 'fatal error: out of memory\n\ngoroutine 1\n' >&2; exit 2`, "fatal error: out of memory"},
	} {
		if c.script != "" {
			fixture.Shell(t, u.home, "cat > ~/bin/cchost <<'END'\n#!/bin/sh\n"+c.script+"\nEND\nchmod +x ~/bin/cchost")
		}
		if r := u.run("cchost-hook", u.payload("ls")); r.status != 2 || !strings.Contains(r.stderr, c.cause) || strings.Count(r.stderr, "\n") != 1 {
			t.Errorf("%s: %+v", c.script, r)
		}
	}
}
