package policy

import (
	"slices"
	"strings"

	"cchost/host/internal/finding"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// rule gives a finding its verdict.
func (j *judge) rule(s *Subject, f *Matched) *Ruling {
	r := &Ruling{Finding: *f.Finding, Verdict: Allow}
	r.Phrase = text.Line(r.Phrase, maxPhrase)
	lifting := j.liftingRule(s, f)
	for _, profile := range j.profiles {
		if lifting != nil && heedsRule(profile, lifting, f.Class) {
			r.Rule = lifting.String()
		} else if verdict, why := j.byClass(profile, s, f.Finding); verdict.stricterThan(r.Verdict) {
			r.Verdict, r.why = verdict, why
		}
	}
	if r.Verdict != Allow {
		r.Rule = ""
	}
	if j.heedsProvenance() {
		r.withheld, r.byProvenance = f.Withheld, f.Vouched && r.Verdict != Allow
	}
	if r.byProvenance {
		r.Verdict, r.why = Allow, ""
	}
	for _, m := range f.Rules {
		if m.Verdict == Allow || f.Class == finding.Catastrophe {
			continue
		}
		if verdict, why := m.restriction(); !r.Verdict.stricterThan(verdict) {
			r.Verdict, r.why, r.Rule = verdict, why, m.String()
		}
	}
	if r.Verdict == Ask && j.hasNobodyToAsk(j.mode) {
		r.Verdict, r.why = Deny, strings.TrimPrefix(r.why+"; there is nobody to ask", "; ")
	}
	return r
}

// heedsRule reports whether an allow rule counts under a profile.
func heedsRule(profile Profile, r *Rule, class finding.Class) bool {
	switch profile {
	case Dev:
		return true
	case CI:
		return !r.Agent
	}
	return !r.Agent && class == finding.WideRead
}

func (j *judge) heedsProvenance() bool { return j.mode != Plan && !j.Unattended() }

func (p *Policy) hasNobodyToAsk(mode Mode) bool { return mode == DontAsk || p.Unattended() }

// byClass looks a finding up in the table, and says what beyond its class led to the verdict.
func (j *judge) byClass(profile Profile, s *Subject, f *finding.Finding) (verdict Verdict, why string) {
	switch {
	case profile == CI && j.mode == Plan:
		return byProfile(f.Class, j.mode, profile), j.planReason()
	case profile == CI:
		return byProfile(f.Class, j.mode, profile), "the ci profile runs only reads, edits and tasks"
	case profile != Dev:
		return byProfile(f.Class, j.mode, profile), "the prod profile runs only reads"
	}
	if j.isFetchInPlan(f) {
		return byMode(finding.WideRead, j.mode, j.trusted), ""
	}
	verdict = byMode(f.Class, j.mode, j.trusted)
	deniedByPlan := j.mode == Plan && verdict == Deny && f.Class != finding.Catastrophe
	isUnknownTool := s.Step == nil && f.ID == finding.UnknownTool
	switch {
	case !deniedByPlan:
		return verdict, ""
	case isUnknownTool, slices.Contains(j.planAsks, string(f.Class)):
		return Ask, "plan mode is read-only"
	case f.Class == finding.Failure:
		return verdict, ""
	}
	return verdict, j.planReason()
}

// isFetchInPlan keeps plan mode from being stricter with this machine's server than with any other.
func (j *judge) isFetchInPlan(f *finding.Finding) bool {
	return j.mode == Plan && f.Kind == pdk.Fetch && f.Class == finding.Task
}
