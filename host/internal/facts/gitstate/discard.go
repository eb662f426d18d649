package gitstate

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"cchost/host/internal/facts/disk"
	"cchost/pdk"
)

// maxRestored bounds the files that are looked at for one discard.
const maxRestored = 100_000

// Discarded is what a discard comes to. Its paths are absolute.
type Discarded struct {
	// Replaced has what is on disk now, other than clean files, and would be gone.
	Replaced []string
	// Stored has the files of which a version that is only staged or stashed would be gone.
	Stored []string
	// Written has every file that would be written or removed.
	Written []string
	// Commits counts those that no ref would lead to.
	Commits int
}

// A Discarder tells what a command in one folder would throw away.
type Discarder struct {
	search *search
	// Doomed has the branches that the same call deletes, which therefore keep nothing.
	Doomed []string
	Discarded
}

// NewDiscarder takes the resolved folder that the command runs in.
func (r *Repository) NewDiscarder(dir string, deadline time.Time) (*Discarder, error) {
	if r.usesSHA256() {
		return nil, errSHA256
	}
	q := Query{WorkingDir: dir, Matters: func(string) bool { return true }, Deadline: deadline}
	return &Discarder{search: r.freshSearch(q)}, nil
}

// Restore adds what giving files a stored version does.
func (d *Discarder) Restore(discard *pdk.Discard) error {
	s := d.search
	x, err := s.index()
	if err != nil {
		return err
	}
	s.paths = s.pathspecs(s.folder, discard.Names)
	source, committed, err := d.versions(discard)
	if err != nil {
		return err
	}
	config, err := s.config()
	looked := 0
	for _, e := range x.near(s.paths) {
		if !s.paths.match(e.Name) && (e.Mode != filemode.Dir || !s.paths.mayEnter(e.Name)) {
			continue
		}
		name, stored := disk.Join(s.WorkTree, e.Name), e.Hash
		if source != nil {
			stored = source[e.Name]
			delete(source, e.Name)
		}
		isSubmodule := e.Mode == filemode.Submodule
		if looked++; looked > maxRestored || e.Mode == filemode.Dir || isSubmodule && (stored != e.Hash || config.isOn("submodule.recurse")) {
			return errUnknown
		}
		if discard.Staged && e.Hash != stored && e.Hash != committed[e.Name] && !e.IntentToAdd {
			d.Stored = append(d.Stored, name)
		}
		switch info, _ := os.Lstat(name); {
		case isSubmodule:
		case info == nil || !s.isClean(e, info):
			d.overwrite(name)
		case stored != e.Hash || discard.Removes:
			d.Written = append(d.Written, name)
		}
	}
	for name := range source {
		if !discard.Removes {
			d.overwrite(disk.Join(s.WorkTree, name))
		}
	}
	return err
}

// overwrite minds that git also removes a file that stands where it needs a folder.
func (d *Discarder) overwrite(name string) {
	d.Written = append(d.Written, name)
	for at := name; at != d.search.WorkTree; at = path.Dir(at) {
		if info := d.search.files.Lstat(at); info != nil && (at == name || !info.IsDir()) {
			d.Replaced = append(d.Replaced, at)
		}
	}
}

// versions returns the selected files of the source, which are nil for the index, and those of HEAD if the index is replaced.
func (d *Discarder) versions(discard *pdk.Discard) (source, committed map[string]plumbing.Hash, err error) {
	if discard.Source == "" {
		return nil, nil, nil
	}
	source, err = d.search.filesOf(discard.Source)
	isPathspec := slices.Contains(discard.Names, discard.Source) && d.search.MayTrack(path.Join(d.search.WorkingDir, discard.Source))
	switch {
	case errors.Is(err, errMissing) && isPathspec:
		return nil, nil, nil
	case err != nil || !discard.Staged || discard.Source == "HEAD":
		return source, nil, err
	}
	committed, err = d.search.filesOf("HEAD")
	return source, committed, err
}

// filesOf returns the files of a revision that the pathspecs select.
func (s *search) filesOf(revision string) (map[string]plumbing.Hash, error) {
	o, err := s.resolve(revision)
	if err == nil {
		o, err = s.treeOf(o)
	}
	if err != nil || o.kind != plumbing.TreeObject {
		return nil, cmp.Or(err, errUnknown)
	}
	files := map[string]plumbing.Hash{}
	return files, s.listTree("", o.hash, files)
}

func (s *search) listTree(folder string, tree plumbing.Hash, files map[string]plumbing.Hash) error {
	if len(folder) > maxPath || len(files) > maxRestored {
		return ErrTooLarge
	}
	entries, err := s.tree(tree)
	for err == nil && len(entries) > 0 {
		var e treeEntry
		if e, entries, err = cutEntry(entries); err != nil {
			break
		}
		switch name := folder + e.name(); {
		case slices.Contains([]string{".", "..", ""}, strings.TrimSuffix(e.name(), "/")):
			return errBadObject
		case e.isFolder() && s.paths.mayEnter(name):
			err = s.listTree(name, e.hash(), files)
		case !e.isFolder() && s.paths.match(name):
			files[name] = e.hash()
		}
	}
	return err
}

// ReplaceIgnored adds the ignored files that revisions track, which git overwrites without a word. It passes over a revision that it cannot read.
func (d *Discarder) ReplaceIgnored(revisions []string) {
	s := d.search
	head, _ := s.resolve("HEAD^{tree}")
	for _, revision := range revisions {
		if revision == "-" {
			revision = "@{-1}"
		}
		other, err := s.resolve(revision + "^{tree}")
		if err != nil { // git makes a branch of the remote's
			other, err = s.resolve("refs/remotes/origin/" + revision + "^{tree}")
		}
		if err != nil {
			continue
		}
		changes, _ := s.changes(comparison{"", head.hash, other.hash})
		for _, c := range changes {
			if !c.before.IsZero() || c.after.IsZero() {
				continue
			}
			name := disk.Join(s.WorkTree, c.name)
			if info := s.files.Lstat(name); info != nil && disk.Ignored(name, info.IsDir()) && !s.holds(c.name, info, c.after) {
				d.Replaced = append(d.Replaced, name)
			}
		}
	}
}

