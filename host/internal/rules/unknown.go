package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/host/internal/text"
)

// maxTypo is how many letters of an id may be wrong for the nearest one to be taken as meant.
const maxTypo = 2

func partsOf(id string) []string {
	return strings.FieldsFunc(id, func(r rune) bool { return r == '.' || r == '*' || unicode.IsSpace(r) })
}

func isTypo(rule config.UnknownEffect) bool {
	return levenshtein.ComputeDistance(disk.Fold(strings.Join(partsOf(rule.Effect), ".")), disk.Fold(rule.Nearest)) <= maxTypo
}

// AdviceOn returns the program that an unknown effect id names, and what to do about it.
func AdviceOn(rule config.UnknownEffect, layer config.Layer, mainName func(string) string) (program, advice string) {
	program = append(partsOf(rule.Effect), rule.Effect)[0]
	main := mainName(disk.Fold(program))
	isHosts := slices.ContainsFunc(finding.IDs, func(id string) bool { return config.UnderID(id, program) })
	nearest := "correct it to " + text.Quote(rule.Nearest) + " if that was meant"
	if main != "" || isHosts {
		return cmp.Or(main, program), nearest + ", or else upgrade cchost or that program's checker"
	}
	how := "`cchost search " + text.ShellWord(program) + "` finds one"
	if len(layer.Checkers) > 0 {
		how = "`cchost install` gets those that the file pins"
	}
	advice = "install a checker for " + program + " (" + how + ")"
	if isTypo(rule) {
		advice = nearest + ", or else " + advice
	}
	return program, advice
}

// standIns returns the rules that hold in place of an ask or deny rule on an unknown effect.
// It may mean anything that its program does, or the id that it is a typo of.
func (s *Set) standIns(unknown config.UnknownEffect, layer config.Layer, site zone.Site) (rules []*Rule) {
	verdict := policy.Verdict(unknown.Verdict)
	if verdict == policy.Allow {
		return nil
	}
	program, advice := AdviceOn(unknown, layer, s.checkers.MainName)
	advice = "that effect is not known here: " + advice
	doubted := []config.Rule{{Effect: program}, {Command: program}}
	if isTypo(unknown) {
		doubted = append(doubted, config.Rule{Effect: unknown.Nearest})
	}
	for _, rule := range doubted {
		rule.Target = unknown.Target
		r := New(rule, verdict, layer.Name, site)
		r.Text, r.Advice, r.doubtful = unknown.Effect, advice, true
		rules = append(rules, r)
	}
	written := New(unknown.Rule, verdict, layer.Name, site) // it holds for a command that has the id's words
	written.Advice = advice
	return append(rules, written)
}
