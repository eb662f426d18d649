package policy

import (
	"slices"

	"cchost/host/internal/steps"
	"cchost/pdk"
)

// failureFindings judges what the command does if a step fails to name a folder.
// That is unlikely, so it counts only where something is lost or revealed.
func (j *judge) failureFindings(step *steps.Step) (findings []*Finding) {
	for _, later := range step.OnFailure {
		for i := range later.Effects {
			for _, f := range j.losses(later, &later.Effects[i]) {
				f.Phrase = "can fail and print nothing, and then `" + j.subjectOf(later) + "` " + f.Phrase
				f.Hint = "Add `|| exit` after the assignment, or write ${NAME:?}."
				if f.Class == Catastrophe {
					f.Class = Danger
				}
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// losses returns the findings of an effect that destroy something which exists, or that are dangers.
func (j *judge) losses(step *steps.Step, e *pdk.Effect) (findings []*Finding) {
	if step.Remote || e.Kind == pdk.List || !j.holds(step, e.When) {
		return nil
	}
	destroys := e.Kind == pdk.Delete || e.Kind == pdk.Write && e.How != pdk.Create
	for _, t := range j.affected(step, e) {
		if t.unknown { // the run without a failure has that one too
			continue
		}
		a := assessment{judge: j, step: step, effect: e}
		a.place(t)
		exists := j.files.ResolveEntry(t.name).Info != nil
		findings = append(findings, slices.DeleteFunc(a.findings, func(f *Finding) bool {
			return f.Class != Danger && f.Class != Catastrophe && (!destroys || !exists)
		})...)
	}
	return findings
}

// affected returns the targets of an effect, with the sources of a move.
func (j *judge) affected(step *steps.Step, e *pdk.Effect) (all []target) {
	if len(e.From) == 0 {
		for _, name := range e.Paths {
			all = append(all, j.targets(step.Dir, name)...)
		}
	}
	for _, t := range j.transfers(step, e) {
		if all = append(all, t.to); e.How == pdk.Move {
			all = append(all, t.from)
		}
	}
	return all
}
