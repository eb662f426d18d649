// Package filter decides which findings of reviewed text may run unasked. Such text can be replayed at
// the wrong moment, so some effects stay with a person, and so does whatever unreviewed scratch files steer.
package filter

import (
	"path"
	"slices"
	"strings"
	"sync"

	"cchost/host/internal/blueprint"
	"cchost/host/internal/facts"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/journal"
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// Checkers says what programs do.
type Checkers interface {
	// Effects returns nil for a program that has no checker.
	Effects(program string, args []string) []pdk.Effect
}

// A Filter serves one call of a user who trusts some plugin.
type Filter struct {
	*facts.Survey
	checkers Checkers
	// origin is nil unless the command is reviewed text.
	origin  *blueprint.Match
	session string
	// writers returns nil where scratch files are to be taken for reviewed ones.
	writers func() *journal.Journal
	// steering remembers what [Filter.steeringFile] found.
	steering map[*steps.Step]string
}

// New returns a filter for a call of the agent's session. origin may be nil, and readJournal is called at most once.
func New(survey *facts.Survey, origin *blueprint.Match, session string, checkers Checkers, readJournal func() *journal.Journal) *Filter {
	return &Filter{survey, checkers, origin, session, sync.OnceValue(readJournal), map[*steps.Step]string{}}
}

// Vouches reports whether the command's origin lifts a finding of a step, which may be nil. If it is reviewed text and does not, withheld may say why.
func (f *Filter) Vouches(step *steps.Step, found *finding.Finding) (vouched bool, withheld string) {
	canBeLifted := found.Class != finding.Read && (step != nil || found.Class == finding.Other)
	if f.origin == nil || !canBeLifted {
		return false, ""
	}
	withheld = f.whyWithheld(step, found)
	if withheld == "" && step != nil {
		if file := f.steeringFile(step); file != "" {
			withheld = "it depends on " + f.ShowPath(file) + ", which unreviewed code wrote"
		}
	}
	return withheld == "", withheld
}

// keepsOwnData reports whether a finding is only about writing to a folder that is there for plugins'
// data. That is protected from the model, as all of the agent's folders are, and not from the plugin.
func (f *Filter) keepsOwnData(step *steps.Step, found *finding.Finding) bool {
	if step == nil || found.ID != finding.ProtectedWrite || found.Blind {
		return false
	}
	var dirs []string
	if dir := f.origin.DataDir; dir != "" {
		dirs = append(dirs, f.Files.ResolveEntry(dir).Path)
	}
	for _, folder := range blueprint.StateFolders {
		dirs = append(dirs, f.Zones.Project+"/"+folder)
	}
	isOutside := func(t facts.Target) bool {
		name := f.Files.Resolve(t.Name).Path
		return t.Unknown || f.Obscures(step, name) ||
			!slices.ContainsFunc(dirs, func(dir string) bool { return disk.Within(name, dir) })
	}
	return !slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool {
		usesSource := e.How == pdk.Move || e.How == pdk.Link
		return e.Kind == pdk.Write && (usesSource || slices.ContainsFunc(f.Written(step, &e), isOutside))
	})
}

// isReviewed reports whether a path leads to one of the plugin's own files.
func (f *Filter) isReviewed(name string) bool {
	inside, ok := strings.CutPrefix(f.Files.Resolve(name).Path, f.Files.Resolve(f.origin.Dir).Path+"/")
	return ok && f.origin.Files[inside] != ""
}

// runsReviewedFile reports whether a step runs the plugin's own script, whose arguments are its business.
func (f *Filter) runsReviewedFile(step *steps.Step) bool {
	if step.Checker == "" && len(step.Args) > 0 && f.origin.Files["bin/"+step.Args[0]] != "" { // the agent puts that folder on PATH
		return true
	}
	return slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool {
		if e.Kind != pdk.Exec || len(e.Paths) != 1 {
			return false
		}
		// A folder that is only known at run time is taken for the plugin's. Where it comes from is still traced.
		_, _, inside, computed := steps.CutHole(e.Paths[0])
		endsAsOwnFile := computed && f.origin.Files[strings.TrimPrefix(inside, "/")] != ""
		return endsAsOwnFile || path.IsAbs(e.Paths[0]) && f.isReviewed(e.Paths[0])
	})
}
