package policy

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
)

// TempFolders are scratch, besides $TMPDIR.
var TempFolders = []string{"/tmp", "/var/tmp", "/var/folders"}

// isOwn reports whether a place is new, or the user's own plain file or folder.
func isOwn(place disk.Place, tempFolder string) bool {
	if place.Info == nil {
		return true
	}
	stat, ok := place.Info.Sys().(*syscall.Stat_t)
	return ok && (int(stat.Uid) == os.Getuid() || place.Path == tempFolder) && (place.IsDir() || place.Info.Mode().IsRegular() && stat.Nlink == 1)
}

// isFresh reports whether a path is, or lies in, something that mktemp has just made.
func (j *judge) isFresh(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		before, h, after, found := steps.CutHole(part)
		return found && before+after == "" && j.Origin(h).Fresh
	})
}

// respellsRoot reports whether a path in a temp folder is the project's, or the home folder's, on a disk that ignores case.
func (j *judge) respellsRoot(name, tempFolder string) bool {
	name = fold(name)
	return slices.ContainsFunc(j.allRoots(), func(r root) bool {
		return len(r.dir) > len(tempFolder) && r.zone != scratch && disk.Within(name, r.folded)
	})
}

// maxScratchFiles is how many files a folder may hold and still count as scratch as a whole.
const maxScratchFiles = 20_000

// scratchContents is what lies beneath a scratch folder that is not scratch itself.
type scratchContents struct {
	// work is a project, a home folder or a git work tree.
	work bool
	// foreign is that, another user's file, a hard link, or too much to look at.
	foreign bool
	links   bool
}

// beneath looks through a place in the scratch zone.
func (j *judge) beneath(dir disk.Place) (c scratchContents) {
	if !dir.IsDir() {
		return c
	}
	folded := fold(dir.Path)
	if slices.ContainsFunc(j.allRoots(), func(r root) bool { return r.zone != scratch && disk.Within(r.folded, folded) }) {
		return scratchContents{work: true, foreign: true}
	}
	if dir.Info.Mode()&fs.ModeSticky != 0 { // a folder that all users share
		return scratchContents{foreign: true}
	}
	count := 0
	err := filepath.WalkDir(dir.Path, func(name string, e fs.DirEntry, err error) error {
		if count++; err != nil || count > maxScratchFiles {
			return cmp.Or(err, disk.ErrTooLarge)
		}
		if c.work = e.Name() == ".git"; c.work {
			return fs.SkipAll
		}
		info, err := e.Info()
		if e.Type() == fs.ModeSymlink {
			c.links = true
		} else if err == nil && !isOwn(disk.Place{Path: name, Info: info}, "") {
			c.foreign = true
		}
		return err
	})
	c.foreign = c.foreign || c.work || err != nil
	return c
}

// onlyScratch reports whether a change to any file beneath a scratch folder stays in scratch.
func (j *judge) onlyScratch(dir disk.Place) bool { return j.beneath(dir) == scratchContents{} }

// isTempFolder reports whether a resolved path is a temp folder itself.
func (j *judge) isTempFolder(name string) bool {
	return slices.Contains(j.allRoots(), newRoot(name, scratch))
}

// inTemp reports whether a resolved path lies in a temp folder, whoever owns it.
func (j *judge) inTemp(name string) bool { return j.rootOf(name).zone == scratch }
