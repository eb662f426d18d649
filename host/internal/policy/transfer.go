package policy

import (
	"path"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A transfer is one source of a copy, move or link, and where it ends up.
type transfer struct{ from, to target }

func (j *judge) transfers(step *steps.Step, e *pdk.Effect) []transfer {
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
		case a.zones.credentialLinesIn(from.Path) != nil && path.Base(from.Path) != path.Base(to.Path):
			a.note(Other, "", "renames "+shown+", in which a credential is found only under such a name", names...)
		case zone == scratch && !a.beneath(from).foreign:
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
		a.overLimit("copies "+a.show(from.Path), err)
	}
}
