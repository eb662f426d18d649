package facts

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/loss"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/pdk"
)

// delete judges removing a target.
func (a *assessment) delete(t Target) {
	place := a.Files.ResolveEntry(t.Name)
	filter := t.Tree
	if filter == nil {
		filter = a.effect.Tree
	}
	if linked := a.Files.Resolve(t.Name); linked.IsDir() && (t.Tree != nil || filter != nil && filter.Follow) { // a listing goes through the link that it starts at
		place = linked
	}
	shown, names, where := a.ShowPath(place.Path), zone.Spellings(t.Name, place), a.Zones.Of(place)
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
	case place.PerProcess || t.Public || a.changes.obscures(a.step, path.Dir(place.Path), false), a.mayGoThroughNewLink(t, place, filter):
		a.uncertain("deletes " + shown + ", which could be another file")
	case where == zone.Scratch && a.IsFresh(place.Path) && !a.changes.movesAnything:
		a.note(finding.Read, "", "deletes the scratch file "+shown, names...)
	case filter == nil:
		a.noteDeleted(t, place, nil)
	default:
		sel := &loss.Selection{Filter: filter, WholeFolders: a.effect.Tree != nil && t.Tree != nil}
		if a.noteDeleted(t, place, sel); place.IsDir() {
			a.deleteBeneath(place, sel)
		}
	}
}

// mayGoThroughNewLink reports whether a delete follows links at a place to which another step may bring one.
func (a *assessment) mayGoThroughNewLink(t Target, place disk.Place, filter *pdk.Filter) bool {
	followsAll := filter != nil && filter.Follow
	followsOwn := t.Tree != nil || strings.HasSuffix(strings.TrimSuffix(t.Name, "."), "/")
	return (followsAll || followsOwn) && a.changes.obscures(a.step, place.Path, followsAll)
}

// noteDeleted gives a delete its class by what is lost.
func (a *assessment) noteDeleted(t Target, place disk.Place, sel *loss.Selection) {
	k, where := a.stakes(), a.Zones.Of(place)
	shown, names := a.ShowPath(place.Path), zone.Spellings(t.Name, place)
	if place.IsDir() && sel != nil && !isWhole(sel.Filter) {
		shown = "files in " + shown
	}
	stake := k.at(a.step, place.Path, sel)
	wasMovedThere := slices.ContainsFunc(stake.Work, func(name string) bool { return !disk.Within(name, place.Path) })
	if t.Guessed || !wasMovedThere && k.inTemp(place) || sel == nil && a.passesOn() {
		stake = stake.Doubted()
	}
	isOwnScratch := where == zone.Scratch && stake.Worth == loss.Nothing && !a.changes.movesAnything &&
		(place.Info != nil || a.changes.touches(place.Path)) && a.Zones.OnlyScratch(place)
	switch {
	case a.isMistake && place.IsDir() && sel != nil && where != zone.Scratch:
		a.note(finding.Danger, finding.TreeDelete, "deletes "+shown, names...)
	case t.Guessed || a.isMistake:
		a.note(finding.Other, "", "deletes "+shown, names...)
	case isOwnScratch:
		a.note(finding.Read, "", "deletes the scratch file "+shown, names...)
	case where == zone.InProject && stake.Worth <= loss.Restorable:
		id := ""
		if place.IsDir() && sel != nil && isWhole(sel.Filter) && !k.appraiser.MayPassForOutput(place.Path) {
			id = finding.TreeDelete // a rule on that holds even if nothing is lost
		}
		a.note(finding.Edit, id, "deletes "+shown+", which loses nothing that cannot be brought back", names...)
	default:
		isNamed := a.isSpelledOut(t) && slices.Equal(stake.Work, []string{place.Path}) && !place.IsDir()
		a.risk(risk{Finding: a.note(finding.Other, "", "deletes "+shown, names...), Stake: stake, verb: "deletes", id: finding.TreeDelete, isNamed: isNamed})
	}
}

// passesOn reports whether the step first uses the files that it deletes, as a compressor does.
func (a *assessment) passesOn() bool {
	return slices.ContainsFunc(a.step.Effects, func(e pdk.Effect) bool {
		return isOneOf(&e, pdk.Read, pdk.Write) && slices.Equal(e.Paths, a.effect.Paths)
	})
}

// deleteBeneath finds the guarded files in a folder, and those under rules.
func (a *assessment) deleteBeneath(dir disk.Place, sel *loss.Selection) {
	filter := sel.Filter
	if sel.WholeFolders && !filter.FilesOnly && len(filter.Include) == 0 {
		filter = &pdk.Filter{}
	}
	isDanger := len(a.risks) > 0 && isWhole(filter)
	if isDanger || a.Zones.Of(dir) == zone.Scratch || a.stakes().appraiser.IsToolsOwn(dir.Path) {
		a.ruledBeneath(dir, filter)
		return
	}
	a.changeTree(dir, filter, false)
	if sel.WholeFolders && filter == sel.Filter && !filter.FilesOnly {
		a.deleteSelectedFolders(dir, filter)
	}
}

// deleteSelectedFolders is for the folders that a listing picks by name, and that go with all their files.
func (a *assessment) deleteSelectedFolders(dir disk.Place, filter *pdk.Filter) {
	err := a.Index.Walk(dir.Path, filter, func(e disk.Entry) bool {
		if e.Selected && e.Kind.IsDir() {
			a.deleteBeneath(a.Files.Resolve(e.Path), new(loss.Everything()))
		}
		return !e.Selected
	})
	if err != nil {
		a.overLimit("deletes files in "+a.ShowPath(dir.Path), err)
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

// isWhole reports whether a filter leaves nothing out that matters.
func isWhole(f *pdk.Filter) bool {
	everyName := len(f.Include) == 0 || slices.ContainsFunc(f.Include, isEverything)
	return everyName && !f.Partial
}
