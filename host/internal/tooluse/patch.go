package tooluse

import (
	"strings"
	"unicode"

	"cchost/pdk"
)

// Patch is the tool whose Path input holds a patch, which names the files. Several agents have it.
const Patch = "apply_patch"

func (r *reader) addPatch(own pdk.Effect) {
	patch, _ := r.Input[r.Tool.Path].(string)
	if r.Step.Effects = r.patchEffects(patch, own); r.Step.Effects == nil {
		r.complain("has no patch that cchost can read", r.Tool.Path)
	}
	for line := range strings.Lines(patch) {
		if strings.IndexByte("+- ", line[0]) >= 0 {
			r.Step.Written = append(r.Step.Written, line[1:])
		}
	}
}

// patchEffects returns what a patch does, with own as the pattern for each effect. The agents' parsers
// differ in how they treat indented headers, so every line that one may take for a header counts.
func (r *reader) patchEffects(patch string, own pdk.Effect) (effects []pdk.Effect) {
	add := func(kind pdk.Kind, file string) {
		e := own
		e.Kind, e.Paths = kind, r.Paths(file)
		effects = append(effects, e)
	}
	updated := ""
	for line := range strings.Lines(patch) {
		header, isHeader := strings.CutPrefix(strings.TrimLeftFunc(line, isBlank), "***")
		verb, file, _ := strings.Cut(header, ":")
		file = strings.TrimRightFunc(strings.TrimPrefix(file, " "), unicode.IsSpace)
		if !isHeader || file == "" {
			continue
		}
		if !pdk.Known(file) { // it would be taken for a hole
			return nil
		}
		switch strings.ToLower(strings.TrimSpace(verb)) {
		case "add file":
			add(pdk.Write, file)
		case "update file":
			add(pdk.Write, file)
			updated = file
		case "delete file":
			add(pdk.Delete, file)
		case "move to":
			add(pdk.Write, file)
			if updated != "" {
				add(pdk.Delete, updated)
			}
		}
	}
	return effects
}
