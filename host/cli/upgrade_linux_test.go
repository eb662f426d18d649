package cli_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"cchost/host/internal/bundler"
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
	u.installFrom(stale, "cchost")
	fails := func(mode, verdict, cause string) {
		t.Helper()
		r := u.run("cchost-hook", payload(mode, u.home+"/project", "git status"))
		if output := gjson.Get(r.stdout, "hookSpecificOutput"); r.status != 0 || output.Get("permissionDecision").Str != verdict || !strings.Contains(output.Raw, cause) {
			t.Errorf("in %s: want %s and %q, got %+v", mode, verdict, cause, r)
		}
	}

	// Until init has built them, the calls fail as for any broken checker, and the rest is judged as ever.
	fails("default", "ask", "not built yet; run `cchost init`")
	fails("bypassPermissions", "ask", "cchost init")
	fails("dontAsk", "deny", "cchost init")
	fails("plan", "deny", "cchost init")
	fixture.Write(t, u.home+"/.config/cchost/checkers.toml", "[[deny]]\ncommand = 'git gc'\n[[ask]]\neffect = 'git.push.delete'\n")
	u.want("deny", "git gc")
	u.want("allow", "cd src")
	u.awaitProcesses(0)

	where, err := exec.Command("go", "env", "GOMODCACHE", "GOCACHE").Output()
	fixture.Must(t, err)
	folders := strings.Split(string(where), "\n")
	u.moreEnv = []string{"GOMODCACHE=" + folders[0], "GOCACHE=" + folders[1], "GOPROXY=off"}
	u.does("cchost init --agent claude", 0, "is ready")
	u.moreEnv = nil
	u.answersAs(false) // those of its sources, and not the embedded ones
	u.healthy(8)
}
