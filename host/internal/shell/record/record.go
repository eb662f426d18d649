// Package record collects the steps of an analysis.
package record

import (
	"hash/maphash"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/budget"
	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A Recorder adds steps to Result.
type Recorder struct {
	Budget *budget.Meter
	Holes  *value.Holes
	Scope  *state.Scope
	State  *state.Tracker
	Result *steps.Analysis

	// Trail lists steps as they are reached, with repeats.
	Trail []*steps.Step
	// OpenFiles are the redirects of exec, which may get the output of any later step.
	OpenFiles []*steps.Step
	known     map[stepKey]*steps.Step
}

type stepKey struct {
	site   syntax.Node
	parent *steps.Step
	digest uint64
}

// seed is random, so no script can be written to make two hashes collide.
var seed = maphash.MakeSeed()

// digest tells apart the steps of one site. size is how much text that took.
func digest(s *steps.Step) (sum uint64, size int) {
	type link struct {
		before uint64
		text   string
	}
	add := func(texts ...string) {
		sum += uint64(len(texts))
		for _, text := range texts {
			sum, size = maphash.Comparable(seed, link{sum, text}), size+len(text)+1
		}
	}
	add(s.Dir)
	add(s.Args...)
	add(s.Shown...)
	for _, v := range s.Env {
		add(v.Name, v.Value)
	}
	for _, fact := range s.Facts {
		add(fact.Dir, string(fact.Question.Topic), fact.Question.Path)
		add(fact.Question.Key...)
	}
	for i := range s.Effects {
		e := &s.Effects[i]
		add(string(e.Kind), e.ID, e.Phrase, string(e.Danger))
		add(e.Paths...)
		add(e.Data...)
	}
	return sum, size
}

// Step adds a step, unless the same site has yielded the same before.
func (r *Recorder) Step(site syntax.Node, step steps.Step) *steps.Step {
	if step.Dir == "" {
		step.Dir = r.State.Dir()
	}
	sum, size := digest(&step)
	r.Budget.Spend(1 + size/32)
	key := stepKey{site, r.Scope.Parent, sum}
	known := r.known[key]
	if known == nil {
		if len(r.Result.Steps) == budget.MaxSteps {
			budget.Exceed("the command has more than %d steps", budget.MaxSteps)
		}
		step.Text, step.Parent, step.Remote = r.Scope.Script.Source(site), r.Scope.Parent, r.Scope.Remote
		if step.Substituted = r.Scope.Substituted; r.Scope.Origin.InScript {
			step.Source = new(r.Scope.Origin.Source)
		}
		known = new(step)
		if r.known == nil {
			r.known = map[stepKey]*steps.Step{}
		}
		r.known[key], r.Result.Steps = known, append(r.Result.Steps, known)
	}
	if slices.ContainsFunc(step.Effects, mayChangeFiles) {
		r.State.Learn(&r.State.FilesChanged)
	}
	if slices.ContainsFunc(step.Effects, mayMakeFolder) {
		r.State.Learn(&r.State.MadeFolders)
	}
	for _, file := range r.OpenFiles {
		file.Sources = r.Holes.AddSteps(file.Sources, []*steps.Step{known})
	}
	r.Trail = append(r.Trail, known)
	return known
}

// mayChangeFiles reports whether a folder that exists could be gone after the effect.
func mayChangeFiles(e pdk.Effect) bool {
	switch e.Kind {
	case pdk.Compute, pdk.List, pdk.Read, pdk.Query, pdk.Inspect, pdk.Fetch, pdk.Run:
		return false
	case pdk.Write:
		return e.How != "" && e.How != pdk.Create || e.Tree != nil
	}
	return e.When == nil || e.Kind != pdk.Exec
}

func mayMakeFolder(e pdk.Effect) bool { return e.Kind == pdk.Write && e.How == pdk.Create }

// Unknown records something that is not understood. What completes "cchost does not understand".
func (r *Recorder) Unknown(site syntax.Node, what string, shown ...string) {
	r.Step(site, steps.Step{Shown: shown, Effects: []pdk.Effect{{Kind: pdk.Unknown, Cause: pdk.UnknownSyntax, ID: "shell.unknown", Phrase: what}}})
	r.Scope.Stdout.MarkIncomplete()
}

// Disclosure records that the values can be told from what the script does, if any is a secret.
func (r *Recorder) Disclosure(site syntax.Node, texts ...string) {
	if _, secret := r.Holes.HoldsSecret(texts...); secret {
		r.Step(site, steps.Step{Shown: texts, Effects: []pdk.Effect{{Kind: pdk.Compute, ID: "shell.expand"}}})
	}
}

// NotPOSIX refuses syntax that a plain sh reads as something else.
func (r *Recorder) NotPOSIX(site syntax.Node) {
	if r.Scope.IsPOSIX() {
		r.Unknown(site, "bash's syntax in a script for sh")
	}
}

// mayCreateFiles reports whether a folder could hold other names after the effect.
func mayCreateFiles(e pdk.Effect) bool {
	isDevice := func(name string) bool { return match.OneOf(name, "/dev/null", "/dev/stdout", "/dev/stderr") }
	onlyDevices := len(e.Paths) > 0 && match.All(e.Paths, isDevice)
	return mayChangeFiles(e) || e.Kind == pdk.Write && !onlyDevices
}

// AnyCreatesFiles reports whether a folder could hold other names after one of the steps.
func AnyCreatesFiles(list []*steps.Step) bool {
	return slices.ContainsFunc(list, func(step *steps.Step) bool { return slices.ContainsFunc(step.Effects, mayCreateFiles) })
}
