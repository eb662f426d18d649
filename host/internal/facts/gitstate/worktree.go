package gitstate

import (
	"io/fs"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/platform"
	"cchost/pdk"
)

// Pending is what the work tree has besides git's files, and what the rest of the command does to the repository.
type Pending struct {
	// NewFiles returns the paths, from the top, of the files on disk that matter and that are not ignored.
	NewFiles func() ([]string, error)
	// Alters tells whether the command may change a file on disk, and whether it surely does so first.
	Alters  func(name string) (may, surely bool)
	Updates []Update
}

// An Update is a change to the repository by another part of the command.
type Update struct {
	pdk.Update
	Dir string
	// Earlier says that it comes first, and not merely that it may.
	Earlier bool
}

func (p Pending) commits() bool {
	return slices.ContainsFunc(p.Updates, func(u Update) bool { return u.Commits })
}

func (p Pending) moves() bool {
	return slices.ContainsFunc(p.Updates, func(u Update) bool { return u.Moves })
}

// tracked returns the entries of the index that matter.
func (s *search) tracked() ([]*index.Entry, error) {
	x, err := s.index()
	if err != nil || s.Memo.index == x {
		return s.Memo.entries, err
	}
	var entries []*index.Entry
	for _, e := range x.Entries {
		if e.Mode == filemode.Dir {
			files, err := s.changes(comparison{folder: e.Name, after: e.Hash})
			if err != nil {
				return nil, err
			}
			for _, file := range files {
				entries = append(entries, &index.Entry{Name: file.name, Hash: file.after, Mode: filemode.Regular, SkipWorktree: true})
			}
		} else if e.Mode != filemode.Submodule && s.matters(e.Name) {
			entries = append(entries, e)
		}
	}
	s.Memo.index, s.Memo.entries = x, entries
	return entries, nil
}

// eachTracked visits the entries that matter and that the pathspecs select.
func (s *search) eachTracked(visit func(*index.Entry)) error {
	entries, err := s.tracked()
	s.usesIndex = true
	if err != nil {
		return err
	}
	for _, e := range entries {
		if s.paths.match(e.Name) {
			visit(e)
		}
	}
	return nil
}

func blobOf(e *index.Entry) plumbing.Hash {
	if e.Mode == filemode.Symlink || e.IntentToAdd {
		return plumbing.ZeroHash
	}
	return e.Hash
}

func (s *search) onDisk(name string) fs.FileInfo {
	if info := s.files.Lstat(disk.Join(s.WorkTree, name)); info != nil && info.Mode().IsRegular() {
		return info
	}
	return nil
}

func (s *search) showOnDisk(name string) {
	if s.onDisk(name) != nil && s.paths.match(name) {
		s.add(Version{Name: name, OnDisk: true})
	}
}

// showTracked shows every file of the index, as it is there or on disk.
func (s *search) showTracked() error {
	return s.eachTracked(func(e *index.Entry) {
		if !s.Staged {
			s.showOnDisk(e.Name)
		}
		// Git may be told to assume that a file is unchanged.
		if s.Staged || s.guessing || e.SkipWorktree || s.isModified(e) {
			s.showBlob(e.Name, blobOf(e))
		}
	})
}

// isModified reports whether a file on disk differs from its entry. Contents that a filter changes count as modified once the file is touched.
func (s *search) isModified(e *index.Entry) bool {
	info := s.onDisk(e.Name)
	switch {
	case e.SkipWorktree && (info == nil || !s.isSparse()):
		return false
	case info == nil:
		return !blobOf(e).IsZero()
	case e.Stage != 0 || blobOf(e).IsZero():
		return true
	case s.isUntouched(e, info):
		return false
	}
	data, err := s.Read(Version{Name: e.Name, OnDisk: true}, maxFile)
	return err != nil || plumbing.ComputeHash(plumbing.BlobObject, data) != e.Hash
}

func changeTime(name string) time.Time {
	changed, _ := platform.ChangeTime(name) // that of a missing file is no entry's
	return changed
}

