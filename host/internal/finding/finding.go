// Package finding holds what the facts make of a step's effects. It is all that policy knows of the world.
package finding

import (
	"slices"

	"cchost/pdk"
)

// A Class is how much a finding matters.
type Class string

// The classes.
const (
	Read        Class = "read"
	WideRead    Class = "wide-read"
	Edit        Class = "edit"
	Task        Class = "task"
	Other       Class = "other"
	Danger      Class = "danger"
	Failure     Class = "failure"
	Catastrophe Class = "catastrophe"
)

// Classes lists them from the mildest.
var Classes = []Class{Read, WideRead, Edit, Task, Other, Danger, Failure, Catastrophe}

// WorseThan reports whether c matters more.
func (c Class) WorseThan(other Class) bool {
	return slices.Index(Classes, c) > slices.Index(Classes, other)
}

// Worst returns the class that matters more.
func Worst(a, b Class) Class {
	if b.WorseThan(a) {
		return b
	}
	return a
}

// A Finding is an effect, once it is known where its paths lead.
type Finding struct {
	// ID is what a rule must name to match exactly.
	ID    string   `json:"id"`
	Kind  pdk.Kind `json:"kind"`
	Class Class    `json:"class"`
	// Phrase completes a sentence whose subject is the step, and Hint suggests a safer way. Both are only for people.
	Phrase string `json:"phrase"`
	Hint   string `json:"hint,omitempty"`
	// Targets names what the effect acts on, other than files.
	Targets []Target `json:"targets,omitempty"`

	// EffectID is the checker's id, where ID is one of the host's own.
	EffectID string `json:"-"`
	// Paths is set if a rule names the file. It starts with where the path really leads. Changes says that the file is changed.
	Paths   []string `json:"-"`
	Changes bool     `json:"-"`
	// Cause is the sort of thing that is not understood, if the kind is unknown.
	Cause pdk.Cause `json:"-"`
	// Runs names the code that is run, where that is no file: a package, an address or the code itself.
	Runs []string `json:"-"`
	// Outside is the resolved path of a file that is read outside the project.
	Outside string `json:"-"`
	// ByZone says that the class comes from where a path leads, and ByFlow from what another step hands to this one.
	ByZone bool `json:"-"`
	ByFlow bool `json:"-"`
	// LosesNothing says that the same effect would be a danger if work were in its way.
	LosesNothing bool `json:"-"`
	// Blind says that no rule can vouch for it: it could be anything.
	Blind bool `json:"-"`
	// Quoted says that Phrase is a checker's.
	Quoted bool `json:"-"`
}

// A Target is a branch, host, context, profile or database.
type Target struct {
	Kind pdk.TargetKind `json:"kind"`
	Name string         `json:"name"`
	// Unknown says that Name only shows text that is not known until the command runs.
	Unknown bool `json:"unknown,omitempty"`
	// Maybe says that it is one of several, of which only some are acted on.
	Maybe bool `json:"-"`
}

// Failed is the finding for something that could not be checked.
func Failed(phrase string) *Finding {
	return &Finding{ID: FailedCheck, Kind: pdk.Unknown, Class: Failure, Phrase: phrase}
}
