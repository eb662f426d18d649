package facts

import (
	"slices"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// detachedFindings keeps a step from being allowed by what is on the disk now, if it may run after
// later calls have changed that. Trust allows any code to run, and so this too.
func (s *Survey) detachedFindings(step *steps.Step) []*finding.Finding {
	if !s.isDetached(step) || !s.restsOnDisk(step) {
		return nil
	}
	return []*finding.Finding{{
		ID: finding.OutlivesCall, Kind: pdk.Task, Class: finding.Task, Phrase: "may run after the call, when its files could be others",
		Hint: "Run it in the foreground, or end the command with wait.",
	}}
}

// isDetached reports whether a step may run after the call is over.
func (s *Survey) isDetached(step *steps.Step) bool {
	runsLate := func(job []*steps.Step) bool { return slices.Contains(s.lateSteps(job), step) }
	return slices.ContainsFunc(s.Jobs, runsLate) || s.Background && runsLate(s.Steps)
}

// lateSteps leaves out the start of a job, where the shell opens files before anything can delay it.
func (s *Survey) lateSteps(job []*steps.Step) []*steps.Step {
	isInstant := func(step *steps.Step) bool { return step.Args == nil || step.Builtin && step.Args[0] == "cd" }
	for len(job) > 0 && !s.Loops && isInstant(job[0]) {
		job = job[1:]
	}
	return job
}

// restsOnDisk reports whether a step's verdict could be another with other files.
func (s *Survey) restsOnDisk(step *steps.Step) bool {
	isFile := func(name string) bool {
		return !slices.Contains(outputs, name) && !pdk.IsStdinPath(name) && !slices.Contains(harmlessDevices, name)
	}
	usesFiles := func(e pdk.Effect) bool {
		return e.When != nil || e.Kind != pdk.List && slices.ContainsFunc(e.Paths, isFile)
	}
	hasMoved := step.Obeys && !disk.Within(s.Dir, step.Dir)
	usesListing := s.Listed && step.Checker != ""
	return slices.ContainsFunc(step.Effects, usesFiles) || hasMoved || usesListing
}
