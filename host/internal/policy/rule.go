package policy

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// A Rule is one of the user's rules, from checkers.toml or from the agent's settings.
type Rule struct {
	config.Rule
	Verdict Verdict
	// Source is the file that holds it.
	Source string
	// Agent marks one of the agent's rules, which never lifts a danger. Text is how it is written there.
	Agent bool
	Text  string
	// Wildcard, if set, is a pattern with stars for the whole command line.
	Wildcard string

	// written is set on the copy that asks because the rule may apply: it is the rule's real verdict.
	written Verdict
	// advice says what to do about a rule that cannot be applied as it is written.
	advice string
	words  []string
	// meaning is worked out when a call first needs it.
	meaning *atomic.Pointer[meaning]
	// effects holds Effect, and the ids that have taken over a part of it.
	effects []string
	// globs are the absolute forms of Path, folded unless the rule allows.
	globs []string
	// folders are where its relative paths start.
	folders []string
	// relative marks an ask or deny rule whose Path starts there. It also holds in the project's other checkouts, which are folded.
	relative  bool
	checkouts []string
}

// NewRule prepares a rule. A path that has no slash but at its end matches in any folder.
func NewRule(rule config.Rule, verdict Verdict, source string, site Site) *Rule {
	r := &Rule{Rule: rule, Verdict: verdict, Source: source, words: strings.Fields(rule.Command), meaning: new(atomic.Pointer[meaning])}
	if rule.Effect != "" {
		r.effects = append(config.Successors(rule.Effect), rule.Effect)
	}
	if site.Project != "" {
		r.folders = []string{site.Project}
	}
	if verdict != Allow && site.Above != "" && site.Above != site.Project {
		r.folders = append(r.folders, site.Above)
	}
	if rule.Path == "" {
		return r
	}
	name := strings.TrimSuffix(rule.Path, "/")
	isBare := !strings.Contains(name, "/") && name != "."
	switch {
	case rule.Path == "/":
		r.addGlob("/", site)
	case name == "~" || strings.HasPrefix(name, "~/"):
		r.addGlob(escapeGlob(site.Home)+name[1:], site)
	case path.IsAbs(name):
		r.addGlob(name, site)
	case verdict != Allow && (isBare || strings.HasPrefix(name, "**/") || site.Project == ""):
		r.addGlob("/**/"+name, site)
	default:
		if isBare {
			name = "**/" + name
		}
		for _, folder := range r.folders {
			r.addGlob(escapeGlob(folder)+"/"+name, site)
		}
		r.relative = verdict != Allow
	}
	return r
}

