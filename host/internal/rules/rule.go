// Package rules finds out which of the user's rules fit a step or a finding, and how well. What then follows is policy's to say.
//
// An allow rule is matched on a step as it is written (command.go). An ask or deny rule is matched
// by what it means (meaning.go) on all that the step resolves to (invocation.go), in askdeny.go.
package rules

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/watch"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
)

// A Rule is one of the user's rules, made ready for matching.
type Rule struct {
	policy.Rule
	// Of these, the one for its scope is set. A rule on commands has either a command or a wildcard: a pattern with stars for the whole line.
	effect, command, wildcard, tool string
	path                            *watch.Pattern
	// target is nil for a rule that holds whatever is acted on.
	target *target

	// words are those of command.
	words []string
	// effects holds effect, and the ids that have taken over a part of it.
	effects []string
	// folders are where its relative paths start.
	folders []string
	// doubtful marks what stands in for a rule that cannot be applied as it is written. It can only possibly fit.
	doubtful bool
	// meaning is worked out when a call first needs it.
	meaning atomic.Pointer[meaning]
}

// New prepares a rule of checkers.toml.
func New(rule config.Rule, verdict policy.Verdict, source string, site zone.Site) *Rule {
	r := &Rule{
		Rule:   policy.Rule{Verdict: verdict, Text: rule.Subject(), Target: rule.Target, Source: source, Message: rule.Message},
		effect: rule.Effect, command: rule.Command, tool: rule.Tool, words: strings.Fields(rule.Command),
	}
	if site.Project != "" {
		r.folders = []string{site.Project}
	}
	if r.restricts() && site.Above != "" && site.Above != site.Project {
		r.folders = append(r.folders, site.Above)
	}
	if rule.Target != "" {
		r.target = &target{config.ParseTarget(rule.Target)}
	}
	switch {
	case rule.Target != "" && rule.Subject() == "":
		r.Scope = policy.OnTarget
	case rule.Effect != "":
		r.Scope, r.effects = policy.OnEffect, append(config.Successors(rule.Effect), rule.Effect)
	case rule.Path != "":
		r.Scope, r.path = policy.OnPath, watch.NewPattern(rule.Path, rule.Access, r.restricts(), r.folders, site)
	case rule.Tool != "":
		r.Scope = policy.OnTool
	}
	return r
}

// AsAgents marks a rule as one of the agent's own, which is written there as text. wildcard, if set, is a pattern with stars for the whole command line.
func (r *Rule) AsAgents(text, wildcard string) *Rule {
	r.Agent, r.Text, r.wildcard = true, cmp.Or(text, r.Text), wildcard
	return r
}

func (r *Rule) restricts() bool { return r.Verdict != policy.Allow }

func (r *Rule) matchesTool(tool string) bool {
	return r.tool != "" && doublestar.MatchUnvalidated(r.tool, strings.ReplaceAll(tool, "/", "_"))
}

// matchesScript reports whether the rule spells out a whole list or pipeline, as no single step would match it.
func (r *Rule) matchesScript(script string) bool {
	switch {
	case strings.ContainsAny(r.wildcard, "|&;"):
		return disk.MatchStars(r.wildcard, script)
	case strings.ContainsAny(r.command, "|&;"):
		return strings.HasPrefix(script+" ", r.command+" ")
	}
	return false
}

// coversEffect reports whether an ask or deny rule names a finding's id, as it is now or was in an earlier version.
func (r *Rule) coversEffect(f *finding.Finding) bool {
	return slices.ContainsFunc(r.effects, func(id string) bool { return config.Covers(id, f.ID) || config.Covers(id, f.EffectID) })
}
