package facts

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/finding"
	"cchost/pdk"
)

// maxFolderFiles is how many files are looked at in a folder that matters as a whole.
const maxFolderFiles = 5000

// reached calls visit for each file beneath root that filter reaches and that
// matters, and for each link that is followed or listed. A folder that matters
// is gone through file by file. visit returns false to stop.
func (s *Survey) reached(root string, filter *pdk.Filter, matters func(name string, isDir bool) bool, visit func(name string, isLink bool) bool) error {
	if s.changes.mayAlterIgnoring() {
		filter = &pdk.Filter{Include: filter.Include, Depth: filter.Depth, Follow: filter.Follow, FilesOnly: filter.FilesOnly}
	}
	going := true
	var failed error
	whole := func(dir string) {
		count := 0
		failed = errors.Join(failed, filepath.WalkDir(dir+"/", func(name string, e fs.DirEntry, err error) error {
			if count++; count > maxFolderFiles {
				return disk.ErrTooLarge
			}
			if err != nil || e.IsDir() && strings.HasSuffix(name, "/.git/objects") {
				return fs.SkipDir
			}
			isLink := e.Type() == fs.ModeSymlink
			isSelected := !e.IsDir() && disk.Selects(&pdk.Filter{Include: filter.Include}, e.Name())
			if isLink || isSelected && matters(name, false) {
				going = visit(name, isLink)
			}
			if !going {
				return fs.SkipAll
			}
			return nil
		}))
	}
	if matters(root, true) {
		whole(root)
		return failed
	}
	err := s.Index.Walk(root, filter, func(e disk.Entry) bool {
		switch {
		case !going:
			return false
		case e.Kind == fs.ModeSymlink:
			going = visit(e.Path, true)
			return false
		case !e.Kind.IsDir():
			going = !matters(e.Path, false) || visit(e.Path, false)
		case e.Name == "objects" && strings.HasSuffix(e.Path, "/.git/objects"), e.Path == "/proc", e.Path == "/sys",
			e.Name == "node_modules" && !filter.Follow && !s.Watched.MayRestrictBeneath(e.Path):
			return false
		case s.mayMatter(e.Name) && matters(e.Path, true):
			whole(e.Path)
			return false
		}
		return going
	})
	return errors.Join(failed, err)
}

// mayListFolder reports whether a listing of dir may hold a folder, or a link to one.
func (s *Survey) mayListFolder(dir disk.Place, filter *pdk.Filter) bool {
	if filter.FilesOnly || !dir.IsDir() {
		return false
	}
	found := disk.Selects(filter, path.Base(dir.Path)) || disk.Selects(filter, ".") || len(s.changes.folders) > 0
	err := s.Index.Walk(dir.Path, filter, func(e disk.Entry) bool {
		mayBeFolder := e.Selected && !e.Kind.IsRegular()
		found = found || mayBeFolder && s.Files.Resolve(e.Path).IsDir()
		return !found
	})
	return found || err != nil
}

// overLimit notes that not all of a tree was looked at. What was not could be anything, so that is never a pass.
func (a *assessment) overLimit(phrase string, err error) {
	a.note(finding.Failure, finding.FailedCheck, phrase+", which was not checked: "+err.Error()).Hint = "Name the folders that matter, or leave the large ones out."
}

// mayMatter saves testing the whole path of most folders.
func (s *Survey) mayMatter(name string) bool {
	return s.Zones.IsNotable(name, true) || s.Watched.RestrictsAny()
}

// mattersToReading reports whether a path is a secret, may spell one out, or is under a rule on reading.
func (s *Survey) mattersToReading(name string, isDir bool) bool {
	if s.Zones.IsSecret(name, isDir) || s.Watched.Restricts(name, false) {
		return true
	}
	return !isDir && s.Zones.CredentialLinesIn(name) != nil
}
