package claude

import (
	"cmp"
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
	"github.com/bmatcuk/doublestar/v4"

	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/agents/variables"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
	"cchost/pdk"
)

//go:embed gate.toml
var gateText string

// gateTable is gate.toml.
type gateTable struct {
	Reads, Edits string
	ReadingTools []string `toml:"reading_tools"`
	EditingTools []string `toml:"editing_tools"`
	Pathless     []string
	PatternFirst []string `toml:"pattern_first"`
	Except       []*regexp.Regexp
	Only         map[string]*regexp.Regexp
}

var builtIn = sync.OnceValue(func() (table gateTable) {
	if _, err := toml.Decode(gateText, &table); err != nil {
		panic(err)
	}
	return table
})

// An entry is one of "permissions", as it is written.
type entry struct {
	verdict         policy.Verdict
	tool, specifier string
	from            source
}

// A gate is the client's own, at work on one call. Nothing that it says may reach a verdict.
type gate struct {
	*settings
	adapter.Call
	home, project string
}

// Unaided implements [adapter.Modelled].
func (a *Adapter) Unaided(env link.Env, call adapter.Call) policy.Verdict {
	project := cmp.Or(env.Get(variables.ClaudeProject), call.Dir)
	g := gate{a.settingsFor(env, a.Engine.Project(env.Get(variables.ClaudeProject), call.Dir), call.Dir), call, env.Home, project}
	subjects, runs := g.judgeTool()
	if script, isShell := call.Input["command"].(string); isShell && call.Tool == "Bash" {
		subjects, runs = g.judgeScript(script)
	}
	isRuled := func(verdict policy.Verdict) bool {
		return slices.ContainsFunc(subjects, func(subject string) bool { return g.hasRule(verdict, subject) })
	}
	switch {
	case isRuled(policy.Deny):
		return policy.Deny
	case !isRuled(policy.Ask) && (runs || call.Mode == policy.BypassPermissions || call.Mode == policy.Auto):
		return policy.Allow
	case call.Mode == policy.DontAsk:
		return policy.Deny
	}
	return policy.Ask
}

// judgeTool returns what rules are matched on, and whether the call runs unasked.
func (g gate) judgeTool() (subjects []string, runs bool) {
	input := func(key string) string { text, _ := g.Input[key].(string); return text }
	if url := input("url"); url != "" {
		subject := "domain:" + pdk.HostOf(url)
		return []string{subject}, g.hasRule(policy.Allow, subject)
	}
	file := absolutePath(g.Dir, g.home, cmp.Or(input("file_path"), input("notebook_path"), input("path"), "."))
	reads := slices.Contains(builtIn().ReadingTools, g.Tool)
	edits := slices.Contains(builtIn().EditingTools, g.Tool) && g.Mode == policy.AcceptEdits && !isGuarded(file)
	return []string{file}, (reads || edits) && g.isInside(file) || g.hasRule(policy.Allow, file)
}

func absolutePath(dir, home, name string) string {
	if name == "~" || strings.HasPrefix(name, "~/") {
		name = home + name[1:]
	}
	return path.Clean(disk.Join(dir, name))
}

func isGuarded(file string) bool {
	return strings.Contains(file, "/.git/") || strings.Contains(file, "/.claude/") && !strings.Contains(file, "/.claude/worktrees/")
}

func (g gate) isInside(file string) bool {
	return disk.Within(file, g.project) || slices.ContainsFunc(g.addedDirs, func(dir string) bool { return disk.Within(file, dir) })
}

// hasRule reports whether one of the user's rules covers a command, a file or a domain.
func (g gate) hasRule(verdict policy.Verdict, subject string) bool {
	return slices.ContainsFunc(g.entries, func(e entry) bool {
		isForTool := slices.ContainsFunc(toolsOf(e.tool), func(name string) bool { return disk.MatchStars(name, g.Tool) })
		return e.verdict == verdict && isForTool && g.covers(e, subject)
	})
}

func (g gate) covers(e entry, subject string) bool {
	switch {
	case e.specifier == "" || e.specifier == "*":
		return true
	case e.tool == "Bash":
		words, wildcards := commandsOf(e.specifier)
		return words != "" && startsWithWords(subject, words) ||
			slices.ContainsFunc(wildcards, func(wildcard string) bool { return disk.MatchStars(wildcard, subject) })
	case accessOf[e.tool] != "":
		return slices.ContainsFunc(pathsOf(e.specifier, e.verdict, e.from), func(glob string) bool {
			if !strings.Contains(glob, "/") {
				glob = "**/" + glob
			}
			return doublestar.MatchUnvalidated(absolutePath(disk.Escape(g.project), disk.Escape(g.home), glob), subject)
		})
	}
	return disk.MatchStars(e.specifier, subject)
}

func startsWithWords(line, words string) bool { return strings.HasPrefix(line+" ", words+" ") }