// Abort adds the edits that giving up a merge, a pick or a rebase can drop. A file that still has conflict markers counts as git's own.
func (d *Discarder) Abort() error {
	s := d.search
	has := func(name string) bool { return s.files.Lstat(s.Dir+"/"+name) != nil }
	if !slices.ContainsFunc([]string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"}, has) {
		return nil
	}
	err := d.Restore(&pdk.Discard{})
	d.Replaced = slices.DeleteFunc(d.Replaced, func(name string) bool {
		data, _ := disk.ReadFile(name, maxFile)
		return bytes.Contains(data, []byte("\n>>>>>>> "))
	})
	return err
}

// Spares returns the test for what git clean leaves: all but the untracked files that it is told to remove.
func (d *Discarder) Spares(discard *pdk.Discard) (func(name string, isDir bool) bool, error) {
	s := d.search
	x, err := s.index()
	names := discard.Names
	if len(names) == 0 {
		names = []string{"."}
	}
	specs := s.pathspecs(s.folder, names)
	return func(name string, isDir bool) bool {
		inside, _ := s.relative(name)
		e := x.entry(inside)
		isTracked := e != nil && (!isDir || e.Mode == filemode.Submodule)
		isSelected := isDir && specs.mayEnter(inside+"/") || !isDir && specs.match(inside)
		return isTracked || inside == ".git" || !isSelected || !discard.Ignored && disk.Ignored(name, isDir)
	}, err
}

// Leave adds the commits that only the refs lead to, once they are gone or point at another revision. That may be "".
func (d *Discarder) Leave(refs []string, revision string) error {
	s := d.search
	var left, kept []plumbing.Hash
	for _, ref := range refs {
		_, hash, err := s.follow(ref)
		if err == nil {
			left = append(left, hash)
		} else if !errors.Is(err, errMissing) {
			return err
		}
	}
	gone := slices.Clone(refs)
	for _, branch := range d.Doomed {
		gone = append(gone, heads+branch)
	}
	for _, ref := range gone {
		target, _, _ := s.follow(ref)
		gone = append(gone, target)
	}
	others, err := s.refsUnder("refs/")
	for _, ref := range others {
		lasts := strings.HasPrefix(ref, heads) || strings.HasPrefix(ref, tags) || strings.HasPrefix(ref, "refs/remotes/")
		target, hash, err := s.follow(ref)
		// A disk may take a name in another letter case for the same.
		isGone := slices.ContainsFunc(gone, func(name string) bool { return strings.EqualFold(name, target) })
		if lasts && err == nil && !isGone {
			kept = append(kept, hash)
		}
	}
	if revision != "" {
		o, failed := s.resolve(revision)
		kept, err = append(kept, o.hash), errors.Join(err, failed)
	}
	left = slices.DeleteFunc(left, func(hash plumbing.Hash) bool { return slices.Contains(kept, hash) })
	if err != nil || len(left) == 0 {
		return err
	}
	if kept, err = s.commitsAmong(kept); err != nil {
		return err
	}
	sides, err := s.paint(kept, left, false)
	for _, from := range sides {
		if from == fromRight {
			d.Commits++
		}
	}
	return err
}

// DeleteBranches adds the commits that only those branches have.
func (d *Discarder) DeleteBranches(names []string) error {
	var refs []string
	for _, name := range names {
		if !pdk.Known(name) || name == "-" || plumbing.ReferenceName(heads+name).Validate() != nil || strings.Contains(name, "@") {
			return errUnknown
		}
		refs = append(refs, heads+name)
	}
	return d.Leave(refs, "")
}

// DropStashes adds the stashed versions that are not on disk too. With no names it drops all.
func (d *Discarder) DropStashes(names []string) error {
	s := d.search
	if _, _, err := s.follow("refs/stash"); errors.Is(err, errMissing) {
		return nil
	}
	if len(names) != 1 {
		return errUnknown
	}
	stash, err := s.resolve(names[0])
	if err != nil {
		return err
	}
	c, err := s.commit(stash.hash)
	if err != nil || len(c.parents) < 2 {
		return cmp.Or(err, errUnknown)
	}
	base, err := s.commit(c.parents[0])
	for _, hash := range append([]plumbing.Hash{c.hash}, c.parents[1:]...) { // the work tree, the index, and untracked files
		part, failed := s.commit(hash)
		changes, failedToo := s.changes(comparison{"", base.tree, part.tree})
		err = errors.Join(err, failed, failedToo)
		for _, change := range changes {
			info := s.onDisk(change.name)
			if !change.after.IsZero() && (info == nil || !s.holds(change.name, info, change.after)) {
				d.Stored = append(d.Stored, disk.Join(s.WorkTree, change.name))
			}
		}
	}
	return err
}

// HasWorkTreeEnding reports whether git could take a name for the end of a work tree's path, but for one.
func (r *Repository) HasWorkTreeEnding(name, except string) bool {
	return slices.ContainsFunc(r.ownDirs(), func(own string) bool {
		other := path.Dir(Pointer(r.files, own+"/gitdir", ""))
		return other != except && strings.HasSuffix(strings.ToLower(other), "/"+strings.ToLower(strings.TrimPrefix(name, "/")))
	})
}
