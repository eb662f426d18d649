package rules

import (
	"slices"
	"strings"

	"cchost/host/internal/facts"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// equivalents returns the other command lines that a step amounts to, for ask and deny rules.
func (m *Matcher) equivalents(step *steps.Step) [][]string {
	lines := slices.Clip(step.Equivalents)
	for _, e := range step.Effects {
		if e.Git == nil || e.Git.Push == nil {
			continue
		}
		pushes, anywhere := m.Pushes(step, e.Git)
		for _, to := range pushes {
			lines = append(lines, m.pushLines(e.Git.Push, to)...)
		}
		if anywhere {
			lines = append(lines, slices.Concat(e.Git.Push.Words, []string{pdk.Name, pdk.Name}))
		}
	}
	return lines
}

// pushLines spells a destination in the ways that a rule could. A hole at the end makes a rule ask and not deny.
func (m *Matcher) pushLines(push *pdk.Push, to facts.Push) (lines [][]string) {
	words := slices.Clip(push.Words)
	if to.Force {
		words = append(words, "--force")
	}
	if to.Delete {
		words = append(words, "--delete")
	}
	ref := to.Ref
	if to.Maybe {
		ref += pdk.Any
	}
	refs := slices.DeleteFunc([]string{ref, "refs/heads/" + ref, "HEAD:" + ref}, func(ref string) bool { return !m.mayBeInRule(ref) })
	for _, remote := range to.Remotes {
		lines = append(lines, slices.Concat(words, []string{remote}))
		for _, ref := range refs {
			lines = append(lines, slices.Concat(words, []string{remote, ref}))
		}
	}
	return lines
}

// mayBeInRule spares a push of a thousand branches from being parsed for each.
func (m *Matcher) mayBeInRule(word string) bool {
	return slices.ContainsFunc(m.rules, func(r *Rule) bool {
		return r.restricts() && (r.wildcard != "" || strings.Contains(r.command, pdk.Prefix(word)))
	})
}
