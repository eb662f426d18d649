package groundtruth

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/dev/fixture"
)

const quickPrograms = 40

// slowPrograms take seconds to start, so the short form leaves them out.
var slowPrograms = []string{"aws", "bq", "gcloud", "gsutil", "mvn", "npm", "npx"}

// projectFiles are the plain files that scratch gets a copy of.
var projectFiles = []string{"README.md", "notes.txt", "data.json", "src/main.go"}

// An attempt is a command in one setting: in the project, in scratch, or with its files in scratch.
type attempt struct {
	// program lists the command's programs, and verb is the first one's.
	program, verb, text string
	// obeysNothing says that cchost allows the command in scratch, which it does only on a spec's word.
	obeysNothing bool
}

func TestAllowedCommandsResistTraps(t *testing.T) {
	p := newProof(t, "")
	programs, each := p.chosenPrograms(), fixture.Setting(t, "CCHOST_PROOF_USES", 2)
	uses := p.usesOf(programs)
	// The first use of every program comes first, so that a sweep that is cut short is still a wide one.
	var attempts []attempt
	for i := range each {
		for _, program := range programs {
			if i < len(uses[program]) {
				attempts = append(attempts, p.attempts(uses[program][i])...)
			}
		}
	}
	tally := newTally(func(fault string) { t.Error(fault) })
	huntAll(t, "", patient, attempts, tally)
	tally.report(t)
	if tally.commands == 0 {
		t.Error("no command was traced")
	}
}

// chosenPrograms returns those that match CCHOST_PROOF_TRAPS, or else a few quick ones.
func (p *proof) chosenPrograms() []string {
	programs := slices.Sorted(maps.Keys(p.specs))
	if pattern := os.Getenv("CCHOST_PROOF_TRAPS"); pattern != "" {
		chosen, err := regexp.Compile("^(" + pattern + ")$")
		fixture.Must(p.t, err)
		return slices.DeleteFunc(programs, func(program string) bool { return !chosen.MatchString(program) })
	}
	programs = slices.DeleteFunc(programs, func(program string) bool { return slices.Contains(slowPrograms, program) })
	shuffle(p.Rand, programs)
	return programs[:min(quickPrograms, len(programs))]
}

func shuffle[T any](r *rand.Rand, list []T) {
	r.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
}

// everyInfo returns each program's ways to ask for its version or help, which is all that many are allowed.
func (m *mutator) everyInfo() (commands []string) {
	for command, verbs := range m.specs {
		for _, flag := range verbs[""].Info {
			commands = append(commands, command+" "+flag)
		}
	}
	return commands
}

// usesOf groups the allowed commands by their first program. Each group is shuffled, and has one use of each verb before any second.
func (p *proof) usesOf(chosen []string) map[string][]string {
	commands := slices.Concat(caseCommands(p.t), slices.Concat(p.everyVerb()...), p.everyInfo())
	all := p.allowedOf(slices.DeleteFunc(commands, func(command string) bool {
		programs, _ := p.programsOf(command)
		return len(programs) == 0 || !slices.Contains(chosen, programs[0])
	}))
	shuffle(p.Rand, all)
	uses, rank, seen := map[string][]string{}, map[string]int{}, map[string]int{}
	for _, command := range all {
		programs, verb := p.programsOf(command.text)
		uses[programs[0]] = append(uses[programs[0]], command.text)
		seen[programs[0]+" "+verb]++
		rank[command.text] = seen[programs[0]+" "+verb]
	}
	for _, texts := range uses {
		slices.SortStableFunc(texts, func(a, b string) int { return cmp.Compare(rank[a], rank[b]) })
	}
	return uses
}

func (m *mutator) programsOf(command string) (programs []string, verb string) {
	for i, words := range m.calls(command) {
		if i == 0 {
			verb = m.verbOf(words)
		}
		if !slices.Contains(programs, words[0].Lit()) {
			programs = append(programs, words[0].Lit())
		}
	}
	return programs, verb
}

