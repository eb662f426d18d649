// Package policy turns findings into a decision, by their classes, the rules that match them, the layers' profiles and the mode.
// It is a pure function: all that it knows of a call is in its [Call].
//
//   - table.go has the verdict of each class in each mode and profile.
//   - rule.go says what a rule that matches a finding can do to it.
//   - verdict.go puts the two together for one finding.
//   - decide.go lets the strictest finding decide, and reason.go words that.
package policy

import (
	"cmp"
	"slices"
)

// A Layer is what one file of configuration says, apart from its rules.
type Layer struct {
	Profile Profile
	// Loosens is false for a layer of which only the stricter settings count.
	Loosens bool
	// Modes maps the modes of other agents to known ones.
	Modes map[string]string
	// PlanAsks names the classes that plan mode asks about, and does not deny.
	PlanAsks []string
}

// A Policy is the layers that are in force for a project. It is safe for concurrent use.
type Policy struct {
	trusted bool
	// profiles all apply, and the strictest verdict counts.
	profiles []Profile
	modes    map[Mode]Mode
	planAsks []string
}

// New combines layers, of which the first is the most powerful. In a trusted project, edits and tasks may run.
func New(layers []Layer, trusted bool) *Policy {
	p := &Policy{trusted: trusted, modes: map[Mode]Mode{}}
	replacesDev := false
	for _, layer := range layers {
		if layer.Profile != "" && layer.Profile != Dev {
			p.profiles = append(p.profiles, layer.Profile)
			replacesDev = replacesDev || layer.Loosens
		}
		if !layer.Loosens {
			continue
		}
		for name, mode := range layer.Modes {
			p.modes[Mode(name)] = cmp.Or(p.modes[Mode(name)], Mode(mode))
		}
		p.planAsks = append(p.planAsks, layer.PlanAsks...)
	}
	// The ci profile allows more than dev in an untrusted project, so a layer that may only tighten adds to dev.
	if !replacesDev {
		p.profiles = slices.Insert(p.profiles, 0, Dev)
	}
	return p
}

// Unattended reports whether a profile rules out asking.
func (p *Policy) Unattended() bool { return !slices.Equal(p.profiles, []Profile{Dev}) }

// Mode returns the mode that applies when an agent is in the given one.
func (p *Policy) Mode(given Mode) Mode {
	if slices.Contains(Modes, given) {
		return given
	}
	return cmp.Or(p.modes[given], Plan)
}
