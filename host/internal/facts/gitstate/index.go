package gitstate

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/platform"
	"cchost/pdk"
)

// An Index is what git tracks. Calls share it, and must not change it.
type Index struct {
	// Entries are sorted by name. Those of a sparse index include folders, whose names end in a slash.
	Entries []*index.Entry
	written time.Time
}

var indexes = disk.NewCache[string, loaded[*Index]](4)

// Index reads the index.
func (r *Repository) Index() (*Index, error) { return r.index() }

func readIndex(dir string) (*Index, error) {
	return cached(indexes, dir, func(read disk.Reader) (*Index, error) {
		x := &Index{}
		if info, err := os.Stat(dir + "/index"); err == nil {
			x.written = info.ModTime()
		}
		data, err := read(dir + "/index")
		if platform.IsAbsent(err) {
			return x, nil
		}
		if err == nil {
			x.Entries, err = decodeIndex(data, dir, read)
			slices.SortStableFunc(x.Entries, func(a, b *index.Entry) int { return strings.Compare(a.Name, b.Name) })
		}
		if err != nil {
			return x, fmt.Errorf("git's index cannot be read: %w", err)
		}
		return x, nil
	})
}

func decodeIndex(data []byte, dir string, read disk.Reader) ([]*index.Entry, error) {
	var decoded index.Index
	switch err := index.NewDecoder(bytes.NewReader(data)).Decode(&decoded); {
	case errors.Is(err, index.ErrUnknownExtension): // the mark of a split or sparse index, which follows the entries
		return joinShared(decoded.Entries, data, dir, read)
	case err == nil, errors.Is(err, index.ErrInvalidChecksum): // index.skipHash leaves it out
		return decoded.Entries, nil
	default:
		return nil, err
	}
}

// MayTrack reports whether the index may have a file at or beneath a path of the work tree.
func (r *Repository) MayTrack(name string) bool {
	x, err := r.index()
	name, isInside := r.relative(name)
	beneath := x.from(name + "/")
	isFolder := len(beneath) > 0 && strings.HasPrefix(beneath[0].Name, name+"/")
	return err != nil || x.entry(name) != nil || isFolder || isInside && name == ""
}

// entry returns the first with that name, or nil.
func (x *Index) entry(name string) *index.Entry {
	if entries := x.from(name); len(entries) > 0 && entries[0].Name == name {
		return entries[0]
	}
	return nil
}

// near returns the entries among which pathspecs can select. For one plain path of the index that is only a few.
func (x *Index) near(specs pathspecs) []*index.Entry {
	if len(specs.include) != 1 || specs.include[0].pattern != nil {
		return x.Entries
	}
	name := specs.include[0].name
	entries := x.from(name)
	end := sort.Search(len(entries), func(i int) bool { return !strings.HasPrefix(entries[i].Name, name) })
	if end == 0 { // it may lie in a folder of a sparse index
		return x.Entries
	}
	return entries[:end]
}

// from returns the entries from the first whose name is not before the given one.
func (x *Index) from(name string) []*index.Entry {
	at, _ := slices.BinarySearchFunc(x.Entries, name, func(e *index.Entry, name string) int { return strings.Compare(e.Name, name) })
	return x.Entries[at:]
}

// Submodules returns the folders of the submodules whose files a command shows, by its flags or by git's settings.
func (r *Repository) Submodules(c *pdk.Contents) (dirs []string) {
	if !c.Submodules && (r.files.Lstat(r.WorkTree+"/.gitmodules") == nil || !r.entersSubmodules(c.View)) {
		return nil
	}
	x, _ := r.index()
	for _, e := range x.Entries {
		if e.Mode == filemode.Submodule {
			dirs = append(dirs, disk.Join(r.WorkTree, e.Name))
		}
	}
	return dirs
}

func (r *Repository) entersSubmodules(view pdk.View) bool {
	config, _ := r.config()
	if view == pdk.Files {
		return config.isOn("submodule.recurse")
	}
	return view != pdk.Blobs && slices.Contains(config.possible("", "diff.submodule"), "diff")
}
