package facts

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/gitstate"
	"cchost/host/internal/facts/loss"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// overwritten returns what a write loses other than by a plain edit.
func (a *assessment) overwritten(t Target, place disk.Place) risk {
	r := risk{verb: "overwrites", id: finding.WorkOverwrite, isNamed: a.isSpelledOut(t) || t.Guessed}
	switch e := a.effect; {
	case a.source != nil && !e.NoClobber && (e.How == pdk.Copy || e.How == pdk.Move):
		a.byTransfer(&r, t, place)
	case e.Truncates && (place.Info != nil || a.changes.movesAnything || slices.ContainsFunc(a.Steps, unstores)):
		a.byTruncation(&r, t, place)
	}
	if t.Guessed {
		r.Stake = r.Doubted()
	}
	return r
}

func (a *assessment) byTransfer(r *risk, t Target, place disk.Place) {
	k, source := a.stakes(), a.Files.Resolve(a.source.Name)
	r.Stake = k.at(a.step, place.Path, nil)
	// The work that is lost may be what an earlier move has brought.
	r.isNamed = r.isNamed && !slices.ContainsFunc(r.Work, func(name string) bool { return name != place.Path })
	if collided := a.collisions(t, place); collided.Worth == loss.Work {
		r.Add(collided)
		r.isNamed = false
	}
	isOwnWork := slices.Equal(r.Work, []string{place.Path})
	isOlderCopy := source.Info != nil && place.Info != nil && place.Info.ModTime().Before(source.Info.ModTime())
	switch {
	case !isOwnWork:
	case a.isMadeFrom(source.Path, place.Path):
		r.Stake = loss.Stake{}
	case !a.changes.touches(source.Path) && haveSameContents(source.Path, place.Path):
		r.Stake = loss.Stake{Worth: loss.Restorable}
	case k.inTemp(place), isOlderCopy && a.Zones.Of(place) != zone.InProject:
		r.Stake = r.Doubted()
	}
}

// collisions returns the files that one step moves onto the same name, if there are several.
func (a *assessment) collisions(t Target, place disk.Place) (stake loss.Stake) {
	mayBeFolder := place.IsDir() || a.changes.makesFolder(place.Path) || a.IsFresh(place.Path) || strings.HasSuffix(t.Name, "/")
	if a.effect.How != pdk.Move || mayBeFolder || !pdk.Known(strings.Join(a.effect.Paths, "")) {
		return stake
	}
	return a.stakes().movedOnto(a.step, place.Path)
}

// isMadeFrom reports whether the command writes a file from the contents of another, as in `sed ... f > new && mv new f`.
func (a *assessment) isMadeFrom(made, original string) bool {
	return slices.ContainsFunc(a.Steps, func(writer *steps.Step) bool {
		readsOriginal := func(source *steps.Step) bool {
			return slices.Contains(a.FilesRead(source), original) && !slices.ContainsFunc(source.Effects, showsStored)
		}
		return slices.Contains(a.flowOf(writer).writes, made) && writer.Args == nil &&
			slices.ContainsFunc(a.Sources(nil, []*steps.Step{writer}, nil), readsOriginal)
	})
}

func showsStored(e pdk.Effect) bool { return e.Git != nil && e.Git.Contents != nil }

func (a *assessment) byTruncation(r *risk, t Target, place disk.Place) {
	var sel *loss.Selection
	if t.Tree != nil {
		sel = &loss.Selection{Filter: t.Tree}
	}
	stored := a.storedSources()
	emptiesInput, restores := a.emptiesInput(t), len(stored) > 0
	isSameFile := func(source string) bool {
		return path.Base(strings.ReplaceAll(source, ":", "/")) == path.Base(place.Path)
	}
	isPlainEdit := !emptiesInput && !restores && !a.writesNothing()
	if isPlainEdit && r.isNamed {
		return
	}
	k := a.stakes()
	switch r.Stake = k.at(a.step, place.Path, sel); {
	case r.Worth < loss.Work && !isPlainEdit && k.mayBeCheckedOut(a.step): // what is there by then is in doubt
	case r.Worth < loss.Work, k.inTemp(place) && slices.Equal(r.Work, []string{place.Path}):
		r.Stake = loss.Stake{}
	case emptiesInput:
		r.verb, r.isNamed = "empties its own input:", false
	case restores && (a.isTracked(place) || slices.ContainsFunc(stored, isSameFile)):
		r.verb, r.isNamed = "puts a stored version in the place of", false
	case restores && r.isNamed:
		r.Stake = loss.Stake{}
	case restores || isPlainEdit: // such a loop mostly writes what it has written before
		r.Stake = r.Doubted()
	default:
		r.verb = "empties"
	}
}

