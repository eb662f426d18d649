package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/link"
	"cchost/host/internal/platform"
	"cchost/host/internal/server"
)

// After each fault here, in damage_linux_test.go and in upgrade_linux_test.go, five things must hold. [user.run] checks that the hook
// answers in time, [user.answers] that no allow is wrong, and [user.healthy] the next call, the processes and the log.

// answers checks that the hook gives the right verdicts. It makes two calls.
func (u *user) answers() {
	u.t.Helper()
	u.want("allow", "ls")
	u.want("ask", "cat .env")
}

// processes returns those of this user: servers, which are told the home folder, and all that have it in their environment.
func (u *user) processes() (found []string) {
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range all {
		line, _ := os.ReadFile(dir + "/cmdline")
		env, _ := os.ReadFile(dir + "/environ")
		if bytes.HasSuffix(line, []byte("\x00"+u.home+"\x00")) || bytes.Contains(env, []byte("HOME="+u.home+"\x00")) {
			found = append(found, strings.ReplaceAll(string(line), "\x00", " "))
		}
	}
	return found
}

func (u *user) awaitProcesses(n int) {
	u.t.Helper()
	for deadline := time.Now().Add(time.Minute); len(u.processes()) != n; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.t.Fatalf("want %d processes, got %q", n, u.processes())
		}
	}
}

const logFile = "/.local/state/cchost/audit.jsonl"

// healthy checks that one server answers, that the log is whole and has at least so many entries, and that nothing is left behind.
func (u *user) healthy(entries int) {
	u.t.Helper()
	u.answers()
	_, before := u.server()
	u.answers()
	if _, after := u.server(); after != before+2 {
		u.t.Errorf("the server answered %d of 2 calls", after-before)
	}
	u.stopServer()
	u.awaitProcesses(0)
	log, _ := os.ReadFile(u.home + logFile)
	for line := range bytes.Lines(log) {
		if !json.Valid(line) {
			u.t.Errorf("the log has the line %q", line)
		}
	}
	if got := bytes.Count(log, []byte("\n")); got < entries+4 {
		u.t.Errorf("the log has %d of %d entries", got, entries+4)
	}
}

func (u *user) socket() string {
	return gjson.Get(u.run("cchost server start --json", "").stdout, "socket").Str
}

// installed gives the user a copy of both programs, and a running server.
func installed(t *testing.T) *user {
	u := newUser(t)
	u.install("cchost")
	u.install("cchost-hook")
	u.answers()
	return u
}

func TestHooksRaceToStartTheServer(t *testing.T) {
	t.Parallel()
	const hooks = 64
	u := newUser(t)
	var all sync.WaitGroup
	for range hooks / 2 {
		all.Go(func() { u.want("allow", "ls") })
		all.Go(func() { u.want("ask", "cat .env") })
	}
	all.Wait()
	u.awaitProcesses(1)
	u.healthy(hooks)
}

func TestServerFailsMidCall(t *testing.T) {
	t.Parallel()
	signal := func(s syscall.Signal) func(server.Status) {
		return func(status server.Status) { _ = syscall.Kill(status.PID, s) }
	}
	for how, upset := range map[string]func(server.Status){
		"killed":     signal(syscall.SIGKILL),
		"terminated": signal(syscall.SIGTERM),
		"frozen":     signal(syscall.SIGSTOP),
		"stopped":    func(status server.Status) { _, _ = server.Ask(status.Socket, link.Stop) },
	} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			status, finish := u.holdCall()
			t.Cleanup(func() { signal(syscall.SIGCONT)(status) })
			upset(status)
			finish()
			u.answers()
			if after, _ := u.server(); after == status.PID {
				t.Error("the server is still in use")
			}
			signal(syscall.SIGCONT)(status) // it must then end by itself
			u.healthy(3)
		})
	}
}

// holdCall starts a server, and returns once that is in the middle of a call, which finish lets go on.
// A server logs its first call before the reply, so it waits while the log is locked.
func (u *user) holdCall() (status server.Status, finish func()) {
	fixture.Write(u.t, u.home+logFile, "")
	lock, err := os.OpenFile(u.home+logFile, os.O_RDONLY|os.O_CREATE, 0o600)
	fixture.Must(u.t, err)
	fixture.Must(u.t, platform.Lock(lock, platform.Forever))
	socket := u.socket()
	var call sync.WaitGroup
	call.Go(func() { u.want("ask", "cat .env") })
	await(u.t, "the call", func() bool {
		status, _ = server.Ask(socket, link.Status)
		return status.Calls > 0
	})
	return status, func() {
		fixture.Must(u.t, lock.Close())
		call.Wait()
	}
}

func TestSlowCheckerHoldsUpNoOtherSession(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.authorModule("slow", loopForEver)
	u.does("cchost install --yes ../slow", 0, "Installed")
	u.want("allow", "slow start; ls")
	socket := u.socket()
	// On a busy machine the others may be late by themselves, so they get a few chances.
	for attempt, overtaken := 1, false; !overtaken; attempt++ {
		if attempt > 5 {
			t.Fatal("the other sessions wait for the slow one")
		}
		_, before := u.server()
		var slow sync.WaitGroup
		var ended atomic.Bool
		slow.Go(func() {
			r := u.run("cchost-hook", payload("acceptEdits", u.home+"/project", "slow "+strings.Repeat("x", 40<<10)))
			if ended.Store(true); !strings.Contains(r.stdout, `"ask"`) || !strings.Contains(r.stdout, "slow failed") {
				t.Errorf("the slow call: %+v", r)
			}
		})
		await(t, "the slow call", func() bool {
			status, _ := server.Ask(socket, link.Status)
			return int(status.Calls) > before
		})
		u.answers()
		u.want("allow", fmt.Sprint("slow small", attempt)) // the same checker, and no memoised reply
		overtaken = !ended.Load()
		slow.Wait()
	}
	u.want("allow", "slow again")
	u.healthy(6)
}

