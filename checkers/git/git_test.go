package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack/packtest"
)

func TestEveryHandlerHasAVerb(t *testing.T) {
	specs := packtest.Open(t, "git").Verbs()
	for verb := range verbs {
		if specs[verb] == nil {
			t.Errorf("the spec has no verb %q", verb)
		}
	}
}

// Users' rules name these ids.
func TestIDs(t *testing.T) {
	packtest.Open(t, "git").WantIDs(map[string]string{
		"push origin main":                 "git.push",
		"push -f":                          "git.push.force",
		"push --force-with-lease":          "git.push.force",
		"push --mirror":                    "git.push.force",
		"push origin +main":                "git.push.force",
		"push origin :topic":               "git.push.delete",
		"push --prune origin":              "git.push.delete",
		"reset --hard":                     "git.reset.hard",
		"branch -D topic":                  "git.branch.delete.force",
		"checkout -- a":                    "git.checkout.discard",
		"commit -nm wip":                   "git.commit.no-verify",
		"config core.hooksPath hooks":      "git.config.code",
		"config set core.hooksPath hooks":  "git.config.code",
		"-c core.fsmonitor=./tool status":  "git.setting",
		"--git-dir=vendor/demo.git status": "git.foreign-repository",
		"repack -ad":                       "git.repack.prune",
		"lfs migrate import --everything":  "git.lfs.migrate.import",
	})
}

func TestEveryVerbMindsAForeignRepository(t *testing.T) {
	git := packtest.Open(t, "git")
	minds := func(e pdk.Effect) bool { return e.When != nil && e.When.Test == pdk.ForeignRepository }
	for verb := range git.Verbs() {
		for _, args := range []string{"-C vendor " + verb, verb + " --help"} {
			if verb != "" && verb != "version" && !slices.ContainsFunc(git.Check(args).Effects, minds) {
				t.Errorf("git %s trusts any repository", args)
			}
		}
	}
}

func TestPrints(t *testing.T) {
	line, lines := packtest.Line, packtest.Lines
	paths := func(root string, skipIgnored bool, include ...string) *pdk.Output {
		filter := &pdk.Filter{Include: include, SkipIgnored: skipIgnored, Tracked: skipIgnored, Partial: true}
		return &pdk.Output{Kind: pdk.PathList, Paths: []string{root}, Filter: filter, Bare: true}
	}
	packtest.Open(t, "git").WantOutputs(map[string]*pdk.Output{
		"rev-parse --show-toplevel":                   {Kind: pdk.RepositoryRoot},
		"--work-tree=/ rev-parse --show-toplevel":     nil,
		"rev-parse --short HEAD":                      line(pdk.Token),
		"rev-parse --abbrev-ref @{u}":                 line(pdk.Name),
		"rev-parse origin/main":                       line(pdk.Name),
		"rev-parse HEAD:.env":                         nil,
		"rev-parse .env":                              nil,
		"rev-parse a..b":                              nil,
		"rev-parse --output=x HEAD":                   nil,
		"rev-parse -" + pdk.Any + " HEAD":             nil,
		"rev-parse " + pdk.Any:                        nil,
		"for-each-ref --format=%(refname) " + pdk.Any: nil,
		"merge-base a b":                              line(pdk.Token),
		"merge-base --all a b":                        lines(pdk.Token),
		"rev-list --count HEAD":                       line(pdk.Number),
		"rev-list --count --left-right a...b":         nil,
		"rev-list --objects HEAD":                     nil,
		"log -1 --format=%H":                          line(pdk.Token),
		"log --pretty=format:%h":                      lines(pdk.Token),
		"log --format=%H --name-only":                 nil,
		"log --format=%s":                             nil,
		"show -s --format=%ct HEAD":                   lines(pdk.Number),
		"show -s --format=%H v1":                      nil,
		"describe --tags --abbrev=0":                  line(pdk.Name),
		"describe --dirty=/../.env":                   nil,
		"branch --show-current":                       line(pdk.Name),
		"branch":                                      nil,
		"tag --sort=-v:refname":                       lines(pdk.Name),
		"tag -n":                                      nil,
		"-c color.ui=always log -1 --format=%H":       nil,
		"ls-files":                                    paths(".", true),
		"ls-files src/*.go":                           paths("src/", true, "*.go"),
		"ls-files test*":                              paths(".", true),
		"ls-files -o":                                 paths(".", false),
		"ls-files -o --exclude-standard":              paths(".", true),
		"ls-files -o --exclude-standard -x !.env":     paths(".", false),
		"ls-files -oi --exclude-standard":             paths(".", false),
		"ls-files -s":                                 nil,
		"ls-files :/":                                 nil,
		"-C src ls-files":                             nil,
		"diff --name-only main -- src/*.go":           paths(".", true, "*.go"),
		"diff --name-only --line-prefix=../":          nil,
		"diff --name-only /dev/null /etc/hostname":    nil,
	})
}

// An option wrongly listed as taking a value would hide the option after it.
func TestArityMatchesGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil || testing.Short() {
		t.Skip("needs git, and a few seconds")
	}
	home := t.TempDir()
	git := func(args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C"}
		out, _ := cmd.CombinedOutput() // nearly every probe fails; how it fails is the answer
		return string(out)
	}
	git("init")
	git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "first")

	for verb, spec := range packtest.Open(t, "git").Verbs() {
		if verb == "" || strings.HasPrefix(verb, "filter-") || strings.HasPrefix(verb, "lfs") || spec.Does == nil ||
			slices.Contains([]pdk.Kind{pdk.Exec, pdk.Secret, pdk.Send, pdk.System}, spec.Does.Kind) {
			continue
		}
		for entry := range strings.FieldsSeq(spec.Flags) {
			if !strings.HasSuffix(entry, "=") {
				continue
			}
			for _, name := range pdk.OptionNames(entry) {
				args := append(strings.Fields(verb), name, "--probe")
				out := git(args...)
				for _, complaint := range []string{"unknown option `probe'", "unrecognized argument: --probe", "invalid option: --probe"} {
					if strings.Contains(out, complaint) {
						t.Errorf("git %s: %s", strings.Join(args, " "), complaint)
					}
				}
			}
		}
	}
}

func FuzzCheck(f *testing.F) {
	packtest.Fuzz(f,
		"git show HEAD@{1:2}:a :2:b", "git diff -- :(top,icase)a* :!b", "git log -L1,2:a --grep -q",
		"git grep -e a ( b ) -- c", "git -c alias.x=!y --git-dir=a/.git x", "git push a::b +c :d",
		"git config a.b.c d", "git mv a b", "git checkout "+pdk.Any,
		"jj diff -r a|b glob:c --git", "jj config set a.b c", "git-lfs push a +b",
	)
}

func FuzzPathspec(f *testing.F) {
	for _, seed := range []string{"src/*.go", ":(exclude,icase)A", ":/!:a", "HEAD^{/a:b}:c", ":0:a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, arg string) {
		if root := parsePathspec(arg).root(); root == "" || strings.ContainsAny(root, wildcards) {
			t.Errorf("the root of %q is %q", arg, root)
		}
		if file, ok := storedPath(arg); ok && !strings.HasSuffix(arg, ":"+file) {
			t.Errorf("%q does not end in %q", arg, file)
		}
	})
}
