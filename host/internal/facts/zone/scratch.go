package zone

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/platform"
)

// TempFolders are scratch, besides $TMPDIR.
var TempFolders = []string{"/tmp", "/var/tmp", "/var/folders"}

// isOwn reports whether a place is new, or the user's own plain file or folder.
func isOwn(place disk.Place, tempFolder string) bool {
	if place.Info == nil {
		return true
	}
	isPlain := place.IsDir() || place.IsRegular() && platform.HasOneName(place.Info)
	return isPlain && (platform.IsOwn(place.Info) || place.Path == tempFolder)
}

// respellsRoot reports whether a path in a temp folder is the project's, or the home folder's, on a disk that ignores case.
func (m *Map) respellsRoot(name, tempFolder string) bool {
	name = disk.Fold(name)
	return slices.ContainsFunc(m.allRoots(), func(r root) bool {
		return len(r.dir) > len(tempFolder) && r.zone != Scratch && disk.Within(name, r.folded)
	})
}

// maxScratchFiles is how many files a folder may hold and still count as scratch as a whole.
const maxScratchFiles = 20_000

// Contents is what lies beneath a scratch folder that is not scratch itself.
type Contents struct {
	// Work is a project, a home folder or a git work tree.
	Work bool
	// Foreign is that, another user's file, a hard link, or too much to look at.
	Foreign bool
	links   bool
}

// Beneath looks through a place in the scratch zone.
func (m *Map) Beneath(dir disk.Place) (c Contents) {
	if !dir.IsDir() {
		return c
	}
	folded := disk.Fold(dir.Path)
	if slices.ContainsFunc(m.allRoots(), func(r root) bool { return r.zone != Scratch && disk.Within(r.folded, folded) }) {
		return Contents{Work: true, Foreign: true}
	}
	if dir.Info.Mode()&fs.ModeSticky != 0 { // a folder that all users share
		return Contents{Foreign: true}
	}
	count := 0
	err := filepath.WalkDir(dir.Path, func(name string, e fs.DirEntry, err error) error {
		if count++; err != nil || count > maxScratchFiles {
			return cmp.Or(err, disk.ErrTooLarge)
		}
		if c.Work = e.Name() == ".git"; c.Work {
			return fs.SkipAll
		}
		info, err := e.Info()
		if e.Type() == fs.ModeSymlink {
			c.links = true
		} else if err == nil && !isOwn(disk.Place{Path: name, Info: info}, "") {
			c.Foreign = true
		}
		return err
	})
	c.Foreign = c.Foreign || c.Work || err != nil
	return c
}

// OnlyScratch reports whether a change to any file beneath a scratch folder stays in scratch.
func (m *Map) OnlyScratch(dir disk.Place) bool { return m.Beneath(dir) == Contents{} }

// IsTempFolder reports whether a resolved path is a temp folder itself.
func (m *Map) IsTempFolder(name string) bool {
	return slices.Contains(m.allRoots(), newRoot(name, Scratch))
}

// InTemp reports whether a resolved path lies in a temp folder, whoever owns it.
func (m *Map) InTemp(name string) bool { return m.rootOf(name).zone == Scratch }

// TakesScratch reports whether a place is scratch, or another user's folder in which scratch files can be made.
func (m *Map) TakesScratch(place disk.Place) bool {
	return m.Of(disk.Place{Path: place.Path}) == Scratch
}
