package opencode

import (
	"strings"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/policy"
	"cchost/host/internal/rules"
	"cchost/host/internal/text"
)

// A rule is one of OpenCode's permission rules. The last that matches counts.
type rule struct {
	Permission string         `json:"permission"`
	Pattern    string         `json:"pattern"`
	Action     policy.Verdict `json:"action"`
}

const outside = "external_directory"

func (r rule) isFor(permission string) bool {
	return disk.MatchStars(starsOnly(r.Permission), permission)
}

// starsOnly widens a pattern, in which "?" stands for one character.
func starsOnly(pattern string) string { return strings.ReplaceAll(pattern, "?", "*") }

// inForce returns the action for what no pattern picks out, and the later rules that restrict.
func inForce(all []rule, permission string) (otherwise policy.Verdict, restricting []rule) {
	for _, r := range all {
		switch {
		case !r.isFor(permission):
		case r.Pattern == "*":
			otherwise, restricting = r.Action, nil
		case r.Action != policy.Allow:
			restricting = append(restricting, r)
		}
	}
	return otherwise, restricting
}

// fenced reports whether the user forbids reading or leaving the project altogether, which a cleared command could get round.
func fenced(all []rule) bool {
	reading, _ := inForce(all, "read")
	leaving, _ := inForce(all, outside)
	return reading == policy.Deny || leaving == policy.Deny
}

// restrictions translates the rules that single out a command or a path. They hold more widely
// than in OpenCode, since all that they do is to leave a prompt with the user.
func restrictions(all []rule, site zone.Site) (translated rules.List) {
	add := func(rule config.Rule, wildcard string) {
		translated = append(translated, rules.New(rule, policy.Ask, "OpenCode's settings", site).AsAgents("", wildcard))
	}
	_, commands := inForce(all, shellTool)
	for _, r := range commands {
		pattern := starsOnly(r.Pattern)
		add(config.Rule{}, pattern)
		if words, open := strings.CutSuffix(pattern, " *"); open && !strings.ContainsAny(words, `*"'`) {
			add(config.Rule{Command: words}, "")
		} else if open {
			add(config.Rule{}, words)
		}
	}
	for _, kind := range []struct{ permission, access string }{{"read", "read"}, {"edit", "write"}, {outside, ""}} {
		otherwise, paths := inForce(all, kind.permission)
		if kind.access == "write" && otherwise != policy.Allow {
			add(config.Rule{Path: ".", Access: kind.access}, "")
		}
		for _, r := range paths {
			add(config.Rule{Path: globOf(r.Pattern), Access: kind.access}, "")
		}
	}
	return translated
}

var stars = text.Regexp(`[*?]+`)

// globOf translates a pattern for paths, whose stars also match slashes.
func globOf(pattern string) string {
	pieces := stars().Split(pattern, -1)
	for i, piece := range pieces {
		pieces[i] = strings.NewReplacer("{", `\{`, "}", `\}`).Replace(disk.Escape(piece))
	}
	if !strings.Contains(pattern, "/") {
		return strings.Join(pieces, "*")
	}
	if pieces[0] == "" {
		pieces[0] = "/"
	}
	return strings.Join(pieces, "{*,*/**/*}")
}
