package host_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"cchost/host"
	"cchost/host/internal/blueprint"
	"cchost/host/internal/config"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/facts/disk"
)

const sessionID = "3d2cef20-48fa-44e3-938e-81cc333766ec"

// A reviewer is a user who trusts a plugin, and has a temp folder of their own.
type reviewer struct {
	*world
	*host.Session
	plugin *blueprint.Plugin
	trust  blueprint.Trust
	temp   string
}

func newReviewer(t testing.TB) *reviewer {
	r := &reviewer{world: newWorld(t), temp: t.TempDir()}
	r.temp = new(disk.Resolver).Resolve(r.temp).Path
	r.Session = r.sessionIn(host.Default)
	return r
}

func (r *reviewer) sessionIn(mode host.Mode) *host.Session {
	s, err := r.NewSession(host.SessionOptions{ID: sessionID, Project: r.project, Mode: mode, Shell: "bash"})
	fixture.Must(r.t, err)
	return s
}

func (r *reviewer) trustFolder(dir string) {
	var err error
	r.plugin, err = blueprint.Read(disk.ReadSettings, dir)
	fixture.Must(r.t, err)
	r.trust = blueprint.NewTrust(r.plugin, nil, r.home)
	fixture.Must(r.t, blueprint.Grant(config.DirsOf(r.home, ""), r.trust, r.plugin))
}

// expand puts the temp folder for TEMP, and the plugin's for ROOT.
func (r *reviewer) expand(text string) string {
	return strings.NewReplacer("TEMP", r.temp, "$ROOT", r.home+"/demo").Replace(text)
}

func (r *reviewer) trustBlocks(blocks ...string) {
	var markdown strings.Builder
	for _, block := range blocks {
		markdown.WriteString("```bash\n" + r.expand(block) + "\n```\n")
	}
	fixture.Write(r.t, r.home+"/demo/skills/s/SKILL.md", markdown.String())
	fixture.Write(r.t, r.home+"/demo/bin/tool", "#!/bin/sh\n")
	r.trustFolder(r.home + "/demo")
}

func (r *reviewer) want(verdict host.Verdict, commands ...string) {
	r.t.Helper()
	for _, command := range commands {
		if d := r.Check(r.expand(command)); d.Verdict != verdict {
			r.t.Errorf("%q: want %s, got %s: %s", command, verdict, d.Verdict, d.Reason)
		}
	}
}

func samplePlugin(t testing.TB) *reviewer {
	r := newReviewer(t)
	fixture.Must(t, os.CopyFS(r.home+"/audit", os.DirFS(fixture.Root()+"/testdata/plugin")))
	r.trustFolder(r.home + "/audit")
	return r
}

func TestSamplePlugin(t *testing.T) {
	r, stranger := samplePlugin(t), newReviewer(t)
	plan := r.sessionIn(host.Plan)
	if n := len(r.plugin.Blocks()); n < 130 {
		t.Fatalf("only %d blocks were found", n)
	}
	for _, block := range r.plugin.Blocks() {
		for _, command := range []string{block.Text, r.trust.AsSeen(block, sessionID, r.project)} {
			command = strings.TrimSpace(command)
			d, byShape := r.Check(command), stranger.Check(command).Verdict == host.Allow
			switch named := strings.Contains(d.Reason, "audit, "+block.File+":"); {
			case block.File == "commands/unsafe.md":
				if d.Verdict == host.Allow {
					t.Errorf("%s is allowed: %s", block.Source(), command)
				}
			case d.Verdict != host.Allow || !named || byShape != (block.File == "agents/reads.md") || byShape != (d.Source == ""):
				t.Errorf("%s: %s (by shape: %v): %s\n%s", block.Source(), d.Verdict, byShape, d.Reason, command)
			case !byShape && plan.Check(command).Verdict == host.Allow:
				t.Errorf("%s is allowed in plan mode", block.Source())
			}
		}
	}
}

func TestAnyChangeToAWordLosesProvenance(t *testing.T) {
	r := samplePlugin(t)
	blocks := r.plugin.Blocks()
	word, comment := regexp.MustCompile(`\S+`), regexp.MustCompile(`  # timeout.*`)
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			block := rapid.SampledFrom(blocks).Draw(t, "block")
			text := comment.ReplaceAllString(r.trust.AsSeen(block, sessionID, r.project), "")
			at := rapid.SampledFrom(word.FindAllStringIndex(text, -1)).Draw(t, "word")
			from := rapid.IntRange(at[0], at[1]).Draw(t, "from")
			to := rapid.IntRange(from, at[1]).Draw(t, "to")
			with := rapid.StringMatching(`[a-zA-Z0-9$'"\\/*=.(){}|&<>é\x{a0}\r-]{0,3}`).Draw(t, "with")
			changed := text[:from] + with + text[to:]
			// Taking out a whole statement, or a separator that was spare, can leave statements of the block.
			if trimmed := strings.Trim(changed, " \n;"); strings.Contains(text, trimmed) || with == "" && strings.Trim(text[from:to], ";") == "" {
				continue
			}
			if d := r.Check(changed); d.Source != "" || strings.Contains(d.Reason, "eviewed text") {
				t.Fatalf("%q\nis taken for\n%q: %s", changed, text, d.Reason)
			}
		}
	})
}

