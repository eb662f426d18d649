package policy

import (
	"slices"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// outlivesCall is the id of the finding for a step that a later call can steer.
const outlivesCall = "shell.detached"

// detachedFindings keeps a step from being allowed by what is on the disk now, if it may run after
// later calls have changed that. Trust allows any code to run, and so this too.
func (j *judge) detachedFindings(step *steps.Step) []*Finding {
	runsLate := func(job []*steps.Step) bool { return slices.Contains(j.lateSteps(job), step) }
	isDetached := slices.ContainsFunc(j.Jobs, runsLate) || j.runsInBackground() && runsLate(j.Steps)
	if !isDetached || !j.restsOnDisk(step) {
		return nil
	}
	return []*Finding{{
		ID: outlivesCall, Kind: pdk.Task, Class: Task, Phrase: "may run after the call, when its files could be others",
		Hint: "Run it in the foreground, or end the command with wait.",
	}}
}

// lateSteps leaves out the start of a job, where the shell opens files before anything can delay it.
func (j *judge) lateSteps(job []*steps.Step) []*steps.Step {
	for len(job) > 0 && !j.Loops && (job[0].Args == nil || job[0].Builtin && job[0].Args[0] == "cd") {
		job = job[1:]
	}
	return job
}

// restsOnDisk reports whether a step's verdict could be another with other files.
func (j *judge) restsOnDisk(step *steps.Step) bool {
	isFile := func(name string) bool {
		return !slices.Contains(outputs, name) && !pdk.IsStdinPath(name) && !slices.Contains(harmlessDevices, name)
	}
	usesFiles := func(e pdk.Effect) bool {
		return e.When != nil || e.Kind != pdk.List && slices.ContainsFunc(e.Paths, isFile)
	}
	hasMoved := step.Obeys && !disk.Within(j.Dir, step.Dir)
	return slices.ContainsFunc(step.Effects, usesFiles) || hasMoved || j.Listed && step.Checker != ""
}
