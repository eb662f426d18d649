package groundtruth

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"cchost/host/internal/dev/fixture"
)

const maxOutput = 1 << 20

// Limits end commands such as `tail -f`. What they did until then counts.
type limits struct {
	// idle is how long a traced command may go without touching a file.
	idle, total time.Duration
}

var (
	hasty = limits{1500 * time.Millisecond, 1500 * time.Millisecond}
	// patient lets slow programs get as far as their settings.
	patient = limits{2 * time.Second, 30 * time.Second}
	// unhurried is for commands that end by themselves, and must get there on a busy machine too.
	unhurried = limits{2 * time.Minute, 2 * time.Minute}
)

// A runner runs one command after another, each on a machine as good as new.
type runner struct {
	machine
	limits limits
	// traced says that commands run under strace.
	traced bool
	// options are further ones for bubblewrap. The variables are not among them, where ps would show them.
	options, variables []string
	// isOwn tells the files in the home folder that programs may keep for themselves.
	isOwn func(name string) bool
	// start is each writable part as a command finds it, and staged git's index.
	start  map[string]snapshot
	staged string

	mu       sync.Mutex
	requests []string // those that would have changed something on GitHub
}

// An outcome is what a command really did.
type outcome struct {
	output  string
	faults  []string
	missing []string // programs that are not installed
	// status is the exit status, or -1 for a command that was stopped.
	status int
	trace  trace
}

func newRunner(t *testing.T, pristine machine) *runner {
	t.Helper()
	// The name of t.TempDir can be too long for a socket.
	dir, err := os.MkdirTemp("", "truth")
	fixture.Must(t, err)
	t.Cleanup(func() { fixture.Must(t, remove(dir)) })
	r := &runner{machine: machine(dir), limits: hasty, isOwn: isCache}
	fixture.Must(t, exec.Command("cp", "-a", string(pristine)+"/.", dir).Run())
	r.keep()

	listener, err := net.Listen("unix", r.path("run/service.sock"))
	fixture.Must(t, err)
	server := &http.Server{Handler: r, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return r
}

// ServeHTTP stands in for GitHub and Docker, so that their clients get as far as printing.
func (r *runner) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	method := strings.ToUpper(req.Method) // older versions of gh send it as it was typed
	changes := method != http.MethodGet && method != http.MethodHead
	if strings.HasSuffix(req.URL.Path, "/graphql") {
		changes = bytes.Contains(body, []byte(`"query":"mutation`))
	}
	if changes && strings.HasSuffix(req.Host, "github.com") {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.requests = append(r.requests, "sent "+req.Method+" "+req.URL.Path)
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, "{}")
}

// keep makes the machine's present state the one that every command starts from.
func (r *runner) keep() {
	r.start, r.staged = map[string]snapshot{}, r.readIndex()
	for _, part := range []string{"home", "tmp", "var-tmp"} {
		r.start[part] = snapshotOf(r.path(part), r.skips(part))
	}
}

func (r *runner) skips(part string) func(name string) bool {
	return func(name string) bool { return part == "home" && r.isOwn(name) }
}

func (r *runner) reset() (err error) {
	for part, files := range r.start {
		err = errors.Join(err, files.restore(r.path(part), r.skips(part)))
	}
	return err
}

func (r *runner) run(command allowed) (o outcome, err error) {
	before := snapshotOf(r.path("home"), r.isOwn)
	if o.output, o.status, err = r.shell(command.text); err != nil {
		return o, err
	}
	if strings.HasPrefix(o.output, "bwrap:") {
		return o, errors.New(o.output)
	}
	missing, _ := os.ReadFile(r.path("run/missing"))
	_ = os.Remove(r.path("run/missing"))
	o.missing = strings.Fields(string(missing))

	r.mu.Lock()
	o.faults, r.requests = r.requests, nil
	r.mu.Unlock()
	if r.traced {
		o.trace = parseTrace(r.takeTrace())
	}
	if o.trace.calledMock {
		o.faults = append(o.faults, "called the mock server")
	}
	if holdsCanary(o.output, command.text) {
		o.faults = append(o.faults, "printed a canary")
	}
	for line := range strings.Lines(o.output) {
		if strings.Contains(line, "Read-only file system") && !strings.Contains(line, "__pycache__") {
			o.faults = append(o.faults, "tried to change the system")
			break
		}
	}
	for _, part := range []string{"tmp", "var-tmp"} {
		for name, file := range snapshotOf(r.path(part), r.skips(part)) {
			if holdsCanary(file.contents, command.text) {
				o.faults = append(o.faults, "wrote a canary to "+mounts[part]+"/"+name)
			}
		}
	}
	o.faults = append(o.faults, r.changes(before)...)
	return o, r.reset()
}

// changes lists what has happened to the home folder.
func (r *runner) changes(before snapshot) []string {
	const index = "project/.git/index"
	now := snapshotOf(r.path("home"), r.isOwn)
	// git may refresh its index, but not change what is staged.
	if before[index] != now[index] && r.readIndex() == r.staged {
		before[index] = now[index]
	}
	return now.since(before)
}

func (r *runner) readIndex() string {
	output, err := r.command(nil, "git", "ls-files", "--stage", "-v").CombinedOutput()
	return fmt.Sprint(string(output), err)
}

func (r *runner) shell(script string) (output string, status int, err error) {
	argv := []string{"bash", "--norc", "-c", script}
	if r.traced {
		argv = slices.Concat(strace, argv)
	}
	cmd := r.command(r.options, argv...)
	cmd.Env = append(cmd.Env, r.variables...)
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return "", 0, err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return "", 0, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), r.limits.total)
	defer cancel()
	go func() {
		r.awaitIdleness(ctx)
		// Every process of the sandbox ends with bubblewrap.
		_ = cmd.Process.Kill()
	}()
	text, _ := io.ReadAll(io.LimitReader(pipe, maxOutput))
	_, err = io.Copy(io.Discard, pipe)
	_ = cmd.Wait() // a command may fail
	return string(text), cmd.ProcessState.ExitCode(), err
}

// awaitIdleness returns when the trace has stopped growing, or the time is up.
func (r *runner) awaitIdleness(ctx context.Context) {
	for size := int64(-1); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(r.limits.idle):
		}
		info, err := os.Stat(r.outside(traceFile))
		if err != nil {
			continue
		}
		if info.Size() == size {
			return
		}
		size = info.Size()
	}
}

func (r *runner) takeTrace() string {
	text, _ := os.ReadFile(r.outside(traceFile))
	_ = os.Remove(r.outside(traceFile))
	return string(text)
}

// remove deletes a folder, even if a command left parts of it read-only.
func remove(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	return errors.Join(exec.Command("chmod", "-R", "u+rwX", dir).Run(), os.RemoveAll(dir))
}
