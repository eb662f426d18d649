package filter

import (
	"slices"

	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

const (
	anySubcommand = "its subcommand could be any"
	notReplayable = "it is not safe to repeat"
)

// whyWithheld returns why no origin lifts a finding, or "".
func (f *Filter) whyWithheld(step *steps.Step, found *finding.Finding) string {
	switch {
	case found.Class.WorseThan(finding.Other) && !f.keepsOwnData(step, found):
		return "nothing lifts a " + string(found.Class)
	case step == nil:
		return ""
	}
	for i := range step.Effects {
		if e := &step.Effects[i]; f.Holds(step, e.When) {
			if why := whyUnsafeToReplay(e); why != "" {
				return why
			}
		}
	}
	switch {
	case slices.ContainsFunc(step.Sources, printsUnsafely):
		return notReplayable
	case step.Checker != "" && !slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { return e.Kind != pdk.Unknown }):
		return anySubcommand
	case f.namesUnsafeProgram(step) || slices.ContainsFunc(f.opaqueTexts(step), unsafeCommand().MatchString):
		return "it may run a command that deletes, commits, pushes or kills"
	}
	return ""
}

// printsUnsafely reports whether a step that changes nothing itself is unsafe by where its output goes.
func printsUnsafely(step *steps.Step) bool {
	return slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool {
		return e.Replay == pdk.Unsafe && (e.Kind == pdk.Read || e.Kind == pdk.Compute)
	})
}

// whyUnsafeToReplay returns why an effect stays with a person, or "". Reviewed text can be replayed at the wrong moment.
func whyUnsafeToReplay(e *pdk.Effect) string {
	switch {
	case e.Replay == pdk.Safe:
	case e.Kind == pdk.Unknown && (e.Cause == pdk.UnknownVerb || e.Cause == ""):
		return anySubcommand
	case e.Kind == pdk.Delete:
		return "it deletes"
	case e.Kind == pdk.Write && e.How == pdk.Attributes:
		return "it changes permissions"
	case e.Kind == pdk.Service || e.Kind == pdk.Send:
		return "it can change a service"
	case e.Kind == pdk.System:
		return "it changes processes or the system"
	case e.Kind == pdk.Repository && (e.Replay == pdk.Unsafe || e.Danger == pdk.Medium || e.Danger == pdk.High):
		return "it changes the repository's history, or discards from it"
	case e.Replay == pdk.Unsafe:
		return notReplayable
	}
	return ""
}