// isSparse reports whether git looks at a file that it was told to skip, if it is there.
func (s *search) isSparse() bool {
	config, err := s.config()
	return err != nil || config.isOn("core.sparsecheckout")
}

// showIfModified shows both versions of a file that differs on disk, or will.
func (s *search) showIfModified(e *index.Entry) {
	may, surely := s.Alters(e.Name)
	surely = surely || s.isModified(e)
	if may || surely {
		defer s.guessIf(!surely)()
		s.showBlob(e.Name, blobOf(e))
		s.showOnDisk(e.Name)
	}
}

func (s *search) showUnstaged() error {
	if err := s.eachTracked(s.showIfModified); err != nil || !s.Untracked {
		return err
	}
	return s.showUntracked(pathspecs{})
}

func (s *search) showUntracked(among pathspecs) error {
	names, err := s.NewFiles()
	if err != nil {
		return err
	}
	entries, err := s.tracked()
	isTracked := map[string]bool{}
	for _, e := range entries {
		isTracked[e.Name] = true
	}
	for _, name := range names {
		if !isTracked[name] && among.match(name) {
			s.showOnDisk(name)
		}
	}
	return err
}

// showUncommitted compares a tree with the index, or through it with the work tree.
func (s *search) showUncommitted(tree plumbing.Hash) error {
	if err := s.showStaged(tree, !s.Staged); err != nil || s.Staged {
		return err
	}
	return s.showUnstaged()
}

func (s *search) showStaged(tree plumbing.Hash, andOnDisk bool) error {
	files, err := s.changes(comparison{after: tree})
	if err != nil {
		return err
	}
	committed, same := map[string]plumbing.Hash{}, map[string]bool{}
	for _, file := range files {
		committed[file.name] = file.after
	}
	err = s.eachTracked(func(e *index.Entry) {
		if same[e.Name] = e.Stage == 0 && blobOf(e) == committed[e.Name]; same[e.Name] {
			return
		}
		s.showBlob(e.Name, blobOf(e))
		if andOnDisk {
			s.showOnDisk(e.Name)
		}
	})
	for _, file := range files {
		if !same[file.name] {
			s.showBlob(file.name, file.after)
		}
	}
	return err
}

// showPending shows what other parts of the command stage or commit, if the view can have it.
func (s *search) showPending(unknownView bool) error {
	usesIndex := s.usesIndex || unknownView
	if !usesIndex && (!s.commits() || s.View == pdk.Blobs) {
		return nil
	}
	for _, u := range s.Updates {
		if err := s.showUpdate(u); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) showUpdate(u Update) error {
	// Staging takes a change out of a plain diff.
	isPlainDiff := s.View == pdk.Changes && !s.Staged && len(s.Revisions)+len(s.Operands) == 0
	defer s.guessIf(!u.Earlier || isPlainDiff)()
	if u.Commits && !isPlainDiff {
		head, err := s.resolve("HEAD")
		if err == nil {
			head, err = s.treeOf(head)
		}
		defer s.guessIf(err != nil)()
		if err := s.showStaged(head.hash, false); err != nil {
			return err
		}
	}
	if len(u.Stages) == 0 {
		return nil
	}
	folder, _ := s.relative(u.Dir)
	staged := s.pathspecs(folder, u.Stages)
	defer s.guessIf(staged.vague)()
	err := s.eachTracked(func(e *index.Entry) {
		if staged.match(e.Name) {
			s.showIfModified(e)
		}
	})
	if err != nil || !u.StagesNew {
		return err
	}
	return s.showUntracked(staged)
}

// Tracked returns the paths of the index's links, and of its files that matter.
func (r *Repository) Tracked(q Query) (names []string, err error) {
	if r.usesSHA256() {
		return nil, errSHA256
	}
	q.Memo.mu.Lock()
	defer q.Memo.mu.Unlock()
	q.Memo.makeRoom()
	entries, err := (&search{Repository: r, Query: q}).tracked()
	x, _ := r.index()
	for _, e := range x.Entries {
		if e.Mode == filemode.Symlink {
			names = append(names, e.Name)
		}
	}
	for _, e := range entries {
		names = append(names, e.Name)
	}
	return names, err
}