// emptiesInput reports whether the command reads the file only once it has been emptied, as in `sort f > f`.
func (a *assessment) emptiesInput(t Target) bool {
	isSame := func(dir, name string) bool {
		if !pdk.Known(name) && !pdk.Known(strings.Join(a.effect.Paths, "")) {
			return dir == a.step.Dir && slices.Contains(a.effect.Paths, name)
		}
		return slices.ContainsFunc(a.Targets(dir, name), func(read Target) bool {
			return read.IsOnePath() && !read.Guessed && a.Files.Resolve(read.Name).Path == a.Files.Resolve(t.Name).Path
		})
	}
	return slices.ContainsFunc(append([]*steps.Step{a.step}, a.step.Alongside...), func(reader *steps.Step) bool {
		return slices.ContainsFunc(reader.Effects, func(e pdk.Effect) bool {
			readsPlainly := e.Kind == pdk.Read && e.Git == nil
			return readsPlainly && slices.ContainsFunc(e.Paths, func(name string) bool { return isSame(reader.Dir, name) })
		})
	})
}

// storedSources returns the arguments by which the file gets what git has stored, as in `git show HEAD:f > f`.
func (a *assessment) storedSources() (sources []string) {
	for _, step := range a.step.Alongside {
		for _, e := range step.Effects {
			if !showsStored(e) {
				continue
			}
			shown := e.Git.Contents
			namesNoFile := func(arg string) bool { return shown.View != pdk.Blobs && !strings.Contains(arg, ":") }
			sources = append(sources, slices.DeleteFunc(slices.Concat(shown.Revisions, shown.Operands), namesNoFile)...)
		}
	}
	return sources
}

// writesNothing reports whether the file is just emptied, as by `: > f` or truncate.
func (a *assessment) writesNothing() bool {
	if a.step.Args != nil {
		return !slices.ContainsFunc(a.step.Effects, func(e pdk.Effect) bool {
			return e.Kind == pdk.Read && !slices.Equal(e.Paths, []string{"/dev/null"})
		})
	}
	isSilent := func(step *steps.Step) bool {
		printsNothing := len(step.Args) == 1 && (step.Args[0] == ":" || step.Args[0] == "true")
		return printsNothing || len(step.Args) == 2 && step.Args[1] == "/dev/null"
	}
	if len(a.step.Contents) == 1 && pdk.Known(a.step.Contents[0]) {
		return strings.TrimSpace(a.step.Contents[0]) == ""
	}
	return !slices.ContainsFunc(a.step.Sources, func(step *steps.Step) bool { return !isSilent(step) })
}

func (a *assessment) isTracked(place disk.Place) bool {
	repo := a.finder().Find(path.Dir(place.Path))
	return repo != nil && place.Info != nil && repo.StateOf(place.Path, place.Info) != gitstate.Untracked
}

// mergedOver returns the files that are replaced when a folder is copied into one that exists.
func (a *assessment) mergedOver(from, to disk.Place) risk {
	r := risk{verb: "overwrites", id: finding.WorkOverwrite}
	if a.effect.NoClobber || a.stakes().inTemp(to) {
		return r
	}
	spares := func(name string, isDir bool) bool {
		source, old := from.Path+name[len(to.Path):], a.Files.Lstat(name)
		info := a.Files.Lstat(source)
		if info == nil || old == nil || isDir {
			return info == nil
		}
		isOlderCopy := old.ModTime().Before(info.ModTime()) && a.Zones.Of(to) != zone.InProject
		return isOlderCopy || info.Size() == old.Size() && haveSameContents(source, name)
	}
	r.Stake = a.stakes().appraiser.Tree(to.Path, loss.Selection{Filter: &pdk.Filter{}, Spares: spares})
	return r
}
