package cli_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"cchost/host/internal/dev/bundler"
	"cchost/host/internal/dev/fixture"
	"cchost/pdk/pack"
)

var (
	dist      = fixture.Root() + "/host/internal/embedded/dist"
	buildNext sync.Once
)

// nextVersion returns the folder of another build, made as `go install` makes one.
// Its git checker has another module, and also speaks for "nextgit".
func nextVersion(t *testing.T) string {
	dir := scratch + "/next"
	buildNext.Do(func() {
		if !bundler.IsCurrent(os.DirFS(dist)) {
			t.Fatal("run `make bundle` first")
		}
		const emptySection = "\x00\x05\x04next"
		var git pack.Package
		fixture.Must(t, json.Unmarshal(readFile(t, dist+"/git/"+pack.IndexFile), &git))
		wasm := append(readFile(t, dist+"/git/"+pack.ModuleFile), emptySection...)
		git.Module, git.Programs["nextgit"] = pack.Digest(wasm), git.Programs["git"]
		index, _ := json.Marshal(git)
		replaced := map[string]string{}
		for name, data := range map[string][]byte{pack.IndexFile: index, pack.ModuleFile: wasm} {
			fixture.Write(t, dir+"/"+name, string(data))
			replaced[dist+"/git/"+name] = dir + "/" + name
		}
		overlay, _ := json.Marshal(map[string]any{"Replace": replaced})
		fixture.Write(t, dir+"/overlay.json", string(overlay))
		if output, err := exec.Command("go", "build", "-overlay="+dir+"/overlay.json", "-trimpath", "-ldflags=-s -w", "-o", dir+"/", "cchost/cmd/...").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	})
	return dir
}

func readFile(t *testing.T, name string) []byte {
	data, err := os.ReadFile(name)
	fixture.Must(t, err)
	return data
}

// answersAs checks by two calls whether it is the next version that answers.
func (u *user) answersAs(next bool) {
	u.t.Helper()
	if next {
		u.want("allow", "nextgit status")
		u.want("ask", "nextgit push --force")
	} else {
		u.want("", "nextgit status")
		u.want("ask", "git push --force")
	}
}

func TestTwoVersionsSideBySide(t *testing.T) {
	t.Parallel()
	old := newUser(t)
	next := *old
	next.bin = nextVersion(t)
	t.Cleanup(next.stopServer)
	var all sync.WaitGroup
	for range 5 {
		all.Go(func() { old.answersAs(false) })
		all.Go(func() { next.answersAs(true) })
	}
	all.Wait()
	old.awaitProcesses(2)
	// They share the configuration, the installed checkers, the cache and the log.
	next.author("1.0.0")
	next.does("cchost install --yes ../acme", 0, "Installed")
	old.want("allow", "acme v1")
	old.does("cchost deny acme", 0, "now says")
	next.want("deny", "acme v1")
	old.stopServer()
	next.healthy(22)
	old.healthy(26)
}

func TestUpgradeMidCall(t *testing.T) {
	t.Parallel()
	next, u := nextVersion(t), newUser(t)
	u.install("cchost-hook")
	u.install("cchost")
	fixture.Shell(t, u.home, "cp "+next+"/cchost ~/bin/next") // copying takes longer than a call is held
	_, finish := u.holdCall()
	fixture.Must(t, os.Rename(u.bin+"/next", u.bin+"/cchost"))
	finish()
	u.answersAs(true) // through the old hook, since the two files are not replaced at one moment
	u.installFrom(next, "cchost-hook")
	u.answersAs(true)
	u.healthy(5)
}

func TestUpgradesAndStopsUnderLoad(t *testing.T) {
	t.Parallel()
	const sessions = 3
	next, u := nextVersion(t), installed(t)
	var all sync.WaitGroup
	done, calls := make(chan bool, 1), make([]int, sessions)
	for i := range sessions {
		session := *u
		all.Go(func() {
			for ; len(done) == 0; calls[i] += 2 {
				session.answers()
			}
		})
	}
	for _, dir := range []string{next, binDir, next} {
		u.installFrom(dir, "cchost")
		u.answersAs(dir == next)
		u.stopServer()
	}
	done <- true
	all.Wait()
	u.healthy(8 + calls[0] + calls[1] + calls[2])
}

