package disk

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	lru "github.com/hashicorp/golang-lru/v2"

	"cchost/pdk"
)

// Limits of one walk.
const (
	maxFolders  = 100_000
	maxWalkTime = 3 * time.Second
)

// An Index remembers, for each folder, the few entries that matter: folders,
// links, and files with notable or awkward names. A walk of a tree that it
// knows costs one stat a folder. It is safe for concurrent use.
type Index struct {
	notable  func(name string) bool
	listings *lru.Cache[string, *listing]
}

type listing struct {
	stamp   Stamp
	entries []entry
	// ignoreFile is a .gitignore; overrides a file that can undo it for search tools.
	ignoreFile, overrides, repository bool
}

type entry struct {
	name string
	kind fs.FileMode
}

// An Entry is something that a walk reached.
type Entry struct {
	Path, Name string
	// Kind is fs.ModeDir, fs.ModeSymlink or another type.
	Kind fs.FileMode
	// Selected is false for a folder that is only passed through.
	Selected bool
}

// NewIndex returns an index that keeps the files whose names are notable.
func NewIndex(notable func(name string) bool) *Index {
	listings, _ := lru.New[string, *listing](maxFolders)
	return &Index{notable: notable, listings: listings}
}

// Awkward holds the characters that make a name more than one plain word to a shell or to xargs.
const Awkward = " \t\n'\"\\*?["

func (x *Index) list(dir string) (*listing, error) {
	stamp := StampOf(dir)
	if l, ok := x.listings.Get(dir); ok && l.stamp == stamp {
		return l, nil
	}
	l, settled := &listing{stamp: stamp}, stamp.Settled()
	entries, err := readDir(dir)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		name := e.Name()
		l.ignoreFile = l.ignoreFile || name == ".gitignore"
		l.repository = l.repository || name == ".git"
		l.overrides = l.overrides || slices.Contains(overrideFiles, name)
		isOddlyNamed := name[0] == '-' || strings.ContainsAny(name, Awkward)
		if e.Type() != 0 || isOddlyNamed || x.notable(name) {
			l.entries = append(l.entries, entry{name, e.Type()})
		}
	}
	if settled {
		x.listings.Add(dir, l)
	}
	return l, nil
}

type walker struct {
	*Index
	filter   *pdk.Filter
	visit    func(Entry) (enter bool)
	folders  int
	deadline time.Time
	followed map[Stamp]bool
	// exceptions has the patterns with a "!" in the .gitignore files that were met, if the filter leaves out names.
	exceptions []gitignore.Pattern
}

// Walk calls visit for what the index keeps of the entries that filter can
// reach beneath the resolved folder root.
func (x *Index) Walk(root string, filter *pdk.Filter, visit func(Entry) (enter bool)) error {
	w := walker{Index: x, filter: filter, visit: visit, deadline: time.Now().Add(maxWalkTime), followed: map[Stamp]bool{}}
	var ignore ignoreRules
	if filter.SkipIgnored {
		ignore = searchRules(root)
	}
	return w.walk(root, 1, ignore)
}

func (w *walker) walk(dir string, depth int, ignore ignoreRules) error {
	if w.folders++; w.folders > maxFolders || w.folders%64 == 0 && time.Now().After(w.deadline) {
		return ErrTooLarge
	}
	l, err := w.list(dir)
	if err != nil {
		return err
	}
	if w.filter.Follow && w.filter.Depth == 0 {
		if w.followed[l.stamp] {
			return nil
		}
		w.followed[l.stamp] = true
	}
	if w.filter.SkipIgnored {
		ignore = ignore.enter(dir, l.repository, l.ignoreFile, l.overrides)
	}
	if l.ignoreFile && len(w.filter.Exclude)+len(w.filter.Prune) > 0 {
		outer := w.exceptions
		w.exceptions = append(slices.Clip(outer), exceptionsIn(dir)...)
		defer func() { w.exceptions = outer }()
	}
	for _, e := range l.entries {
		full := Join(dir, e.name)
		isDir := e.kind.IsDir()
		if e.kind == fs.ModeSymlink && w.filter.Follow {
			info, err := os.Stat(full)
			isDir = err == nil && info.IsDir()
		}
		filter := w.filterFor(full, e.name, isDir)
		selected := Selects(filter, e.name) && (!isDir || !w.filter.FilesOnly)
		switch {
		case isDir && Prunes(filter, e.name), !isDir && !selected,
			e.kind == fs.ModeSymlink && w.filter.FilesOnly && !w.filter.Follow,
			ignore.skips(w.filter, full, isDir):
			continue
		}
		enter := w.visit(Entry{Path: full, Name: e.name, Kind: e.kind, Selected: selected})
		if enter && isDir && depth != w.filter.Depth {
			if err := w.walk(full, depth+1, ignore); err != nil {
				return err
			}
		}
	}
	return nil
}

// filterFor minds that in ugrep, which Claude Code runs as grep, an exception in .gitignore undoes --exclude.
func (w *walker) filterFor(full, name string, isDir bool) *pdk.Filter {
	if w.exceptions == nil || !certainly(w.filter.Exclude, name) && !certainly(w.filter.Prune, name) {
		return w.filter
	}
	parts := components(full)
	if slices.ContainsFunc(w.exceptions, func(p gitignore.Pattern) bool { return p.Match(parts, isDir) != gitignore.NoMatch }) {
		return &pdk.Filter{Include: w.filter.Include}
	}
	return w.filter
}

// Selects reports whether a file of that name can pass the filter's name tests.
func Selects(f *pdk.Filter, name string) bool {
	possibly := func(glob string) bool {
		return !plain(glob) || MatchStars(strings.ToLower(strings.ReplaceAll(glob, "?", "*")), strings.ToLower(name))
	}
	return (len(f.Include) == 0 || slices.ContainsFunc(f.Include, possibly)) && !certainly(f.Exclude, name)
}

// Prunes reports whether the filter surely leaves out a folder of that name.
func Prunes(f *pdk.Filter, name string) bool { return certainly(f.Prune, name) }

func certainly(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return plain(glob) && MatchStars(glob, name) })
}

func plain(glob string) bool { return pdk.Known(glob) && !strings.ContainsAny(glob, `[\`) }
