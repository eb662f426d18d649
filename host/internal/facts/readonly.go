package facts

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// asReadOnly replaces running the program's code with reading whatever its arguments may name.
func (s *Survey) asReadOnly(step *steps.Step) []pdk.Effect {
	effects := []pdk.Effect{{Kind: pdk.Query, ID: path.Base(step.Args[0]), Phrase: "is declared read-only"}}
	for _, e := range step.Effects {
		runsFile := steps.RunsCode(&e) && len(e.Paths) > 0
		isUnchecked := e.Kind == pdk.Unknown && step.Checker == ""
		opaque := e.Kind == pdk.Task || runsFile || isUnchecked
		if opaque && e.Danger != pdk.High && !e.Approval {
			e = pdk.Effect{Kind: pdk.Compute, ID: e.ID} // rules on its id still hold
		}
		effects = append(effects, e)
	}
	var files []string
	for _, arg := range step.Args[1:] {
		_, value, _ := strings.Cut(arg, "=")
		names := []string{arg, value, strings.TrimPrefix(arg, "@")}
		if mayAttachValue(arg) && pdk.Known(arg) {
			names = append(names, arg[2:])
		}
		for _, name := range names {
			if name != "" && s.mayBeFile(disk.Join(step.Dir, name)) {
				files = append(files, name)
			}
		}
	}
	if files != nil {
		effects = append(effects, pdk.Effect{Kind: pdk.Read, ID: effects[0].ID, Paths: slices.Compact(files)})
	}
	return effects
}

func (s *Survey) mayBeFile(name string) bool {
	place := s.Files.Resolve(name)
	mayExist := !pdk.Known(name) || place.Info != nil || place.PerProcess
	return mayExist || s.Zones.LeadsToSecret(name, place) || s.changes.touches(place.Path)
}
