package claude

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/agents/variables"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/link"
	"cchost/host/internal/platform"
	"cchost/host/internal/policy"
)

// settings is what matters of all the settings files that apply to a project.
type settings struct {
	permissions
	addedDirs []string
	planDir   string
	// fenced says that the user wants to be asked about reads outside the working folders.
	fenced bool
	// own lists what makes the agent run hooks, where that is not under a folder named .claude.
	own []string
	err error
}

type settingsKey struct {
	configDir, stateFile string
	// dir is where the agent was started, and project the same unless that is no project.
	dir, project string
}

// A scope is whose settings a file holds.
type scope int

const (
	managedScope scope = iota
	userScope
	projectScope
	localScope
)

type source struct {
	name  string
	scope scope
}

// systemDir holds the managed settings.
var systemDir = platform.SystemDir("claude-code", "ClaudeCode")

func (a *Adapter) settingsFor(env link.Env, project, dir string) *settings {
	key := settingsKey{
		configDir: disk.Join(dir, ConfigDir(env)), stateFile: disk.Join(dir, cmp.Or(env.Get(variables.ClaudeConfig), env.Home)+"/.claude.json"),
		dir: cmp.Or(project, env.Get(variables.ClaudeProject), dir), project: project,
	}
	return a.settings.Get(key, func(read disk.Reader) *settings {
		return loadSettings(&workspace{read: read, settingsKey: key}, a.managedDir, env.Home)
	})
}

// sources lists the settings files, the managed ones first.
func sources(w *workspace, managedDir string) []source {
	all := []source{{managedDir + "/managed-settings.json", managedScope}}
	_, _ = w.read(managedDir + "/managed-settings.d") // so that a new file in it is noticed
	dropIns, _, _ := disk.Glob(managedDir+"/managed-settings.d", "*.json")
	for _, name := range dropIns {
		all = append(all, source{managedDir + "/managed-settings.d/" + name, managedScope})
	}
	all = append(all,
		source{path.Join(w.configDir, "settings.json"), userScope},
		source{path.Join(w.dir, ".claude/settings.json"), projectScope},
		source{path.Join(w.dir, localSettings), localScope},
		source{path.Join(w.root(), localSettings), localScope})
	return slices.CompactFunc(all, func(a, b source) bool { return a.name == b.name })
}

func loadSettings(w *workspace, managedDir, home string) *settings {
	s := &settings{planDir: w.configDir + "/plans"}
	for _, name := range []string{"settings.json", "settings.local.json", ".claude.json", "hooks", "plugins", "skills", "agents", "commands"} {
		s.own = append(s.own, path.Join(w.configDir, name))
	}
	site := zone.Site{Home: home, Project: w.dir}
	onlyManaged := false
	for _, from := range sources(w, managedDir) {
		file, err := readSettings(w.read, from.name)
		if err != nil {
			s.err = errors.Join(s.err, fmt.Errorf("%s: %w", from.name, err))
			continue
		}
		if from.scope == managedScope {
			onlyManaged = onlyManaged || file.onlyManaged
		} else if onlyManaged {
			file.allow = nil
		}
		if len(file.allow)+len(file.addedDirs) > 0 && !w.mayGrant(from) {
			file.allow, file.addedDirs = nil, nil
		}
		s.add(file.deny, policy.Deny, from, site)
		s.add(file.ask, policy.Ask, from, site)
		s.add(file.allow, policy.Allow, from, site)
		for _, dir := range file.addedDirs {
			s.addedDirs = append(s.addedDirs, absolute(dir, site))
		}
		if file.planDir != "" {
			s.planDir = absolute(file.planDir, site)
		}
		s.fenced = s.fenced || file.fenced
	}
	return s
}

func absolute(dir string, site zone.Site) string {
	if dir == "~" || strings.HasPrefix(dir, "~/") {
		return site.Home + dir[1:]
	}
	return disk.Join(site.Project, dir)
}

type settingsFile struct {
	allow, ask, deny, addedDirs []string
	planDir                     string
	onlyManaged, fenced         bool
}

// readSettings decodes into maps: a struct would take "Allow" for "allow", which the agent does not.
func readSettings(read disk.Reader, name string) (file settingsFile, err error) {
	data, err := read(name)
	if err != nil && !platform.IsAbsent(err) {
		return file, errors.Unwrap(err)
	}
	if data = bytes.TrimPrefix(data, adapter.ByteOrderMark); len(bytes.TrimSpace(data)) == 0 {
		return file, nil
	}
	top, err := adapter.DecodeObject[any](data)
	if err != nil {
		return file, err
	}
	permissions, ok := top["permissions"].(map[string]any)
	if !ok && top["permissions"] != nil {
		return file, errors.New(`"permissions" is not an object`)
	}
	texts := func(key string) (all []string) {
		items, ok := permissions[key].([]any)
		for _, item := range items {
			text, isText := item.(string)
			all, ok = append(all, text), ok && isText
		}
		if !ok && permissions[key] != nil {
			err = fmt.Errorf(`"permissions.%s" is not a list of strings`, key)
		}
		return all
	}
	file.allow, file.ask, file.deny, file.addedDirs = texts("allow"), texts("ask"), texts("deny"), texts("additionalDirectories")
	file.planDir, _ = top["plansDirectory"].(string)
	file.onlyManaged = top["allowManagedPermissionRulesOnly"] == true
	file.fenced = permissions["blockReadsOutsideWorkingDirectories"] == true
	return file, err
}
