package rules

import (
	"slices"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/watch"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/policy"
	"cchost/pdk"
)

// Checkers is what it takes to match rules on parsed arguments.
type Checkers interface {
	MainName(command string) string
	Parse(command string, args []string) ([]pdk.Parsed, error)
	// Describe returns what a program that has a checker would do with the arguments.
	Describe(command string, args []string) (*pdk.Reply, error)
}

// A Set is the rules of a project's configuration. It is safe for concurrent use.
type Set struct {
	checkers Checkers
	own      List
	// readOnly has the commands that the user declares to only read.
	readOnly List
}

// NewSet prepares the rules of the layers.
func NewSet(layers []config.Layer, site zone.Site, checkers Checkers) *Set {
	s := &Set{checkers: checkers}
	site.Above = site.Top()
	for _, layer := range layers {
		site := site
		if layer.Folder != "" {
			site.Project, site.Above = layer.Folder, ""
		}
		for _, verdict := range []policy.Verdict{policy.Allow, policy.Ask, policy.Deny} {
			for _, rule := range layer.Rules(string(verdict)) {
				if verdict != policy.Allow || layer.Loosens {
					s.own = append(s.own, New(rule, verdict, layer.Name, site))
				}
			}
		}
		for _, unknown := range layer.Unknown {
			s.own = append(s.own, s.standIns(unknown, layer, site)...)
		}
		for command, program := range layer.Programs {
			if program.ReadOnly && layer.Loosens {
				s.readOnly = append(s.readOnly, New(config.Rule{Command: command}, policy.Allow, layer.Name, site))
			}
		}
	}
	return s
}

// A List is the rules that are in force for one call.
type List []*Rule

// With returns the set's rules, and then the agent's.
func (s *Set) With(agents List) List { return slices.Concat(s.own, agents) }

// Paths returns the paths that the rules name.
func (l List) Paths() (patterns []*watch.Pattern) {
	for _, r := range l {
		if r.path != nil {
			patterns = append(patterns, r.path)
		}
	}
	return patterns
}

// RestrictsTool reports whether an ask or deny rule names a whole tool.
func (l List) RestrictsTool(tool string) bool {
	return slices.ContainsFunc(l, func(r *Rule) bool { return r.restricts() && r.target == nil && r.matchesTool(tool) })
}
