package shell

import (
	"slices"
	"strings"

	"cchost/host/internal/steps"
	"cchost/pdk"
)

type holeKey struct {
	site  any
	shape pdk.Shape
	tag   string
}

// hole returns the one hole of that key. Reusing holes is what lets loops settle.
func (in *interp) hole(key holeKey, origin Origin) (string, *Origin) {
	h, ok := in.holes[key]
	if !ok {
		if origin.Label == "" {
			origin.Label = in.label(key.site)
		}
		if h, ok = in.NewHole(key.shape, origin); !ok {
			overLimit("the command has more than %d unknown values", pdk.HolesPerShape-1)
		}
		put(&in.holes, key, h)
	}
	return string(rune(h)), in.Origin(h)
}

// put adds to a map that is only made when it is needed.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// derive returns a hole for text that site computes from parts.
func (in *interp) derive(site any, shape pdk.Shape, parts ...string) string {
	text, origin := in.hole(holeKey{site: site, shape: shape}, Origin{})
	in.addParts(origin, parts...)
	return text
}

// opaque returns a hole for any text at all that site computes from parts.
func (in *interp) opaque(site any, parts ...string) string {
	return in.derive(site, pdk.AnyText, parts...)
}

func (in *interp) addParts(origin *Origin, parts ...string) {
	for _, h := range steps.Holes(parts...) {
		in.spend(1 + len(origin.Parts)/64)
		if !slices.Contains(origin.Parts, h) {
			origin.Parts = append(origin.Parts, h)
		}
	}
}

// printedBy records that the hole may hold the output of steps.
func (in *interp) printedBy(hole string, steps ...*Step) string {
	origin := in.OriginOfText(hole)
	origin.Steps = in.addSteps(origin.Steps, steps)
	return hole
}

func (in *interp) addSteps(to, steps []*Step) []*Step {
	for _, step := range steps {
		in.spend(1 + len(to)/64)
		if !slices.Contains(to, step) {
			to = append(to, step)
		}
	}
	return to
}

// listOf returns a hole for one or more items, with separator between them.
func (in *interp) listOf(site any, item, separator string) string {
	text, origin := in.hole(holeKey{site, pdk.AnyText, "list" + separator + item}, Origin{Item: item, Separator: separator})
	in.addParts(origin, item)
	return text
}

// oneOf returns text that stands for any of the items.
func (in *interp) oneOf(site any, items []string) string {
	items = slices.Compact(slices.Sorted(slices.Values(items)))
	if len(items) == 1 {
		return items[0]
	}
	if len(items) == 0 || slices.ContainsFunc(items, func(s string) bool { return s == "" || !pdk.Known(s) }) {
		return in.opaque(site, items...)
	}
	prefix := ""
	if items[0][0] == '/' && items[len(items)-1][0] == '/' && len(items[0]) > 1 {
		prefix = "/"
	} else if slices.ContainsFunc(items, func(s string) bool { return s[0] == '/' }) {
		return in.opaque(site)
	}
	for i := range items {
		items[i] = items[i][len(prefix):]
	}
	text, _ := in.hole(holeKey{site, shapeOf(items), strings.Join(items, "\x00")}, Origin{OneOf: items})
	return prefix + text
}

// shapeOf returns the narrowest shape that fits all the texts, which are not empty.
func shapeOf(texts []string) pdk.Shape {
	shape := pdk.Digits
	for _, text := range texts {
		switch {
		case text[0] == '-' || text[0] == '+' || text[0] == '@' || strings.Contains(text, "/-"):
			return pdk.AnyText
		case !isDigits(text):
			shape = pdk.FilePath
		}
	}
	return shape
}

// isDigits reports whether text is surely a number with no sign.
func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return (r < '0' || r > '9') && (!pdk.IsHole(r) || pdk.Hole(r).Shape() != pdk.Digits)
	})
}