// After `git pull` and `go install`, the checkers that a cchost embeds are not those of its sources.
func TestUpgradeThatNeedsItsCheckersBuilt(t *testing.T) {
	t.Parallel()
	next, u := nextVersion(t), newUser(t)
	u.installFrom(next, "cchost-hook")
	stale, sum := t.TempDir(), readFile(t, dist+"/sources.sum")
	fixture.Must(t, os.WriteFile(stale+"/cchost", bytes.ReplaceAll(readFile(t, next+"/cchost"), sum, bytes.Repeat([]byte("0"), len(sum))), 0o700))
	upgrade := func() { u.installFrom(stale, "cchost") }
	fails := func(mode, verdict, cause string) {
		t.Helper()
		r := u.run("cchost-hook", payload(mode, u.home+"/project", "git status"))
		if output := gjson.Get(r.stdout, "hookSpecificOutput"); r.status != 0 || output.Get("permissionDecision").Str != verdict || !strings.Contains(output.Raw, cause) {
			t.Errorf("in %s: want %s and %q, got %+v", mode, verdict, cause, r)
		}
	}

	// With no word from init on where Go is, the calls fail as for any broken checker, and the rest is judged as ever.
	upgrade()
	fails("default", "ask", "not built yet: run `cchost init`")
	fails("bypassPermissions", "ask", "cchost init")
	fails("dontAsk", "deny", "cchost init")
	fails("plan", "deny", "cchost init")
	fixture.Write(t, u.home+"/.config/cchost/checkers.toml", "[[deny]]\ncommand = 'git gc'\n[[ask]]\neffect = 'git.push.delete'\n")
	u.want("deny", "git gc")
	u.want("allow", "cd src")
	u.awaitProcesses(0)

	u.installFrom(next, "cchost")
	where, err := exec.Command("go", "env", "GOROOT", "GOMODCACHE", "GOCACHE").Output()
	fixture.Must(t, err)
	folders := strings.Split(string(where), "\n")
	noteGo := func(modules string) {
		u.moreEnv = []string{"PATH=" + folders[0] + "/bin", "GOMODCACHE=" + modules, "GOCACHE=" + folders[2]}
		u.does("cchost init --agent claude", 0, "")
		u.moreEnv = nil
	}

	// What lies in the project or in a temp folder is the agent's to edit.
	fixture.Must(t, os.Symlink("/var/tmp", u.home+"/link"))
	for _, modules := range []string{u.home + "/project/modules", "/tmp/cchost-test-modules", u.home + "/link/cchost-test-modules"} {
		u.installFrom(next, "cchost")
		noteGo(modules)
		upgrade()
		fails("default", "ask", "not built yet")
	}
	if slices.ContainsFunc(folders, func(dir string) bool { return strings.Contains(dir, "/tmp/") }) {
		t.Skip("the rest needs a Go whose own folders are not in a temp folder")
	}

	// A build that fails, here for want of its modules, is not tried again.
	u.installFrom(next, "cchost")
	noteGo(u.home + "/no-modules")
	upgrade()
	fails("default", "ask", "being built")
	u.awaitProcesses(0)
	fails("default", "ask", "not built yet")
	if left := u.processes(); left != nil {
		t.Errorf("it is tried again: %q", left)
	}

	// One that was killed has left no error, and is.
	failed, _ := filepath.Glob(u.home + "/.local/share/cchost/rebuild-*")
	fixture.Must(t, os.Truncate(failed[0], 0))
	fails("default", "ask", "being built")
	u.awaitProcesses(0)
	fails("default", "ask", "not built yet")

	// The hook's environment may be a project's choice, so the build takes nothing from it.
	u.installFrom(next, "cchost")
	noteGo(folders[1])
	upgrade()
	fixture.Shell(t, u.home, "mkdir tools && printf '#!/bin/sh\\nexit 1\\n' > tools/go && chmod +x tools/go")
	u.moreEnv = []string{"PATH=" + u.home + "/project/tools", "GOROOT=" + u.home + "/project", "GOEXPERIMENT=no-such-thing"}
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() { fails("default", "ask", "being built") })
	}
	all.Wait()
	u.moreEnv = nil
	u.awaitProcesses(0)
	if attempts, _ := filepath.Glob(u.home + "/.local/share/cchost/rebuild-*"); attempts != nil {
		t.Fatalf("%s", readFile(t, attempts[0]))
	}
	u.answersAs(false) // those of its sources, and not the embedded ones
	u.healthy(17)
}
