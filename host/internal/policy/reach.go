package policy

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/pdk"
)

// Limits on looking into the files that a search reaches.
const (
	maxSecretSize  = 4 << 20
	maxFolderFiles = 5000
)

// reached calls visit for each file beneath root that filter reaches and that
// matters, and for each link that is followed or listed. A folder that matters
// is gone through file by file. visit returns false to stop.
func (j *judge) reached(root string, filter *pdk.Filter, matters func(name string, isDir bool) bool, visit func(name string, isLink bool) bool) error {
	if j.changes.mayAlterIgnoring() {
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
			if !e.IsDir() && (isLink || disk.Selects(&pdk.Filter{Include: filter.Include}, e.Name()) && matters(name, false)) {
				if going = visit(name, isLink); !going {
					return fs.SkipAll
				}
			}
			return nil
		}))
	}
	if matters(root, true) {
		whole(root)
		return failed
	}
	err := j.index.Walk(root, filter, func(e disk.Entry) bool {
		switch {
		case !going:
			return false
		case e.Kind == fs.ModeSymlink:
			going = visit(e.Path, true)
			return false
		case !e.Kind.IsDir():
			going = !matters(e.Path, false) || visit(e.Path, false)
		case e.Name == "objects" && strings.HasSuffix(e.Path, "/.git/objects"), e.Path == "/proc", e.Path == "/sys",
			e.Name == "node_modules" && !filter.Follow && !j.mayBeRuledBeneath(e.Path):
			return false
		case j.mayMatter(e.Name) && matters(e.Path, true):
			whole(e.Path)
			return false
		}
		return going
	})
	return errors.Join(failed, err)
}

// mayBeRuledBeneath reports whether an ask or deny rule can name a folder or anything in it, in any checkout.
func (j *judge) mayBeRuledBeneath(dir string) bool {
	reaches := func(glob string) bool {
		start, _, isPattern := strings.Cut(glob, "*")
		if wild := strings.IndexAny(start, `?[{\`); wild >= 0 {
			start, isPattern = start[:wild], true
		}
		return slices.ContainsFunc(j.inEveryCheckout(dir), func(dir string) bool {
			dir = fold(dir)
			return disk.Within(start, dir) || disk.Within(dir, start) || isPattern && strings.HasPrefix(dir, start)
		})
	}
	return slices.ContainsFunc(j.rules, func(r *Rule) bool { return r.Verdict != Allow && slices.ContainsFunc(r.globs, reaches) })
}

// mayListFolder reports whether a listing of dir may hold a folder, or a link to one.
func (j *judge) mayListFolder(dir disk.Place, filter *pdk.Filter) bool {
	if filter.FilesOnly || !dir.IsDir() {
		return false
	}
	found := disk.Selects(filter, path.Base(dir.Path)) || disk.Selects(filter, ".") || len(j.changes.folders) > 0
	err := j.index.Walk(dir.Path, filter, func(e disk.Entry) bool {
		found = found || e.Selected && !e.Kind.IsRegular() && j.files.Resolve(e.Path).IsDir()
		return !found
	})
	return found || err != nil
}

// overLimit notes that not all of a tree was looked at. What was not could be anything, so that is never a pass.
func (a *assessment) overLimit(phrase string, err error) {
	a.note(Failure, "cchost.failure", phrase+", which was not checked: "+err.Error()).Hint = "Name the folders that matter, or leave the large ones out."
}

// mayMatter saves testing the whole path of most folders.
func (j *judge) mayMatter(name string) bool {
	return j.zones.notable(name, true) || j.hasPathRules()
}
