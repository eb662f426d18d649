// Package loss tells what would be lost with a file or a folder. It runs no program, and where it cannot tell it assumes the worse.
//
// output.go knows what builds leave behind, and session.go what an agent's own calls have made.
package loss

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/gitstate"
	"cchost/pdk"
)

// Worth is how much it matters if a file is gone.
type Worth int

// The worths, from the least.
const (
	Nothing    Worth = iota // it is absent, or this session made it
	Restorable              // git or a build can bring it back, or it is empty
	Doubtful                // it is probably nobody's work, as a log is
	Work                    // nothing can bring it back
)

// Limits on the files that one call looks at, and on those that a stake lists.
const (
	maxEntries = 100_000
	MaxListed  = 1000
)

// A Stake is what would be lost with some files.
type Stake struct {
	// Worth is that of the most valuable.
	Worth Worth
	// Work lists those that nothing can bring back, up to [MaxListed].
	Work []string
	// Unseen says that there were too many to look at.
	Unseen bool
}

// Note adds one file.
func (s *Stake) Note(name string, worth Worth) {
	s.Worth = max(s.Worth, worth)
	if worth == Work && len(s.Work) < MaxListed && !slices.Contains(s.Work, name) {
		s.Work = append(s.Work, name)
	}
}

// Add adds the files of another stake.
func (s *Stake) Add(other Stake) {
	s.Worth, s.Unseen = max(s.Worth, other.Worth), s.Unseen || other.Unseen
	for _, name := range other.Work {
		s.Note(name, Work)
	}
}

// Doubted returns the stake for files that may well be spared.
func (s Stake) Doubted() Stake { return Stake{Worth: min(s.Worth, Doubtful)} }

// An Appraiser serves one call.
type Appraiser struct {
	Finder gitstate.Finder
	// Tops are the project and the home folder. Their names, and those above them, say nothing of their files.
	Tops []string
	// Session may be nil.
	Session *Session

	folders map[string]*folder
	entries int
}

// A folder is what its files have in common.
type folder struct {
	repo *gitstate.Repository
	kind folderKind
}

func (a *Appraiser) folder(dir string) *folder {
	if f := a.folders[dir]; f != nil {
		return f
	}
	f := &folder{}
	if dir == "/" || slices.Contains(a.Tops, dir) || a.Finder.Files.Lstat(dir+"/.git") != nil {
		f.repo = a.Finder.Find(dir)
	} else {
		*f = *a.folder(path.Dir(dir))
		f.kind = max(f.kind, a.kindOf(dir, f.repo))
		if IsData(dir) && f.kind < cacheFolder { // some databases are folders
			f.kind = plainFolder
		}
	}
	if a.folders == nil {
		a.folders = map[string]*folder{}
	}
	a.folders[dir] = f
	return f
}

// Entry appraises what has a resolved name, without what lies beneath it.
func (a *Appraiser) Entry(name string) (stake Stake) {
	stake.Note(name, a.worth(name, a.Finder.Files.Lstat(name)))
	return stake
}

func (a *Appraiser) worth(name string, info fs.FileInfo) Worth {
	switch {
	case info == nil, a.Session.Made(name, info):
		return Nothing
	case info.IsDir():
		return Restorable
	}
	in := a.folder(path.Dir(name))
	if in.repo != nil {
		switch in.repo.StateOf(name, info) {
		case gitstate.Clean:
			return Restorable
		case gitstate.Staged:
			return Doubtful
		case gitstate.Changed:
			return Work
		}
	}
	worth := untrackedWorth(name, info, in.kind)
	if worth == Work && a.Session.mayHaveMade(name, info) {
		return Doubtful
	}
	return worth
}

// A Selection is some of the files beneath a folder.
type Selection struct {
	*pdk.Filter
	// WholeFolders says that a folder which the filter selects goes with all that is in it.
	WholeFolders bool
	// Spares, if set, tells which entries stay. A folder stays with all that is in it.
	Spares func(name string, isDir bool) bool
}

// Everything selects all of a folder.
func Everything() Selection { return Selection{Filter: &pdk.Filter{}} }

// Tree appraises what a selection reaches from a resolved name.
func (a *Appraiser) Tree(root string, sel Selection) (stake Stake) {
	if sel.OnlyEmpty {
		return Stake{Worth: Restorable}
	}
	if info := a.Finder.Files.Lstat(root); info == nil || !info.IsDir() {
		return a.Entry(root)
	}
	err := filepath.WalkDir(root, func(name string, e fs.DirEntry, err error) error {
		if a.entries++; a.entries > maxEntries {
			return disk.ErrTooLarge
		}
		switch {
		case err != nil:
			stake.Note(name, Work)
		case len(stake.Work) == MaxListed:
			return fs.SkipAll
		case e.IsDir():
			return a.enter(root, name, sel, &stake)
		case e.Type() == fs.ModeSymlink && sel.Follow:
			stake.Note(name, Doubtful)
		case disk.Selects(sel.Filter, e.Name()) && (sel.Spares == nil || !sel.Spares(name, false)):
			stake.Note(name, a.selectedWorth(name, e, sel))
		}
		return nil
	})
	if err != nil {
		stake.Worth, stake.Unseen = Work, true
	}
	return stake
}

func (a *Appraiser) selectedWorth(name string, e fs.DirEntry, sel Selection) Worth {
	info, err := e.Info()
	if err != nil {
		return Work
	}
	worth := a.worth(name, info)
	if worth == Work && sel.probablySkips(name, false) {
		return Doubtful
	}
	return worth
}

// probablySkips goes by what search tools leave out, which their settings can change.
func (sel Selection) probablySkips(name string, isDir bool) bool {
	return sel.SkipHidden && path.Base(name)[0] == '.' || sel.SkipIgnored && disk.Ignored(name, isDir)
}

// enter returns [fs.SkipDir] if it has appraised a folder as a whole, or if nothing in it is reached.
func (a *Appraiser) enter(root, dir string, sel Selection, stake *Stake) error {
	base, depth := path.Base(dir), strings.Count(dir[len(root):], "/")
	isSelected := disk.Selects(sel.Filter, base) || dir == root && disk.Selects(sel.Filter, ".")
	in := a.folder(dir)
	switch {
	case dir != root && (disk.Prunes(sel.Filter, base) || sel.Spares != nil && sel.Spares(dir, true)):
	case dir != root && sel.probablySkips(dir, true):
		stake.Note(dir, Doubtful)
	case in.kind >= cacheFolder && (in.repo == nil || !in.repo.MayTrack(dir)):
		stake.Note(dir, in.kind.worth())
	case sel.WholeFolders && isSelected && !sel.FilesOnly:
		stake.Add(a.Tree(dir, Everything()))
	case len(sel.Include) == 0 && (base == ".git" || in.kind != plainFolder && a.Finder.Open(dir) != nil):
		stake.Note(dir, Work)
	case sel.Depth == 0 || depth < sel.Depth:
		stake.Add(a.Entry(dir))
		return nil
	}
	return fs.SkipDir
}

// IsToolsOwn reports whether a resolved folder is, or lies in, one that programs alone fill.
func (a *Appraiser) IsToolsOwn(dir string) bool { return a.folder(dir).kind >= cacheFolder }
