package gitstate

import (
	"bytes"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

var emptyTree = plumbing.NewHash("4b825dc642cb6eb9a060e54bf8d69288fbee4904")

// A treeEntry is one record of a tree: a mode, a blank, a name, a NUL and a hash. Nil is no entry.
type treeEntry []byte

// cutEntry splits off a tree's first entry.
func cutEntry(tree []byte) (first treeEntry, rest []byte, err error) {
	if len(tree) == 0 {
		return nil, nil, nil
	}
	nul := bytes.IndexByte(tree, 0)
	end := nul + 1 + len(plumbing.ZeroHash)
	if nul < 0 || end > len(tree) {
		return nil, nil, errBadObject
	}
	return tree[:end], tree[end:], nil
}

func (e treeEntry) isFolder() bool {
	return bytes.HasPrefix(bytes.TrimLeft(e, "0"), []byte("40000 "))
}

func (e treeEntry) isFile() bool { return bytes.HasPrefix(bytes.TrimLeft(e, "0"), []byte("100")) }

// name ends in a slash for a folder, which gives git's order.
func (e treeEntry) name() string {
	_, name, _ := bytes.Cut(e[:len(e)-len(plumbing.ZeroHash)-1], []byte(" "))
	if e.isFolder() {
		return string(name) + "/"
	}
	return string(name)
}

func (e treeEntry) hash() plumbing.Hash {
	if e == nil {
		return plumbing.ZeroHash
	}
	return plumbing.Hash(e[len(e)-len(plumbing.ZeroHash):])
}

// blob is zero for a link or a submodule, which have no contents to show.
func (e treeEntry) blob() plumbing.Hash {
	if !e.isFile() {
		return plumbing.ZeroHash
	}
	return e.hash()
}

func (s *search) tree(hash plumbing.Hash) ([]byte, error) {
	if hash.IsZero() || hash == emptyTree {
		return nil, nil
	}
	c, err := s.object(hash)
	return c.data, err
}

// A difference is a name whose entries in two trees are not the same.
type difference struct {
	name          string
	before, after treeEntry
}

func (d difference) isFolder() bool { return strings.HasSuffix(d.name, "/") }

// differences compares the top level of two trees, either of which may be zero.
func (s *search) differences(before, after plumbing.Hash) (found []difference, err error) {
	left, err := s.tree(before)
	if err != nil {
		return nil, err
	}
	right, err := s.tree(after)
	for err == nil && len(left)+len(right) > 0 {
		a, restA, errA := cutEntry(left)
		if a != nil && bytes.HasPrefix(right, a) {
			left, right = restA, right[len(a):]
			continue
		}
		b, restB, errB := cutEntry(right)
		switch {
		case errA != nil || errB != nil:
			err = errBadObject
		case b == nil || a != nil && a.name() < b.name():
			found, left = append(found, difference{a.name(), a, nil}), restA
		case a == nil || b.name() < a.name():
			found, right = append(found, difference{b.name(), nil, b}), restB
		default:
			found, left, right = append(found, difference{a.name(), a, b}), restA, restB
		}
	}
	return found, err
}

// A change is a file that matters, and whose contents differ between two trees. A zero hash is no file.
type change struct {
	name          string
	before, after plumbing.Hash
}

// A comparison is of two trees at a folder, which is "" or ends in a slash.
type comparison struct {
	folder        string
	before, after plumbing.Hash
}

const maxPath = 4096

// changes returns the files that matter and differ. With a zero tree before, that is all that matter.
func (s *search) changes(c comparison) (found []change, err error) {
	if known, ok := s.Memo.changes[c]; ok || c.before == c.after {
		return known, nil
	}
	if len(c.folder) > maxPath {
		return nil, errBadObject
	}
	differences, err := s.differences(c.before, c.after)
	if err != nil {
		return nil, err
	}
	for _, d := range differences {
		name := c.folder + d.name
		if d.isFolder() {
			beneath, err := s.changes(comparison{name, d.before.hash(), d.after.hash()})
			if err != nil {
				return nil, err
			}
			found = append(found, beneath...)
		} else if d.before.blob() != d.after.blob() && s.matters(name) {
			found = append(found, change{name, d.before.blob(), d.after.blob()})
		}
	}
	// The next commit has most of the same folders, but a pair of folders is rarely compared twice.
	if c.folder == "" || c.before.IsZero() {
		s.Memo.changes[c] = found
	}
	return found, nil
}

type pathComparison struct {
	pathspecs     string
	before, after plumbing.Hash
}

// touchesPaths reports whether two trees differ in any file of the pathspecs.
func (s *search) touchesPaths(before, after plumbing.Hash) (differs bool, err error) {
	key := pathComparison{s.paths.text, before, after}
	differs, ok := s.Memo.touches[key]
	if !ok {
		if differs, err = s.differsInPaths(comparison{"", before, after}); err == nil {
			s.Memo.touches[key] = differs
		}
	}
	return differs, err
}

func (s *search) differsInPaths(c comparison) (bool, error) {
	if len(c.folder) > maxPath {
		return false, errBadObject
	}
	differences, err := s.differences(c.before, c.after)
	for _, d := range differences {
		name := c.folder + d.name
		if !d.isFolder() && s.paths.match(name) {
			return true, nil
		}
		if d.isFolder() && s.paths.mayEnter(name) {
			if differs, err := s.differsInPaths(comparison{name, d.before.hash(), d.after.hash()}); differs || err != nil {
				return differs, err
			}
		}
	}
	return false, err
}

// lookUp returns the entry at a path of a tree.
func (s *search) lookUp(tree plumbing.Hash, name string) (treeEntry, error) {
	first, rest, _ := strings.Cut(name, "/")
	entries, err := s.tree(tree)
	for err == nil && len(entries) > 0 {
		var e treeEntry
		switch e, entries, err = cutEntry(entries); {
		case err != nil || strings.TrimSuffix(e.name(), "/") != first:
		case rest == "":
			return e, nil
		case e.isFolder():
			return s.lookUp(e.hash(), rest)
		}
	}
	if err == nil {
		err = errMissing
	}
	return nil, err
}
