package policy

import (
	"os"
	"path"
	"slices"

	"cchost/host/internal/facts/disk"
	"cchost/pdk"
)

// vitalFolders are as bad to lose as the root.
var vitalFolders = []string{"/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/sbin", "/usr", "/var", "/Users", "/System", "/Library", "/Applications", "/private", "/System/Volumes"}

// regenerated folders hold nobody's work, ignored or not.
var regenerated = []string{"node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".cache", ".next", ".turbo", ".venv"}

func (j *judge) isVital(name string) bool {
	if short := shortName(name); short != "" && j.isVital(short) {
		return true
	}
	name, home := fold(name), fold(j.zones.home)
	return disk.Within(home, name) || name == home+"/library" || slices.ContainsFunc(vitalFolders, func(folder string) bool { return fold(folder) == name })
}

// delete judges removing a target.
func (a *assessment) delete(t target) {
	place := a.files.ResolveEntry(t.name)
	shown, names, zone := a.show(place.Path), spellings(t.name, place), a.zoneOf(place)
	filter := t.tree
	if filter == nil {
		filter = a.effect.Tree
	}
	whole := filter != nil && isWhole(filter) && (a.effect.Tree != nil || filter.Depth == 0)
	vital := a.isVital(place.Path) && (place.IsDir() || place.Info == nil) && filter != nil
	if t.everything != "" && whole {
		if folder := a.files.Resolve(t.everything).Path; a.isVital(folder) {
			vital, shown = true, "everything in "+a.show(folder)
		}
	}
	for _, linked := range a.changes.throughLinks(t.name, place) {
		if whole && a.isVital(linked.Path) && t.name[len(t.name)-1] == '/' {
			vital, shown = true, a.show(linked.Path)
		}
	}
	switch {
	case vital && whole && !t.guessed:
		a.note(Catastrophe, "tree.delete", "wipes "+shown)
	case vital:
		a.note(Danger, "tree.delete", "can delete files all over "+shown, names...).blind = t.guessed
	case a.guarded(t.name, place):
	case place.PerProcess || t.public || a.changes.obscures(a.step, path.Dir(place.Path), false):
		a.note(Other, "shell.unknown", "deletes "+shown+", which could be another file").blind = true
	case zone == scratch && a.isFresh(place.Path) && !a.changes.movesAnything:
		a.note(Read, "", "deletes the scratch file "+shown, names...)
	case filter == nil || !place.IsDir():
		a.note(Other, "", "deletes "+shown, names...)
	case whole && a.holdsWork(place, zone):
		a.note(Danger, "tree.delete", "deletes "+shown+" with all the work in it", names...)
		a.ruledBeneath(place, filter)
	default:
		a.note(Other, "", "deletes files in "+shown, names...)
		if a.effect.Tree != nil && t.tree != nil && !filter.FilesOnly && len(filter.Include) == 0 {
			filter = &pdk.Filter{}
		}
		if zone == scratch || a.isRegenerated(place.Path) {
			a.ruledBeneath(place, filter)
		} else {
			a.changeTree(place, filter, false)
		}
	}
}

// ruledBeneath finds the files under ask and deny rules in a folder whose other contents do not change the class.
func (a *assessment) ruledBeneath(dir disk.Place, filter *pdk.Filter) {
	if !a.hasPathRules() {
		return
	}
	ruled := func(name string, _ bool) bool { return a.restricts(name, true) }
	err := a.reached(dir.Path, filter, ruled, func(name string, _ bool) bool {
		if a.restricts(name, true) {
			a.note(Other, "", "deletes "+a.show(name), name)
		}
		return true
	})
	if err != nil {
		a.overLimit("deletes "+a.show(dir.Path), err)
	}
}

func (j *judge) isRegenerated(dir string) bool {
	return slices.ContainsFunc(components(dir[len(j.commonFolder(dir)):]), func(name string) bool { return slices.Contains(regenerated, name) })
}

// commonFolder returns the project or home folder that a path lies in, whose own name says nothing of it.
func (j *judge) commonFolder(name string) string {
	for _, folder := range []string{j.zones.Project, j.zones.home} {
		if disk.Within(name, folder) {
			return folder
		}
	}
	return ""
}

func (j *judge) holdsWork(dir disk.Place, zone zone) bool {
	if j.files.Lstat(dir.Path+"/.git") != nil && zone != elsewhere {
		return true
	}
	inTemp := zone == scratch && !j.isTempFolder(dir.Path) && !j.beneath(dir).work
	return !inTemp && !j.isRegenerated(dir.Path) && !disk.Ignored(dir.Path, true) && !isEmptyDir(dir.Path)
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
