package cli_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"cchost/host/internal/dev/fixture"
)

// withOwnCache gives the user a copy of the compiled modules, to damage.
func withOwnCache(t *testing.T) *user {
	u := newUser(t)
	fixture.Must(t, os.Remove(u.home+"/.cache/cchost"))
	u.want("allow", "git status")
	return u
}

func TestDamagedCache(t *testing.T) {
	t.Parallel()
	u := withOwnCache(t)
	flip := func(at func(size int) int) func([]byte) []byte {
		return func(data []byte) []byte {
			data[at(len(data))] ^= 0x55
			return data
		}
	}
	for _, c := range []struct {
		files  string
		damage func([]byte) []byte
	}{
		{"wazero", flip(func(int) int { return 1000 })}, // where the functions start
		{"wazero", flip(func(size int) int { return size / 2 })},
		{"hollow", flip(func(size int) int { return size - 10 })},
		{"/data", flip(func(size int) int { return size / 2 })},
		{"", func(data []byte) []byte { return data[:len(data)/2] }},
	} {
		u.stopServer()
		u.awaitProcesses(0)
		damaged := 0
		fixture.Must(t, filepath.WalkDir(u.home+"/.cache/cchost", func(name string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(name); len(data) > 2000 && strings.Contains(name, c.files) {
				damaged++
				return os.WriteFile(name, c.damage(data), 0o600)
			}
			return nil
		}))
		if r := u.run("cchost-hook", u.payload("git status")); damaged == 0 || !strings.Contains(r.stdout, `"allow"`) {
			t.Errorf("with %d damaged %s files: %+v", damaged, c.files, r)
		}
		u.want("ask", "git push --force")
	}
	u.healthy(11)
}

func TestDamagedModule(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.authorModule("acme", "")
	u.does("cchost install --yes ../acme", 0, "Installed")
	u.want("allow", "acme status")
	fixture.Shell(t, u.home, "truncate -s -100 ~/.local/share/cchost/packages/*.zip")
	for range 2 { // under the server that has loaded it, and under a new one
		u.want("ask", "acme status")
		u.answers()
		u.stopServer()
	}
	u.does("cchost install ../acme", 0, "Repaired")
	u.want("allow", "acme status")
	u.healthy(8)
}

func TestDamagedState(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, name := range []string{".config/cchost/trust.json", ".config/cchost/blueprints.json", ".config/cchost/checkers.toml", ".local/share/cchost/installed.json"} {
		fixture.Write(t, u.home+"/"+name, "\x00{\"format\": 1")
		if r := u.run("cchost-hook", u.payload("ls")); !strings.Contains(r.stdout, `"ask"`) || !strings.Contains(r.stdout, filepath.Base(name)) {
			t.Errorf("with a damaged %s: %+v", name, r)
		}
		fixture.Must(t, os.Remove(u.home+"/"+name))
		u.answers()
	}
	u.stopServer()
	fixture.Shell(t, u.home, `printf '{"format":1,"torn' >> ~/.local/state/cchost/audit.jsonl`)
	u.healthy(12)
}