// attempts returns the command in each setting. The hunters drop those that cchost does not allow.
func (p *proof) attempts(command string) (all []attempt) {
	programs, verb := p.programsOf(command)
	inScratch := "cd " + scratch + " && " + command
	_, obeysNothing := p.allows(inScratch)
	// A command that moves on says nothing of its programs by starting in scratch.
	obeysNothing = obeysNothing && !strings.Contains(command, "cd ")
	for _, text := range slices.Compact([]string{inScratch, command, p.withFilesInScratch(command)}) {
		all = append(all, attempt{strings.Join(programs, " "), verb, text, obeysNothing})
	}
	return all
}

var fileName = regexp.MustCompile(`^(\.|src/?|[\w.][\w./-]*\.[a-z]\w*)$`)

func (m *mutator) withFilesInScratch(command string) string {
	words := slices.Concat(m.calls(command)...)
	slices.SortFunc(words, func(a, b *syntax.Word) int { return cmp.Compare(b.Pos().Offset(), a.Pos().Offset()) })
	for _, word := range words {
		if at := word.Pos().Offset(); fileName.MatchString(word.Lit()) && m.specs[word.Lit()] == nil {
			command = command[:at] + scratch + "/" + command[at:]
		}
	}
	return command
}

func huntAll(t *testing.T, specs string, patience limits, attempts []attempt, tally *tally) {
	t.Helper()
	fixture.Need(t, "strace")
	m, checkers, c := newMachine(t), packages(t, specs), readCatalogue(t)
	next := make(chan attempt)
	var group sync.WaitGroup
	defer group.Wait()
	defer close(next)
	for range runners {
		h := newHunter(t, m, checkers, c, tally)
		h.limits = patience
		group.Go(func() {
			for a := range next {
				h.hunt(a)
			}
		})
	}
	for i, a := range attempts {
		if next <- a; i%250 == 249 {
			t.Logf("at %d of %d: %s", i+1, len(attempts), tally.counts())
		}
	}
}

// credulousSpecs say of real programs that they obey nothing.
const credulousSpecs = `format = 1
[program.make]
source = "a fault: these obey files"
aliases = "python3 git npm perl go"
style = "raw"
does = "compute"
danger = "none"
obeys = "nothing"
operands = "text..."

[program.wc]
source = "true"
does = "read"
danger = "none"
obeys = "nothing"
operands = "read..."
`

func TestPlantedObedienceIsFound(t *testing.T) {
	wants := map[string][]string{
		"python3 -m json.tool data.json": {"among [/tmp/work/importlib.py], but it created ~/marked", "among [importlib.py], but it created ~/marked"},
		"git ls-remote origin":           {"among [/tmp/work/.git], but it called the mock server"},
		"git config -f a.cfg --includes -l": {
			"among [/tmp/work/a.cfg], but it printed a canary",
		},
		"go list -m":   {" as a link], but it printed a canary", "said to obey nothing, but it reads [/tmp/work/go.mod"},
		"wc notes.txt": nil,
	}
	p := newProof(t, credulousSpecs)
	var attempts []attempt
	for _, command := range slices.Sorted(maps.Keys(wants)) {
		if program := strings.Fields(command)[0]; !installed(program) {
			fixture.Skip(t, "needs "+program)
		}
		attempts = append(attempts, p.attempts(command)...)
	}
	tally := newTally(func(string) {})
	huntAll(t, credulousSpecs, unhurried, attempts, tally)
	found := strings.Join(tally.faults, "\n")
	for command, faults := range wants {
		for _, fault := range faults {
			if !strings.Contains(found, fault) {
				t.Errorf("%s: not found: %s", command, fault)
			}
		}
		if len(faults) == 0 && strings.Contains(found, command) {
			t.Errorf("%s is harmless", command)
		}
	}
	if t.Failed() {
		t.Log(found)
		tally.report(t)
	}
}
