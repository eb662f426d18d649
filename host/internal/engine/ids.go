package engine

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"cchost/host/internal/config"
	"cchost/host/internal/finding"
	"cchost/host/internal/sandbox"
	"cchost/host/internal/text"
)

// CheckID is a [config.IDCheck] for the checkers that are installed now.
func (e *Engine) CheckID(id string) (nearest string) {
	set, _ := e.Installed("")
	return e.checkID(set, id)
}

// checkID is a [config.IDCheck] for a set of checkers. A single word may be any program.
func (e *Engine) checkID(set *sandbox.Set, id string) (nearest string) {
	if dotted := strings.Join(strings.FieldsFunc(id, func(r rune) bool { return unicode.IsSpace(r) || r == '*' }), "."); dotted != id {
		dotted = cmp.Or(strings.Trim(dotted, "."), finding.IDs[0])
		return cmp.Or(e.checkID(set, dotted), dotted)
	}
	program, _, hasParts := strings.Cut(id, ".")
	main := set.MainName(program)
	if !hasParts && (main == "" || main == program) {
		return ""
	}
	known := slices.Concat(finding.IDs, e.idsOf(set, program))
	accepts := func(known string) bool {
		open, isOpen := strings.CutSuffix(known, "*")
		return config.UnderID(known, id) || isOpen && strings.HasPrefix(id, open)
	}
	if slices.ContainsFunc(known, accepts) || config.WasReleased(id) {
		return ""
	}
	if main == "" {
		// Short names are all near each other, so the rest of the id has to choose among several.
		commands := set.Commands()
		closest := text.Nearest(program, commands)
		for _, command := range commands {
			if command == closest || len(command) == len(program) && command[0] == program[0] {
				known = append(known, e.idsOf(set, command)...)
			}
		}
	} else {
		id, known = main+id[len(program):], e.idsOf(set, program)
	}
	return text.Nearest(id, known)
}

type idsKey struct {
	checker *sandbox.Checker
	command string
}

// idsOf saves decoding all of a program's spec for each rule.
func (e *Engine) idsOf(set *sandbox.Set, command string) []string {
	checker := set.CheckerOf(command)
	if checker == nil {
		return nil
	}
	key := idsKey{checker, command}
	ids, ok := e.ids.Load(key)
	if !ok {
		ids = set.IDs(command)
		e.ids.Store(key, ids)
	}
	return ids.([]string)
}
