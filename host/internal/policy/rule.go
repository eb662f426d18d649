package policy

import (
	"slices"
	"strings"

	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// A Scope is what a rule is about.
type Scope int

// The scopes.
const (
	OnCommand Scope = iota
	OnEffect
	OnPath
	OnTool
	// OnTarget is for a rule that names nothing but a target.
	OnTarget
)

// A Rule is one of the user's rules, from checkers.toml or from the agent's settings.
type Rule struct {
	Verdict Verdict
	Scope   Scope
	// Text is what the rule names, as it is written, and Source the file that holds it.
	Text, Source string
	// Message is its author's, and Advice says what to do about a rule that cannot be applied as it is written.
	Message, Advice string
	// Target, if set, is what it is limited to.
	Target string
	// Agent marks one of the agent's own rules, which never lifts a danger.
	Agent bool
}

// A Fit is how well a rule matches.
type Fit int

// The fits, from the weakest.
const (
	NoFit Fit = iota
	// PossibleFit depends on a value that is not known.
	PossibleFit
	// LooseFit is a command with the rule's verb, operands and flags in any order or spelling, or an id, path or tool among those that it covers.
	LooseFit
	// LiteralFit is a command that starts with the rule's words.
	LiteralFit
	// ExactFit is the very command, id, path or tool that the rule names.
	ExactFit
)

// A Match is a rule that fits a finding.
type Match struct {
	*Rule
	Fit Fit
}

func (r *Rule) String() string {
	words := r.Text
	if r.Target != "" {
		words = strings.TrimSpace(words + " --target " + r.Target)
	}
	return text.Line("the rule "+string(r.Verdict)+" "+words+" in "+r.Source, 2*maxText)
}

// restriction returns what an ask or deny rule demands, and why.
func (m Match) restriction() (verdict Verdict, why string) {
	switch {
	case m.Fit == PossibleFit:
		verdict, why = Ask, m.String()+" may apply to it"
	case m.Verdict == Ask:
		verdict, why = Ask, m.String()+" asks about it"
	default:
		verdict, why = Deny, m.String()+" forbids it"
	}
	if m.Advice != "" {
		why += " (" + text.Line(m.Advice, maxPhrase) + ")"
	}
	if m.Message != "" {
		why += ": " + text.Line(m.Message, maxPhrase)
	}
	return verdict, why
}

// liftingRule returns an allow rule that clears a finding, or nil.
func (j *judge) liftingRule(s *Subject, f *Matched) *Rule {
	isChangeInPlan := j.mode == Plan && f.Class != finding.WideRead && !j.isFetchInPlan(f.Finding)
	if isChangeInPlan || f.Class == finding.Read || f.Class.WorseThan(finding.Danger) {
		return nil
	}
	for _, m := range f.Rules {
		if m.Verdict == Allow && m.Fit > PossibleFit && j.lifts(m, s, f.Finding) {
			return m.Rule
		}
	}
	return nil
}

// lifts reports whether an allow rule vouches for a finding that it matches.
func (j *judge) lifts(m Match, s *Subject, f *finding.Finding) bool {
	switch {
	case s.Step == nil:
		return f.ID == finding.UnknownTool && m.Scope == OnTool && j.trustsAnyUse(m.Rule)
	case f.Blind:
		return false
	case m.Agent:
		return j.agentRuleLifts(m, s, f)
	case m.Scope == OnPath:
		return pathRuleLifts(m, f)
	case m.Scope == OnTarget:
		return f.Kind == pdk.Fetch && f.Class == finding.WideRead
	case m.Scope == OnTool:
		isToolItself := s.Step.Args == nil && s.Step.Text == j.Tool
		liftsDanger := m.Fit == ExactFit && !f.ByZone
		return isToolItself && (f.Class != finding.Danger || liftsDanger)
	case f.Kind == pdk.Task && s.InScratch: // there it runs whatever any call has written
		return false
	case m.Scope == OnEffect:
		return effectRuleLifts(m, s.Step, f)
	}
	return commandRuleLifts(m, s, f)
}

// trustsAnyUse reports whether a rule can stand in for a tool's missing metadata.
func (j *judge) trustsAnyUse(r *Rule) bool { return !r.Agent && !j.Unattended() }

// agentRuleLifts goes no further than the agent would. In auto mode its classifier has the last word
// on what its broad rules match, and it has its own view of folders and paths outside the project.
func (j *judge) agentRuleLifts(m Match, s *Subject, f *finding.Finding) bool {
	if m.Scope == OnPath {
		return f.Class == finding.WideRead || f.Class == finding.Edit && j.mode != Auto
	}
	applies := m.Scope == OnCommand && m.Fit >= LiteralFit && s.InProject
	if !applies || f.Class == finding.Danger || j.mode == Auto {
		return false
	}
	staysInProject := !f.ByZone || f.Class == finding.Edit
	return staysInProject && (f.Kind != pdk.Unknown || isPlain(s.Step))
}

func pathRuleLifts(m Match, f *finding.Finding) bool {
	isOnFile := f.ByZone && slices.Contains([]pdk.Kind{pdk.Read, pdk.Write, pdk.Delete}, f.Kind)
	// Naming a folder opens what is in it. It does not say that all of it may go.
	liftsDanger := m.Fit == ExactFit && f.ID != finding.TreeDelete
	return isOnFile && (f.Class != finding.Danger || liftsDanger)
}

func effectRuleLifts(m Match, step *steps.Step, f *finding.Finding) bool {
	namesVerb := strings.Contains(m.Text, ".")
	if f.Class == finding.Danger || f.Kind == pdk.Exec && namesVerb {
		return m.Fit == ExactFit
	}
	return isUnderstood(step, f)
}

func commandRuleLifts(m Match, s *Subject, f *finding.Finding) bool {
	switch {
	case f.Class == finding.Danger:
		return m.Fit == ExactFit && saysItAll(s, f)
	case m.Fit == ExactFit:
		return isPlain(s.Step)
	case m.Fit == LooseFit && f.Kind == pdk.Exec:
		return false
	}
	return isUnderstood(s.Step, f)
}

// isPlain reports whether a program is started as the user would start it.
func isPlain(step *steps.Step) bool {
	return len(step.Env) == 0 && !slices.ContainsFunc(step.Args, pdk.MayBeOption)
}

// isUnderstood takes a program that has no checker for understood: the rule is the user's word on it.
func isUnderstood(step *steps.Step, f *finding.Finding) bool {
	return f.Kind != pdk.Unknown || step.Checker == "" && len(step.Env) == 0
}

// saysItAll reports whether a step's words alone account for a finding. They do
// not if it is fed from elsewhere, or if they name other files than the user meant.
func saysItAll(s *Subject, f *finding.Finding) bool {
	isFedFromElsewhere := len(s.Step.Env) > 0 || s.Step.IsFed() || f.ByFlow
	return !isFedFromElsewhere && (s.InProject || !f.ByZone)
}
