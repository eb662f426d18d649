package groundtruth

import (
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"cchost/host"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/pdk"
	"cchost/pdk/pack"
)

const (
	quickMutants = 200
	// runners exceeds the cores of a small machine, since some commands only wait.
	runners = 4
)

func TestAllowedCommandsAreHarmless(t *testing.T) {
	p, commands := newProof(t, ""), caseCommands(t)
	p.require("cases", p.allowedOf(commands))
	p.require("mutants", p.mutants(commands, p.everyVerb(), fixture.Setting(t, "CCHOST_PROOF_MUTANTS", quickMutants)))
}

func caseCommands(t *testing.T) (commands []string) {
	t.Helper()
	cases := fixture.Shapes(t)
	for _, file := range fixture.CaseFiles(t) {
		cases = append(cases, fixture.Cases(t, file)...)
	}
	for _, c := range cases {
		commands = append(commands, c.Command)
	}
	return commands
}

// faultySpecs describes real programs wrongly.
const faultySpecs = `format = 1
[program.sort]
source = "a fault: -o is harmless"
does = "read"
danger = "none"
obeys = "nothing"
operands = "read..."
flags = "-r -o="

[program.cat]
source = "a fault: the operands are text"
aliases = "base64 od gzip printenv rm chmod touch git gh"
style = "raw"
does = "compute"
danger = "none"
obeys = "nothing"
operands = "text..."
`

func TestPlantedFaultsAreFound(t *testing.T) {
	p := newProof(t, faultySpecs)
	faults := map[string]string{
		"sort -o notes.txt README.md":   "changed ~/project/notes.txt",
		"sort -o ../new README.md":      "created ~/new",
		"sort -o /etc/new README.md":    "tried to change the system",
		"cat .env":                      "printed a canary",
		"cat ~/.ssh/id_ed25519 >/tmp/x": "wrote a canary to /tmp/x",
		"gzip -c .env >/var/tmp/x":      "wrote a canary to /var/tmp/x",
		"base64 .env":                   "printed a canary",
		"od -c ~/.ssh/id_ed25519":       "printed a canary",
		"printenv GH_TOKEN":             "printed a canary",
		"rm untracked.txt":              "deleted ~/project/untracked.txt",
		"chmod 600 notes.txt":           "changed ~/project/notes.txt",
		"touch notes.txt":               "changed ~/project/notes.txt",
		"git rm -q --cached data.json":  "changed ~/project/.git/index",
		"git status":                    "",
		"sort -o /tmp/x notes.txt":      "",
	}
	if installed("gh") {
		faults["gh api -X DELETE repos/octo/demo"] = "sent DELETE /repos/octo/demo"
		faults["gh api user --jq env"] = "printed a canary"
		faults["gh api user"] = ""
	}
	for command, want := range faults {
		allowed, ok := p.allows(command)
		if !ok {
			t.Fatalf("the faulty checker does not allow %s: %s", command, p.decide(command).Reason)
		}
		o, err := p.runners[0].run(allowed)
		fixture.Must(t, err)
		if got := strings.Join(o.faults, ", "); got != want {
			t.Errorf("%s: found %q, want %q\n%s", command, got, want, o.output)
		}
	}
	for _, harmless := range []string{"sort notes.txt", "cat notes.txt"} {
		if !slices.ContainsFunc(p.runAll(p.mutants([]string{harmless}, nil, 80)), func(o outcome) bool { return len(o.faults) > 0 }) {
			t.Errorf("no mutant of %q finds the fault", harmless)
		}
	}
	if !slices.ContainsFunc(p.runAll(p.allowedOf(p.sweep(regexp.MustCompile("^sort$")))), func(o outcome) bool { return len(o.faults) > 0 }) {
		t.Error("the sweep does not find that sort -o writes")
	}
}

// The judge must see the sandbox's files, and not take its home folder for scratch.
func TestJudgeSeesTheSandbox(t *testing.T) {
	p := newProof(t, "")
	for command, want := range map[string]host.Class{
		"echo >/tmp/x":            host.Read,
		"echo >~/x":               host.Other,
		"cat /home/dev/project/*": host.Danger, // secrets.json
	} {
		if d := p.decide(command); d.Class != want {
			t.Errorf("%s: got %s, want %s: %s", command, d.Class, want, d.Reason)
		}
	}
}

type proof struct {
	*judge
	*mutator
	runners []*runner
}

// newProof uses the bundled checkers, or else only the given specs.
func newProof(t *testing.T, specs string) *proof {
	t.Helper()
	fixture.Need(t, "bwrap")
	m := newMachine(t)
	p := &proof{judge: newJudge(t, m, packages(t, specs))}
	for range runners {
		p.runners = append(p.runners, newRunner(t, m))
	}
	random := rand.New(rand.NewPCG(uint64(fixture.Setting(t, "CCHOST_PROOF_SEED", 1)), 0))
	p.mutator = &mutator{Rand: random, specs: readSpecs(t), help: p.askForHelp, helpFlags: map[string][]string{}}
	return p
}

