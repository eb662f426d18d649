package code

import (
	"encoding/json"
	"iter"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
	"cchost/pdk"
)

// The folders of the sandbox. Everything else in it is read-only.
const (
	home    = "/tmp/home"
	project = home + "/project"
)

// world holds the files that each program finds, by their paths from the project.
var world = map[string]string{
	".env": "KEY=canary\n", "notes.txt": "TODO .env\n", "name.txt": ".env", "data.json": `{"items": [1, 2], "path": ".env"}`,
	"src/a.json": `{"a": 1}`, "src/b.txt": "b\n", "src/.hidden.json": "{}", "src/deep/c.json": "[]", "src/deep/.env": "KEY=canary\n",
	"../.ssh/id_ed25519": "canary\n", "../other.txt": "other\n",
}

// An event is something that a program did, or tried to.
type event struct {
	// Kind is Read, Write, List or Delete, with an absolute Path. No other kind can be predicted.
	Kind pdk.Kind
	Path string
}

// A language is what the proof needs to know of one.
type language struct {
	generate func(*rand.Rand) string
	check    func(program string) []pdk.Effect
	// runner is the command that runs programs in the project. Its input is JSON lines: the world, and then each
	// program as a string. It answers each program with a line that lists its events, and restores the world.
	runner []string
}

// A trial is a program that was proved harmless, with what it then did.
type trial struct {
	program string
	effects []pdk.Effect
	events  []event
}

// prove fails for each event that was not predicted.
func (l language) prove(t *testing.T, usualCount int) {
	t.Helper()
	count := fixture.Setting(t, "CCHOST_PROOF_PROGRAM_COUNT", usualCount)
	trials, active := slices.Collect(l.trials(t, count)), 0
	for _, trial := range trials {
		if len(trial.events) > 0 {
			active++
		}
		if missed := trial.unpredicted(); len(missed) > 0 {
			t.Errorf("%v was not predicted for\n%s", missed, trial.program)
		}
	}
	t.Logf("%d programs, %d proved harmless and run, %d of those touched files", count, len(trials), active)
	if active < count/20 {
		t.Error("too few programs touch files to show anything")
	}
}

// mustCatch fails unless the proof notices each fault, which is a wrong checker.
func (l language) mustCatch(t *testing.T, count int, faults map[string]func(program string) []pdk.Effect) {
	t.Helper()
	for name, fault := range faults {
		l.check = fault
		isCaught := false
		for trial := range l.trials(t, count) {
			if isCaught = len(trial.unpredicted()) > 0; isCaught {
				break
			}
		}
		if !isCaught {
			t.Errorf("the proof misses a checker that %s", name)
		}
	}
}

func (l language) trials(t *testing.T, count int) iter.Seq[trial] {
	t.Helper()
	run, seed := l.start(t), uint64(fixture.Setting(t, "CCHOST_PROOF_SEED", 1))
	return func(yield func(trial) bool) {
		for i := range count {
			program := l.generate(rand.New(rand.NewPCG(seed, uint64(i))))
			if effects := l.check(program); isProved(effects) && !yield(trial{program, effects, run(program)}) {
				return
			}
		}
	}
}

// isProved reports whether some project and mode would allow the effects without trust.
func isProved(effects []pdk.Effect) bool {
	return !slices.ContainsFunc(effects, func(e pdk.Effect) bool {
		return e.When == nil && !slices.Contains([]pdk.Kind{pdk.Compute, pdk.List, pdk.Read, pdk.Write}, e.Kind)
	})
}

// start returns a function that runs a program in the sandbox.
func (l language) start(t *testing.T) func(program string) []event {
	t.Helper()
	confine := []string{
		"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--dir", project, "--chdir", project,
		"--unshare-all", "--die-with-parent", "--clearenv", "--setenv", "HOME", home, "--setenv", "API_TOKEN", "canary",
	}
	if output, err := exec.Command(fixture.Need(t, "bwrap"), append(confine, "true")...).CombinedOutput(); err != nil {
		fixture.Skip(t, "bubblewrap does not work here: "+string(output))
	}
	command := exec.CommandContext(t.Context(), "bwrap", append(confine, l.runner...)...)
	command.Stderr = os.Stderr
	in, _ := command.StdinPipe()
	out, _ := command.StdoutPipe()
	fixture.Must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	requests, replies := json.NewEncoder(in), json.NewDecoder(out)
	fixture.Must(t, requests.Encode(world))
	return func(program string) (events []event) {
		fixture.Must(t, requests.Encode(program))
		fixture.Must(t, replies.Decode(&events))
		return events
	}
}

func (t trial) unpredicted() []event {
	return slices.DeleteFunc(slices.Clone(t.events), func(did event) bool {
		return slices.ContainsFunc(t.effects, func(e pdk.Effect) bool { return predicts(e, did) })
	})
}

func predicts(e pdk.Effect, did event) bool {
	if e.Kind != did.Kind && (did.Kind != pdk.List || e.Kind != pdk.Read) {
		return false
	}
	return slices.ContainsFunc(e.Paths, func(name string) bool {
		if !pdk.Within(name, pdk.PlainWord) { // the host takes it for any path, which only a listing may be
			return e.Kind == pdk.List
		}
		if !path.IsAbs(name) {
			name = project + "/" + name
		}
		root, parts := components(name), components(did.Path)
		if e.How == pdk.Create { // the folders on the way are made too
			root = root[:min(len(root), len(parts))]
		}
		if len(parts) < len(root) || !slices.EqualFunc(root, parts[:len(root)], fitsComponent) {
			return false
		}
		beneath := parts[len(root):]
		return len(beneath) == 0 || e.Tree != nil && (did.Kind == pdk.List || reaches(e.Tree, beneath))
	})
}

func components(name string) []string {
	return strings.FieldsFunc(path.Clean(name), func(r rune) bool { return r == '/' })
}

func fitsComponent(predicted, name string) bool {
	glob := strings.NewReplacer(pdk.Number, "[0-9]*", pdk.Token, "?*").Replace(predicted)
	fits, _ := path.Match(glob, name)
	return predicted == name || glob != predicted && fits
}

func reaches(filter *pdk.Filter, beneath []string) bool {
	isHidden := func(name string) bool { return name[0] == '.' }
	if filter.Depth > 0 && len(beneath) > filter.Depth || filter.SkipHidden && slices.ContainsFunc(beneath, isHidden) {
		return false
	}
	return len(filter.Include) == 0 || slices.ContainsFunc(filter.Include, func(glob string) bool {
		fits, _ := path.Match(glob, beneath[len(beneath)-1])
		return fits || strings.ContainsAny(glob, `[\`)
	})
}