// limited runs the hook, and so any server that it starts, under a limit of the shell's.
func (u *user) limited(limit, stdin string) result {
	fixture.Shell(u.t, u.home, `printf '#!/bin/sh\nulimit `+limit+` && exec `+u.bin+`/cchost-hook\n' > ~/cchost-hook && chmod +x ~/cchost-hook`)
	wrapped := *u
	wrapped.bin = u.home
	return wrapped.run("cchost-hook", stdin)
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	if !inNamespace(t) {
		return
	}
	small := scratch + "/small"
	fixture.Must(t, os.Mkdir(small, 0o700))
	fixture.Must(t, syscall.Mount("tmpfs", small, "tmpfs", 0, "size=1m,nr_inodes=500"))
	defer func() { fixture.Must(t, syscall.Unmount(small, syscall.MNT_DETACH)) }()
	u := &user{t: t, home: small + "/home", bin: binDir, runtimeDir: &small}
	fixture.Fill(t, u.home)
	defer u.stopServer()
	warned := func() {
		t.Helper()
		u.answers()
		if r := u.run("cchost-hook", u.payload("ls")); !strings.Contains(gjson.Get(r.stdout, "systemMessage").Str, "no space left on device") {
			t.Errorf("nobody is told that nothing is logged: %+v", r)
		}
	}
	const fill, free = "! cat /dev/zero > ~/full", "rm ~/full"

	// With no room for one more file, there is not even a socket.
	fixture.Shell(t, u.home, "mkdir ~/empty && ! touch ~/empty/{1..500}")
	warned()
	u.awaitProcesses(0)

	// With no room for one more byte, a server starts, and cannot keep what it compiles.
	fixture.Shell(t, u.home, "rm -r ~/empty ~/.cache/cchost && "+fill)
	warned()
	fixture.Shell(t, u.home, free)
	u.answers()
	u.server() // which waits for the log

	// The log's last page has room for a few entries, and then for part of one.
	fixture.Shell(t, u.home, fill)
	for range os.Getpagesize() / 1000 {
		u.answers()
	}
	warned()
	fixture.Shell(t, u.home, free)
	u.healthy(2)
}

// TestFilesCannotGrow is the nearest to a full disk that needs no namespace.
func TestFilesCannotGrow(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	fixture.Must(t, os.Remove(u.home+"/.cache/cchost"))
	u.limited("-f 4", u.payload("ls")) // no file can grow past a few KB
	for range 6 {
		u.answers()
	}
	if r := u.run("cchost-hook", u.payload("ls")); !strings.Contains(r.stdout, "cannot be written") {
		t.Errorf("nobody is told that nothing is logged: %+v", r)
	}
	u.stopServer()
	u.healthy(1)
}

func TestInputPastTheLimits(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const caps = "-t 30 && ulimit -d 2000000" // seconds of processor time, and KB, of which guests reserve far more than they use
	if r := u.limited(caps, u.payload("echo "+strings.Repeat("x", 100<<20))); r.status != 2 || !strings.Contains(r.stderr, "larger than 64 MiB") {
		t.Errorf("100 MB: %+v", r)
	}
	fixture.Shell(t, u.home, "mkdir -p many/0 many/1 many/2 many/3 many/4 many/5 many/6 many/7 many/8 many/9")
	for command, cause := range map[string]string{
		"echo " + strings.Repeat("x", 5<<20):                            "longer than",
		strings.Repeat("echo $(", 10_000) + strings.Repeat(")", 10_000): "nests",
		strings.Repeat("( ", 100_000):                                   "nests",
		strings.Repeat("true; ", 20_000):                                "steps",
		"echo {1..999999999}":                                           "million words",
		"echo " + strings.Repeat("{a,b}", 60):                           "million words",
		"ls many/" + strings.Repeat("*/../", 12):                        "wildcards",
		"f() { f; }; f":                                                 "calls itself",
		`a=x; for i in {1..64}; do a=$a$a; done; cat "$a"`:              "too complex",
		`x='eval "$x"'; eval "$x"`:                                      "nests",
	} {
		r := u.limited(caps, u.payload(command))
		verdict := u.run("cchost log last --json", "").stdout
		if r.status != 0 || strings.Contains(r.stdout, `"allow"`) || gjson.Get(verdict, "verdict").Str == "allow" || !strings.Contains(gjson.Get(verdict, "reason").Str, cause) {
			t.Errorf("%.40s: %+v\n%s", command, r, gjson.Get(verdict, "reason"))
		}
	}
	if _, calls := u.server(); calls != 10 {
		t.Errorf("the server has outlived only %d calls", calls)
	}
	heredoc := fmt.Sprintf("cat > /tmp/large.txt <<'END'\n%sEND\n", strings.Repeat("a line of text\n", 140_000))
	u.want("allow", heredoc)
	u.healthy(11)
}
