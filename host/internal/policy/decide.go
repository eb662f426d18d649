package policy

import (
	"slices"

	"cchost/host/internal/finding"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// A judge is a policy at work on one call.
type judge struct {
	*Policy
	*Call
	// mode is the one that applies.
	mode Mode
}

// Decide lets the strictest of a call's findings decide.
func (p *Policy) Decide(call *Call) *Decision {
	j := &judge{p, call, p.Mode(call.Mode)}
	d := &Decision{Verdict: Allow, Class: finding.Read, Reason: "It only reads.", Mode: j.mode, Parts: make([]*Part, len(call.Subjects))}
	var deciding *Ruling
	var decidingPart *Part
	byProvenance := false
	for i := range call.Subjects {
		part := j.part(&call.Subjects[i])
		d.Parts[i] = part
		for _, r := range part.Findings {
			d.Class, byProvenance = finding.Worst(d.Class, r.Class), byProvenance || r.byProvenance
			if deciding == nil || r.outranks(deciding, decidingPart.Checker != "") {
				deciding, decidingPart = r, part
			}
		}
	}
	if deciding != nil {
		d.Verdict, d.Rule, d.Effect = deciding.Verdict, deciding.Rule, deciding.ID
		d.Checker, d.Digest = decidingPart.Checker, decidingPart.Digest
	}
	if d.Verdict != Allow || d.Class != finding.Read {
		d.Reason = reason(decidingPart, deciding)
	}
	switch {
	case d.Verdict != Allow:
	case call.Unconfined:
		d.Verdict, d.Reason = Pass, "The call asks to leave the agent's sandbox, which cchost never allows."
		if p.Unattended() {
			d.Verdict = Deny
		}
	case byProvenance:
		d.Source, d.Rule, d.Reason = call.Source, "", "Reviewed text from "+call.Source+"."
	case call.Source != "":
		d.Reason += " It is reviewed text from " + call.Source + "."
	}
	return d
}

// Failed is the decision for a call that could not be judged at all. The policy is nil if not even that could be loaded.
func (p *Policy) Failed(mode Mode, err error) *Decision {
	if !slices.Contains(Modes, mode) {
		mode = Plan
	}
	d := &Decision{Verdict: byMode(finding.Failure, mode, false), Class: finding.Failure, Mode: mode, Reason: "cchost failed: " + text.Line(err.Error(), maxPhrase)}
	if p == nil || p.hasNobodyToAsk(mode) {
		d.Verdict = Deny
	}
	return d
}

func (j *judge) part(s *Subject) *Part {
	part := &Part{Text: text.Line(s.Text, maxText), Verdict: Allow, prose: s.Prose}
	for i := range s.Findings {
		r := j.rule(s, &s.Findings[i])
		if r.Verdict.stricterThan(part.Verdict) {
			part.Verdict = r.Verdict
		}
		part.Findings = append(part.Findings, r)
	}
	part.Findings = withoutRepeats(part.Findings)
	if s.Step != nil {
		part.Checker, part.Digest = s.Step.Checker, s.Step.Digest
		for parent := s.Step.Parent; parent != nil; parent = parent.Parent {
			part.Depth++
		}
	}
	return part
}

// withoutRepeats drops the rulings that tell a reader nothing more.
func withoutRepeats(rulings []*Ruling) []*Ruling {
	if len(rulings) < 2 {
		return rulings
	}
	type gist struct {
		id, phrase, rule string
		class            finding.Class
		verdict          Verdict
	}
	seen := map[gist]bool{}
	doesMore := slices.ContainsFunc(rulings, func(r *Ruling) bool { return r.Kind != pdk.Compute })
	return slices.DeleteFunc(rulings, func(r *Ruling) bool {
		g := gist{r.ID, r.Phrase, r.Rule, r.Class, r.Verdict}
		repeated := seen[g]
		seen[g] = true
		onlyComputes := r.Kind == pdk.Compute && r.Class == finding.Read && r.Verdict == Allow
		return repeated || doesMore && onlyComputes
	})
}

// outranks reports whether r explains a decision better than an earlier ruling.
// Among equals, what is understood beats what is not, and a checker's read beats the shell's.
func (r *Ruling) outranks(earlier *Ruling, earlierIsCheckers bool) bool {
	switch {
	case r.Verdict != earlier.Verdict:
		return r.Verdict.stricterThan(earlier.Verdict)
	case r.Class != earlier.Class:
		return r.Class.WorseThan(earlier.Class)
	case r.Kind == pdk.Unknown:
		return false
	}
	return earlier.Kind == pdk.Unknown || r.Class == finding.Read && !earlierIsCheckers
}
