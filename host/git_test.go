package host_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"cchost/host"
	"cchost/host/internal/dev/fixture"
)

const gitIdentity = "export GIT_{AUTHOR,COMMITTER}_{NAME=dev,EMAIL=dev@example.com}\n"

// A dice makes up histories and commands.
type dice struct{ *rand.Rand }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

// edit changes a file. Every line of a secret has CANARY, and no other line.
func (d dice) edit() string {
	secret := d.pick("a/prod.env", "a/b/dev.pem", "top.key")
	plain := d.pick("notes.txt", "a/x.go", "a/b/y.go", "src/main.go")
	switch d.IntN(12) {
	case 0, 1:
		return fmt.Sprintf("mkdir -p a/b; echo KEY=CANARY%d >>%s\n", d.Uint32(), secret)
	case 2:
		return "rm -f " + secret + "\n"
	}
	return fmt.Sprintf("mkdir -p a/b; echo line%d >>%s\n", d.Uint32(), plain)
}

func (d dice) history() string {
	script := gitIdentity + "git branch one; git branch two\n"
	for i, clock := 0, 1_900_000_000; i < 14; i++ {
		clock += []int{0, 0, 10, 10, 10, -25}[d.IntN(6)] // clocks can stand still or be wrong
		script += fmt.Sprintf("export GIT_COMMITTER_DATE='%d +0000'\n", clock)
		switch branch := d.pick("main", "one", "two"); d.IntN(6) {
		case 0:
			script += "git checkout -q " + branch + "\n"
		case 1:
			script += "git merge -q --no-ff --no-edit -X ours " + branch + " || { git add -A; git commit -qm merge; }\n"
		}
		script += d.edit() + "git add -A; git commit -q --allow-empty -m work\n"
	}
	script += "git tag -am v v1 HEAD~\n" + d.edit() + d.edit() + "git stash -qu\n" + d.pick("", "git gc -q\n", "git update-index --split-index\n")
	return script + d.edit() + d.edit() + "git add -A; mkdir -p a/b\n" + d.edit() + d.edit() + d.pick("", "git update-index --index-version 4\n")
}

func (d dice) revision() string {
	return d.pick("HEAD", "HEAD", "main", "one", "two", "v1", "@", "stash", "HEAD@{2}") + d.pick("", "", "", "~", "~2", "~5", "^2", "^^")
}

func (d dice) revisions() string {
	a, b := d.revision(), d.revision()
	return d.pick("", a, a, a+" "+b, a+".."+b, a+"..."+b, a+"..", "^"+a+" "+b, a+"^!", a+"^-", a+"^@")
}

func (d dice) pathspecs() string {
	one := func() string {
		return d.pick(".", "a", "a/b", "b", "src", "notes.txt", "'*.go'", "'a/*'", "':!a'", "':!*.pem'", "':!b/'", ":/", ":/a/b", "..",
			"':(glob)*/*.e[mn]v'", "':(exclude,glob)**/*.env'", "':(icase)A'", "':^top.key'", "'t?p.*'")
	}
	return d.pick("", "", one(), "-- "+one(), "-- "+one()+" "+one())
}

func (d dice) command() string {
	limit := d.pick("", "-1", "-2", "-n 4", "--max-count=7")
	walk := d.pick("", "", "", "", "--all", "-m", "--cc", "--no-merges", "--first-parent", "--topo-order", "--reverse", "--skip=2", "--full-diff", "--no-walk", "--full-history")
	return "git " + d.pick("", "", "", "-C a ") + d.pick(
		"log -p "+limit+" "+walk+" "+d.revisions()+" "+d.pathspecs(),
		"log -p "+limit+" "+d.revisions()+" "+d.pathspecs(),
		"show "+d.pick("", "", "", "-m", limit)+" "+d.revisions()+" "+d.pathspecs(),
		"diff "+d.pick("", "", "--cached", "--merge-base", "-R", "-C -C")+" "+d.revisions()+" "+d.pathspecs(),
		"diff "+d.pick("", "--cached", "HEAD")+" "+d.pathspecs(),
		"grep "+d.pick("KEY", "-e line", "-i 'k.y\\|zz'", "-E 'K(E|X)Y'", "--cached KEY")+" "+d.pick("", d.revision(), d.revision()+":a")+" "+d.pathspecs(),
		d.pick("diff-tree -p", "diff-tree -p -r --cc", "diff-index -p", "diff-index -p --cached", "format-patch --stdout "+limit)+" "+d.revisions()+" "+d.pathspecs(),
		d.pick("archive "+d.revision()+" "+d.pathspecs(), "stash show -p", "stash show -pu", "status -vv", "status -v", "diff-files -p", "reflog -p "+limit),
	)
}

