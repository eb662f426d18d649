package policy

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// declaredReadOnly reports whether the user vouches that the step's own code only reads.
func (j *judge) declaredReadOnly(step *steps.Step) bool {
	return len(step.Args) > 0 && !step.Builtin && len(step.Env) == 0 && step.Err == nil &&
		slices.ContainsFunc(j.readOnly, func(r *Rule) bool { return j.matchAllowing(r, step) >= literalMatch })
}

// asReadOnly replaces running the program's code with reading whatever its arguments may name.
func (j *judge) asReadOnly(step *steps.Step) []pdk.Effect {
	effects := []pdk.Effect{{Kind: pdk.Query, ID: path.Base(step.Args[0]), Phrase: "is declared read-only"}}
	for _, e := range step.Effects {
		opaque := e.Kind == pdk.Task || e.Kind == pdk.Exec && len(e.Paths) > 0 && e.When == nil || e.Kind == pdk.Unknown && step.Checker == ""
		if opaque && e.Danger != pdk.High && !e.Approval {
			e = pdk.Effect{Kind: pdk.Compute, ID: e.ID} // rules on its id still hold
		}
		effects = append(effects, e)
	}
	var files []string
	for _, arg := range step.Args[1:] {
		_, value, _ := strings.Cut(arg, "=")
		names := []string{arg, value, strings.TrimPrefix(arg, "@")}
		if len(arg) > 2 && arg[0] == '-' && arg[1] != '-' && pdk.Known(arg) {
			names = append(names, arg[2:])
		}
		for _, name := range names {
			if name != "" && j.mayBeFile(disk.Join(step.Dir, name)) {
				files = append(files, name)
			}
		}
	}
	if files != nil {
		effects = append(effects, pdk.Effect{Kind: pdk.Read, ID: effects[0].ID, Paths: slices.Compact(files)})
	}
	return effects
}

func (j *judge) mayBeFile(name string) bool {
	place := j.files.Resolve(name)
	return !pdk.Known(name) || place.Info != nil || place.PerProcess || j.isSecret(name, place) || j.changes.touches(place.Path)
}