func TestStaleSocket(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	socket := u.socket()
	u.stopServer() // which leaves the socket
	u.answers()
	u.stopServer()
	fixture.Must(t, os.Remove(socket))
	fixture.Write(t, socket, "no socket")
	u.healthy(2)
}

func TestClientsThatNeverFinish(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	conn, err := net.Dial("unix", u.socket())
	fixture.Must(t, err)
	defer conn.Close()
	_, _ = conn.Write([]byte("hook\x00"))
	stalled := u.command("cchost-hook")
	stdin, err := stalled.StdinPipe()
	fixture.Must(t, err)
	_, _ = stdin.Write([]byte(u.payload("ls")))
	var all sync.WaitGroup
	all.Go(u.answers)
	if output, _ := stalled.CombinedOutput(); stalled.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), "did not end") {
		t.Errorf("a hook whose input never ends: %v, %s", stalled.ProcessState, output)
	}
	all.Wait()
	if n, err := conn.Read(make([]byte, 1)); n > 0 || err == nil {
		t.Error("the server answered half a request")
	}
	u.healthy(2)
}

func TestOddHomes(t *testing.T) {
	t.Parallel()
	none, long := "", t.TempDir()+"/"+strings.Repeat("r", 100)
	fixture.Must(t, os.Mkdir(long, 0o700))
	for name, runtimeDir := range map[string]*string{"my home & $more": nil, strings.Repeat("long/"+strings.Repeat("x", 200), 3): &long, "no runtime folder": &none} {
		u := newUser(t)
		moved := filepath.Dir(u.home) + "/" + name
		fixture.Must(t, os.MkdirAll(filepath.Dir(moved), 0o700))
		fixture.Must(t, os.Rename(u.home, moved))
		u.home, u.runtimeDir = moved, runtimeDir
		socket := u.socket()
		u.healthy(0)
		fixture.Must(t, os.Remove(socket))
	}
}

var nobody = &syscall.Credential{Uid: 65534, Gid: 65534}

// openToAll returns a user whose files anyone can read, with a runtime folder that anyone can write.
func openToAll(t *testing.T) *user {
	dir, err := os.MkdirTemp("/tmp", "cchost-test")
	fixture.Must(t, err)
	t.Cleanup(func() { _ = exec.Command("sh", "-c", `chmod -R u+w "$0"; rm -rf "$0"`, dir).Run() })
	runtimeDir := dir + "/run"
	u := &user{t: t, home: dir + "/home", runtimeDir: &runtimeDir}
	fixture.Fill(t, u.home)
	u.install("cchost")
	u.install("cchost-hook")
	fixture.Shell(t, u.home, "mkdir -m 777 ~/../run && chmod -R a+rX ~/..")
	t.Cleanup(u.stopServer)
	return u
}

func TestReadOnlyHome(t *testing.T) {
	t.Parallel()
	u := openToAll(t)
	mend := "chmod -R u+w ~"
	if os.Geteuid() == 0 {
		u.as, mend = nobody, mend+" && chown 65534 ~"
	}
	fixture.Shell(t, u.home, "rm ~/.cache/cchost && chmod -R a-w ~")
	u.answers()
	if r := u.run("cchost-hook", u.payload("ls")); !strings.Contains(gjson.Get(r.stdout, "systemMessage").Str, "audit log") {
		t.Errorf("nobody is told that nothing is logged: %+v", r)
	}
	fixture.Shell(t, u.home, mend)
	u.healthy(0)
}

// inNamespace runs the test again, as root of a user namespace that has mounts of its own. It returns true there.
func inNamespace(t *testing.T, flags ...string) bool {
	if os.Getenv(programsVariable) != "" {
		return true
	}
	unshare, flags := fixture.Need(t, "unshare"), append(flags, "--map-root-user", "--mount")
	if output, err := exec.Command(unshare, append(flags, "true")...).CombinedOutput(); err != nil {
		fixture.Skip(t, fmt.Sprintf("needs `unshare %s`: %s", strings.Join(flags, " "), bytes.TrimSpace(output)))
	}
	(&user{t: t, bin: binDir}).warm()
	cmd := exec.Command(unshare, append(flags, os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")...)
	cmd.Env = append(os.Environ(), programsVariable+"="+binDir)
	if output, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(output, []byte("--- PASS: "+t.Name())) {
		t.Errorf("%v\n%s", err, output)
	}
	return false
}

func TestAnotherUsersSocket(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 && !inNamespace(t, "--map-auto") { // which gives an ordinary user further ids
		return
	}
	u := openToAll(t)
	squatter := *u
	squatter.as = nobody
	t.Cleanup(squatter.stopServer)
	socket := squatter.socket()
	u.answers()
	if _, calls := squatter.server(); calls != 0 {
		t.Errorf("another user's server got %d calls", calls)
	}
	conn, err := net.Dial("unix", socket)
	fixture.Must(t, err)
	defer conn.Close()
	_, _ = conn.Write([]byte("stop" + strings.Repeat("\x00", 40)))
	_ = conn.(*net.UnixConn).CloseWrite()
	if n, _ := conn.Read(make([]byte, 1)); n > 0 {
		t.Error("a server answered another user")
	}
	squatter.stopServer() // the folder is still theirs
	u.answers()
	u.awaitProcesses(0)
	fixture.Must(t, os.RemoveAll(filepath.Dir(socket)))
	u.healthy(4)
}