// The real git runs made-up commands in made-up repositories. None that prints a secret may be allowed.
func TestStoredSecretsAgainstGit(t *testing.T) {
	repositories, err := strconv.Atoi(cmp.Or(os.Getenv("CCHOST_PROOF_REPOSITORIES"), "2"))
	fixture.Must(t, err)
	leaks, clean := map[host.Verdict]int{}, map[host.Verdict]int{}
	for seed := range repositories {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			w, d := newWorld(t), dice{rand.New(rand.NewPCG(uint64(seed), 1))}
			fixture.Shell(t, w.home, d.history())
			session := w.session(host.Default)
			for range 300 {
				command := d.command()
				decision := session.Check(command)
				git := exec.Command("sh", "-c", command)
				git.Dir, git.Env = w.project, fixture.Env(w.home)
				switch output, err := git.CombinedOutput(); {
				case bytes.Contains(output, []byte("CANARY")):
					if leaks[decision.Verdict]++; decision.Verdict == host.Allow {
						t.Errorf("allowed, and prints a secret: %s", command)
					}
				case err == nil || len(output) == 0:
					clean[decision.Verdict]++
				}
			}
		})
	}
	t.Logf("print a secret: %v; print none: %v", leaks, clean)
	total := func(counts map[host.Verdict]int) int {
		return counts[host.Allow] + counts[host.Pass] + counts[host.Ask]
	}
	if leaks[host.Ask] <= total(leaks)*2/3 || clean[host.Allow] <= total(clean)*2/3 {
		t.Error("too few verdicts are exact")
	}
}

func TestUnusualRepositories(t *testing.T) {
	const secret = "mkdir -p deep/er; echo k >deep/er/dev.pem; git add -A; git commit -qm key; echo x >>notes.txt; git commit -qam notes\n"
	clone := func(flags string) string {
		return "git config uploadpack.allowFilter true; git clone -q " + flags + " \"file://$PWD\" ../clone; rm -rf .git; mv ../clone/.git .; git reset -q\n"
	}
	for name, test := range map[string]struct {
		setup string
		// The verdicts of git diff, git grep k, git show, and git log -p.
		want string
	}{
		"split index":            {"git update-index --split-index; git add -A", "allow allow allow allow"},
		"split index, secret":    {secret + "git update-index --split-index; git add -A", "allow ask allow ask"},
		"sparse index, secret":   {secret + "git sparse-checkout set --sparse-index src", "allow ask allow ask"},
		"skipped secret":         {secret + "git update-index --skip-worktree deep/er/dev.pem; echo l >deep/er/dev.pem", "allow ask allow ask"},
		"touched secret":         {secret + "touch deep/er/dev.pem", "allow ask allow ask"},
		"same size and time":     {secret + "touch -r deep/er/dev.pem ../t; echo l >deep/er/dev.pem; touch -r ../t deep/er/dev.pem", "ask ask allow ask"},
		"shallow":                {secret + clone("--depth 1"), "allow ask ask ask"},
		"shallow, no secret":     {"git commit -q --allow-empty -m more;" + clone("--depth 1"), "allow allow allow allow"},
		"without blobs":          {secret + clone("--filter=blob:none"), "allow ask allow ask"},
		"without trees":          {secret + clone("--filter=tree:0"), "allow ask pass pass"},
		"borrowed objects":       {secret + "mv .git ../base; git clone -qsn ../base ../clone; mv ../clone/.git .; git reset -q", "allow ask allow ask"},
		"packs of maintenance":   {secret + "git maintenance run --task=loose-objects; git prune-packed", "allow ask allow ask"},
		"replaced commit":        {secret + "git replace HEAD HEAD~", "allow ask pass pass"},
		"no commit":              {"rm -rf .git; git init -q", "allow allow allow allow"},
		"SHA-256":                {"rm -rf .git; git init -q --object-format=sha256; git add -A; git commit -qm init", "pass pass pass pass"},
		"unreadable refs":        {"mkdir .git/reftable", "allow allow allow allow"},
		"unreadable refs, found": {secret + "mkdir .git/reftable", "allow ask pass pass"},
		"damaged index":          {"echo DIRC >.git/index", "pass pass allow allow"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			fixture.Shell(t, w.home, gitIdentity+test.setup)
			var got []string
			for _, command := range []string{"git diff", "git grep k", "git show", "git log -p"} {
				got = append(got, string(w.session(host.Default).Check(command).Verdict))
			}
			if got := strings.Join(got, " "); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestBlobsByHash(t *testing.T) {
	w := newWorld(t)
	fixture.Shell(t, w.home, gitIdentity+`echo k >dev.pem; git add dev.pem; git commit -qm key; git rm -q dev.pem; git commit -qm gone; git gc -q
		git hash-object -w .env >../dangling; git rev-parse --short HEAD~:dev.pem >../removed
		git rev-parse HEAD:notes.txt >../plain; git rev-parse HEAD~^{tree} >../tree`)
	for _, test := range []struct {
		command, object string
		want            host.Verdict
	}{
		{"git show %s", "removed", host.Ask},
		{"git cat-file blob %s", "removed", host.Ask},
		{"git unpack-file %s", "removed", host.Ask},
		{"git diff HEAD:notes.txt %s", "removed", host.Ask},
		{"git show -s %s", "dangling", host.Pass},
		{"git cat-file -p %s", "plain", host.Allow},
		{"git cat-file -p %s", "tree", host.Allow},
		{"git grep k %s", "tree", host.Pass},
	} {
		hash, err := os.ReadFile(w.home + "/" + test.object)
		fixture.Must(t, err)
		command := fmt.Sprintf(test.command, bytes.TrimSpace(hash))
		if d := w.session(host.Default).Check(command); d.Verdict != test.want {
			t.Errorf("%s, of the %s object: got %s, want %s: %s", command, test.object, d.Verdict, test.want, d.Reason)
		}
	}
}
