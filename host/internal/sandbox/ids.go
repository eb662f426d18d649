package sandbox

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// IDs returns the effect ids that a command's checker declares. One that ends in ".*" stands for any beneath it.
func (s *Set) IDs(command string) []string {
	p := s.program(command)
	if p == nil {
		return nil
	}
	ids := []string{p.Name}
	for _, id := range p.IDs {
		ids = append(ids, p.Name+"."+id)
	}
	config, _ := p.config()
	for key, compiled := range config {
		var verb pdk.VerbSpec
		if pdk.Unmarshal([]byte(compiled), &verb) != nil {
			continue
		}
		ids = append(ids, strings.Join(append([]string{p.Name}, strings.Fields(key)...), "."))
		if verb.Does != nil {
			ids = append(ids, verb.Does.ID)
		}
		for _, flag := range verb.Special {
			if flag.Does != nil {
				ids = append(ids, flag.Does.ID)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// TargetKinds returns the kinds of target that a command's spec says that it names.
func (s *Set) TargetKinds(command string) (kinds []pdk.TargetKind) {
	p := s.program(command)
	if p == nil {
		return nil
	}
	var root pdk.VerbSpec
	if config, _ := p.config(); pdk.Unmarshal([]byte(config[pdk.ConfigKey("")]), &root) != nil {
		return nil
	}
	for _, target := range root.Targets {
		kinds = append(kinds, target.Kind)
	}
	return kinds
}
