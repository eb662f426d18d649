package engine

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"cchost/host/internal/policy"
	"cchost/host/internal/sandbox"
	"cchost/host/internal/text"
)

// CheckID is a [config.IDCheck] for the checkers that are installed now.
func (e *Engine) CheckID(id string) (nearest string) {
	set, _ := e.Installed("")
	return checkID(set, id)
}

// checkID is a [config.IDCheck] for a set of checkers. A single word may be any program.
func checkID(set *sandbox.Set, id string) (nearest string) {
	if dotted := strings.Join(strings.FieldsFunc(id, func(r rune) bool { return unicode.IsSpace(r) || r == '*' }), "."); dotted != id {
		dotted = cmp.Or(strings.Trim(dotted, "."), policy.IDs[0])
		return cmp.Or(checkID(set, dotted), dotted)
	}
	program, _, hasParts := strings.Cut(id, ".")
	known := slices.Concat(policy.IDs, set.IDs(program))
	main := set.MainName(program)
	if !hasParts && (main == "" || main == program) || slices.ContainsFunc(known, func(k string) bool {
		open, isOpen := strings.CutSuffix(k, "*")
		return k == id || strings.HasPrefix(k, id+".") || isOpen && strings.HasPrefix(id, open)
	}) {
		return ""
	}
	if main == "" {
		// Short names are all near each other, so the rest of the id has to choose among several.
		commands := set.Commands()
		closest := text.Nearest(program, commands)
		for _, command := range commands {
			if command == closest || len(command) == len(program) && command[0] == program[0] {
				known = append(known, set.IDs(command)...)
			}
		}
	} else {
		id, known = main+id[len(program):], set.IDs(program)
	}
	return text.Nearest(id, known)
}
