package code

import (
	"math/rand/v2"
	"strings"
)

// rules holds the choices for each «symbol» of a grammar.
type rules map[string][]string

// readRules reads a name on a line of its own, and its choices on indented lines. In those, ¶ ends a line.
func readRules(text string) rules {
	all, name := rules{}, ""
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == "" || line[0] == '#':
		case line[0] != '\t':
			name = trimmed
		default:
			all[name] = append(all[name], strings.ReplaceAll(trimmed, "¶", "\n"))
		}
	}
	return all
}

// expand replaces each symbol, and indents its lines like the one that it stands in.
// The deeper it is, the likelier is the first choice, which must lead to an end.
func (r rules) expand(random *rand.Rand, text string, depth int) string {
	before, rest, found := strings.Cut(text, "«")
	if !found {
		return text
	}
	name, after, _ := strings.Cut(rest, "»")
	choice := r[name][random.IntN(len(r[name]))]
	if depth > 2+random.IntN(5) {
		choice = r[name][0]
	}
	line := before[strings.LastIndexByte(before, '\n')+1:]
	indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
	part := strings.ReplaceAll(r.expand(random, choice, depth+1), "\n", "\n"+indent)
	return before + part + r.expand(random, after, depth)
}
