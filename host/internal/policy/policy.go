// Package policy turns effects into a verdict: it resolves their paths, classes
// them, and applies the user's rules and the mode. The strictest part decides.
//
// A call goes through the files in this order:
//
//   - judge.go and tool.go turn it into steps, each with effects.
//   - effect.go makes findings of an effect. target.go says what its paths can be, and zone.go where they lie.
//   - pattern.go and credential.go tell which of them are secret or protected.
//   - read.go, write.go, transfer.go, delete.go and run.go give the class for one path.
//   - settings.go, stored.go and gitconfig.go find the secrets that no path gives away.
//   - changes.go and flow.go add what steps do to each other.
//   - obey.go, detached.go and failure.go add what scratch, a later call or a failed substitution can make of a step.
//   - rule.go and command.go find the rules for a finding, and verdict.go gives its verdict.
//   - For ask and deny rules, forbid.go matches what a rule means (meaning.go) on what a step resolves to (invocation.go).
//   - provenance.go lifts reviewed text, unless state.go finds it steered by a scratch file that writes.go has noted.
//   - reason.go picks the finding that decides, and words it.
package policy

import (
	"cmp"
	"slices"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/pdk"
)

// Checkers is what policy needs to match rules on parsed arguments.
type Checkers interface {
	MainName(command string) string
	Parse(command string, args []string) ([]pdk.Parsed, error)
	// Describe returns what a program that has a checker would do with the arguments.
	Describe(command string, args []string) (*pdk.Reply, error)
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
	// top is the top of the project's work tree, or "".
	top       string
	workTrees *disk.Cache[string, []string]
}

// Site is the part of a call's surroundings that a Policy is made for.
type Site struct {
	Home string
	// Project is a resolved path, or "" if there is none.
	Project string
	// Above, if set, is another folder from which the relative paths of ask and deny rules start.
	Above string
	// Own lists cchost's and the agent's files, wherever they were put.
	Own   []string
	Moved []Move
}

// Top returns the top of the project's work tree, or "" if that is the home folder or there is none.
func (s Site) Top() string {
	if s.Project == "" {
		return ""
	}
	var files disk.Resolver
	if top := files.WorkTree(s.Project); top != "" && !disk.Within(files.Resolve(s.Home).Path, top) {
		return top
	}
	return ""
}

// New prepares a configuration.
func New(c *config.Config, site Site, checkers Checkers) *Policy {
	p := &Policy{config: c, checkers: checkers, zones: newZones(c, site), modes: map[string]string{}}
	p.top, p.workTrees = site.Top(), disk.NewCache[string, []string](1)
	onlyTightened := true
	for _, layer := range c.Layers {
		site := site
		if site.Above = p.top; layer.Folder != "" {
			site.Project, site.Above = layer.Folder, ""
		}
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
		for _, unknown := range layer.Unknown {
			p.rules = append(p.rules, p.standIns(unknown, layer, site)...)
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