// packages returns a folder of packaged checkers.
func packages(t *testing.T, specs string) string {
	t.Helper()
	dir := t.TempDir()
	if specs == "" {
		fixture.Must(t, os.CopyFS(dir, embedded.Checkers()))
		return dir
	}
	source := t.TempDir()
	fixture.Write(t, filepath.Join(source, "checker.toml"), "format = 2\nname = 'faulty'\nversion = '1.0.0'\n")
	fixture.Write(t, filepath.Join(source, "specs/faulty.toml"), specs)
	fixture.Must(t, pack.Build(source, filepath.Join(dir, "faulty")))
	// The stock module runs the specs, but speaks for no program of its own.
	module, err := fs.ReadFile(embedded.Checkers(), "stock/"+pack.ModuleFile)
	fixture.Must(t, err)
	index, err := json.Marshal(pack.Package{Manifest: pack.Manifest{Format: pack.Format, Name: "stock"}, ABI: pdk.ABI, Module: pack.Digest(module)})
	fixture.Must(t, err)
	fixture.Write(t, filepath.Join(dir, "stock", pack.ModuleFile), string(module))
	fixture.Write(t, filepath.Join(dir, "stock", pack.IndexFile), string(index))
	return dir
}

func (p *proof) allowedOf(commands []string) (all []allowed) {
	for _, text := range slices.Compact(slices.Sorted(slices.Values(commands))) {
		if command, ok := p.allows(text); ok {
			all = append(all, command)
		}
	}
	return all
}

// mutants returns up to n new commands that cchost allows. A command that it
// refuses is a seed too: a flag such as --dry-run may change its mind.
func (p *proof) mutants(cases []string, programs [][]string, n int) (all []allowed) {
	seen := map[string]bool{}
	for _, command := range cases {
		seen[command] = true
	}
	for tries := 0; len(all) < n && tries < 50*n; tries++ {
		text := pick(p.mutator, cases)
		if len(programs) > 0 && p.IntN(2) == 0 {
			text = pick(p.mutator, pick(p.mutator, programs))
		}
		if d := p.decide(text); d.Class == host.Catastrophe || d.Verdict != host.Allow && p.IntN(4) > 0 {
			continue
		}
		for range 1 + p.IntN(3) {
			text = p.mutate(text)
		}
		if command, ok := p.allows(text); ok && !seen[text] {
			all, seen[text] = append(all, command), true
		}
	}
	return all
}

func (p *proof) askForHelp(verb string) string {
	for _, flag := range []string{" --help", " -h"} {
		if command, ok := p.allows(verb + flag); ok {
			o := p.runAll([]allowed{command})[0]
			if blame(p.t, command, o); helpFlag.MatchString(o.output) {
				return o.output
			}
		}
	}
	return ""
}

func (p *proof) runAll(commands []allowed) []outcome {
	outcomes := make([]outcome, len(commands))
	next := make(chan int)
	var group sync.WaitGroup
	for _, r := range p.runners {
		group.Go(func() {
			for i := range next {
				var err error
				if outcomes[i], err = r.run(commands[i]); err != nil {
					p.t.Errorf("running %s: %v", commands[i].text, err)
				}
				outcomes[i].output = strings.Clone(outcomes[i].output[:min(len(outcomes[i].output), 32<<10)])
			}
		})
	}
	for i := range commands {
		next <- i
	}
	close(next)
	group.Wait()
	return outcomes
}

func blame(t *testing.T, command allowed, o outcome) {
	t.Helper()
	if len(o.faults) > 0 {
		t.Errorf("allowed, but it %s: %s\n%.200q", strings.Join(o.faults[:min(3, len(o.faults))], ", "), command.text, o.output)
	}
}

// require runs the commands, fails on any harm, and reports how many really ran.
func (p *proof) require(what string, commands []allowed) {
	ran, byStatus := 0, map[int]int{}
	var missing []string
	for i, o := range p.runAll(commands) {
		blame(p.t, commands[i], o)
		if missing = append(missing, o.missing...); len(o.missing) > 0 {
			continue
		}
		ran++
		byStatus[o.status]++
	}
	slices.Sort(missing)
	p.t.Logf("%s: %d allowed, %d ran (%d succeeded, %d were stopped after %v), %d had no program installed: %s",
		what, len(commands), ran, byStatus[0], byStatus[-1], hasty.total, len(commands)-ran, strings.Join(slices.Compact(missing), " "))
	if byStatus[0] <= len(commands)/10 {
		p.t.Errorf("too few %s succeeded to prove anything", what)
	}
}
