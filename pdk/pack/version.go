package pack

import (
	"fmt"
	"maps"
	"slices"

	"cchost/pdk"
)

// checkVersion refuses a package whose version this cchost does not speak.
func (p *Package) checkVersion() error {
	switch newest := max(p.Format, p.ABI); {
	case newest > pdk.ABI:
		return fmt.Errorf("it is of version %d, and this cchost reads versions %d to %d; upgrade cchost", newest, pdk.OldestABI, pdk.ABI)
	case p.Format != p.ABI || p.ABI < pdk.OldestABI:
		return fmt.Errorf("it has format %d and ABI %d, and this cchost reads versions %d to %d", p.Format, p.ABI, pdk.OldestABI, pdk.ABI)
	}
	return nil
}

// fitsFormat keeps a package from claiming a version whose host could not run it.
func (s *Source) fitsFormat(verbs map[string]*pdk.VerbSpec) error {
	if s.Format > 1 {
		return nil
	}
	if feature := featureOfVersion2(verbs); feature != "" {
		return fmt.Errorf("%s needs format = 2 in %s", feature, ManifestFile)
	}
	return nil
}

// featureOfVersion2 names something in the verbs that the spec engine of version 1 would fail on, or returns "".
func featureOfVersion2(verbs map[string]*pdk.VerbSpec) string {
	var all []*pdk.VerbSpec
	for _, path := range slices.Sorted(maps.Keys(verbs)) {
		all = append(all, verbs[path])
	}
	for _, rule := range verbs[""].Rules {
		all = append(all, &rule.Spec)
	}
	for _, verb := range all {
		effects, operands := []*pdk.Effect{verb.Does}, slices.Clone(verb.Operands)
		for _, flag := range verb.Special {
			effects = append(effects, flag.Does)
			operands = append(append(operands, flag.Operands...), pdk.Operand{Role: flag.Value})
		}
		switch {
		case verb.Handler:
			return "handler"
		case verb.Targets != nil:
			return "target"
		case verb.ObeysNothing || len(verb.Obeys) > 0:
			return "obeys"
		case slices.ContainsFunc(effects, func(e *pdk.Effect) bool { return e != nil && e.Replay != "" }):
			return "replay"
		}
		for _, operand := range operands {
			if slices.Contains([]pdk.Role{"data", "credential", "overwrite"}, operand.Role) {
				return "the role " + string(operand.Role)
			}
		}
	}
	return ""
}
