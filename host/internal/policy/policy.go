// Package policy turns effects into a verdict: it resolves their paths, classes
// them, and applies the user's rules and the mode. The strictest part decides.
//
// A call goes through the files in this order:
//
//   - judge.go and tool.go turn it into steps, each with effects.
//   - effect.go makes findings of an effect. target.go says what its paths can be, and zone.go where they lie.
//   - pattern.go and credential.go tell which of them are secret or protected.
//   - read.go, write.go, transfer.go, delete.go and run.go give the class for one path.
//   - changes.go and flow.go add what steps do to each other.
//   - rule.go and command.go find the rules for a finding, and verdict.go gives its verdict.
//   - provenance.go lifts reviewed text, unless state.go finds it steered by a scratch file that writes.go has noted.
//   - reason.go picks the finding that decides, and words it.
package policy

import (
	"cmp"
	"slices"

	"cchost/host/internal/config"
	"cchost/pdk"
)

// Checkers is what policy needs to match rules on parsed arguments.
type Checkers interface {
	MainName(command string) string
	Parse(command string, args []string) ([]pdk.Parsed, error)
}

// A Policy is a configuration made ready for use. It is safe for concurrent use.
type Policy struct {
	config   *config.Config
	checkers Checkers
	zones    *zones
	rules    []*Rule
	// profiles all apply, and the strictest verdict counts.
	profiles []string
	modes    map[string]string
	planAsks []string
	readOnly []*Rule
}

// Site is the part of a call's surroundings that a Policy is made for.
type Site struct {
	Home string
	// Project is a resolved path, or "" if there is none.
	Project string
	// Own lists cchost's and the agent's files, wherever they were put.
	Own []string
}

// New prepares a configuration.
func New(c *config.Config, site Site, checkers Checkers) *Policy {
	p := &Policy{config: c, checkers: checkers, zones: newZones(c, site), modes: map[string]string{}}
	onlyTightened := true
	for _, layer := range c.Layers {
		if layer.Profile != "" && layer.Profile != "dev" {
			p.profiles = append(p.profiles, layer.Profile)
			onlyTightened = onlyTightened && !layer.Loosens
		}
		for _, verdict := range []Verdict{Allow, Ask, Deny} {
			for _, rule := range layer.Rules(string(verdict)) {
				if verdict != Allow || layer.Loosens {
					p.rules = append(p.rules, NewRule(rule, verdict, layer.Name, site))
				}
			}
		}
		if !layer.Loosens {
			continue
		}
		for name, mode := range layer.Modes {
			p.modes[name] = cmp.Or(p.modes[name], mode)
		}
		p.planAsks = append(p.planAsks, layer.Plan.Ask...)
		for command, program := range layer.Programs {
			if program.ReadOnly {
				p.readOnly = append(p.readOnly, NewRule(config.Rule{Command: command}, Allow, layer.Name, site))
			}
		}
	}
	if onlyTightened {
		p.profiles = slices.Insert(p.profiles, 0, "dev")
	}
	return p
}

// Unattended reports whether a profile rules out asking.
func (p *Policy) Unattended() bool { return p.profiles[0] != "dev" || len(p.profiles) > 1 }
