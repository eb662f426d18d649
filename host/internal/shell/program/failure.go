package program

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/match"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A program that names a folder, as mktemp does, hardly ever fails. When it does, `rm -rf "$T"/*` is
// `rm -rf /*`. So the script is run once more for each such program, supposing that it has failed. Values
// are exact in that run, which lets a guard such as `|| exit` or `[ -d "$T" ]` cut off what it protects.

// A fallible is a program whose output was taken for a folder.
type fallible struct {
	site syntax.Node
	step *steps.Step
}

// fails reports whether a program is supposed to fail in this run, and otherwise notes that it could.
func (r *Runner) fails(site syntax.Node, step *steps.Step, prints *pdk.Output) bool {
	if r.State.Following || r.Scope.Stdout == nil || prints == nil || !match.OneOf(prints.Kind, pdk.TempPath, pdk.RepositoryRoot) {
		return false
	}
	isHere := func(f fallible) bool { return f.site == site }
	if !r.State.Supposing && !slices.ContainsFunc(r.fallible, isHere) {
		r.fallible = append(r.fallible, fallible{site, step})
	}
	return slices.ContainsFunc(r.failing, isHere)
}

// EachFailure lets each fallible program fail alone, and then all together, while
// rerun interprets the script again. It tells rerun which step is to blame.
func (r *Runner) EachFailure(rerun func(blamed *steps.Step)) {
	for i, f := range r.fallible {
		r.failing = r.fallible[i : i+1]
		rerun(f.step)
	}
	if len(r.fallible) > 1 {
		r.failing = r.fallible
		rerun(r.fallible[0].step)
	}
}
