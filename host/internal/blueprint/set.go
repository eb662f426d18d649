package blueprint

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
)

// A Set is the plugins that vouch for text in one project. It is safe for concurrent use.
type Set struct{ places []*Place }

// A Place is a folder that holds a trusted plugin, as long as its content has the digest.
type Place struct {
	Trust
	// Dir may be another than the trusted one: a copy, or an update.
	Dir, Digest string
	// Plugin returns what is there now.
	Plugin func() (*Plugin, error)
	index  func() index
}

// Load returns nil if no plugin is trusted. It reads none of them yet.
func Load(read disk.Reader, dirs config.Dirs, project string) (*Set, error) {
	plugins, err := Trusted(read, dirs)
	s := &Set{}
	for _, t := range plugins {
		if t.Project == "" || disk.Within(project, t.Project) {
			s.places = append(s.places, t.Places(read, dirs)...)
		}
	}
	if len(plugins) == 0 { // with any, all projects' scratch writes must be noted
		return nil, err
	}
	return s, nil
}

// Preview returns a set in which only this plugin is trusted.
func Preview(t Trust, p *Plugin) *Set {
	x := newIndex(p, t.values(p.Dir))
	return &Set{[]*Place{{t, p.Dir, p.Digest, func() (*Plugin, error) { return p, nil }, func() index { return x }}}}
}

// Places returns the folders that the plugin may run from: where the agent has it now, or the one that was trusted.
func (t Trust) Places(read disk.Reader, dirs config.Dirs) (places []*Place) {
	var installs []Install
	if t.Install != nil {
		installs, _ = Installed(read, t.Install.AgentDir) // the agent cannot use them either
	}
	for _, install := range installs {
		if install.ID != t.Install.ID {
			continue
		}
		digest := t.Digest
		if t.Follow && install.updates(*t.Install) {
			digest = firstSeen(dirs, install)
		}
		for _, dir := range install.Dirs() {
			places = append(places, t.place(dirs, dir, digest))
		}
	}
	if places == nil {
		places = []*Place{t.place(dirs, t.Dir, t.Digest)}
		if t.Install != nil { // the agent keeps its folder for a while
			places[0].Plugin = func() (*Plugin, error) { return nil, errors.New("it is not installed any more") }
		}
	}
	return places
}

func (t Trust) place(dirs config.Dirs, dir, digest string) *Place {
	type result struct {
		plugin *Plugin
		err    error
	}
	contents := disk.NewCache[string, result](1)
	p := &Place{Trust: t, Dir: dir, Digest: digest, Plugin: func() (*Plugin, error) {
		r := contents.Get("", func(read disk.Reader) (r result) {
			r.plugin, r.err = Read(read, dir)
			return r
		})
		return r.plugin, r.err
	}}
	p.index = sync.OnceValue(func() index {
		x := loadIndex(dirs, dir)
		if x.digest() == digest {
			return x
		}
		if plugin, err := p.Plugin(); err == nil && x.digest() != plugin.Digest {
			x = newIndex(plugin, t.values(dir))
			saveIndex(dirs, dir, x)
		}
		return x
	})
	return p
}

// firstSeen pins an update as it is when cchost first meets it, so that a later edit is noticed. It returns "" if it cannot.
func firstSeen(dirs config.Dirs, install Install) (pinned string) {
	err := disk.Edit(path.Join(dirs.State, "followed", digest(install.ID+" "+install.Revision)), 0o600, func(stored []byte) ([]byte, error) {
		if pinned = string(stored); pinned != "" {
			return stored, nil
		}
		p, err := Read(disk.ReadSettings, install.Copy)
		if err != nil {
			return nil, err
		}
		pinned = p.Digest
		return []byte(pinned), saveSnapshot(dirs, p)
	})
	if err != nil {
		return ""
	}
	return pinned
}

// ErrChanged says that a plugin is not as it was trusted.
var ErrChanged = errors.New("it has changed since it was trusted")

// Verified returns the plugin if it is as it was trusted.
func (p *Place) Verified() (*Plugin, error) {
	plugin, err := p.Plugin()
	if err == nil && plugin.Digest != p.Digest {
		return plugin, ErrChanged
	}
	return plugin, err
}

// Unpinned returns patterns for what can change in the plugins without notice, and so must be protected.
func (s *Set) Unpinned() (patterns []string) {
	if s == nil {
		return nil
	}
	for _, p := range s.places {
		for depth := range bytecodeDepth {
			patterns = append(patterns, p.Dir+strings.Repeat("/*", depth)+"/"+bytecode)
		}
	}
	return slices.Clip(patterns)
}
