package facts

import (
	"slices"

	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// failureFindings judges what the command does if a step fails to name a folder.
// That is unlikely, so it counts only where something is lost or revealed.
func (s *Survey) failureFindings(step *steps.Step) (findings []*finding.Finding) {
	for _, later := range step.OnFailure {
		for i := range later.Effects {
			for _, f := range s.losses(later, &later.Effects[i]) {
				f.Phrase = "can fail and print nothing, and then `" + s.Subject(later) + "` " + f.Phrase
				f.Hint = "Add `|| exit` after the assignment, or write ${NAME:?}."
				if f.Class == finding.Catastrophe {
					f.Class = finding.Danger
				}
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// losses returns the findings of an effect that destroy something which exists, or that are dangers.
func (s *Survey) losses(step *steps.Step, e *pdk.Effect) (findings []*finding.Finding) {
	if step.Remote || e.Kind == pdk.List || !s.Holds(step, e.When) {
		return nil
	}
	destroys := e.Kind == pdk.Delete || e.Kind == pdk.Write && e.How != pdk.Create
	for _, t := range s.affected(step, e) {
		if t.Unknown { // the run without a failure has that one too
			continue
		}
		a := assessment{Survey: s, step: step, effect: e, isMistake: true}
		a.place(t.Target)
		s.stakes().weigh(a.risks)
		isLost := destroys && s.Files.ResolveEntry(t.Name).Info != nil
		findings = append(findings, slices.DeleteFunc(a.findings, func(f *finding.Finding) bool {
			return f.Class != finding.Danger && f.Class != finding.Catastrophe && !isLost
		})...)
	}
	return findings
}
