package gitstate

import (
	"io/fs"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"cchost/host/internal/facts/disk"
)

// Committed returns the files of HEAD that matter, by their resolved paths. Links and submodules are not among them.
func (r *Repository) Committed(matters func(name string) bool, deadline time.Time) (map[string]Version, error) {
	if r.usesSHA256() {
		return nil, errSHA256
	}
	q := Query{Matters: func(name string) bool { return matters(disk.Join(r.WorkTree, name)) }, Memo: &Memo{}, Deadline: deadline}
	q.Memo.makeRoom()
	s := &search{Repository: r, Query: q, shallow: sync.OnceValue(r.shallowCommits), replaces: sync.OnceValue(r.replacesObjects)}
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
