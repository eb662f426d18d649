package gitstate

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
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
	// Entries of a sparse index include folders, whose names end in a slash.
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
	name, _ = r.relative(name)
	return err != nil || slices.ContainsFunc(x.Entries, func(e *index.Entry) bool { return strings.HasPrefix(e.Name+"/", name+"/") })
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
