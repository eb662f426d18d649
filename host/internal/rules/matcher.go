package rules

import (
	"slices"

	"cchost/host/internal/config"
	"cchost/host/internal/facts"
	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/pdk"
)

// A Matcher matches rules on the steps and findings of one call.
type Matcher struct {
	*Set
	*facts.Survey
	rules List
	tool  string
}

// NewMatcher returns one for a call of a tool.
func (s *Set) NewMatcher(inForce List, tool string, survey *facts.Survey) *Matcher {
	return &Matcher{s, survey, inForce, tool}
}

// Annotate notes on each step what the facts need to know for the sake of the rules.
func (m *Matcher) Annotate() {
	for _, step := range m.Steps {
		if len(step.Args) == 0 || step.Builtin {
			continue
		}
		declares := func(r *Rule) bool { return m.matchAllowing(r, step) >= policy.LiteralFit }
		step.DeclaredReadOnly = len(step.Env) == 0 && step.Err == nil && slices.ContainsFunc(m.readOnly, declares)
		if m.Watched.RestrictsAny() && step.MayDo(pdk.Write) {
			step.Readings, _ = m.checkers.Parse(m.mainName(step.Args[0]), step.Args[1:])
		}
	}
}

// Match gives a subject its findings, each with the rules that fit it.
func (m *Matcher) Match(subject *policy.Subject, findings []*finding.Finding) {
	commandFits, mayBeLifted := m.commandMatches(subject.Step), false
	subject.Findings = make([]policy.Matched, len(findings))
	for i, f := range findings {
		matched := &subject.Findings[i]
		matched.Finding = f
		for _, r := range m.rules {
			if fit := m.fit(r, f, commandFits[r]); fit != policy.NoFit {
				matched.Rules = append(matched.Rules, policy.Match{Rule: &r.Rule, Fit: fit})
				mayBeLifted = mayBeLifted || !r.restricts()
			}
		}
	}
	if step := subject.Step; step != nil && mayBeLifted {
		subject.InProject, subject.InScratch = m.Zones.HasInProject(step.Dir), m.RunsInScratch(step)
	}
}

// fit returns how well a rule fits a finding, given how well it fits the step's command.
func (m *Matcher) fit(r *Rule, f *finding.Finding, commandFit policy.Fit) policy.Fit {
	var covers, isExact bool
	switch r.Scope {
	case policy.OnEffect:
		covers, isExact = config.UnderID(f.ID, r.effect) || r.restricts() && r.coversEffect(f), f.ID == r.effect
	case policy.OnPath:
		covers = m.Watched.Covers(r.path, f.Paths, f.Changes)
		isExact = covers && r.path.NamesExactly(f.Paths[0])
	case policy.OnTool:
		covers, isExact = r.matchesTool(m.tool), r.tool == m.tool
	case policy.OnTarget:
		covers = true
	case policy.OnCommand:
		covers = r.restricts() && r.matchesScript(m.Script)
		if commandFit == policy.LiteralFit && f.Class == finding.Danger && m.namesCode(r, f) {
			commandFit = policy.ExactFit
		}
	}
	fit := max(commandFit, matchIf(covers))
	if covers && isExact {
		fit = policy.ExactFit
	}
	if fit == policy.NoFit {
		return fit
	}
	return unless(r.doubtful, min(fit, r.targetFit(f)))
}
