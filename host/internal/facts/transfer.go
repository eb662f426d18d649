package facts

import (
	"cmp"
	"path"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/loss"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A transfer is one source of a copy, move or link, and where it ends up.
type transfer struct{ from, to Target }

func (s *Survey) transfers(step *steps.Step, e *pdk.Effect) (all []transfer) {
	for _, to := range s.Targets(step.Dir, e.Paths...) {
		place := s.Files.Resolve(to.Name)
		// A folder that the same command makes can receive the sources too.
		becomesFolder := place.Info == nil && (s.changes.makesFolder(place.Path) || s.IsFresh(place.Path))
		for _, from := range s.Targets(step.Dir, e.From...) {
			if !place.IsDir() || to.Unknown {
				all = append(all, transfer{from, to})
			}
			if (place.IsDir() || becomesFolder) && !to.Unknown {
				inside := to
				inside.Name += "/" + path.Base(from.Name)
				inside.Unknown = !from.IsOnePath()
				all = append(all, transfer{from, inside})
			}
		}
	}
	return all
}

// An affectedTarget is one thing that an effect acts on.
type affectedTarget struct {
	Target
	// source is what a copy, move or link brings there.
	source  *Target
	removed bool
}

// affected returns the targets of an effect: for a copy, move or link where each source ends up, and for a move the source too.
func (s *Survey) affected(step *steps.Step, e *pdk.Effect) (all []affectedTarget) {
	if len(e.From) == 0 {
		for _, t := range s.Targets(step.Dir, e.Paths...) {
			all = append(all, affectedTarget{Target: t, removed: e.Kind == pdk.Delete})
		}
		return all
	}
	for _, t := range s.transfers(step, e) {
		all = append(all, affectedTarget{Target: t.to, source: &t.from})
		if e.How == pdk.Move {
			all = append(all, affectedTarget{Target: t.from, removed: true})
		}
	}
	return all
}

// Written returns where a write ends up. A target has a tree if files beneath it may be written too.
func (s *Survey) Written(step *steps.Step, e *pdk.Effect) (all []Target) {
	for _, t := range s.affected(step, e) {
		switch {
		case t.removed:
			continue
		case t.source == nil:
			t.Tree = cmp.Or(t.Tree, e.Tree)
		case t.Unknown && path.IsAbs(pdk.Prefix(t.Name)): // some file in a known folder
			t.Target = Target{Name: path.Dir(t.Name), Tree: &pdk.Filter{}}
		case t.source.Tree != nil || s.mayBeFolder(s.Files.Resolve(t.source.Name)):
			t.Tree = &pdk.Filter{}
		}
		all = append(all, t.Target)
	}
	return all
}

func (s *Survey) mayBeFolder(place disk.Place) bool {
	return place.Info == nil || place.IsDir() || s.changes.makesFolder(place.Path)
}

// transfer judges a copy, move or link.
func (a *assessment) transfer() {
	transfers := a.transfers(a.step, a.effect)
	for _, t := range transfers {
		a.source = &t.from
		a.place(t.to)
		if a.step.Remote {
			continue
		}
		from, to := a.Files.ResolveEntry(t.from.Name), a.Files.Resolve(t.to.Name)
		switch source := a.Files.Resolve(t.from.Name); {
		case a.effect.How == pdk.Link || t.to.Unknown:
		case source.IsDir():
			a.arrivals(source, to)
		case source.Info == nil && to.IsDir() && a.Zones.Of(to) != zone.Scratch && a.changes.touches(source.Path):
			a.note(finding.Other, "", "merges new files into "+a.ShowPath(to.Path), to.Path)
		}
		if a.effect.How != pdk.Move {
			continue
		}
		shown, names, where := a.ShowPath(from.Path), zone.Spellings(t.from.Name, from), a.Zones.Of(from)
		switch {
		case t.from.Unknown || from.PerProcess || a.changes.obscures(a.step, from.Path, false):
			a.uncertain("moves " + a.Show(t.from.Name) + ", which could be any path")
		case a.guarded(t.from.Name, from):
		case disk.Within(a.Zones.RealHome, from.Path) || t.from.Everything != "" && disk.Within(a.Zones.RealHome, a.Files.Resolve(t.from.Everything).Path):
			a.note(finding.Danger, finding.TreeDelete, "moves "+shown+" away", names...)
		case a.Zones.CredentialLinesIn(from.Path) != nil && path.Base(from.Path) != path.Base(to.Path):
			a.note(finding.Other, "", "renames "+shown+", in which a credential is found only under such a name", names...)
		case where == zone.Scratch && !a.Zones.Beneath(from).Foreign:
			a.note(finding.Read, "", "moves the scratch file "+shown, names...)
		case a.passesForOutput(from, to):
			a.note(finding.Other, "", "moves "+shown+" to where it would be taken for a build's output", names...)
		case where == zone.InProject && a.Zones.Of(to) == zone.InProject && from.Path != a.Zones.Project:
			a.note(finding.Edit, "", "moves "+shown, names...)
		default:
			a.note(finding.Other, "", "moves "+shown+" away", names...)
		}
		if from.IsDir() && where != zone.Elsewhere {
			a.changeTree(from, wholeFolders(t.from.Tree), false)
		}
	}
	if a.source = nil; len(transfers) == 0 {
		a.findings = append(a.findings, a.own(finding.Other))
	}
}

// passesForOutput reports whether a move brings work to where a later call could delete it unasked.
func (a *assessment) passesForOutput(from, to disk.Place) bool {
	k := a.stakes()
	return k.appraiser.MayPassForOutput(to.Path) && k.at(a.step, from.Path, new(loss.Everything())).Worth > loss.Restorable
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
		lost := a.mergedOver(from, to)
		lost.Finding = a.note(finding.Other, "", "merges files into "+a.ShowPath(to.Path), to.Path)
		a.risk(lost)
	}
	err := a.Index.Walk(from.Path, &pdk.Filter{}, func(e disk.Entry) bool {
		name := to.Path + strings.TrimPrefix(e.Path, from.Path)
		if a.Zones.Of(disk.Place{Path: name}) == zone.Scratch {
			return false
		}
		if e.Kind.IsDir() && !a.mayMatter(e.Name) {
			return true
		}
		if a.Zones.IsProtected(name, e.Kind.IsDir()) || a.Zones.IsSecret(name, e.Kind.IsDir()) {
			a.note(finding.Danger, finding.ProtectedWrite, "creates the protected path "+a.ShowPath(name), name)
			return false
		}
		if a.Watched.RestrictsAny() {
			a.note(finding.Edit, "", "creates "+a.ShowPath(name), name)
		}
		return true
	})
	if err != nil {
		a.overLimit("copies "+a.ShowPath(from.Path), err)
	}
}
