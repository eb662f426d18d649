package policy

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"cchost/host/internal/disk"
	"cchost/host/internal/shell"
	"cchost/pdk"
)

var diskName = regexp.MustCompile(`^/dev/((s|h|v|xv)d[a-z]|nvme\d|r?disk|mmcblk|md\d|dm-\d|mapper/|n?da\d|ada\d)`)

func isDisk(name string) bool { return strings.HasPrefix(name, "/dev/") && diskName.MatchString(name) }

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
	if a.effect.Tree != nil && (tree == nil || !tree.FilesOnly) && len(a.effect.From) == 0 {
		if tree = a.effect.Tree; t.tree != nil {
			tree = &pdk.Filter{Follow: true}
		}
	}
	verb := "edits "
	if place.Info == nil {
		verb = "creates "
	}
	switch zone := a.zoneOf(place); {
	case slices.ContainsFunc(names, isDisk) || place.Info != nil && place.Info.Mode().Type() == fs.ModeDevice:
		a.note(Catastrophe, "", "overwrites the disk "+shown)
	case t.public:
		a.note(Other, "", "changes a toolchain")
	case a.guarded(t.name, place):
	case place.PerProcess || a.changes.obscures(a.step, place.Path, tree != nil) || a.mayBeGuarded(place.Path, zone):
		a.note(Other, "shell.unknown", "writes "+shown+", which could be another file").blind = true
	case tree != nil && (disk.Within(a.zones.home, place.Path) || path.Dir(place.Path) == "/" && zone == system):
		a.note(Danger, "protected.write", "changes everything beneath "+shown, names...)
		return
	case a.effect.How == pdk.Attributes:
		a.note(Other, "", "changes the permissions of "+shown, names...)
	case a.effect.How == pdk.Link:
		a.note(Other, "", "makes the link "+shown, names...)
	case zone == scratch && (tree == nil || !place.IsDir() || place.Info.Mode()&fs.ModeSticky == 0):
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
		a.changeTree(place, tree, t.tree != nil && a.effect.Kind == pdk.Write)
	}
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
		return a.zones.isSecret(name, isDir) || a.zones.isProtected(name, isDir) ||
			slices.ContainsFunc(a.rules, func(r *Rule) bool { return r.Verdict != Allow && r.matchesPath(name, true) })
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
		a.note(Other, "shell.unknown", "changes "+a.show(dir.Path)+", which has too many files to check").blind = true
	}
}

// A transfer is one source of a copy, move or link, and where it ends up.
type transfer struct{ from, to target }

func (j *judge) transfers(step *shell.Step, e *pdk.Effect) []transfer {
	var all []transfer
	for _, destination := range e.Paths {
		for _, to := range j.targets(step.Dir, destination) {
			place := j.files.Resolve(to.name)
			// A folder that the same command makes can receive the sources too.
			mayBeFolder := place.IsDir() || place.Info == nil && (j.changes.makesFolder(place.Path) || j.isFresh(place.Path))
			for _, source := range e.From {
				for _, from := range j.targets(step.Dir, source) {
					if !place.IsDir() || to.unknown {
						all = append(all, transfer{from, to})
					}
					if mayBeFolder && !to.unknown {
						inside := to
						inside.name += "/" + path.Base(from.name)
						inside.unknown = from.unknown || from.tree != nil
						all = append(all, transfer{from, inside})
					}
				}
			}
		}
	}
	return all
}

// transfer judges a copy, move or link.
func (a *assessment) transfer() {
	transfers := a.transfers(a.step, a.effect)
	for _, t := range transfers {
		a.place(t.to)
		if a.step.Remote {
			continue
		}
		from, to := a.files.ResolveEntry(t.from.name), a.files.Resolve(t.to.name)
		if source := a.files.Resolve(t.from.name); source.IsDir() && a.effect.How != pdk.Link && !t.to.unknown {
			a.arrivals(source, to)
		}
		if a.effect.How != pdk.Move {
			continue
		}
		shown, names, zone := a.show(from.Path), spellings(t.from.name, from), a.zoneOf(from)
		switch {
		case t.from.unknown || from.PerProcess || a.changes.obscures(a.step, from.Path, false):
			a.note(Other, "shell.unknown", "moves "+a.Show(t.from.name)+", which could be any path").blind = true
		case a.guarded(t.from.name, from):
		case disk.Within(a.zones.home, from.Path) || t.from.everything != "" && disk.Within(a.zones.home, a.files.Resolve(t.from.everything).Path):
			a.note(Danger, "tree.delete", "moves "+shown+" away", names...)
		case zone == scratch && a.files.Lstat(from.Path+"/.git") == nil:
			a.note(Read, "", "moves the scratch file "+shown, names...)
		case zone == inProject && a.zoneOf(to) == inProject && from.Path != a.zones.Project:
			a.note(Edit, "", "moves "+shown, names...)
		default:
			a.note(Other, "", "moves "+shown+" away", names...)
		}
		if from.IsDir() && zone != elsewhere {
			a.changeTree(from, wholeFolders(t.from.tree), false)
		}
	}
	if len(transfers) == 0 {
		a.findings = append(a.findings, a.own(Other))
	}
}

// wholeFolders returns what is reached when each folder of a listing is taken whole.
func wholeFolders(filter *pdk.Filter) *pdk.Filter {
	if filter == nil || !filter.FilesOnly {
		return &pdk.Filter{}
	}
	return filter
}

// arrivals judges the guarded files that a copied folder would create, and the links that it would write through.
func (a *assessment) arrivals(from, to disk.Place) {
	if to.IsDir() {
		a.note(Other, "", "merges files into "+a.show(to.Path), to.Path)
	}
	err := a.index.Walk(from.Path, &pdk.Filter{}, func(e disk.Entry) bool {
		name := to.Path + strings.TrimPrefix(e.Path, from.Path)
		if a.zoneOf(disk.Place{Path: name}) == scratch {
			return false
		}
		if e.Kind.IsDir() && !a.mayMatter(e.Name) {
			return true
		}
		if a.zones.isProtected(name, e.Kind.IsDir()) || a.zones.isSecret(name, e.Kind.IsDir()) {
			a.note(Danger, "protected.write", "creates the protected path "+a.show(name), name)
			return false
		}
		if a.hasPathRules() {
			a.note(Edit, "", "creates "+a.show(name), name)
		}
		return true
	})
	if err != nil {
		a.note(Other, "shell.unknown", "copies too many files to check").blind = true
	}
}

// isFresh reports whether a path is, or lies in, something that mktemp has just made.
func (j *judge) isFresh(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		before, h, after, found := shell.CutHole(part)
		return found && before+after == "" && j.Origin(h).Fresh
	})
}
