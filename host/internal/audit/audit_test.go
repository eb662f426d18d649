package audit

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"cchost/host/internal/config"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/policy"
)

func entry(command string) *Entry {
	return &Entry{Tool: "Bash", Input: map[string]any{"command": command}, Decision: policy.Decision{Metadata: &config.Tool{Command: "command"}}}
}

// commands returns what the log holds, which must all be whole.
func commands(t *testing.T, dir string) (all []string) {
	t.Helper()
	r := Reader{Dir: dir}
	defer r.Close()
	fixture.Must(t, r.ReadBackward(func(e *Entry) bool {
		all = append(all, e.Input["command"].(string))
		return true
	}))
	slices.Reverse(all)
	if r.Damaged > 0 {
		t.Errorf("%d damaged lines", r.Damaged)
	}
	return all
}

// fill makes the log due for rotation.
func fill(t *testing.T, dir string) { fixture.Must(t, os.Truncate(generation(dir, 0), maxSize)) }

func TestOwnerOnly(t *testing.T) {
	dir := t.TempDir() + "/state"
	for range 2 {
		fixture.Must(t, Append(dir, entry("ls")))
		for name, want := range map[string]os.FileMode{dir: 0o700, generation(dir, 0): 0o600} {
			if info, err := os.Stat(name); err != nil || info.Mode().Perm() != want {
				t.Fatalf("%s: %v, %v", name, info.Mode(), err)
			}
		}
		fixture.Must(t, os.Chmod(generation(dir, 0), 0o644))
	}
}

func TestRotation(t *testing.T) {
	dir := t.TempDir()
	for i := range 7 {
		fixture.Must(t, Append(dir, entry(fmt.Sprint(i))))
		fill(t, dir)
	}
	if got := strings.Join(commands(t, dir), " "); got != "2 3 4 5 6" {
		t.Errorf("the log holds %s", got)
	}
}

func TestConcurrentWriters(t *testing.T) {
	const writers = 16
	dir := t.TempDir() + "/not/yet/there"
	for round := range 2 {
		var all sync.WaitGroup
		for i := range writers {
			all.Go(func() {
				if err := Append(dir, entry(fmt.Sprint(round, i, strings.Repeat(" x", 8<<10)))); err != nil {
					t.Error(err)
				}
			})
		}
		all.Wait()
		fill(t, dir)
	}
	if got := slices.Compact(slices.Sorted(slices.Values(commands(t, dir)))); len(got) != 2*writers {
		t.Errorf("the log holds %d entries", len(got))
	}
	if _, err := os.Stat(generation(dir, 2)); err == nil {
		t.Error("a full log was rotated twice")
	}
}

// TestMain lets the test program be a writer that can be killed or limited.
func TestMain(m *testing.M) {
	dir := os.Getenv("AUDIT_TEST_DIR")
	if dir == "" {
		os.Exit(m.Run())
	}
	if os.Getenv("AUDIT_TEST_SMALL_DISK") != "" {
		_ = unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 50 << 10, Max: 50 << 10})
	}
	for {
		err := Append(dir, entry(strings.Repeat("x", 20<<10)))
		if fmt.Println(err); err != nil {
			os.Exit(0)
		}
	}
}

func writer(dir string, env ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(env, "AUDIT_TEST_DIR="+dir, "GOCOVERDIR="+dir)
	return cmd
}

func TestKilledWriters(t *testing.T) {
	dir, confirmed := t.TempDir(), 0
	for i := range 10 {
		cmd := writer(dir)
		out, err := cmd.StdoutPipe()
		fixture.Must(t, errors.Join(err, cmd.Start()))
		lines := bufio.NewScanner(out)
		for n := 0; lines.Scan(); n++ {
			if confirmed++; n == i {
				fixture.Must(t, cmd.Process.Kill())
			}
		}
		_ = cmd.Wait()
	}
	// A kill seldom lands inside a write, so here is what one leaves.
	log, err := os.OpenFile(generation(dir, 0), os.O_WRONLY|os.O_APPEND, 0)
	fixture.Must(t, err)
	_, err = log.WriteString(`{"format":1,"id":"` + strings.Repeat("0", 100<<10))
	fixture.Must(t, errors.Join(err, log.Close(), Append(dir, entry("after"))))
	if got := commands(t, dir); len(got) <= confirmed || got[len(got)-1] != "after" {
		t.Errorf("the log holds %d entries, and %d were confirmed", len(got), confirmed)
	}
}

func TestFullDisk(t *testing.T) {
	dir := t.TempDir()
	out, err := writer(dir, "AUDIT_TEST_SMALL_DISK=1").Output()
	fixture.Must(t, err)
	log, err := os.ReadFile(generation(dir, 0))
	fixture.Must(t, err)
	if !strings.Contains(string(out), "cannot be written") || len(commands(t, dir)) != 2 || log[len(log)-1] != '\n' {
		t.Errorf("the writer said %q, and the log ends in %q", out, log[len(log)-10:])
	}
}

func TestFollowCrossesRotation(t *testing.T) {
	dir := t.TempDir()
	r := Reader{Dir: dir}
	defer r.Close()
	fixture.Must(t, r.ReadBackward(nil))
	fixture.Must(t, Append(dir, entry("0")))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	seen := ""
	fixture.Must(t, r.Follow(ctx, func(e *Entry) {
		switch seen += e.Input["command"].(string); seen {
		case "0":
			fixture.Must(t, Append(dir, entry("1")))
			fill(t, dir)
			fixture.Must(t, Append(dir, entry("2")))
		case "012":
			cancel()
		}
	}))
	if seen != "012" {
		t.Errorf("saw %q", seen)
	}
}

func TestNoSecretAnywhereInAnEntry(t *testing.T) {
	const secret = "hunter2x"
	shell := entry("mysql -p" + secret)
	shell.Reason, shell.Rule = "does not know "+secret, "the rule allow Bash(mysql -p"+secret+")"
	shell.Parts = []*policy.Part{{Text: secret}}
	fetch := &Entry{Input: map[string]any{"url": "https://dev:" + secret + "@example.com"}}
	fetch.Metadata, fetch.Reason = &config.Tool{URL: "url"}, "fetches dev:"+secret
	for _, e := range []*Entry{
		shell, fetch,
		{Input: map[string]any{"file_path": "a", "content": secret, "edits": []any{secret}}},
		{Input: map[string]any{"options": []any{map[string]any{"apiKey": secret, "TOKEN=" + secret: 1}}}},
	} {
		dir := t.TempDir()
		fixture.Must(t, Append(dir, e))
		if log, err := os.ReadFile(generation(dir, 0)); err != nil || strings.Contains(string(log), secret) {
			t.Errorf("%s, %v", log, err)
		}
	}
}

func TestEntriesStaySmall(t *testing.T) {
	huge := strings.Repeat("x", 1<<20)
	var nested any = huge
	for range 3 {
		nested = slices.Repeat([]any{nested}, 30)
	}
	dir := t.TempDir()
	fixture.Must(t, Append(dir, &Entry{Tool: huge, Session: huge, Dir: huge, AgentMode: policy.Mode(huge), Input: map[string]any{"a": nested}}))
	if info, err := os.Stat(generation(dir, 0)); err != nil || info.Size() > 2*maxInput {
		t.Errorf("%d bytes, %v", info.Size(), err)
	}
}
