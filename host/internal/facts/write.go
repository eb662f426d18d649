package facts

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/loss"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/text"
	"cchost/pdk"
)

var diskName = text.Regexp(`^/dev/((s|h|v|xv)d[a-z]|nvme\d|r?disk|mmcblk|md\d|dm-\d|mapper/|n?da\d|ada\d)`)

func isDisk(name string) bool {
	return strings.HasPrefix(name, "/dev/") && diskName().MatchString(name)
}

// guarded notes a change to a secret or protected place, and reports whether it is one.
func (a *assessment) guarded(name string, place disk.Place) bool {
	names := zone.Spellings(name, place)
	isProtected := func(name string) bool {
		return a.Zones.IsProtected(name, place.IsDir()) && (a.effect.How != pdk.Create || path.Base(name) != ".claude")
	}
	switch {
	case a.Zones.LeadsToSecret(name, place):
		a.secret(a.ShowPath(place.Path), true, names...)
	case slices.ContainsFunc(names, isProtected):
		a.note(finding.Danger, finding.ProtectedWrite, "changes the protected path "+a.ShowPath(place.Path), names...)
	default:
		return false
	}
	return true
}

// write judges creating or changing a target.
func (a *assessment) write(t Target) {
	place := a.Files.Resolve(t.Name)
	if t.Pipe || slices.Contains(outputs, place.Path) && a.effect.How == "" {
		a.note(finding.Read, "", "writes to "+a.Show(t.Name))
		return
	}
	for _, linked := range a.changes.throughLinks(t.Name, place) {
		a.guarded(linked.Path, linked)
	}
	a.flowOf(a.step).writes = append(a.flowOf(a.step).writes, place.Path)
	shown, names := a.ShowPath(place.Path), zone.Spellings(t.Name, place)
	tree := t.Tree
	if len(a.effect.From) == 0 {
		tree = t.reach(a.effect.Tree)
	}
	where := a.Zones.Of(place)
	changesAllPermissions := a.effect.How == pdk.Attributes && tree != nil && isWhole(tree)
	isSystemTop := path.Dir(place.Path) == "/" && where == zone.System
	switch {
	case slices.ContainsFunc(names, isDisk) || place.Info != nil && place.Info.Mode().Type() == fs.ModeDevice:
		a.note(finding.Catastrophe, "", "overwrites the disk "+shown)
	case changesAllPermissions && !t.Guessed && a.holdsSystem(place, t):
		a.note(finding.Catastrophe, finding.ProtectedWrite, "changes the permissions of everything beneath "+shown)
		return
	case t.Public:
		a.note(finding.Other, "", "changes a toolchain")
	case a.guarded(t.Name, place):
	case place.PerProcess || a.changes.obscures(a.step, place.Path, tree != nil) || a.mayBeGuarded(t, place.Path, where):
		a.uncertain("writes " + shown + ", which could be another file")
	case tree != nil && (disk.Within(a.Zones.RealHome, place.Path) || isSystemTop):
		a.note(finding.Danger, finding.ProtectedWrite, "changes everything beneath "+shown, names...).Blind = true
		return
	case a.effect.How == pdk.Attributes:
		a.note(finding.Other, "", "changes the permissions of "+shown, names...)
	case a.effect.How == pdk.Link:
		a.note(finding.Other, "", "makes the link "+shown, names...)
	default:
		a.noteWrite(t, place, tree)
	}
	if tree != nil && place.IsDir() {
		a.changeTree(place, tree, t.Tree != nil)
	}
}

// noteWrite gives a write of contents its class, by its zone and by what it replaces.
func (a *assessment) noteWrite(t Target, place disk.Place, tree *pdk.Filter) {
	shown, names, where := a.ShowPath(place.Path), zone.Spellings(t.Name, place), a.Zones.Of(place)
	lost := a.overwritten(t, place)
	switch {
	case where == zone.Scratch && (tree == nil || a.Zones.OnlyScratch(place)) && lost.Worth < loss.Work:
		a.note(finding.Read, "", "writes the scratch file "+shown, names...)
	case a.effect.How == pdk.Checkout && a.isPlaceForWorktree(place):
		a.note(finding.Task, "", "makes the work tree "+shown, names...)
	case where != zone.InProject:
		lost.Finding = a.note(finding.Other, "", "writes "+shown+", outside the project", names...)
	case lost.Worth > loss.Restorable:
		lost.Finding = a.note(finding.Other, "", "replaces "+shown, names...)
	case place.Info == nil:
		a.note(finding.Edit, "", "creates "+shown, names...)
	case !place.IsDir() && !place.IsRegular():
		a.note(finding.Other, "", "writes to the special file "+shown, names...)
	default:
		a.note(finding.Edit, "", "edits "+shown, names...)
	}
	a.risk(lost)
}

// holdsSystem reports whether a machine stops working when a folder's permissions change.
// The home folder does not count: giving it back to its owner is a usual repair.
func (a *assessment) holdsSystem(place disk.Place, t Target) bool {
	return t.Everything == "/" || a.Zones.IsVital(place.Path) && disk.Fold(place.Path) != disk.Fold(a.Zones.RealHome)
}

// mayBeGuarded reports whether the unknown part of a new name could make it a protected one.
func (a *assessment) mayBeGuarded(t Target, name string, where zone.Zone) bool {
	hole := string(rune(newName))
	return where == zone.InProject && slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		glob := strings.ReplaceAll(part, hole, "*")
		isNumber := t.Numbered && strings.Trim(glob, "*-_:0123456789") == "" // such as a date
		return glob != part && !isNumber && a.Zones.MayNameGuarded(glob)
	})
}

// changeTree looks for guarded files and links among what a change reaches beneath a folder.
func (a *assessment) changeTree(dir disk.Place, filter *pdk.Filter, listed bool) {
	matters := func(name string, isDir bool) bool {
		return a.Zones.IsSecret(name, isDir) || a.Zones.IsProtected(name, isDir) || a.Watched.Restricts(name, true)
	}
	err := a.reached(dir.Path, filter, matters, func(name string, isLink bool) bool {
		place := a.Files.Resolve(name)
		switch {
		case !isLink && a.guarded(name, place):
			return a.Watched.RestrictsAny()
		case !isLink:
			a.note(finding.Edit, "", "changes "+a.ShowPath(name), name)
		case !listed && !filter.Follow: // the link is not followed
		case a.guarded(name, place):
		case place.IsDir() && filter.Follow, a.Zones.Of(place) != a.Zones.Of(dir):
			a.uncertain("may write through the link " + a.ShowPath(name))
		}
		return true
	})
	if err != nil {
		a.overLimit("changes "+a.ShowPath(dir.Path), err)
	}
}
