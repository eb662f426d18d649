package gitstate

import (
	"io/fs"
	"path"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"cchost/host/internal/facts/disk"
)

// Committed returns the files of HEAD that matter, by their resolved paths. Links and submodules are not among them.
func (r *Repository) Committed(matters func(name string) bool, deadline time.Time) (map[string]Version, error) {
	if r.usesSHA256() {
		return nil, errSHA256
	}
	s := r.freshSearch(Query{Matters: func(name string) bool { return matters(disk.Join(r.WorkTree, name)) }, Deadline: deadline})
	tree, err := s.resolve("HEAD^{tree}")
	if err != nil {
		return nil, err
	}
	files, err := s.changes(comparison{before: plumbing.ZeroHash, after: tree.hash})
	versions := map[string]Version{}
	for _, file := range files {
		versions[disk.Join(r.WorkTree, file.name)] = Version{Name: file.name, blob: file.after}
	}
	return versions, err
}

// IsOnDisk reports whether the work tree's file has the contents of a stored version, but for its line ends.
func (r *Repository) IsOnDisk(v Version, info fs.FileInfo) bool {
	return info != nil && info.Mode().IsRegular() && r.holds(v.Name, info, v.blob)
}

// maxFolderTime bounds the reading of one folder of HEAD.
const maxFolderTime = 2 * time.Second

// committedBlob returns what HEAD has at a path from the top. That is zero if it has nothing, or cannot be read.
func (r *Repository) committedBlob(name string) plumbing.Hash {
	folder, base := path.Split(name)
	if r.committedIn == nil {
		r.committedIn = map[string]map[string]plumbing.Hash{}
	}
	if r.committedIn[folder] == nil {
		r.committedIn[folder] = r.committedFolder(folder)
	}
	return r.committedIn[folder][base]
}

// committedFolder takes "" or a path that ends in a slash.
func (r *Repository) committedFolder(folder string) map[string]plumbing.Hash {
	s, files := r.freshSearch(Query{Deadline: time.Now().Add(maxFolderTime)}), map[string]plumbing.Hash{}
	top, err := s.resolve("HEAD^{tree}")
	if err != nil {
		return files
	}
	tree := top.hash
	if folder != "" {
		e, err := s.lookUp(tree, folder)
		if err != nil {
			return files
		}
		tree = e.hash()
	}
	entries, err := s.tree(tree)
	for err == nil && len(entries) > 0 {
		var e treeEntry
		if e, entries, err = cutEntry(entries); err == nil {
			files[e.name()] = e.hash()
		}
	}
	return files
}
