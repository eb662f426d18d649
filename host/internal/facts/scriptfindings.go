package facts

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/loss"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A ScriptFinding is something beyond a task that stands in a script.
type ScriptFinding struct {
	*finding.Finding
	// Step is of the analysis that followed the script.
	Step   *steps.Step
	Source *steps.Source
}

// ScriptFindings is for an analysis that followed scripts. Of all that they do it returns the dangers, and what reaches
// beyond the project. What is not understood, or could be anything, is the project's own affair.
func (s *Survey) ScriptFindings() (all []ScriptFinding) {
	for _, step := range s.Steps {
		if step.Err != nil {
			source := step.SourceOf(&pdk.Effect{Source: &pdk.Source{}})
			all = append(all, ScriptFinding{failureOf(step), step, source})
		}
		for _, e := range step.Effects {
			source := step.SourceOf(&e)
			if source == nil || !s.mayMatterInScript(step, &e) {
				continue
			}
			a := assessment{Survey: s, step: step, effect: &e}
			a.assess()
			a.weighInScript()
			for _, f := range a.findings {
				if a.countsInScript(f) {
					f.Targets = a.named()
					all = append(all, ScriptFinding{f, step, source})
				}
			}
		}
	}
	for _, step := range s.Steps {
		if step.Source == nil {
			continue
		}
		for _, f := range s.flowFindings(step) {
			if s.flowCountsInScript(step, f) {
				f.Class = finding.Danger // through a whole script the flow is too unsure to refuse
				all = append(all, ScriptFinding{f, step, step.Source})
			}
		}
	}
	return all
}

func (s *Survey) flowCountsInScript(step *steps.Step, f *finding.Finding) bool {
	switch f.ID {
	case finding.SecretVariable: // handing a token to a tool is everyday work
		return step.Prints
	case finding.DownloadRun: // and so is building what was cloned or unpacked
		runs := s.flowOf(step).runs
		return s.runsText(step) || slices.ContainsFunc(s.Steps, func(other *steps.Step) bool {
			isRun := func(name string) bool { return slices.Contains(runs, name) }
			return slices.ContainsFunc(s.flowOf(other).writes, isRun) && s.trace(nil, []*steps.Step{other}, nil).download
		})
	}
	return f.Class.WorseThan(finding.Other)
}

// runsText reports whether a step is handed code, and not the name of a program or a file, or a value for a command of its own.
func (s *Survey) runsText(step *steps.Step) bool {
	return slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool {
		isPipe := slices.ContainsFunc(steps.Holes(e.Paths...), func(h pdk.Hole) bool { return s.Origin(h).Pipe })
		isName := len(e.Data) == 1 && len(step.Args) > 0 && e.Data[0] == step.Args[0]
		isOwnText := slices.ContainsFunc(e.Data, func(text string) bool { return strings.TrimSpace(pdk.Prefix(text)) != "" })
		return steps.RunsCode(&e) && (isPipe || e.Paths == nil && !isName && !isOwnText)
	})
}

// mayMatterInScript saves the work for most effects. It also leaves an effect only the paths that are surely meant.
func (s *Survey) mayMatterInScript(step *steps.Step, e *pdk.Effect) bool {
	isGrave := e.Danger == pdk.High || e.Approval
	isHarmless := isOneOf(e, pdk.Compute, pdk.List, pdk.Run, pdk.Task, pdk.Unknown) || e.Kind == pdk.Read && e.Tree != nil
	if isHarmless && !isGrave || !s.Holds(step, e.When) {
		return false
	}
	if e.Kind == pdk.Repository && s.mayBeOwnClone(step.Dir) {
		return false
	}
	hadPaths := len(e.Paths) > 0
	e.Paths = slices.DeleteFunc(slices.Clone(e.Paths), func(name string) bool {
		name = pdk.Join(step.Dir, name)
		return !s.isSurelyMeant(name) || e.Kind == pdk.Read && s.isAbsentSecret(name)
	})
	if e.Git != nil && e.Kind == pdk.Read {
		e.Git = nil
	}
	return isGrave || !hadPaths || len(e.Paths) > 0
}

// mayBeOwnClone reports a folder that a script most likely makes for itself: one that it names, and that is not there to be seen.
func (s *Survey) mayBeOwnClone(dir string) bool {
	if pdk.Known(dir) {
		place := s.Files.Resolve(dir)
		return place.Info == nil && !disk.Within(place.Path, s.Zones.Project)
	}
	name := path.Base(dir)
	return s.IsFresh(dir) || pdk.Known(name) && strings.Trim(name, ".") != ""
}

