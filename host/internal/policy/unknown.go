package policy

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"cchost/host/internal/config"
)

// maxTypo is how many letters of an id may be wrong for the nearest one to be taken as meant.
const maxTypo = 2

func partsOf(id string) []string {
	return strings.FieldsFunc(id, func(r rune) bool { return r == '.' || r == '*' || unicode.IsSpace(r) })
}

func isTypo(rule config.UnknownEffect) bool {
	return levenshtein.ComputeDistance(fold(strings.Join(partsOf(rule.Effect), ".")), fold(rule.Nearest)) <= maxTypo
}

// AdviceOn returns the program that an unknown effect id names, and what to do about it.
func AdviceOn(rule config.UnknownEffect, layer config.Layer, mainName func(string) string) (program, advice string) {
	program = append(partsOf(rule.Effect), rule.Effect)[0]
	main := mainName(fold(program))
	isHosts := slices.ContainsFunc(IDs, func(id string) bool { return underID(id, program) })
	nearest := "correct it to " + quote(rule.Nearest) + " if that was meant"
	if main != "" || isHosts {
		return cmp.Or(main, program), nearest + ", or else upgrade cchost or that program's checker"
	}
	if advice = "install a checker for " + program + " (`cchost search " + shellWord(program) + "` finds one)"; len(layer.Checkers) > 0 {
		advice = "install a checker for " + program + " (`cchost install` gets those that the file pins)"
	}
	if isTypo(rule) {
		advice = nearest + ", or else " + advice
	}
	return program, advice
}

// standIns returns the rules that hold in place of an ask or deny rule on an unknown effect.
// It may mean anything that its program does, or the id that it is a typo of.
func (p *Policy) standIns(unknown config.UnknownEffect, layer config.Layer, site Site) (rules []*Rule) {
	verdict := Verdict(unknown.Verdict)
	if verdict == Allow {
		return nil
	}
	program, advice := AdviceOn(unknown, layer, p.checkers.MainName)
	advice = "that effect is not known here: " + advice
	doubted := []config.Rule{{Effect: program}, {Command: program}}
	if isTypo(unknown) {
		doubted = append(doubted, config.Rule{Effect: unknown.Nearest})
	}
	for _, rule := range doubted {
		r := NewRule(rule, Ask, layer.Name, site)
		r.Text, r.written, r.advice = unknown.Effect, verdict, advice
		rules = append(rules, r)
	}
	written := NewRule(unknown.Rule, verdict, layer.Name, site) // it holds for a command that has the id's words
	written.advice = advice
	return append(rules, written)
}
