package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"cchost/host/internal/facts/disk"
)

const (
	trustFile   = "trust.json"
	trustFormat = 1
)

type trust struct {
	Format int `json:"format"`
	// Projects is keyed by resolved path.
	Projects map[string]Grant `json:"projects"`
}

// A Grant is what a project is trusted with.
type Grant struct {
	// Tasks lets its edits and tasks run unasked.
	Tasks bool `json:"tasks,omitempty"`
	// Config is the digest of its checkers.toml as it was trusted.
	Config string `json:"config,omitempty"`
}

// Grants returns what each project is trusted with.
func Grants(dirs Dirs) (map[string]Grant, error) {
	t, err := readTrust(disk.ReadSettings, dirs)
	return t.Projects, err
}

// trustHolders returns the folders whose trust holds in a folder beneath top: itself, and in a linked worktree its twin in the main checkout.
func trustHolders(read disk.Reader, top, folder string) []string {
	if main := disk.ConfirmedCheckout(read, top); main != "" {
		return []string{main + folder[len(top):], folder}
	}
	return []string{folder}
}

func readTrust(read disk.Reader, dirs Dirs) (trust, error) {
	name := path.Join(dirs.Config, trustFile)
	data, err := read(name)
	if errors.Is(err, fs.ErrNotExist) {
		data, err = nil, nil
	}
	if err != nil {
		return trust{}, err
	}
	return parseTrust(name, data)
}

func parseTrust(name string, data []byte) (trust, error) {
	t := trust{Format: trustFormat, Projects: map[string]Grant{}}
	if data == nil {
		return t, nil
	}
	if err := json.Unmarshal(data, &t); err != nil {
		return trust{}, fmt.Errorf("%s: %w", name, err)
	}
	if t.Format != trustFormat || t.Projects == nil {
		return trust{}, fmt.Errorf("%s: this cchost reads format %d", name, trustFormat)
	}
	return t, nil
}

// ChangeTrust changes what a project is trusted with.
func ChangeTrust(dirs Dirs, project string, change func(*Grant)) error {
	return changeTrust(disk.Edit, dirs, project, change)
}

func changeTrust(edit editor, dirs Dirs, project string, change func(*Grant)) error {
	name := path.Join(dirs.Config, trustFile)
	return edit(name, 0o600, func(data []byte) ([]byte, error) {
		t, err := parseTrust(name, data)
		if err != nil {
			return nil, err
		}
		grant := t.Projects[project]
		if change(&grant); grant == (Grant{}) {
			delete(t.Projects, project)
		} else {
			t.Projects[project] = grant
		}
		data, err = json.MarshalIndent(t, "", "  ")
		return append(data, '\n'), err
	})
}
