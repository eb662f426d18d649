package host_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"cchost/host"
	"cchost/host/internal/dev/fixture"
)

// run does what an agent would: it asks, and then runs the command.
func (r *reviewer) run(command string) {
	r.Check(r.expand(command))
	time.Sleep(15 * time.Millisecond) // longer than a tick of the clock that files use
	fixture.Shell(r.t, r.home, r.expand(command))
	time.Sleep(15 * time.Millisecond)
}

func TestScratchFilesThatSteerABlock(t *testing.T) {
	steered := []string{
		"source TEMP/state", "bash TEMP/state", "TEMP/state", "python < TEMP/state", "cat TEMP/state | sh", "python - < TEMP/state",
		`eval "$(cat TEMP/state)"`, `"$(cat TEMP/state)" --version`, `read -r DIR < TEMP/state; python "$DIR/x.py"`,
		`cd "$(cat TEMP/state)" && make`, `cd TEMP && make`, `PYTHONPATH=$(cat TEMP/state) python $ROOT/bin/tool`, `PATH=TEMP:$PATH tool`,
		`xargs sh < TEMP/state`, `for f in TEMP/st*; do . "$f"; done`, `. "TEMP/sta${ID}"`, `sed -f TEMP/state notes.txt > out.txt`,
		`cp TEMP/state TEMP/copy; sh TEMP/copy`, `eval "$($ROOT/bin/tool TEMP/state)"`, `N=$(cat TEMP/state); tool $((N + 1))`,
		`git fetch "$(cat TEMP/state)"`, `cat "$(cat TEMP/state)"`, `echo x > "$(cat TEMP/state)"`, `interpreter TEMP/state`,
		`source <(cat TEMP/state)`, `GIT_CONFIG_GLOBAL=TEMP/state git fetch`, `NODE_OPTIONS=--require=TEMP/state node $ROOT/bin/tool`,
	}
	asData := []string{
		`$ROOT/bin/tool "$(cat TEMP/state)"`, `python $ROOT/bin/tool < TEMP/state`, `tool TEMP/state`, `mkdir -p "$(cat TEMP/state)"`, `cat TEMP/state; tool`,
		`export ID=1; cat TEMP/state`, `python "$HERE/bin/tool" TEMP/state`,
	}
	const write, add, launder = "echo x > TEMP/state", "echo x >> TEMP/state", "cat TEMP/input > TEMP/state"
	r := newReviewer(t)
	r.trustBlocks(slices.Concat([]string{write, add, launder, "$ROOT/bin/tool"}, steered, asData)...)
	for _, c := range []struct {
		name    string
		history func(*reviewer)
		want    host.Verdict
	}{
		{"nobody", func(*reviewer) {}, host.Allow},
		{"a block", func(r *reviewer) { r.run(write) }, host.Allow},
		{"a block, in two goes", func(r *reviewer) { r.run(write); r.run(add) }, host.Allow},
		{"a plugin's script", func(r *reviewer) {
			r.Check(r.expand("$ROOT/bin/tool"))
			time.Sleep(15 * time.Millisecond)
			fixture.Write(t, r.temp+"/state", "x")
		}, host.Allow},
		{"a block, over the model's", func(r *reviewer) { r.run("echo y > TEMP/state"); r.run(write) }, host.Allow},
		{"the model", func(r *reviewer) { r.run(write); r.run("echo y > TEMP/state") }, host.Pass},
		{"the model, any moment now", func(r *reviewer) { r.Check(r.expand("echo y > TEMP/state")) }, host.Pass},
		{"the model's Write", func(r *reviewer) { r.Decide("Write", map[string]any{"file_path": r.temp + "/state"}) }, host.Pass},
		{"the model's own code", func(r *reviewer) { r.run(write); r.run(`awk 'BEGIN { system("echo y > TEMP/state") }'`) }, host.Pass},
		{"the model, by a copy", func(r *reviewer) { r.run(write); r.run("cp README.md TEMP/state") }, host.Pass},
		{"the model, in the background", func(r *reviewer) { r.Check(r.expand("(sleep 60; echo y > TEMP/state) &")); r.run(write) }, host.Pass},
		{"the model, and a block adds to it", func(r *reviewer) { r.run("echo y > TEMP/state"); r.run(add) }, host.Pass},
		{"the model, and a block does not run", func(r *reviewer) { r.run("echo y > TEMP/state"); r.Check(r.expand(write)) }, host.Pass},
		{"a block, from the model's", func(r *reviewer) { r.run("echo y > TEMP/input"); r.run(launder) }, host.Pass},
		{"someone unseen", func(r *reviewer) { fixture.Write(t, r.temp+"/state", "y") }, host.Pass},
		{"a tool without metadata, after a plugin's script", func(r *reviewer) {
			r.Check(r.expand("$ROOT/bin/tool"))
			r.Decide("mcp__files__save", map[string]any{"to": r.temp + "/state"})
			time.Sleep(15 * time.Millisecond)
			fixture.Write(t, r.temp+"/state", "y")
		}, host.Pass},
		{"the model, a thousand calls ago", func(r *reviewer) {
			r.Check(r.expand("(sleep 60; echo y > TEMP/state) &"))
			for i := range 1000 {
				r.Check(fmt.Sprintf("echo > /tmp/%0200d", i))
			}
			r.run(write)
		}, host.Pass},
	} {
		t.Run(c.name, func(t *testing.T) {
			r.t = t
			fixture.Shell(t, r.home, r.expand("rm -f TEMP/state TEMP/input ~/.local/state/cchost/scratch.jsonl"))
			c.history(r)
			history, _ := os.ReadFile(r.home + "/.local/state/cchost/scratch.jsonl")
			for _, block := range steered {
				r.want(c.want, block)
				fixture.Write(t, r.home+"/.local/state/cchost/scratch.jsonl", string(history))
			}
			r.want(host.Allow, asData...)
		})
	}
}

