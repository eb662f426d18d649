package shell

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cchost/pdk"
)

// An Origin is what is known of a hole besides its shape. One hole stands for
// every value that its place in the script can yield, so two uses of it may differ.
// A hole that stands for a path is always relative: an absolute one follows a "/".
type Origin struct {
	// Label is how people are shown the hole.
	Label string
	// Steps and Parts are where the text may come from.
	Steps []*Step
	Parts []pdk.Hole

	// Inherited is a variable of the user's environment, and Secret one that looks like a credential.
	Inherited, Secret bool
	// Fresh is a name that mktemp made up, and Pipe the descriptor of a process substitution.
	Fresh, Pipe bool
	// Toolchain is a folder of public files, such as GOROOT.
	Toolchain bool
	// OneOf lists the possible texts.
	OneOf []string
	// Glob is the pattern that the text matches. Without OneOf, it was not looked up.
	Glob string
	// Dir is the folder in which Glob was looked up.
	Dir  string
	Tree *Tree

	// item makes the hole a list: one or more such items, with separator between them.
	item, separator string
}

// A Tree is a set of paths: Roots, as seen from Dir, and what Filter reaches beneath them.
type Tree struct {
	Dir    string
	Roots  []string
	Filter *pdk.Filter
}

type holeKey struct {
	site  any
	shape pdk.Shape
	tag   string
}

var anonymous = &Origin{Label: "…"}

// Origin returns what is known of a hole.
func (a *Analysis) Origin(h pdk.Hole) *Origin {
	if shape, i := h.Shape(), h.Index()-1; pdk.IsHole(rune(h)) && shape <= pdk.FilePath && 0 <= i && i < len(a.origins[shape]) {
		return a.origins[shape][i]
	}
	return anonymous
}

// Show replaces the holes of text with their labels.
func (a *Analysis) Show(text string) string {
	return replaceHoles(text, func(h pdk.Hole) string { return a.Origin(h).Label })
}

// Holes returns the holes of the texts.
func Holes(texts ...string) []pdk.Hole {
	var holes []pdk.Hole
	for _, text := range texts {
		for _, r := range text[len(pdk.Prefix(text)):] {
			if pdk.IsHole(r) {
				holes = append(holes, pdk.Hole(r))
			}
		}
	}
	return holes
}

// CutHole splits text around its first hole.
func CutHole(text string) (before string, h pdk.Hole, after string, found bool) {
	before = pdk.Prefix(text)
	r, size := utf8.DecodeRuneInString(text[len(before):])
	return before, pdk.Hole(r), text[len(before)+size:], size > 0
}

func replaceHoles(text string, with func(pdk.Hole) string) string {
	if pdk.Known(text) {
		return text
	}
	var b strings.Builder
	for {
		before, h, after, found := CutHole(text)
		b.WriteString(before)
		if !found {
			return b.String()
		}
		b.WriteString(with(h))
		text = after
	}
}

// only returns the origin of a text that is exactly one hole, and else an empty one.
func (a *Analysis) only(text string) *Origin {
	if before, h, after, found := CutHole(text); found && before == "" && after == "" {
		return a.Origin(h)
	}
	return anonymous
}

// hole returns the one hole of that key. Reusing holes is what lets loops settle.
func (in *interp) hole(key holeKey, origin Origin) (string, *Origin) {
	h, ok := in.holes[key]
	if !ok {
		index := len(in.origins[key.shape]) + 1
		if index == pdk.HolesPerShape {
			overLimit("the command has more than %d unknown values", pdk.HolesPerShape-1)
		}
		if origin.Label == "" {
			origin.Label = in.label(key.site)
		}
		h = pdk.NewHole(key.shape, index)
		in.origins[key.shape] = append(in.origins[key.shape], new(origin))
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
	for _, h := range Holes(parts...) {
		in.spend(1 + len(origin.Parts)/64)
		if !slices.Contains(origin.Parts, h) {
			origin.Parts = append(origin.Parts, h)
		}
	}
}

// printedBy records that the hole may hold the output of steps.
func (in *interp) printedBy(hole string, steps ...*Step) string {
	origin := in.only(hole)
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
	text, origin := in.hole(holeKey{site, pdk.AnyText, "list" + separator + item}, Origin{item: item, separator: separator})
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

// HoldsSecret reports whether the texts may derive from a secret variable.
func (a *Analysis) HoldsSecret(texts ...string) (label string, found bool) {
	seen := map[pdk.Hole]bool{}
	for pending := Holes(texts...); len(pending) > 0; pending = pending[1:] {
		if h := pending[0]; !seen[h] {
			seen[h] = true
			origin := a.Origin(h)
			if origin.Secret {
				return origin.Label, true
			}
			pending = append(pending, origin.Parts...)
		}
	}
	return "", false
}
