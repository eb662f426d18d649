package claude

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/index"
	"github.com/tidwall/gjson"

	"cchost/host/internal/facts/disk"
)

const localSettings = ".claude/settings.local.json"

// A workspace tells the user's own settings from those that came with a repository.
type workspace struct {
	settingsKey
	read  disk.Reader
	files disk.Resolver
}

// mayGrant reports whether a file's allow rules and added folders count. Like the agent,
// cchost takes them from a repository only once the user has accepted the agent's trust dialog.
func (w *workspace) mayGrant(from source) bool {
	// A project can set variables for hooks, and so name a folder of its own as the user's.
	moved := disk.Within(w.files.Resolve(w.configDir).Path, w.project)
	switch {
	case from.scope == managedScope:
		return true
	case moved:
		return false
	case from.scope == userScope:
		return true
	}
	state, _ := w.read(w.stateFile)
	accepted := gjson.GetBytes(state, "projects."+gjson.Escape(w.root())+".hasTrustDialogAccepted").Type == gjson.True
	return accepted || from.scope == localScope && w.untracked(from.name)
}

// root returns the folder under which the agent keeps its trust and saved rules:
// the top of the repository, and for a worktree that of the main checkout.
func (w *workspace) root() string {
	top := w.files.WorkTree(w.dir)
	if top == "" || w.project == "" {
		return w.dir
	}
	return cmp.Or(disk.ConfirmedCheckout(disk.ReadSettings, top), top)
}

// untracked reports whether a file is sure not to have come with a repository.
func (w *workspace) untracked(name string) bool {
	top := w.files.WorkTree(path.Dir(name))
	if w.files.Resolve(name).Path != name {
		return false
	} else if top == "" {
		return true
	}
	var tracked index.Index
	data, err := w.read(top + "/.git/index")
	if err != nil || index.NewDecoder(bytes.NewReader(data)).Decode(&tracked) != nil {
		return false
	}
	return !slices.ContainsFunc(tracked.Entries, func(e *index.Entry) bool { return strings.EqualFold(top+"/"+e.Name, name) })
}
