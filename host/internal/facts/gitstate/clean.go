package gitstate

import (
	"bytes"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"cchost/host/internal/facts/disk"
)

// maxHashed is how many bytes one call reads to tell whether files are clean.
const maxHashed = 64 << 20

// A FileState says what the index has of a file on disk.
type FileState int

// The states.
const (
	Untracked FileState = iota
	Clean               // git can bring its contents back
	Staged              // only the index has its contents, until the next `git add` or `git reset`
	Changed             // it differs, or that cannot be told
)

// StateOf returns the state of what has a resolved name, and is no folder.
func (r *Repository) StateOf(name string, info fs.FileInfo) FileState {
	x, err := r.index()
	inside, _ := r.relative(name)
	e := x.entry(inside)
	switch {
	case err != nil:
		return Changed
	case e == nil:
		return Untracked
	case !r.isClean(e, info):
		return Changed
	case r.committedBlob(inside) != e.Hash:
		return Staged
	}
	return Clean
}

// isClean ignores the marks that tell git itself not to look at a file.
func (r *Repository) isClean(e *index.Entry, info fs.FileInfo) bool {
	switch {
	case e.Stage != 0 || e.IntentToAdd || e.Mode == filemode.Submodule:
		return false
	case r.isUntouched(e, info) && !r.hasFilters():
		return true
	}
	return r.holds(e.Name, info, e.Hash)
}

// isUntouched reports whether a file is as git last saw it. One that was written in the same tick as the index may not be.
func (r *Repository) isUntouched(e *index.Entry, info fs.FileInfo) bool {
	x, _ := r.index()
	isRacy := !e.ModifiedAt.Before(x.written)
	hasSameSize := int64(e.Size) == info.Size() // git clears it once it finds that a racy entry differs
	return !isRacy && hasSameSize && e.ModifiedAt.Equal(info.ModTime()) && e.CreatedAt.Equal(changeTime(disk.Join(r.WorkTree, e.Name)))
}

// usesFilters reports whether what git stores of a file may be less than what is in it.
func (r *Repository) usesFilters() bool {
	config, err := r.config()
	return err != nil || slices.ContainsFunc(config, func(s Setting) bool { return strings.HasPrefix(s.Key, "filter.") })
}

// holds reports whether a file on disk has a blob's contents, but for its line ends.
func (r *Repository) holds(name string, info fs.FileInfo, blob plumbing.Hash) bool {
	is := func(data []byte) bool { return plumbing.ComputeHash(plumbing.BlobObject, data) == blob }
	name = disk.Join(r.WorkTree, name)
	if info.Mode().Type() == fs.ModeSymlink {
		target, err := os.Readlink(name)
		return err == nil && is([]byte(target))
	}
	if r.hashed += info.Size(); r.hashed > maxHashed {
		return false
	}
	data, err := disk.ReadFile(name, maxHashed)
	return err == nil && (is(data) || is(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
}
