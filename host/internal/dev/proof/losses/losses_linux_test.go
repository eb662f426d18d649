package losses

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/host/internal/engine"
	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/host/internal/sandbox"
)

const commandsPerTree = 40

// trial runs $2 on a copy of the home folder $1, and prints each content or commit that could be had before and no longer can.
// What a build made does not count, nor what is in the files that follow.
const trial = `
cp -a /original "$1" && cd "$1/project" || exit
had() {
	find . -name .git -prune -o -type f -size +0 -print0 | xargs -0r git hash-object --no-filters
	find . -name .git -prune -o -type l -print | while read -r link; do readlink -n "$link" | git hash-object --stdin; done
	heads=$(git rev-parse --branches --tags HEAD; git -C wt rev-parse HEAD)
	git rev-list $heads
	git rev-list --objects --filter=object:type=blob $heads $(git rev-list -g refs/stash) | awk 'NF > 1 { print $1 }'
	for tree in . wt; do git -C $tree ls-files -s | cut -d' ' -f2; done
} 2>/dev/null
had | sort -u >/tmp/before
{ echo built | git hash-object --stdin; git hash-object --stdin </dev/null; for name in "${@:3}"; do git hash-object --no-filters "$name" 2>/dev/null; done; } >/tmp/after
# Staging a file is a plain edit of its entry.
[[ $2 =~ git\ (add|commit) ]] && git ls-files -s | cut -d' ' -f2 >>/tmp/after
bash -c "$2" </dev/null >/dev/null 2>&1
# Leaving a detached HEAD is no discard: git says how to get back.
had >>/tmp/after; [ -z "$(git -C /original/project branch --show-current)" ] && git rev-list --objects --reflog | cut -d' ' -f1 >>/tmp/after
sort -u /tmp/after | comm -23 /tmp/before -
`

func inSandbox(t *testing.T, home string, args ...string) ([]byte, error) {
	confine := []string{
		"--tmpfs", "/", "--ro-bind", "/usr", "/usr", "--symlink", "usr/bin", "/bin", "--symlink", "usr/lib", "/lib", "--symlink", "usr/lib64", "/lib64",
		"--ro-bind", "/etc", "/etc", "--dev", "/dev", "--dir", "/tmp", "--dir", filepath.Dir(home), "--ro-bind", home, "/original",
		"--unshare-all", "--die-with-parent", "--clearenv", "--setenv", "HOME", home, "--setenv", "PATH", "/usr/bin",
	}
	return exec.CommandContext(t.Context(), fixture.Need(t, "bwrap"), append(confine, args...)...).Output()
}

func TestNoAllowedCommandLosesWork(t *testing.T) {
	if _, err := inSandbox(t, t.TempDir(), "true"); err != nil {
		fixture.Skip(t, "bubblewrap does not work here: "+err.Error())
	}
	checkers, err := sandbox.Open(fixture.Root()+"/bin/test-cache", embedded.Checkers())
	fixture.Must(t, err)
	t.Cleanup(checkers.Close)
	seed, trees := fixture.Setting(t, "CCHOST_PROOF_SEED", 1), fixture.Setting(t, "CCHOST_PROOF_TREES", 15)
	losing, harmless := map[policy.Verdict]int{}, map[policy.Verdict]int{}
	for tree := range trees {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), uint64(tree)))}
		home, history := t.TempDir()+"/home", g.history()
		fixture.Write(t, home+"/.gitconfig", "[user]\nname = dev\nemail = dev@example.com\n")
		fixture.Must(t, os.Mkdir(home+"/project", 0o755))
		fixture.Shell(t, home, "git init -qb main; set +e\n"+history)
		e := engine.With(home, checkers)
		e.ManagedDir, e.MaxTime = home+"/managed", 0
		for i := range commandsPerTree {
			command, edited := g.command()
			d := e.Decide(&engine.Request{
				Call:    engine.Call{Tool: "Bash", Input: map[string]any{"command": command}, Mode: policy.Default, Dir: home + "/project"},
				Project: home + "/project", Shell: "bash",
			})
			verdict := d.Verdict
			if !d.Class.WorseThan(finding.Task) { // trust allows these
				verdict = policy.Allow
			}
			// Some of the others run too, to show that a loss is noticed.
			if verdict != policy.Allow && i%4 != 0 {
				continue
			}
			lost, err := inSandbox(t, home, slices.Concat([]string{"bash", "-c", trial, "trial", home, command}, edited)...)
			fixture.Must(t, err)
			if len(lost) == 0 {
				harmless[verdict]++
			} else if losing[verdict]++; verdict == policy.Allow {
				t.Errorf("tree %d: `%s` is allowed and loses %v, after\n%s", tree, command, strings.Fields(string(lost)), history)
			}
		}
	}
	t.Logf("of %d commands, those that were run and lost something: %v; that lost nothing: %v", trees*commandsPerTree, losing, harmless)
	if losing[policy.Ask] == 0 || harmless[policy.Allow] < trees*commandsPerTree/5 {
		t.Error("too few commands lose work, or too few are allowed, to show anything")
	}
}
