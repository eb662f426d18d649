package policy

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"cchost/host/internal/facts/journal"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// starred turns the unknown parts of a name into wildcards.
func starred(name string) string {
	return strings.Map(func(r rune) rune {
		if pdk.IsHole(r) {
			return '*'
		}
		return r
	}, name)
}

// backgroundTime is how long something that was left running is taken to go on.
const backgroundTime = 7 * 24 * time.Hour

// scratchWrites returns nil for a call that changes no file.
func (j *judge) scratchWrites() *journal.Call {
	// A call that was not followed to its end, or a tool without metadata, may write anything.
	unseen := j.Analysis.Err != nil || len(j.Steps) == 0
	call, changes := &journal.Call{Time: time.Now(), Unreviewed: unseen}, unseen
	for _, step := range j.Steps {
		for i := range step.Effects {
			if e := &step.Effects[i]; mayWrite(*e) {
				changes = true
				j.noteWrite(call, step, e)
			}
		}
	}
	if !changes {
		return nil
	}
	switch slow := slices.ContainsFunc(j.Steps, func(s *steps.Step) bool { return s.Args != nil && !s.Builtin }); {
	case call.Unvouched == nil:
	case j.outlives():
		call.Until = call.Time.Add(backgroundTime)
	case j.Loops || slow:
		call.Until = call.Time.Add(journal.CallTime)
	}
	if call.Unreviewed { // any of its code could have written any file
		call.Added = slices.DeleteFunc(call.Added, func(name string) bool { return name == "*" })
	}
	return call
}

// mayWrite counts repositories, services and the system too: `docker cp` writes files that it does not report.
func mayWrite(e pdk.Effect) bool {
	return isOpaque(e) || slices.Contains([]pdk.Kind{pdk.Write, pdk.Unknown, pdk.Repository, pdk.Service, pdk.System}, e.Kind)
}

func (j *judge) noteWrite(call *journal.Call, step *steps.Step, e *pdk.Effect) {
	// Reviewed code that passes unreviewed text on does not make it reviewed.
	vouched := j.origin != nil && j.unvouchedSource(nil, []*steps.Step{step}, nil) == ""
	call.Unreviewed = call.Unreviewed || !vouched
	if vouched && e.Kind != pdk.Write && !slices.Contains(call.Added, "*") {
		call.Added = append(call.Added, "*")
	}
	if step.Remote || e.Kind != pdk.Write || e.How == pdk.Create || e.How == pdk.Attributes {
		return
	}
	vouched = vouched && j.unvouchedIn(step.Dir, e.From) == ""
	replaces := e.ID == "shell.write" && !strings.Contains(step.Text, ">>") && !strings.Contains(step.Text, "<>")
	for _, t := range j.written(step, e) {
		place := j.files.Resolve(t.name)
		names := []string{starred(place.Path)}
		if t.tree != nil {
			names = append(names, names[0]+"/*")
		}
		switch fresh := j.isFresh(t.name); {
		case t.unknown && vouched:
			call.Added = append(call.Added, "*")
		case t.unknown || t.pipe || !j.inTemp(place.Path) || fresh && !vouched:
		case !vouched && j.isAnyScratchFile(names[0]) && !j.outlives(): // that would end all vouching, so the files' times decide
		case vouched && replaces && !fresh:
			call.Replaced = append(call.Replaced, names...)
		case vouched && j.unvouchedAt(t) == "":
			call.Added = append(call.Added, names...)
		default:
			call.Unvouched = append(call.Unvouched, names...)
		}
	}
}

// outlives reports whether the call leaves something running.
func (j *judge) outlives() bool { return j.Detaches || j.runsInBackground() }

// runsInBackground reports whether the agent itself leaves the whole call running.
func (j *judge) runsInBackground() bool {
	return j.Input["run_in_background"] == true || j.script != "" && j.Tool == "Monitor"
}

// isAnyScratchFile reports whether a pattern says no more than that its files lie in a temp folder.
func (j *judge) isAnyScratchFile(pattern string) bool {
	return j.isTempFolder(strings.TrimRight(pattern, "/*"))
}

// written returns where a write ends up. A target has a tree if files beneath it may be written too.
func (j *judge) written(step *steps.Step, e *pdk.Effect) (all []target) {
	if len(e.From) == 0 {
		for _, name := range e.Paths {
			for _, t := range j.targets(step.Dir, name) {
				t.tree = cmp.Or(t.tree, e.Tree)
				all = append(all, t)
			}
		}
		return all
	}
	for _, t := range j.transfers(step, e) {
		if t.to.unknown && path.IsAbs(pdk.Prefix(t.to.name)) { // some file in a known folder
			t.to = target{name: path.Dir(t.to.name), tree: &pdk.Filter{}}
		}
		if from := j.files.Resolve(t.from.name); from.Info == nil || from.IsDir() || t.from.tree != nil || j.changes.makesFolder(from.Path) {
			t.to.tree = &pdk.Filter{}
		}
		all = append(all, t.to)
	}
	return all
}
