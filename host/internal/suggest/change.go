package suggest

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/blueprint"
	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/sandbox"
	"cchost/pdk/pack"
)

// A Kind is a sort of change.
type Kind string

// The kinds of change.
const (
	AllowEffect  Kind = "allow-effect"
	AllowCommand Kind = "allow-command"
	AllowPath    Kind = "allow-path"
	AllowTool    Kind = "allow-tool"
	// AllowFetch has only a target.
	AllowFetch   Kind = "allow-fetch"
	TrustProject Kind = "trust-project"
	TrustPlugin  Kind = "trust-plugin"
	Install      Kind = "install-checker"
	// WriteChecker is work for the user, and cannot be applied.
	WriteChecker Kind = "write-checker"
)

// A Change is one thing that a user can do.
type Change struct {
	Kind Kind `json:"kind"`
	// Subject is the effect id, command, folder, tool, plugin, checker or program.
	Subject string `json:"subject"`
	// Target narrows a rule.
	Target string `json:"target,omitempty"`
}

func (c Change) compare(other Change) int {
	return cmp.Or(cmp.Compare(c.Kind, other.Kind), cmp.Compare(c.Subject, other.Subject), cmp.Compare(c.Target, other.Target))
}

// Rule returns the allow rule that the change adds, if it adds one.
func (c Change) Rule() (rule config.Rule, ok bool) {
	rule, ok = map[Kind]config.Rule{
		AllowEffect: {Effect: c.Subject}, AllowCommand: {Command: c.Subject}, AllowPath: {Path: c.Subject, Access: "read"}, AllowTool: {Tool: c.Subject},
		AllowFetch: {},
	}[c.Kind]
	rule.Target = c.Target
	return rule, ok
}

// Command returns what a user would type to make the change.
func (c Change) Command() string {
	word, _ := syntax.Quote(c.Subject, syntax.LangBash) // no subject has a NUL
	target, _ := syntax.Quote(c.Target, syntax.LangBash)
	if c.Target != "" {
		word += " --target " + target
	}
	switch c.Kind {
	case AllowFetch:
		return "cchost allow --target " + target
	case AllowPath:
		return "cchost allow --path " + word + " --access read"
	case AllowTool:
		return "cchost allow --tool " + word
	case TrustProject:
		return "cd " + word + " && cchost trust"
	case TrustPlugin:
		return "cchost blueprint trust " + word
	case Install:
		return "cchost install " + word
	case WriteChecker:
		return "cchost checker new " + word + "-checker"
	}
	return "cchost allow " + word
}

// Caution says what the user gives up.
func (c Change) Caution() string {
	switch {
	case c.Target != "" && c.Kind != AllowEffect:
		return "Whatever the agent puts into an address goes to that host."
	case c.Target != "" && isShared(c.Target):
		return "By its name, others rely on that target. The dangerous forms still ask."
	case c.Target != "":
		return "It holds in every folder, but only for that target. The dangerous forms still ask."
	}
	return map[Kind]string{
		AllowEffect:  "It holds in every folder and for every target, main and production included. The dangerous forms still ask.",
		AllowCommand: "No checker knows this program, so the rule holds whatever arguments follow.",
		AllowPath:    "The agent can read all in that folder, but for the files that cchost knows as secrets.",
		AllowTool:    "It holds whatever the tool is given, so the tool can carry data off this machine.",
		TrustProject: "The agent can edit the project and run its builds and scripts, and so any code it likes.",
		TrustPlugin:  "The plugin's own commands run unasked, until its files change.",
		Install:      "cchost will believe what the checker says of its programs.",
	}[c.Kind]
}

// covers reports whether the change also does what the other does.
func (c Change) covers(other Change) bool {
	switch {
	case c.Kind != other.Kind, c.Target != "" && c.Target != other.Target:
		return false
	case c.Kind == AllowPath, c.Kind == TrustProject:
		return disk.Within(other.Subject, c.Subject)
	case c.Kind == AllowEffect:
		return strings.HasPrefix(other.Subject+".", c.Subject+".")
	}
	return c.Subject == other.Subject
}

// GrantTasks is the trust that TrustProject gives. It leaves out the project's checkers.toml, which could lift a danger.
func GrantTasks(g *config.Grant) { g.Tasks = true }

// A Plugin is one that the user has not trusted.
type Plugin struct {
	// Name is what `cchost blueprint trust` takes.
	Name  string
	Trust blueprint.Trust
}

// stage makes changes without touching the disk.
func (s *Session) stage(changes []Change) (overlay config.Overlay, additions []sandbox.Addition, err error) {
	overlay = config.Overlay{}
	file := path.Join(s.Dirs.Config, config.FileName)
	for _, c := range changes {
		switch rule, isRule := c.Rule(); {
		case isRule:
			_, err = overlay.AddRule(file, "allow", rule, s.Engine.CheckID)
		case c.Kind == TrustProject:
			err = overlay.ChangeTrust(s.Dirs, c.Subject, GrantTasks)
		case c.Kind == TrustPlugin:
			var trusted []blueprint.Trust
			trusted, err = blueprint.Trusted(overlay.Read, s.Dirs)
			plugin := s.Plugins[slices.IndexFunc(s.Plugins, func(p Plugin) bool { return p.Name == c.Subject })]
			overlay[blueprint.TrustFile(s.Dirs)] = blueprint.Encode(append(trusted, plugin.Trust))
		case c.Kind == Install:
			additions = append(additions, addition(s.packages[c]))
		case c.Kind == WriteChecker: // the best that a checker could say
			_, err = overlay.DeclareReadOnly(file, config.Rule{Command: c.Subject}, s.Engine.CheckID)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return overlay, additions, nil
}

func addition(a *pack.Archive) sandbox.Addition {
	return sandbox.Addition{Name: a.Name, Archive: a, Programs: slices.Collect(maps.Keys(a.Programs))}
}
