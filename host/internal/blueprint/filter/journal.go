package filter

import (
	"slices"
	"strings"
	"time"

	"cchost/host/internal/facts"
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

// ScratchWrites returns nil for a call that changes no file.
func (f *Filter) ScratchWrites() *journal.Call {
	// A call that was not followed to its end, or a tool without metadata, may write anything.
	unseen := f.Err != nil || len(f.Steps) == 0
	call, changes := &journal.Call{Time: time.Now(), Unreviewed: unseen}, unseen
	for _, step := range f.Steps {
		for i := range step.Effects {
			if e := &step.Effects[i]; mayWrite(*e) {
				changes = true
				f.noteWrite(call, step, e)
			}
		}
	}
	if !changes {
		return nil
	}
	switch slow := slices.ContainsFunc(f.Steps, func(s *steps.Step) bool { return s.Args != nil && !s.Builtin }); {
	case call.Unvouched == nil:
	case f.outlives():
		call.Until = call.Time.Add(backgroundTime)
	case f.Loops || slow:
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

func (f *Filter) noteWrite(call *journal.Call, step *steps.Step, e *pdk.Effect) {
	// Reviewed code that passes unreviewed text on does not make it reviewed.
	vouched := f.origin != nil && f.unvouchedSource(nil, []*steps.Step{step}, nil) == ""
	call.Unreviewed = call.Unreviewed || !vouched
	if vouched && e.Kind != pdk.Write && !slices.Contains(call.Added, "*") {
		call.Added = append(call.Added, "*")
	}
	if step.Remote || !facts.WritesContents(e) {
		return
	}
	vouched = vouched && f.unvouchedIn(step.Dir, e.From) == ""
	replaces := e.Truncates && step.Args == nil
	for _, t := range f.Written(step, e) {
		place := f.Files.Resolve(t.Name)
		names := []string{starred(place.Path)}
		if t.Tree != nil {
			names = append(names, names[0]+"/*")
		}
		switch fresh := f.IsFresh(t.Name); {
		case t.Unknown && vouched:
			call.Added = append(call.Added, "*")
		case t.Unknown || t.Pipe || !f.Zones.InTemp(place.Path):
		case fresh && !vouched:
		case !vouched && f.isAnyScratchFile(names[0]) && !f.outlives(): // that would end all vouching, so the files' times decide
		case vouched && replaces && !fresh:
			call.Replaced = append(call.Replaced, names...)
		case vouched && f.unvouchedAt(t) == "":
			call.Added = append(call.Added, names...)
		default:
			call.Unvouched = append(call.Unvouched, names...)
		}
	}
}

// outlives reports whether the call leaves something running.
func (f *Filter) outlives() bool { return f.Detaches || f.Background }

// isAnyScratchFile reports whether a pattern says no more than that its files lie in a temp folder.
func (f *Filter) isAnyScratchFile(pattern string) bool {
	return f.Zones.IsTempFolder(strings.TrimRight(pattern, "/*"))
}
