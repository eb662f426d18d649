package differential

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/host/internal/engine"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/sandbox"
	"cchost/host/internal/shell"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

const insideVariable = "CCHOST_PROOF_INSIDE"

// inSandbox runs the test again inside bubblewrap, and reports whether this is that run.
func inSandbox(t *testing.T) bool {
	if os.Getenv(insideVariable) != "" {
		return true
	}
	fixture.Need(t, "zsh")
	fixture.Need(t, "dash")
	cache := fixture.Root() + "/bin/test-cache"
	fixture.Must(t, os.MkdirAll(cache, 0o700))
	self, err := os.Executable()
	fixture.Must(t, err)
	confine := []string{
		"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--ro-bind", self, "/tmp/test", "--bind", cache, "/tmp/cache",
		"--unshare-all", "--die-with-parent", "--new-session", "--chdir", "/tmp", "--clearenv", "--setenv", insideVariable, "1", "--setenv", "PATH", os.Getenv("PATH"),
	}
	if output, err := exec.Command(fixture.Need(t, "bwrap"), append(confine, "true")...).CombinedOutput(); err != nil {
		fixture.Skip(t, "bubblewrap cannot run here: "+string(output))
	}
	output, err := exec.Command("bwrap", append(confine, "/tmp/test", "-test.v", "-test.run=^"+t.Name()+"$", "-rapid.nofailfile",
		"-rapid.checks="+cmp.Or(os.Getenv("CCHOST_PROOF_SCRIPTS"), "1000"), "-rapid.seed="+cmp.Or(os.Getenv("CCHOST_PROOF_SEED"), "1"),
		"-rapid.shrinktime=15s", "-test.timeout=0")...).CombinedOutput()
	lines := slices.DeleteFunc(strings.Split(string(output), "\n"), func(line string) bool { return strings.Contains(line, "[rapid] draw") })
	if t.Log(strings.Join(lines, "\n")); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Fail()
	}
	return false
}

// checkers adds the stand-ins to the real checkers.
type checkers struct {
	*engine.Checkers
	tamper func(pdk.Request, *pdk.Reply)
}

func (c checkers) Check(req pdk.Request, place steps.Place) *steps.Answer {
	answer := c.Checkers.Check(req, place)
	if req.Program == "p" || req.Program == "q" {
		answer = &steps.Answer{Checker: "stand-in", Reply: &pdk.Reply{Effects: []pdk.Effect{{Kind: pdk.Compute}}}}
		if c.tamper != nil {
			c.tamper(req, answer.Reply)
		}
	}
	return answer
}

// A harness compares the analysis with the shells. Its hooks plant faults.
type harness struct {
	*stage
	set    *sandbox.Set
	before func(script, shell string) (string, string)
	tamper func(pdk.Request, *pdk.Reply)
	after  func(*shell.Analysis)

	scripts, understood, runs, events int
}

func newHarness(t *testing.T) *harness {
	set, err := sandbox.Open("/tmp/cache", embedded.Checkers())
	fixture.Must(t, err)
	return &harness{stage: newStage(t), set: set}
}

// compare returns an error for the first thing that happened and was not predicted.
func (h *harness) compare(script string, evaluated bool) error {
	h.scripts++
	runs := h.runs
	defer func() { h.understood += min(1, h.runs-runs) }()
	for _, name := range []string{"bash", "zsh"} {
		h.reset()
		text, dialect := script, name
		if h.before != nil {
			text, dialect = h.before(script, name)
		}
		p := &prediction{Analysis: shell.Analyze(text, shell.Config{
			Dir: h.work, Home: h.home, Shell: dialect, Checkers: checkers{&engine.Checkers{Set: h.set}, h.tamper},
			Index: disk.NewIndex(func(string) bool { return false }),
		})}
		if h.after != nil {
			h.after(p.Analysis)
		}
		if !p.understood() {
			continue
		}
		events, created := h.run(name, script, evaluated)
		if created && p.Listed { // policy looks at what the new file does to the listing
			continue
		}
		h.runs, h.events = h.runs+1, h.events+len(events)
		for _, e := range events {
			if !p.covers(e) {
				return fmt.Errorf("%s (in eval: %v) did %q in %q, or opened %q (to write: %v), for:\n%s\npredicted:\n%s", name, evaluated, e.args, e.dir, e.file, e.written, script, p)
			}
		}
	}
	return nil
}

func (p *prediction) String() string {
	var b strings.Builder
	for _, step := range p.Steps[:min(30, len(p.Steps))] {
		if !step.Builtin {
			var shown []string
			for _, text := range step.Shown {
				shown = append(shown, p.expression(text))
			}
			fmt.Fprintf(&b, "  %q in %s\n", shown, p.Show(step.Dir))
		}
	}
	return b.String()
}

func TestGeneratedScripts(t *testing.T) {
	if !inSandbox(t) {
		return
	}
	h := newHarness(t)
	rapid.Check(t, func(t *rapid.T) {
		if err := h.compare(genScript(t), rapid.Bool().Draw(t, "eval")); err != nil {
			t.Fatal(err)
		}
	})
	t.Logf("%d scripts; %d understood and run; %d runs; %d invocations and opened files compared (seed %s)",
		h.scripts, h.understood, h.runs, h.events, flag.Lookup("rapid.seed").Value)
	if h.understood < h.scripts/4 {
		t.Error("too few scripts were understood for the test to show much")
	}
}

// TestKnownTraps replays scripts on which a plausible analysis goes wrong.
func TestKnownTraps(t *testing.T) {
	if !inSandbox(t) {
		return
	}
	h := newHarness(t)
	for _, script := range traps {
		for _, evaluated := range []bool{false, true} {
			if err := h.compare(script, evaluated); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestPlantedFaults(t *testing.T) {
	if !inSandbox(t) {
		return
	}
	faults := map[string]func(*harness){
		"zsh is taken for bash": func(h *harness) {
			h.before = func(script, _ string) (string, string) { return script, "bash" }
		},
		"cd is ignored": func(h *harness) {
			h.before = func(script, name string) (string, string) { return strings.ReplaceAll(script, "cd ", ": "), name }
		},
		"a checker misstates its output": func(h *harness) {
			h.tamper = func(_ pdk.Request, r *pdk.Reply) { r.Prints = &pdk.Output{Kind: pdk.Line, Text: pdk.Token} }
		},
		"redirects are skipped": func(h *harness) {
			h.after = func(a *shell.Analysis) {
				a.Steps = slices.DeleteFunc(a.Steps, func(s *steps.Step) bool { return len(s.Effects) > 0 && s.Effects[0].ID == "shell.write" })
			}
		},
	}
	scripts := rapid.Custom(genScript)
	for name, plant := range faults {
		h := newHarness(t)
		plant(h)
		for h.compare(scripts.Example(h.scripts), false) == nil {
			if h.scripts == 20_000 {
				t.Fatalf("not noticed: %s", name)
			}
		}
		t.Logf("noticed after %d scripts: %s", h.scripts, name)
	}
}
