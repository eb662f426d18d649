package pdk

import (
	"cmp"
	"slices"
	"strings"
)

// Target names something that the call acts on. It holds for each effect on a service,
// a host or a repository that has no targets of its own.
func (c *Call) Target(kind TargetKind, name string) {
	if target := (Target{kind, cmp.Or(name, Any)}); !slices.Contains(c.targets, target) {
		c.targets = append(c.targets, target)
	}
}

var targetedKinds = []Kind{Query, Inspect, Service, Secret, Fetch, Send, Repository}

func lacksTargets(e Effect) bool {
	runsRemotely := e.Command != nil && e.Command.Remote
	return e.Targets == nil && (slices.Contains(targetedKinds, e.Kind) || e.Code != nil || runsRemotely)
}

// nameTargets gives the effects the targets of the spec and of the handler.
func (c *Call) nameTargets() {
	if len(c.targetSpecs)+len(c.targets) == 0 || !slices.ContainsFunc(c.Effects, lacksTargets) {
		return
	}
	for _, spec := range c.targetSpecs {
		c.Target(spec.Kind, c.targetName(&spec))
	}
	for i := range c.Effects {
		if lacksTargets(c.Effects[i]) {
			c.Effects[i].Targets = c.targets
		}
	}
}

// targetName returns "" if it cannot be told.
func (c *Call) targetName(spec *TargetSpec) string {
	if !c.Understood() { // an unknown option may pick another
		return ""
	}
	for _, source := range spec.From {
		if name := c.given(source); name != "" {
			return name
		}
	}
	if spec.Setting == nil || slices.ContainsFunc(spec.Unless, func(source string) bool { return c.given(source) != "" }) {
		return ""
	}
	return c.Ask(*spec.Setting).Text
}

// given returns the last value of an option, or the value of a variable.
func (c *Call) given(source string) string {
	if !strings.HasPrefix(source, "-") {
		value, _ := c.Getenv(source)
		return value
	}
	outer := Parsed{Flags: c.Outer}
	return cmp.Or(c.Value(source), outer.Value(source))
}
