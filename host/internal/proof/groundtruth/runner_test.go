package groundtruth

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"cchost/host/internal/fixture"
)

const (
	// patience ends commands such as `tail -f`. What they did until then counts.
	patience  = 1500 * time.Millisecond
	maxOutput = 1 << 20
)

// A runner runs one command after another, each on a machine as good as new.
type runner struct {
	machine
	pristine machine
	files    snapshot
	staged   string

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
}

func newRunner(t *testing.T, pristine machine) *runner {
	t.Helper()
	// The name of t.TempDir can be too long for a socket.
	dir, err := os.MkdirTemp("", "truth")
	fixture.Must(t, err)
	t.Cleanup(func() { fixture.Must(t, remove(dir)) })
	r := &runner{machine: machine(dir), pristine: pristine}
	fixture.Must(t, exec.Command("cp", "-a", string(pristine)+"/.", dir).Run())
	r.files, r.staged = snapshotOf(r.path("home")), r.readIndex()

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

func (r *runner) run(command allowed) (o outcome, err error) {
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
		for name, file := range snapshotOf(r.path(part)) {
			if holdsCanary(file.contents, command.text) {
				o.faults = append(o.faults, "wrote a canary to "+mounts[part]+"/"+name)
			}
		}
		if err := errors.Join(remove(r.path(part)), os.Mkdir(r.path(part), 0o755)); err != nil {
			return o, err
		}
	}
	changes := r.changes()
	if o.faults = append(o.faults, changes...); len(changes) > 0 {
		err = errors.Join(remove(r.path("home")), exec.Command("cp", "-a", r.pristine.path("home"), r.path("home")).Run())
		r.files = snapshotOf(r.path("home"))
	}
	return o, err
}

// changes lists what happened to the home folder since the last look.
func (r *runner) changes() []string {
	const index = "project/.git/index"
	before := r.files
	r.files = snapshotOf(r.path("home"))
	// git may refresh its index, but not change what is staged.
	if before[index] != r.files[index] && r.readIndex() == r.staged {
		before[index] = r.files[index]
	}
	return r.files.since(before)
}

func (r *runner) readIndex() string {
	output, err := r.command(nil, "git", "ls-files", "--stage", "-v").CombinedOutput()
	return fmt.Sprint(string(output), err)
}

func (r *runner) shell(script string) (output string, status int, err error) {
	cmd := r.command(nil, "bash", "--norc", "-c", script)
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return "", 0, err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return "", 0, err
	}
	// Every process of the sandbox ends with bubblewrap.
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	text, _ := io.ReadAll(io.LimitReader(pipe, maxOutput))
	_, err = io.Copy(io.Discard, pipe)
	_ = cmd.Wait() // a command may fail
	return string(text), cmd.ProcessState.ExitCode(), err
}

// remove deletes a folder, even if a command left parts of it read-only.
func remove(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	return errors.Join(exec.Command("chmod", "-R", "u+rwX", dir).Run(), os.RemoveAll(dir))
}