// isAbsentSecret reports a file of the project that only has the name of a secret, as one that a script makes for itself may.
func (s *Survey) isAbsentSecret(name string) bool {
	place := s.Files.Resolve(name)
	return pdk.Known(name) && place.Info == nil && disk.Within(place.Path, s.Zones.Project) && s.Zones.LeadsToSecret(name, place)
}

// isSurelyMeant reports whether all that is open in a path is which files a wildcard or a listing finds.
func (s *Survey) isSurelyMeant(name string) bool {
	return !slices.ContainsFunc(steps.Holes(name), func(h pdk.Hole) bool {
		origin := s.Origin(h)
		if origin.Tree != nil {
			return slices.ContainsFunc(origin.Tree.Roots, func(root string) bool { return !pdk.Known(pdk.Join(origin.Tree.Dir, root)) })
		}
		return origin.OneOf == nil && origin.Glob == ""
	})
}

// weighInScript takes what a script overwrites, and the single or ignored files that it deletes, for its own output.
func (a *assessment) weighInScript() {
	isWork := func(name string) bool {
		return loss.IsData(name) || !disk.Ignored(name, false) && !disk.Within(name, a.Zones.Project+"/out")
	}
	if a.effect.Kind == pdk.Delete && a.effect.Tree != nil && a.risks != nil {
		a.stakes().weigh(slices.DeleteFunc(a.risks, func(r risk) bool { return r.isNamed || !slices.ContainsFunc(r.Work, isWork) }))
	}
}

func (a *assessment) countsInScript(f *finding.Finding) bool {
	e := a.effect
	switch {
	case f.Class == finding.Failure, f.Blind && f.Class == finding.Other:
		return false
	case f.ID == finding.SecretRead:
		return a.showsSecret()
	case f.ID == finding.SecretWrite:
		return a.reachesAny(true, zone.InProject) || a.reachesAny(false, zone.Elsewhere)
	case e.Kind == pdk.Secret:
		return !a.step.Substituted
	case e.Kind == pdk.Exec: // as when it fetches a tool that the project names
		return false
	case f.Class != finding.Other:
		return f.Class.WorseThan(finding.Other)
	case e.Kind == pdk.Delete, WritesContents(e) && e.How != pdk.Link && e.Tree == nil:
		return !a.step.Remote && a.reachesAny(true, zone.Elsewhere)
	}
	hasAddress := len(e.Data) > 0 && pdk.Prefix(e.Data[0]) != ""
	return (e.Kind == pdk.Service || e.Kind == pdk.Send && hasAddress) && !e.Local && !f.ByZone
}

// showsSecret leaves out a script that loads the project's own settings, or hands them to a tool.
func (a *assessment) showsSecret() bool {
	doesMore := func(e pdk.Effect) bool { return !isOneOf(&e, pdk.Read, pdk.Compute, pdk.List) }
	onlyShows := a.step.Args != nil && !a.step.Substituted && !a.effect.Quiet && !slices.ContainsFunc(a.step.Effects, doesMore)
	isByCode := a.effect.Source != nil
	return a.effect.Kind == pdk.Read && (onlyShows || isByCode || a.reachesAny(false, zone.Elsewhere))
}

// reachesAny reports whether the effect is on a path in a zone, other than a folder of caches or packages.
func (a *assessment) reachesAny(mustExist bool, where zone.Zone) bool {
	return slices.ContainsFunc(a.affected(a.step, a.effect), func(t affectedTarget) bool {
		place := a.Files.Resolve(t.Name)
		isThere := !mustExist || place.IsRegular() || place.IsDir() && a.effect.Kind == pdk.Delete
		return isThere && !t.Unknown && a.Zones.Of(place) == where && !a.stakes().appraiser.IsToolsOwn(place.Path)
	})
}

// Place returns how people are shown where a finding stands: "tools/x.sh:3".
func (s *Survey) Place(source *steps.Source) string {
	if source.File == "" {
		return "its input"
	}
	name := path.Clean(source.File)
	if strings.Contains(source.File, "..") && pdk.Known(name) {
		name = s.Files.Resolve(source.File).Path
	}
	if source.Line == 0 {
		return s.ShowPath(name)
	}
	return s.ShowPath(name) + ":" + strconv.Itoa(source.Line)
}
