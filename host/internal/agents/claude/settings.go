package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"cchost/host/internal/config"
	"cchost/host/internal/disk"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
)

// settings is what matters of all the settings files that apply to a project.
type settings struct {
	rules     []*policy.Rule
	addedDirs []string
	planDir   string
	// own lists what makes the agent run hooks, where that is not under a folder named .claude.
	own []string
	err error
}

type settingsKey struct{ configDir, project string }

type settingsFile struct {
	Permissions struct {
		Allow, Ask, Deny      []string
		AdditionalDirectories []string
	}
	PlansDirectory                  string
	AllowManagedPermissionRulesOnly bool
}

func managedDir() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/ClaudeCode"
	}
	return "/etc/claude-code"
}

func (a *Adapter) settingsFor(env link.Env, dir string) *settings {
	key := settingsKey{ConfigDir(env), env.ClaudeProject}
	if key.project == "" {
		key.project = cmp.Or(a.engine.Project("", dir), dir)
	}
	return a.settings.Get(key, func(read disk.Reader) *settings { return loadSettings(read, key, env.Home) })
}

func loadSettings(read disk.Reader, key settingsKey, home string) *settings {
	s := &settings{planDir: key.configDir + "/plans"}
	for _, name := range []string{"settings.json", "settings.local.json", ".claude.json", "hooks", "plugins", "skills", "agents", "commands"} {
		s.own = append(s.own, path.Join(key.configDir, name))
	}
	_, _ = read(managedDir() + "/managed-settings.d") // so that a new file in it is noticed
	dropIns, _, _ := disk.Glob(managedDir()+"/managed-settings.d", "*.json")
	managed := []string{managedDir() + "/managed-settings.json"}
	for _, name := range dropIns {
		managed = append(managed, managedDir()+"/managed-settings.d/"+name)
	}
	site := policy.Site{Home: home, Project: key.project}
	onlyManaged := false
	for i, name := range slices.Compact(append(managed, key.configDir+"/settings.json", key.project+"/.claude/settings.json", key.project+"/.claude/settings.local.json")) {
		var file settingsFile
		data, err := read(name)
		if data = bytes.TrimSpace(bytes.TrimPrefix(data, byteOrderMark)); len(data) > 0 {
			err = json.Unmarshal(data, &file)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			s.err = errors.Join(s.err, fmt.Errorf("%s: %w", name, err))
			continue
		}
		if i < len(managed) {
			onlyManaged = onlyManaged || file.AllowManagedPermissionRulesOnly
		} else if onlyManaged {
			file.Permissions.Allow = nil
		}
		for verdict, texts := range map[policy.Verdict][]string{policy.Allow: file.Permissions.Allow, policy.Ask: file.Permissions.Ask, policy.Deny: file.Permissions.Deny} {
			for _, text := range texts {
				s.rules = append(s.rules, parseRule(text, verdict, name, site)...)
			}
		}
		for _, dir := range file.Permissions.AdditionalDirectories {
			s.addedDirs = append(s.addedDirs, absolute(dir, site))
		}
		if file.PlansDirectory != "" {
			s.planDir = absolute(file.PlansDirectory, site)
		}
	}
	return s
}

func absolute(dir string, site policy.Site) string {
	if rest, ok := strings.CutPrefix(dir, "~/"); ok {
		return site.Home + "/" + rest
	}
	return disk.Join(site.Project, dir)
}

// parseRule translates one entry of "permissions". It returns nothing for one that only the agent can apply.
func parseRule(text string, verdict policy.Verdict, source string, site policy.Site) []*policy.Rule {
	var rules []*policy.Rule
	add := func(rule config.Rule, wildcard string) {
		r := policy.NewRule(rule, verdict, source, site)
		r.Agent, r.Text, r.Wildcard = true, text, wildcard
		rules = append(rules, r)
	}
	tool, specifier, _ := strings.Cut(strings.TrimSpace(text), "(")
	specifier = strings.NewReplacer(`\(`, "(", `\)`, ")").Replace(strings.TrimSuffix(specifier, ")"))
	switch whole := specifier == "" || specifier == "*"; {
	case tool == "Bash" && whole && verdict == policy.Allow: // the agent needs no help with it
	case whole:
		add(config.Rule{Tool: tool}, "")
		if strings.HasPrefix(tool, "mcp__") && strings.Count(tool, "__") == 1 {
			add(config.Rule{Tool: tool + "__*"}, "")
		}
	case tool == "Bash":
		prefix, open := strings.CutSuffix(specifier, ":*")
		if !open {
			prefix, open = strings.CutSuffix(specifier, " *")
		}
		if open && !strings.ContainsAny(prefix, `*"'`) {
			add(config.Rule{Command: prefix}, "")
		} else if add(config.Rule{}, prefix); open {
			add(config.Rule{}, prefix+" *")
		}
	case tool == "Read", tool == "Edit", verdict != policy.Allow && slices.Contains([]string{"Write", "MultiEdit", "NotebookEdit", "Grep"}, tool):
		access := "write"
		if tool == "Read" || tool == "Grep" {
			access = "read"
		}
		for _, glob := range pathsOf(specifier, verdict, source, site) {
			add(config.Rule{Path: glob, Access: access}, "")
		}
	}
	return rules
}

// pathsOf returns the patterns that a rule's path stands for. One slash at its
// start means the folder that the settings belong to, and two mean the root.
func pathsOf(specifier string, verdict policy.Verdict, source string, site policy.Site) []string {
	switch {
	case strings.HasPrefix(specifier, "//"):
		return []string{specifier[1:]}
	case !strings.HasPrefix(specifier, "/"):
		return []string{specifier}
	case verdict != policy.Allow: // people often mean the root, and a rule that forbids should hold either way
		return []string{"." + specifier, path.Dir(source) + specifier, specifier}
	case disk.Within(source, site.Project):
		return []string{"." + specifier}
	}
	return nil
}