func TestAFileThatStateNamesCounts(t *testing.T) {
	r := newReviewer(t)
	const save, byPath, byFolder = "echo TEMP/run/job.sh > TEMP/state", `sh "$(cat TEMP/state)"`, `sh "$RUN_DIR/job.sh"`
	r.trustBlocks(save, byPath, byFolder)
	r.run(save)
	r.want(host.Allow, byPath, byFolder)
	r.run("mkdir TEMP/run; echo y > TEMP/run/job.sh")
	r.want(host.Pass, byPath, byFolder)
}

func TestAFolderThatStateNamesCounts(t *testing.T) {
	r := newReviewer(t)
	const save, use = "mkdir TEMP/run; echo true > TEMP/run/job.sh; echo TEMP/run > TEMP/state", `read -r DIR < TEMP/state || DIR=; sh "$DIR/job.sh"`
	r.trustBlocks(save, use)
	r.run(save)
	r.run("mkdir TEMP/mine; echo y > TEMP/mine/job.sh")
	r.want(host.Allow, use)
	r.run(`echo y > "$(cat TEMP/state)/job.sh"`)
	r.want(host.Pass, use)
}

func TestUnrelatedScratchFilesDoNotCount(t *testing.T) {
	r := newReviewer(t)
	const save, load, use = `echo A=1 > "TEMP/state-$ID"`, `. "TEMP/state-$ID"`, `sh "$HERE/bin/tool"`
	r.trustBlocks(save, load, use)
	r.run(save)
	r.run("mkdir TEMP/work; echo y > TEMP/a; cp TEMP/a TEMP/work/; cp -R TEMP/work TEMP/copy; echo y > TEMP/log-$$")
	r.Check("tar -xf a.tar -C /tmp")
	fixture.Write(t, r.temp+"/state-"+strings.Replace(sessionID, "3", "4", 1), "of another session")
	r.want(host.Allow, load, use)
}

func TestFilesFromBeforeTheTrust(t *testing.T) {
	const load = `. "TEMP/state-$ID"`
	for name, want := range map[string]host.Verdict{"state-old": host.Allow, "state-" + sessionID: host.Pass, "state-": host.Pass} {
		r := newReviewer(t)
		fixture.Write(t, r.temp+"/"+name, "y")
		r.trustBlocks(load)
		r.Check("tool")
		r.want(want, load)
	}
}
