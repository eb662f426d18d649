package claude

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/policy"
	"cchost/host/internal/rules"
	"cchost/host/internal/text"
)

// permissions holds the entries of "permissions", translated. One that only the agent can apply is left out.
type permissions struct {
	rules      rules.List
	parameters []parameterRule
	// entries has them all, for the model of the client's own gate.
	entries []entry
}

// A parameterRule, such as Bash(run_in_background:true), holds for calls that have such an input.
type parameterRule struct {
	name, value string
	rule        *rules.Rule
}

// rulesFor returns the rules that hold for a call with that input.
func (p *permissions) rulesFor(input map[string]any) rules.List {
	rules := slices.Clip(p.rules)
	for _, r := range p.parameters {
		if value, given := input[r.name]; given && disk.MatchStars(r.value, asText(value)) {
			rules = append(rules, r.rule)
		}
	}
	return rules
}

func asText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	encoded, _ := json.Marshal(value) // it was decoded from JSON
	return string(encoded)
}

// kin lists the further tools that a rule for a whole tool holds for.
var kin = map[string][]string{
	"Bash": {"Monitor"},
	"Read": {"Grep", "Glob"},
	"Edit": {"Write", "MultiEdit", "NotebookEdit"},
}

// accessOf has the tools whose rules name paths. The agent consults only those
// for Read and Edit, but what the user meant to forbid with the others holds too.
var accessOf = map[string]string{
	"Read": "read", "Grep": "read",
	"Edit": "write", "Write": "write", "MultiEdit": "write", "NotebookEdit": "write",
}

var (
	parameter     = text.Regexp(`(?s)^\s*(\w+)\s*:\s*(.*)`)
	unescapeRound = strings.NewReplacer(`\(`, "(", `\)`, ")")
	escapeBraces  = strings.NewReplacer("{", `\{`, "}", `\}`)
)

func (p *permissions) add(entries []string, verdict policy.Verdict, from source, site zone.Site) {
	// An agent that starts in a subfolder is still in the project.
	if site.Above = site.Top(); from.scope >= projectScope && path.Dir(path.Dir(from.name)) == site.Project {
		site.Above = ""
	}
	for _, written := range entries {
		newRule := func(rule config.Rule, wildcard string) *rules.Rule {
			return rules.New(rule, verdict, from.name, site).AsAgents(written, wildcard)
		}
		add := func(rule config.Rule, wildcard string) { p.rules = append(p.rules, newRule(rule, wildcard)) }
		tool, specifier, _ := strings.Cut(strings.TrimSpace(written), "(")
		specifier, closed := strings.CutSuffix(specifier, ")")
		specifier = unescapeRound.Replace(specifier)
		p.entries = append(p.entries, entry{verdict, tool, specifier, from})
		whole := specifier == "" || specifier == "*"
		// The agent needs no help to allow a whole tool.
		isNarrow := closed && !whole && slices.Contains([]string{"Bash", "Read", "Edit"}, tool)
		if verdict == policy.Allow && !isNarrow {
			continue
		}
		if m := parameter().FindStringSubmatch(specifier); m != nil && verdict != policy.Allow && m[1] != "command" {
			p.parameters = append(p.parameters, parameterRule{m[1], m[2], newRule(config.Rule{Tool: tool}, "")})
		}
		switch {
		case whole:
			for _, name := range toolsOf(tool) {
				add(config.Rule{Tool: name}, "")
			}
		case tool == "Bash":
			words, wildcards := commandsOf(specifier)
			if words != "" {
				add(config.Rule{Command: words}, "")
			}
			for _, wildcard := range wildcards {
				add(config.Rule{}, wildcard)
			}
		case accessOf[tool] != "":
			for _, glob := range pathsOf(specifier, verdict, from) {
				add(config.Rule{Path: glob, Access: accessOf[tool]}, "")
			}
		}
	}
}

func toolsOf(tool string) []string {
	if strings.HasPrefix(tool, "mcp__") && strings.Count(tool, "__") == 1 {
		return []string{tool, tool + "__*"}
	}
	return append([]string{tool}, kin[tool]...)
}

// commandsOf returns the words that a rule's commands start with, or else patterns for their whole text.
func commandsOf(specifier string) (words string, wildcards []string) {
	prefix, open := strings.CutSuffix(specifier, ":*")
	if !open {
		prefix, open = strings.CutSuffix(specifier, " *")
	}
	switch {
	case !open:
		return "", []string{specifier}
	case strings.Contains(prefix, "*"): // only a rule's sole star may stand for nothing
		return "", []string{prefix + " *"}
	case strings.ContainsAny(prefix, `"'`):
		return "", []string{prefix, prefix + " *"}
	}
	return prefix, nil
}

// pathsOf returns the patterns that a rule's path stands for. One slash at its
// start means the folder that the settings belong to, and two mean the root.
func pathsOf(specifier string, verdict policy.Verdict, from source) []string {
	glob := escapeBraces.Replace(specifier) // they mean nothing in the syntax of .gitignore
	if !doublestar.ValidatePattern(glob) {
		if glob = escapeBraces.Replace(disk.Escape(specifier)); verdict == policy.Allow {
			return nil
		}
	}
	folder, isTree := strings.CutSuffix(strings.TrimPrefix(glob, "./"), "/**")
	switch {
	case strings.HasPrefix(glob, "//"):
		return []string{glob[1:]}
	case !strings.HasPrefix(glob, "/"):
		isPlainName := !strings.Contains(folder, "/") && !slices.Contains([]string{"~", ".", ".."}, folder)
		if verdict != policy.Allow && isTree && isPlainName {
			return []string{"./**/" + folder + "/**"} // a rule that forbids holds for nested copies too
		}
		return []string{glob}
	case verdict != policy.Allow: // people often mean the root, and a rule that forbids should hold either way
		return []string{"." + glob, disk.Escape(path.Dir(from.name)) + glob, glob}
	case from.scope >= projectScope:
		return []string{"." + glob}
	}
	return nil
}