// addGlob adds an absolute pattern, and the same for where its fixed part leads.
func (r *Rule) addGlob(name string, site Site) {
	name = path.Clean(name)
	base, rest := doublestar.SplitPattern(name)
	if !strings.ContainsAny(rest, `*?[{\`) {
		base, rest = path.Join(base, rest), ""
	}
	var files disk.Resolver
	leads := files.Resolve(base).Path
	// But a link in the project is not the user's, and must not widen what is allowed.
	if r.Verdict == Allow && disk.Within(base, site.Project) {
		leads = files.Resolve(site.Project).Path + base[len(site.Project):]
	}
	leads = path.Join(escapeGlob(leads), rest)
	if r.Verdict != Allow { // some disks ignore letter case
		name, leads = fold(name), fold(leads)
	}
	r.globs = slices.Compact(append(r.globs, name, leads))
}

func escapeGlob(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(disk.Escape(name), "{", `\{`), "}", `\}`)
}

func (r *Rule) String() string {
	return text.Line("the rule "+string(cmp.Or(r.written, r.Verdict))+" "+cmp.Or(r.Text, r.Subject())+" in "+r.Source, 2*maxText)
}

func (r *Rule) reason() string {
	reason := r.String() + map[Verdict]string{Ask: " asks about it", Deny: " forbids it"}[r.Verdict]
	if r.written != "" {
		reason = r.String() + " may apply to it"
	}
	if r.advice != "" {
		reason += " (" + text.Line(r.advice, maxPhrase) + ")"
	}
	if r.Message != "" {
		reason += ": " + text.Line(r.Message, maxPhrase)
	}
	return reason
}

func (r *Rule) matchesTool(tool string) bool {
	return r.Tool != "" && doublestar.MatchUnvalidated(r.Tool, strings.ReplaceAll(tool, "/", "_"))
}

// matchesScript reports whether the rule spells out a whole list or pipeline, as no single step would match it.
func (r *Rule) matchesScript(script string) bool {
	if !strings.ContainsAny(r.Wildcard+r.Command, "|&;") {
		return false
	}
	return r.Wildcard != "" && disk.MatchStars(r.Wildcard, script) || r.Command != "" && strings.HasPrefix(script+" ", r.Command+" ")
}

// matchesPath reports whether the rule names the path or a folder above it.
func (r *Rule) matchesPath(name string, changes bool) bool {
	if r.globs == nil || r.Access == "read" && changes || r.Access == "write" && !changes {
		return false
	}
	if r.Verdict != Allow {
		name = fold(name)
	}
	if r.matchesGlobs(name) {
		return true
	}
	own := checkoutOf(name, r.checkouts)
	if own == "" {
		return false
	}
	meant := checkoutOf(fold(r.folders[0]), r.checkouts)
	return meant != "" && meant != own && r.matchesGlobs(meant+name[len(own):])
}

func (r *Rule) matchesGlobs(name string) bool {
	return slices.ContainsFunc(r.globs, func(glob string) bool {
		if wild := strings.IndexAny(glob, `*?[{\`); wild > 0 && !strings.HasPrefix(name, glob[:wild-1]) {
			return false // which is much quicker to tell
		}
		return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(strings.TrimSuffix(glob, "/")+"/**", name)
	})
}

// mayName reports whether a file of that name can match, other than by lying in a folder that does.
func (r *Rule) mayName(name string) bool {
	return slices.ContainsFunc(r.globs, func(glob string) bool {
		last := path.Base(glob)
		return last != "**" && (strings.Count(last, "{") != strings.Count(last, "}") || doublestar.MatchUnvalidated(last, fold(name)))
	})
}

// coversPaths matches a finding's paths. To allow, it must be where the path really leads.
func (r *Rule) coversPaths(f *Finding) bool {
	if r.Verdict == Allow {
		return len(f.paths) > 0 && r.matchesPath(f.paths[0], f.changes)
	}
	return slices.ContainsFunc(f.paths, func(name string) bool { return r.matchesPath(name, f.changes) })
}

func underID(id, prefix string) bool { return config.UnderID(id, prefix) }

// coversEffect reports whether an ask or deny rule names a finding's id, as it is now or was in an earlier version.
func (r *Rule) coversEffect(f *Finding) bool {
	return slices.ContainsFunc(r.effects, func(id string) bool { return config.Covers(id, f.ID) || config.Covers(id, f.effectID) })
}

// rulesFor returns the ask and deny rules that hold for a finding, and the allow rules that can lift it.
func (j *judge) rulesFor(step *steps.Step, f *Finding, matches map[*Rule]match) []*Rule {
	var rules []*Rule
	for _, r := range j.rules {
		m := matches[r]
		switch {
		case r.Verdict == Allow:
			if step != nil && !f.blind && j.lifts(r, step, f, m) || step == nil && j.liftsUnknownTool(r, f) {
				rules = append(rules, r)
			}
		case r.coversEffect(f), m >= parsedMatch, r.coversPaths(f), r.matchesTool(j.Tool), r.matchesScript(j.script):
			rules = append(rules, r)
		case m == possibleMatch:
			possible := *r
			possible.Verdict, possible.written = Ask, cmp.Or(r.written, r.Verdict)
			rules = append(rules, &possible)
		}
	}
	return rules
}

// lifts reports whether an allow rule vouches for a finding.
func (j *judge) lifts(r *Rule, step *steps.Step, f *Finding, m match) bool {
	// A rule vouches for what is understood, or for a program as the user would start it.
	plain := len(step.Env) == 0 && !slices.ContainsFunc(step.Args, pdk.MayBeOption)
	understood := f.Kind != pdk.Unknown || step.Checker == "" && len(step.Env) == 0
	switch {
	case r.Agent && r.Path != "":
		return (f.Class == WideRead || f.Class == Edit && j.mode != Auto) && r.coversPaths(f)
	case r.Agent:
		// In auto mode the agent's classifier has the last word on what its broad rules match.
		// And the agent has its own view of folders and paths outside the project.
		if m < literalMatch || f.Class == Danger || j.mode == Auto || !pdk.Known(step.Dir) || j.zoneOf(j.files.Resolve(step.Dir)) != inProject {
			return false
		}
		return (!f.byZone || f.Class == Edit) && (f.Kind != pdk.Unknown || plain)
	case r.Path != "":
		// Naming a folder opens what is in it. It does not say that all of it may go.
		exact := f.ID != "tree.delete" && len(f.paths) > 0 && slices.Contains(r.globs, escapeGlob(f.paths[0]))
		return f.byZone && r.coversPaths(f) && (f.Class != Danger || exact) && (f.Kind == pdk.Read || f.Kind == pdk.Write || f.Kind == pdk.Delete)
	case r.Tool != "":
		return step.Args == nil && step.Text == j.Tool && r.matchesTool(j.Tool) && (f.Class != Danger || r.Tool == j.Tool && !f.byZone)
	case f.Kind == pdk.Task && j.scratchAmong(step.Dir, ".") != "": // there it runs whatever any call has written
		return false
	case f.Class == Danger:
		return r.Effect == f.ID || m == exactMatch && j.saysItAll(step, f)
	case r.Effect != "":
		if f.Kind == pdk.Exec && strings.Contains(r.Effect, ".") {
			return r.Effect == f.ID
		}
		return underID(f.ID, r.Effect) && understood
	}
	return m == exactMatch && plain || understood && (m == literalMatch || m == parsedMatch && f.Kind != pdk.Exec)
}

// restricts reports whether an ask or deny rule holds for reading, or for changing, a path.
func (j *judge) restricts(name string, changes bool) bool {
	return slices.ContainsFunc(j.rules, func(r *Rule) bool { return r.Verdict != Allow && r.matchesPath(name, changes) })
}

func (j *judge) hasPathRules() bool {
	return slices.ContainsFunc(j.rules, func(r *Rule) bool { return r.Path != "" && r.Verdict != Allow })
}

// saysItAll reports whether a step's words alone account for a finding. They do
// not if it is fed from elsewhere, or if they name other files than the user meant.
func (j *judge) saysItAll(step *steps.Step, f *Finding) bool {
	inside := pdk.Known(step.Dir) && j.zoneOf(j.files.Resolve(step.Dir)) == inProject
	return len(step.Env) == 0 && !isFed(step) && !f.byFlow && (inside || !f.byZone)
}

func (j *judge) liftsUnknownTool(r *Rule, f *Finding) bool {
	return f.ID == unknownTool && r.matchesTool(j.Tool) && !r.Agent && !j.Unattended()
}
