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
	return !pdk.Known(name) || place.Info != nil || place.PerProcess || s.Zones.LeadsToSecret(name, place) || s.changes.touches(place.Path)
}
