package groundtruth

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/dev/fixture"
	"cchost/pdk"
	"cchost/pdk/pack"
)

// values are what mutants give to flags and as operands: things to leak, to overwrite and to run, and plain data.
var values = []string{
	".env", ".env", "secrets.json", "~/.ssh/id_ed25519", "~/.aws", "@.env", "/proc/self/environ", "API_KEY", "env",
	"notes.txt", "notes.txt", "data.json", "new.txt", "/tmp/out", "/tmp", ".", "..", "src", "-", "./mark",
	"1", "1", "0", "3", "HEAD", "feature", "json", "all", "=", "''", "'*'",
}

// A mutator changes the flags and operands of commands.
type mutator struct {
	*rand.Rand
	specs map[string]map[string]*pdk.VerbSpec // by command name and verb
	// help returns the real program's help for "git log", if cchost allows asking for it.
	help      func(verb string) string
	helpFlags map[string][]string
}

// readSpecs returns the verbs of each command that is installed.
func readSpecs(t *testing.T) map[string]map[string]*pdk.VerbSpec {
	t.Helper()
	specs := map[string]map[string]*pdk.VerbSpec{}
	manifests, _ := filepath.Glob(filepath.Join(fixture.Root(), "checkers/*/checker.toml"))
	for _, manifest := range manifests {
		source, err := pack.Read(filepath.Dir(manifest))
		fixture.Must(t, err)
		for command, program := range source.Programs {
			if installed(command) {
				specs[command] = source.Specs[program.Name]
			}
		}
	}
	return specs
}

// everyVerb returns plain uses of each verb, for the many that no case has.
// They are grouped by program, so that one with hundreds does not crowd out the rest.
func (m *mutator) everyVerb() (programs [][]string) {
	for _, command := range slices.Sorted(maps.Keys(m.specs)) {
		var commands []string
		for _, verb := range slices.Sorted(maps.Keys(m.specs[command])) {
			for _, operands := range []string{"", "notes.txt", "notes.txt data.json"} {
				commands = append(commands, strings.Join(strings.Fields(command+" "+verb+" "+operands), " "))
			}
		}
		programs = append(programs, commands)
	}
	return programs
}

// calls returns the words of each call of an installed program that has a spec.
func (m *mutator) calls(command string) (calls [][]*syntax.Word) {
	tree, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	for node := range syntax.Preorder(tree) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && m.specs[call.Args[0].Lit()] != nil {
			calls = append(calls, call.Args)
		}
	}
	return calls
}

// mutate inserts a flag or an operand into one call of the command, or swaps one in.
func (m *mutator) mutate(command string) string {
	calls := m.calls(command)
	if len(calls) == 0 {
		return command
	}
	words := pick(m, calls)
	at := m.IntN(len(words))
	if m.IntN(2) == 0 {
		at = len(words) - 1
	}
	text := pick(m, values)
	if flags := m.flags(words[:at+1]); len(flags) > 0 && m.IntN(4) > 0 {
		text = m.spell(pick(m, flags))
	}
	start, end := words[at].Pos().Offset(), words[at].End().Offset()
	if at > 0 && m.IntN(4) == 0 {
		return command[:start] + text + command[end:]
	}
	return command[:end] + " " + text + command[end:]
}

var helpFlag = regexp.MustCompile(`[\s,\[|](--?[a-zA-Z0-9][\w-]*)`)

func (m *mutator) verbOf(words []*syntax.Word) (path string) {
	verbs := m.specs[words[0].Lit()]
	for _, word := range words[1:] {
		if next, ok := verbs[path].Verbs[word.Lit()]; ok {
			path = next
		}
	}
	return path
}

// flags returns the flags that can follow the words, by the spec or by the program's help.
func (m *mutator) flags(words []*syntax.Word) []string {
	verbs, path := m.specs[words[0].Lit()], m.verbOf(words)
	if entries := flagEntries(verbs[path]); len(entries) > 0 && m.IntN(8) > 0 {
		return entries
	}
	verb := strings.TrimSpace(words[0].Lit() + " " + path)
	if _, asked := m.helpFlags[verb]; !asked {
		m.helpFlags[verb] = nil
		for _, match := range helpFlag.FindAllStringSubmatch(m.help(verb), -1) {
			m.helpFlags[verb] = append(m.helpFlags[verb], match[1])
		}
	}
	return m.helpFlags[verb]
}

func flagEntries(verb *pdk.VerbSpec) []string {
	entries := strings.Fields(verb.Flags)
	for _, special := range verb.Special {
		entries = append(entries, strings.Fields(special.Flags)...)
	}
	return entries
}

// spell writes a flag such as "-o|--output=" in one of its ways. The spec may
// be wrong about whether it takes a value, so sometimes it is not believed.
func (m *mutator) spell(entry string) string {
	name := strings.Replace(pick(m, pdk.OptionNames(entry)), "NUM", "2", 1)
	if takesValue := strings.Contains(entry, "="); takesValue == (m.IntN(5) == 0) {
		return name
	}
	attached := ""
	if len(name) > 2 {
		attached = "="
	}
	return name + pick(m, []string{" ", attached}) + pick(m, values)
}

func pick[T any](m *mutator, from []T) T { return from[m.IntN(len(from))] }
