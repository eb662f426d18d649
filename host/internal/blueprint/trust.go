package blueprint

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
)

const trustFormat = 1

// TrustFile is where the trusted plugins are listed.
func TrustFile(dirs config.Dirs) string { return path.Join(dirs.Config, "blueprints.json") }

type trustList struct {
	Format  int     `json:"format"`
	Plugins []Trust `json:"plugins"`
}

// A Trust is the user's word for a plugin, as it was when they gave it.
type Trust struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Dir     string `json:"dir"`
	Digest  string `json:"digest"`
	// Project, for a project's own skills, is the only place where they count.
	Project string `json:"project,omitempty"`
	// Install is set for a plugin that the agent has installed. Follow then accepts its updates.
	Install *Install `json:"install,omitempty"`
	Follow  bool     `json:"follow,omitempty"`
}

// NewTrust pins a plugin as it is. install may be nil.
func NewTrust(p *Plugin, install *Install, home string) Trust {
	t := Trust{Name: p.Name, Version: p.Version, Dir: p.Dir, Digest: p.Digest, Install: install}
	if install != nil {
		t.Name = install.ID
		return t
	}
	own, _, _ := strings.Cut(p.Dir, ownFolder+"/skills/")
	if own != p.Dir { // one skill of them
		own += ownFolder
	}
	if parent := path.Dir(own); path.Base(own) == ownFolder && parent != new(disk.Resolver).Resolve(home).Path {
		t.Project = parent
	}
	return t
}

// Replaces reports whether both are for the same plugin.
func (t Trust) Replaces(other Trust) bool {
	if t.Dir == other.Dir {
		return true
	}
	bothInstalled := t.Install != nil && other.Install != nil
	return bothInstalled && t.Install.ID == other.Install.ID && t.Install.AgentDir == other.Install.AgentDir
}

// Trusted lists the plugins that the user has trusted.
func Trusted(read disk.Reader, dirs config.Dirs) ([]Trust, error) {
	list := trustList{Format: trustFormat}
	if err := readJSON(read, TrustFile(dirs), &list); err != nil {
		return nil, err
	} else if list.Format != trustFormat {
		return nil, fmt.Errorf("%s: this cchost reads format %d", TrustFile(dirs), trustFormat)
	}
	return list.Plugins, nil
}

// Encode returns the contents of the [TrustFile] for these plugins.
func Encode(plugins []Trust) []byte {
	data, _ := json.MarshalIndent(trustList{trustFormat, append([]Trust{}, plugins...)}, "", "  ")
	return append(data, '\n')
}

// Change edits the list, one editor at a time.
func Change(dirs config.Dirs, change func([]Trust) []Trust) error {
	return disk.Edit(TrustFile(dirs), 0o600, func([]byte) ([]byte, error) {
		plugins, err := Trusted(disk.ReadSettings, dirs)
		return Encode(change(plugins)), err
	})
}

// Grant stores the trust in a plugin, in place of any earlier one.
func Grant(dirs config.Dirs, t Trust, p *Plugin) error {
	if err := saveSnapshot(dirs, p); err != nil {
		return err
	}
	saveIndex(dirs, p.Dir, newIndex(p, t.values(p.Dir))) // so that the first call need not
	return Change(dirs, func(plugins []Trust) []Trust { return append(slices.DeleteFunc(plugins, t.Replaces), t) })
}

// A Snapshot is what was in a plugin when it was trusted. It only serves to show what has changed.
type Snapshot struct {
	Format int               `json:"format"`
	Files  map[string]string `json:"files"`
	// Blocks has the digests of the blocks' exact text, but for the marked ones.
	Blocks map[string]bool `json:"blocks"`
}

func snapshotFile(dirs config.Dirs, digest string) string {
	return path.Join(dirs.Data, "blueprints", path.Base(digest)+".json")
}

func saveSnapshot(dirs config.Dirs, p *Plugin) error {
	s := Snapshot{trustFormat, p.Files, map[string]bool{}}
	for _, block := range p.Blocks() {
		if !block.Marked {
			s.Blocks[digest(block.Text)] = true
		}
	}
	return disk.Edit(snapshotFile(dirs, p.Digest), 0o600, func([]byte) ([]byte, error) { return json.Marshal(s) })
}

// SnapshotOf returns the plugin as it was with that digest, or an empty one.
func SnapshotOf(dirs config.Dirs, digest string) (s Snapshot) {
	_ = readJSON(disk.ReadSettings, snapshotFile(dirs, digest), &s) // then everything is shown as new
	return s
}

// Has reports whether the block was there.
func (s Snapshot) Has(block Block) bool { return s.Blocks[digest(block.Text)] }

// Changes says what has happened to each file that is not as it was.
func (s Snapshot) Changes(p *Plugin) (changes []string) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(s.Files)), maps.Keys(p.Files))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		switch was, is := s.Files[name], p.Files[name]; {
		case was == "":
			changes = append(changes, "added "+name)
		case is == "":
			changes = append(changes, "removed "+name)
		case was != is:
			changes = append(changes, "changed "+name)
		}
	}
	return changes
}
