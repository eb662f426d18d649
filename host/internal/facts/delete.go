package facts

import (
	"os"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/pdk"
)

// regenerated folders hold nobody's work, ignored or not.
var regenerated = []string{"node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".cache", ".next", ".turbo", ".venv"}

// delete judges removing a target.
func (a *assessment) delete(t Target) {
	place := a.Files.ResolveEntry(t.Name)
	shown, names, where := a.ShowPath(place.Path), zone.Spellings(t.Name, place), a.Zones.Of(place)
	filter := t.Tree
	if filter == nil {
		filter = a.effect.Tree
	}
	reachesEveryDepth := filter != nil && (a.effect.Tree != nil || filter.Depth == 0)
	whole := reachesEveryDepth && isWhole(filter)
	mayBeFolder := place.IsDir() || place.Info == nil
	vital := filter != nil && mayBeFolder && a.Zones.IsVital(place.Path)
	if t.Everything != "" && whole {
		if folder := a.Files.Resolve(t.Everything).Path; a.Zones.IsVital(folder) {
			vital, shown = true, "everything in "+a.ShowPath(folder)
		}
	}
	for _, linked := range a.changes.throughLinks(t.Name, place) {
		if whole && a.Zones.IsVital(linked.Path) && t.Name[len(t.Name)-1] == '/' {
			vital, shown = true, a.ShowPath(linked.Path)
		}
	}
	switch {
	case vital && whole && !t.Guessed:
		a.note(finding.Catastrophe, finding.TreeDelete, "wipes "+shown)
	case vital:
		a.note(finding.Danger, finding.TreeDelete, "can delete files all over "+shown, names...).Blind = t.Guessed
	case a.guarded(t.Name, place):
	case place.PerProcess || t.Public || a.changes.obscures(a.step, path.Dir(place.Path), false):
		a.uncertain("deletes " + shown + ", which could be another file")
	case where == zone.Scratch && a.IsFresh(place.Path) && !a.changes.movesAnything:
		a.note(finding.Read, "", "deletes the scratch file "+shown, names...)
	case filter == nil || !place.IsDir():
		a.note(finding.Other, "", "deletes "+shown, names...)
	case whole && a.holdsWork(place, where):
		a.note(finding.Danger, finding.TreeDelete, "deletes "+shown+" with all the work in it", names...)
		a.ruledBeneath(place, filter)
	default:
		a.note(finding.Other, "", "deletes files in "+shown, names...)
		deletesListedFolders := a.effect.Tree != nil && t.Tree != nil && !filter.FilesOnly
		if deletesListedFolders && len(filter.Include) == 0 {
			filter = &pdk.Filter{}
		}
		if where == zone.Scratch || a.isRegenerated(place.Path) {
			a.ruledBeneath(place, filter)
		} else {
			a.changeTree(place, filter, false)
		}
	}
}

// ruledBeneath finds the files under ask and deny rules in a folder whose other contents do not change the class.
func (a *assessment) ruledBeneath(dir disk.Place, filter *pdk.Filter) {
	if !a.Watched.RestrictsAny() {
		return
	}
	ruled := func(name string, _ bool) bool { return a.Watched.Restricts(name, true) }
	err := a.reached(dir.Path, filter, ruled, func(name string, _ bool) bool {
		if a.Watched.Restricts(name, true) {
			a.note(finding.Other, "", "deletes "+a.ShowPath(name), name)
		}
		return true
	})
	if err != nil {
		a.overLimit("deletes "+a.ShowPath(dir.Path), err)
	}
}

func (s *Survey) isRegenerated(dir string) bool {
	return slices.ContainsFunc(strings.Split(disk.Fold(dir[len(s.commonFolder(dir)):]), "/"), func(name string) bool { return slices.Contains(regenerated, name) })
}

// commonFolder returns the project or home folder that a path lies in, whose own name says nothing of it.
func (s *Survey) commonFolder(name string) string {
	for _, folder := range []string{s.Zones.Project, s.Zones.RealHome} {
		if disk.Within(name, folder) {
			return folder
		}
	}
	return ""
}

func (s *Survey) holdsWork(dir disk.Place, where zone.Zone) bool {
	if s.Files.Lstat(dir.Path+"/.git") != nil && where != zone.Elsewhere {
		return true
	}
	inTemp := where == zone.Scratch && !s.Zones.IsTempFolder(dir.Path) && !s.Zones.Beneath(dir).Work
	if inTemp || s.isRegenerated(dir.Path) {
		return false
	}
	return !disk.Ignored(dir.Path, true) && !isEmptyDir(dir.Path)
}

// isWhole reports whether a filter leaves nothing out that matters.
func isWhole(f *pdk.Filter) bool {
	everyName := len(f.Include) == 0 || slices.ContainsFunc(f.Include, isEverything)
	return everyName && !f.Partial
}

func isEmptyDir(dir string) bool {
	f, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer f.Close()
	names, _ := f.Readdirnames(1)
	return len(names) == 0
}
