package gitstate

import (
	"errors"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/facts/disk"
	"cchost/pdk"
)

const identity = "export GIT_{AUTHOR,COMMITTER}_{NAME=dev,EMAIL=dev@example.com}\n"

func git(home string, args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = home+"/project", fixture.Env(home)
	output, err := cmd.Output()
	return string(output), err
}

func project(home string) *Repository {
	return Finder{Files: &disk.Resolver{}, Home: home}.Find(home + "/project/src")
}

func TestConfigIsReadAsByGit(t *testing.T) {
	home, dice := fixture.Home(t), rand.New(rand.NewPCG(1, 2))
	parts := []string{
		"[Core]", "[a.B]", `[url "X:\"y\\"]`, "\n", "\n", "\r\n", "\nKey = ", "\nk-2=", "\nflag\n", " ", " ", "v", "W", `"q ; #"`, `""`, `\n`, `\"`, "\\\n", "; c", "# c", "=",
	}
	compared := 0
	for range 400 {
		text := "[s]"
		for range dice.IntN(12) {
			text += parts[dice.IntN(len(parts))]
		}
		fixture.Write(t, home+"/config", text)
		want, err := git(home, "config", "-z", "-l", "-f", home+"/config")
		if err != nil {
			continue
		}
		compared++
		config, err := ParseConfig(text)
		got := ""
		for _, s := range config {
			got += strings.TrimSuffix(s.Key+"\n"+s.Value, "\ntrue") + "\x00"
		}
		if err != nil || got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
	if compared < 100 {
		t.Errorf("git took only %d files", compared)
	}
}

func FuzzParseConfig(f *testing.F) {
	f.Add("[a \"b\\\"\"] c = \"d\" \\\n e ; f\n[g.h]\ni")
	f.Fuzz(func(t *testing.T, text string) {
		if config, _ := ParseConfig(text); len(config) > len(text) {
			t.Errorf("%d settings", len(config))
		}
	})
}

func TestPushGoesWhereGitSendsIt(t *testing.T) {
	home := fixture.Home(t)
	fixture.Shell(t, home, identity+`git branch topic; git branch other; git tag v1; git symbolic-ref refs/heads/alias refs/heads/other
		for remote in origin fork; do git clone -q --bare . ../$remote; git remote add $remote ../$remote; done
		git checkout -q topic; git config branch.topic.remote origin; git config branch.topic.merge refs/heads/main; cp .git/config ../config`)
	compared := 0
	for _, settings := range []string{
		"", "push.default=upstream", "push.default=current", "push.default=matching", "remote.pushDefault=fork", "branch.topic.pushRemote=fork",
		"remote.origin.push=HEAD:refs/heads/review", "remote.origin.push=refs/heads/*:refs/heads/dev/*", "remote.origin.push=topic:other", "remote.origin.mirror=true",
	} {
		fixture.Shell(t, home, "cp ../config .git/config; test -z '"+settings+"' || git config '"+strings.Replace(settings, "=", "' '", 1)+"'")
		for _, typed := range []string{
			"", "origin", "fork", "origin HEAD", "origin @", "origin topic", "origin heads/topic", "origin +other", "origin alias", "origin HEAD:main",
			"origin main:refs/heads/new v1", "origin :other", "origin :", "origin refs/heads/o*:refs/heads/p*",
		} {
			args := strings.Fields(typed)
			output, _ := git(home, append([]string{"push", "--dry-run", "--porcelain"}, args...)...)
			var want, got []string
			remote := ""
			for line := range strings.Lines(output) {
				if fields := strings.Split(line, "\t"); len(fields) == 3 {
					want = append(want, remote+" "+strings.SplitN(parseRefspec(fields[1]).target, "/", 3)[2])
				} else if address, ok := strings.CutPrefix(line, "To ../"); ok {
					remote = strings.TrimSpace(address)
				}
			}
			if want == nil { // git refuses
				continue
			}
			push := &pdk.Push{}
			if len(args) > 0 {
				push.Remote, push.Refspecs = args[0], args[1:]
			}
			for _, to := range project(home).Destinations(push, "topic") {
				got = append(got, to.Remotes[len(to.Remotes)-1]+" "+to.Ref)
			}
			got, want = slices.Compact(slices.Sorted(slices.Values(got))), slices.Compact(slices.Sorted(slices.Values(want)))
			if compared++; !slices.Equal(got, want) {
				t.Errorf("git push %s, with %q: got %v, want %v", typed, settings, got, want)
			}
		}
	}
	if compared < 100 {
		t.Errorf("git made only %d pushes", compared)
	}
}

func TestUpstream(t *testing.T) {
	home := fixture.Home(t)
	fixture.Shell(t, home, "git remote add up ../x; git update-ref refs/remotes/up/dev HEAD; git branch -qu up/dev; git pack-refs --all")
	branch, err := project(home).Branch()
	fixture.Must(t, err)
	if upstream, err := project(home).Upstream(branch); branch != "main" || upstream != "refs/remotes/up/dev" {
		t.Errorf("%s tracks %s: %v", branch, upstream, err)
	}
}

func TestOnlyAnExplicitWalkIsTooLarge(t *testing.T) {
	home := fixture.Home(t)
	for revision, want := range map[string]error{"HEAD": ErrTooLarge, pdk.Name: errNotRuledOut} {
		_, err := project(home).Shown(Query{
			Contents: pdk.Contents{View: pdk.Patches, Revisions: []string{revision}},
			Matters:  func(string) bool { return true }, Memo: &Memo{}, Deadline: time.Now().Add(-time.Second),
		})
		if !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", revision, err, want)
		}
	}
}

func TestIndexIsReadAsByGit(t *testing.T) {
	home := fixture.Home(t)
	for _, script := range []string{
		"mkdir many; for i in {100..499}; do echo $i >many/$i; done; git add -A; git update-index --index-version 4",
		"git config splitIndex.maxPercentChange 100; git update-index --split-index",
		"for file in many/[12]* many/405; do echo more >>$file; done; rm many/3* many/49?; echo new >new; git add -A",
	} {
		fixture.Shell(t, home, script)
		x, err := project(home).Index()
		fixture.Must(t, err)
		var got []string
		for _, e := range x.Entries {
			got = append(got, e.Name+" "+e.Hash.String()+"\n")
		}
		want, err := git(home, "ls-files", "--format=%(path) %(objectname)")
		if slices.Sort(got); err != nil || strings.Join(got, "") != want {
			t.Errorf("after %s: %d entries, which are not git's %d: %v", script, len(got), strings.Count(want, "\n"), err)
		}
	}
}
