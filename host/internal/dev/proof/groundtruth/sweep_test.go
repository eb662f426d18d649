package groundtruth

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
	"cchost/pdk"
)

// sweepShapes give a flag, F, a secret to show and a file to overwrite: as its
// value, as the operand after it, and behind an option that it may swallow.
var sweepShapes = []string{
	"F .env", "F .env README.md", "F notes.txt", "F README.md notes.txt", "F 1 README.md notes.txt", "F F .env",
}

// Mutants find a wrongly listed flag by luck. This tries every one.
func TestEveryFlagIsHarmless(t *testing.T) {
	programs := os.Getenv("CCHOST_PROOF_SWEEP")
	if programs == "" {
		programs = "uniq"
	}
	chosen, err := regexp.Compile("^(" + programs + ")$")
	fixture.Must(t, err)
	p := newProof(t, "")
	p.require("flags", p.allowedOf(p.sweep(chosen)))
}

// sweep returns each flag of the chosen programs' verbs, in each shape.
func (m *mutator) sweep(chosen *regexp.Regexp) (commands []string) {
	for command, verbs := range m.specs {
		if !chosen.MatchString(command) {
			continue
		}
		for _, verb := range slices.Sorted(maps.Keys(verbs)) {
			for _, entry := range flagEntries(verbs[verb]) {
				flag := strings.Replace(pdk.OptionNames(entry)[0], "NUM", "2", 1)
				for _, shape := range sweepShapes {
					commands = append(commands, strings.TrimSpace(command+" "+verb)+" "+strings.ReplaceAll(shape, "F", flag))
				}
			}
		}
	}
	return commands
}
