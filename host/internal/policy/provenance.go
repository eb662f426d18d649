package policy

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/journal"
	"cchost/host/internal/shell"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// Provenance tells reviewed text from the rest.
type Provenance interface {
	// Origin returns nil unless the command stands in a plugin that the user trusts.
	Origin(*shell.Analysis) *Origin
	// Journal returns nil where scratch files are to be taken for reviewed ones.
	Journal() *journal.Journal
	// Effects returns what a program would do, or nil if it has no checker.
	Effects(program string, args []string) []pdk.Effect
}

// An Origin is where a command stands.
type Origin struct {
	// Source names the plugin, file and line.
	Source string
	// Dir is the plugin's folder, and Files has a key for each reviewed file in it.
	Dir   string
	Files map[string]string
	// DataDir is where the agent lets the plugin keep files, or "". Session is the id of the agent's session.
	DataDir, Session string
}

// A Review is what provenance made of a call.
type Review struct {
	// Source is "" for text that is not reviewed.
	Source string
	// Withheld says why reviewed text keeps its prompt.
	Withheld string
	// Writes is for the journal, if the call may change any file and is not refused.
	Writes *journal.Call
}

// ReviewOf returns what provenance made of the call that was decided.
func ReviewOf(d *Decision) Review { return d.review }

// vouches reports whether the command's origin lifts a finding.
func (j *judge) vouches(step *steps.Step, f *Finding) bool {
	if j.origin == nil || step == nil && f.Class != Other || f.Class == Read || j.mode == Plan || j.Unattended() {
		return false
	}
	why := j.sharpEdge(step, f)
	if why == "" && step != nil {
		if file := j.steeringFile(step); file != "" {
			why = "it depends on " + j.show(file) + ", which unreviewed code wrote"
		}
	}
	if f.withheld = why; j.review.Withheld == "" && why != "" {
		j.review.Withheld = "`" + j.subjectOf(step) + "` " + f.Phrase + "; " + why
	}
	return why == ""
}

// stateFolders are where plugins keep files in a project. The agent loads nothing from them.
var stateFolders = []string{".claude/state", ".claude/logs", ".claude/cache"}

// keepsOwnData reports whether a finding is only about writing to a folder that is there for plugins'
// data. That is protected from the model, as all of the agent's folders are, and not from the plugin.
func (j *judge) keepsOwnData(step *steps.Step, f *Finding) bool {
	if step == nil || f.ID != "protected.write" || f.blind {
		return false
	}
	var dirs []string
	if dir := j.origin.DataDir; dir != "" {
		dirs = append(dirs, j.files.ResolveEntry(dir).Path)
	}
	for _, folder := range stateFolders {
		dirs = append(dirs, j.zones.Project+"/"+folder)
	}
	isOutside := func(t target) bool {
		name := j.files.Resolve(t.name).Path
		return t.unknown || j.changes.obscures(step, name, false) ||
			!slices.ContainsFunc(dirs, func(dir string) bool { return disk.Within(name, dir) })
	}
	return !slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool {
		return e.Kind == pdk.Write && (e.How == pdk.Move || e.How == pdk.Link || slices.ContainsFunc(j.written(step, &e), isOutside))
	})
}

// isReviewed reports whether a path leads to one of the plugin's own files.
func (j *judge) isReviewed(name string) bool {
	inside, ok := strings.CutPrefix(j.files.Resolve(name).Path, j.files.Resolve(j.origin.Dir).Path+"/")
	return ok && j.origin.Files[inside] != ""
}

// runsReviewedFile reports whether a step runs the plugin's own script, whose arguments are its business.
func (j *judge) runsReviewedFile(step *steps.Step) bool {
	if step.Checker == "" && len(step.Args) > 0 && j.origin.Files["bin/"+step.Args[0]] != "" { // the agent puts that folder on PATH
		return true
	}
	return slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool {
		if e.Kind != pdk.Exec || len(e.Paths) != 1 {
			return false
		}
		// A folder that is only known at run time is taken for the plugin's. Where it comes from is still traced.
		_, _, inside, computed := steps.CutHole(e.Paths[0])
		return computed && j.origin.Files[strings.TrimPrefix(inside, "/")] != "" || path.IsAbs(e.Paths[0]) && j.isReviewed(e.Paths[0])
	})
}

// credit names the origin in the reason.
func (j *judge) credit(d *Decision) {
	if j.Provenance != nil && d.Verdict != Deny {
		j.review.Writes = j.scratchWrites()
	}
	if j.origin != nil {
		j.review.Source = j.origin.Source
	}
	if d.review = j.review; j.origin == nil || d.Verdict != Allow {
		return
	}
	if j.lifted {
		d.Source, d.Rule, d.Reason = j.origin.Source, "", "Reviewed text from "+j.origin.Source+"."
	} else {
		d.Reason += " It is reviewed text from " + j.origin.Source + "."
	}
}
