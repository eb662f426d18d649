package policy

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/text"
	"cchost/pdk"
)

var diskName = text.Regexp(`^/dev/((s|h|v|xv)d[a-z]|nvme\d|r?disk|mmcblk|md\d|dm-\d|mapper/|n?da\d|ada\d)`)

func isDisk(name string) bool {
	return strings.HasPrefix(name, "/dev/") && diskName().MatchString(name)
}

// guarded notes a change to a secret or protected place, and reports whether it is one.
func (a *assessment) guarded(name string, place disk.Place) bool {
	names := spellings(name, place)
	isProtected := func(name string) bool {
		return a.zones.isProtected(name, place.IsDir()) && (a.effect.How != pdk.Create || path.Base(name) != ".claude")
	}
	switch {
	case a.isSecret(name, place):
		a.secret(a.show(place.Path), true, names...)
	case slices.ContainsFunc(names, isProtected):
		a.note(Danger, "protected.write", "changes the protected path "+a.show(place.Path), names...)
	default:
		return false
	}
	return true
}

// write judges creating or changing a target.
func (a *assessment) write(t target) {
	place := a.files.Resolve(t.name)
	if t.pipe || slices.Contains(outputs, place.Path) && a.effect.How == "" {
		a.note(Read, "", "writes to "+a.Show(t.name))
		return
	}
	for _, linked := range a.changes.throughLinks(t.name, place) {
		a.guarded(linked.Path, linked)
	}
	a.flowOf(a.step).writes = append(a.flowOf(a.step).writes, place.Path)
	shown, names := a.show(place.Path), spellings(t.name, place)
	tree := t.tree
	if len(a.effect.From) == 0 {
		tree = t.reach(a.effect.Tree)
	}
	verb := "edits "
	if place.Info == nil {
		verb = "creates "
	}
	switch zone := a.zoneOf(place); {
	case slices.ContainsFunc(names, isDisk) || place.Info != nil && place.Info.Mode().Type() == fs.ModeDevice:
		a.note(Catastrophe, "", "overwrites the disk "+shown)
	case a.effect.How == pdk.Attributes && tree != nil && isWhole(tree) && !t.guessed && a.holdsSystem(place, t):
		a.note(Catastrophe, "protected.write", "changes the permissions of everything beneath "+shown)
		return
	case t.public:
		a.note(Other, "", "changes a toolchain")
	case a.guarded(t.name, place):
	case place.PerProcess || a.changes.obscures(a.step, place.Path, tree != nil) || a.mayBeGuarded(place.Path, zone):
		a.note(Other, "shell.unknown", "writes "+shown+", which could be another file").blind = true
	case tree != nil && (disk.Within(a.zones.home, place.Path) || path.Dir(place.Path) == "/" && zone == system):
		a.note(Danger, "protected.write", "changes everything beneath "+shown, names...).blind = true
		return
	case a.effect.How == pdk.Attributes:
		a.note(Other, "", "changes the permissions of "+shown, names...)
	case a.effect.How == pdk.Link:
		a.note(Other, "", "makes the link "+shown, names...)
	case zone == scratch && (tree == nil || a.onlyScratch(place)):
		a.note(Read, "", "writes the scratch file "+shown, names...)
	case zone != inProject:
		a.note(Other, "", "writes "+shown+", outside the project", names...)
	case place.Info != nil && (a.effect.How == pdk.Copy || a.effect.How == pdk.Move):
		a.note(Other, "", "replaces "+shown, names...)
	case place.Info != nil && !place.IsDir() && !place.Info.Mode().IsRegular():
		a.note(Other, "", "writes to the special file "+shown, names...)
	default:
		a.note(Edit, "", verb+shown, names...)
	}
	if tree != nil && place.IsDir() {
		a.changeTree(place, tree, t.tree != nil)
	}
}

// holdsSystem reports whether a machine stops working when a folder's permissions change.
// The home folder does not count: giving it back to its owner is a usual repair.
func (a *assessment) holdsSystem(place disk.Place, t target) bool {
	return t.everything == "/" || a.isVital(place.Path) && fold(place.Path) != fold(a.zones.home)
}

// mayBeGuarded reports whether the unknown part of a new name could make it a protected one.
func (a *assessment) mayBeGuarded(name string, zone zone) bool {
	hole := string(rune(newName))
	return zone == inProject && slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		glob := strings.ReplaceAll(part, hole, "*")
		return glob != part && (a.zones.protected.mayName(glob) || a.zones.secret.mayName(glob))
	})
}

// changeTree looks for guarded files and links among what a change reaches beneath a folder.
func (a *assessment) changeTree(dir disk.Place, filter *pdk.Filter, listed bool) {
	matters := func(name string, isDir bool) bool {
		return a.zones.isSecret(name, isDir) || a.zones.isProtected(name, isDir) || a.restricts(name, true)
	}
	err := a.reached(dir.Path, filter, matters, func(name string, isLink bool) bool {
		place := a.files.Resolve(name)
		switch {
		case !isLink && a.guarded(name, place):
			return a.hasPathRules()
		case !isLink:
			a.note(Edit, "", "changes "+a.show(name), name)
		case (listed || filter.Follow) && !a.guarded(name, place) && (place.IsDir() && filter.Follow || a.zoneOf(place) != a.zoneOf(dir)):
			a.note(Other, "shell.unknown", "may write through the link "+a.show(name)).blind = true
		}
		return true
	})
	if err != nil {
		a.overLimit("changes "+a.show(dir.Path), err)
	}
}