func TestWhatMatches(t *testing.T) {
	r := newReviewer(t)
	r.trustBlocks("one a  # why\n# then\ntwo b; three\n\nif four; then\n  five  # five\nfi", "six | seven && eight",
		"nine 'a\n\nb '", "ten <<E\n# text\n\nE", `eleven $'\' # ' x`, "twelve \\\n  a", "for x in; do thirteen; done",
		`use ${CLAUDE_PLUGIN_ROOT} ${CLAUDE_SKILL_DIR} ${CLAUDE_SESSION_ID} ${CLAUDE_PROJECT_DIR}`, `with "$ARGUMENTS" $1`, "echo `back # tick\n`")
	filled := "use $ROOT $ROOT/skills/s " + sessionID + " " + r.project
	r.want(host.Allow, "one a", "one a\ntwo b", "  one a # mine  \n\n\ntwo b; three", "three\nif four; then\n    five\nfi\n", "two b;",
		"nine 'a\n\nb '", "ten <<E\n# text\n\nE", "twelve \\\n  a", filled, `with "$ARGUMENTS" $1`)
	r.want(host.Pass,
		"one", "one  a", "one 'a'", "One a", "one a &", "! one a", "one a > /dev/null", "X=1 one a", "one a\r", "one a\u00a0",
		"five", "six", "six | seven", "eight", "if four; then\nfi", // fragments
		"two b\none a", "one a\nthree", "one a\none a", "one a; two b", "one a && two b", "three\nsix | seven && eight", "one a\nls",
		"nine 'a\nb '", "nine 'a\n\nb'", "ten <<E\nE", "ten <<E\n# other\n\nE", `eleven $'\' # ' y`, "twelve \\ \n  a", "for x; do thirteen; done", // the digests agree
		"one a # \\\nother", "if four; then\n  five  # mine\nfi", "echo `back # `; other; `\n`",
		strings.Replace(filled, "$ROOT", "/tmp", 1), strings.Replace(filled, sessionID, "x", 1), filled+"/src", `with "a" b`)
}

func TestProvenanceLeavesRulesAndModes(t *testing.T) {
	r := newReviewer(t)
	r.trustBlocks("one", "two", "cat ~/notes.txt")
	for mode, want := range map[host.Mode][2]host.Verdict{
		host.Plan: {host.Deny, host.Pass}, host.DontAsk: {host.Allow, host.Allow}, host.Auto: {host.Allow, host.Allow}, "unheard-of": {host.Deny, host.Pass},
	} {
		if s := r.sessionIn(mode); s.Check("one").Verdict != want[0] || s.Check("cat ~/notes.txt").Verdict != want[1] {
			t.Errorf("in %s mode the verdicts are not %v", mode, want)
		}
	}
	fixture.Write(t, r.project+"/checkers.toml", "format = 1\n[[ask]]\ncommand = 'two'\n")
	r.want(host.Allow, "one")
	r.want(host.Ask, "two", "echo x > $ROOT/bin/__pycache__/tool.pyc")
	fixture.Write(t, r.project+"/checkers.toml", "format = 1\nprofile = 'ci'\n")
	r.want(host.Deny, "one")
}

func TestAChangedPluginVouchesForNothing(t *testing.T) {
	r := newReviewer(t)
	fixture.Write(t, r.home+"/shared/lib.sh", "true")
	fixture.Shell(t, r.home, "mkdir ~/demo && ln -s ../shared ~/demo/lib && ln -s . ~/demo/loop")
	for _, change := range []string{"echo >> bin/tool", "touch bin/new", "rm bin/tool", "echo prose >> skills/s/SKILL.md", "echo >> ../shared/lib.sh", "ln -sfn bin loop"} {
		r.trustBlocks("one")
		time.Sleep(60 * time.Millisecond) // so that the files are cached by their times
		fixture.Shell(t, r.home, "mkdir -p ~/demo/bin/__pycache__ && touch ~/demo/bin/__pycache__/x.pyc ~/demo/.orphaned_at")
		r.want(host.Allow, "one")
		fixture.Shell(t, r.home, "cd ~/demo && "+change)
		if r.Check("one").Verdict != host.Pass {
			t.Errorf("it still vouches after %s", change)
		}
		fixture.Shell(t, r.home, "ln -sfn . ~/demo/loop")
	}
}

func TestVariationsAreLeftToShape(t *testing.T) {
	r := samplePlugin(t)
	r.want(host.Allow, `OUT=$(cat "${TMPDIR:-/tmp}/other-dir")`+"\n"+`echo "$OUT"`, `IFS= read -r X < "${TMPDIR:-/tmp}/other-${ID}"; echo "$X"`, "git log --oneline -3 | cat")
}

// BenchmarkProvenance shows what 10,000 trusted blocks add to a call.
func BenchmarkProvenance(b *testing.B) {
	r := newReviewer(b)
	check := func(name, command string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				r.Check(command)
			}
		})
	}
	check("no plugin", "git status --short | head -5")
	for file := range 100 {
		var markdown strings.Builder
		for block := range 100 {
			fmt.Fprintf(&markdown, "```bash\nexport ID=$PPID\npython tool.py %d %d\n```\n", file, block)
		}
		fixture.Write(b, fmt.Sprintf("%s/large/commands/%d.md", r.home, file), markdown.String())
	}
	r.trustFolder(r.home + "/large")
	time.Sleep(100 * time.Millisecond)
	check("miss", "git status --short | head -5")
	check("match", "export ID=$PPID\npython tool.py 50 50")
}
