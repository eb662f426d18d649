package steps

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
	// Assigned says that the command also gives that variable a value somewhere.
	Assigned bool
	// Fresh is a name that mktemp made up, and Pipe the descriptor of a process substitution.
	Fresh, Pipe bool
	// Contents holds what may be read from that descriptor.
	Contents []string
	// Toolchain is a folder of public files, such as GOROOT.
	Toolchain bool
	// OneOf lists the possible texts.
	OneOf []string
	// Glob is the pattern that the text matches. Without OneOf, it was not looked up.
	Glob string
	// Dir is the folder in which Glob was looked up.
	Dir  string
	Tree *Tree

	// Item makes the hole a list: one or more such items, with Separator between them.
	Item, Separator string
}

// A Tree is a set of paths: Roots, as seen from Dir, and what Filter reaches beneath them.
type Tree struct {
	Dir    string
	Roots  []string
	Filter *pdk.Filter
}

// A HoleTable has the origin of each hole of one call.
type HoleTable struct {
	// origins holds those of each shape's holes, from index 1 on.
	origins [pdk.FilePath + 1][]*Origin
}

// Anonymous is the origin of a hole of which nothing is known.
var Anonymous = &Origin{Label: "…"}

// Origin returns what is known of a hole.
func (t *HoleTable) Origin(h pdk.Hole) *Origin {
	if shape, i := h.Shape(), h.Index()-1; pdk.IsHole(rune(h)) && shape <= pdk.FilePath && 0 <= i && i < len(t.origins[shape]) {
		return t.origins[shape][i]
	}
	return Anonymous
}

// Show replaces the holes of text with their labels.
func (t *HoleTable) Show(text string) string {
	return ReplaceHoles(text, func(h pdk.Hole) string { return t.Origin(h).Label })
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

// ReplaceHoles puts other text in the place of each hole.
func ReplaceHoles(text string, with func(pdk.Hole) string) string {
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

// OriginOfText returns the origin of a text that is exactly one hole, and else an empty one.
func (t *HoleTable) OriginOfText(text string) *Origin {
	if before, h, after, found := CutHole(text); found && before == "" && after == "" {
		return t.Origin(h)
	}
	return Anonymous
}

// HoldsSecret reports whether the texts may derive from a secret variable.
func (t *HoleTable) HoldsSecret(texts ...string) (label string, found bool) {
	seen := map[pdk.Hole]bool{}
	for pending := Holes(texts...); len(pending) > 0; pending = pending[1:] {
		if h := pending[0]; !seen[h] {
			seen[h] = true
			origin := t.Origin(h)
			if origin.Secret {
				return origin.Label, true
			}
			pending = append(pending, origin.Parts...)
		}
	}
	return "", false
}

// InheritedIn returns the user's variables from which the texts may derive.
func (t *HoleTable) InheritedIn(texts ...string) (variables []*Origin) {
	seen := map[pdk.Hole]bool{}
	for pending := Holes(texts...); len(pending) > 0; pending = pending[1:] {
		// A number, such as a length, tells nothing.
		if h := pending[0]; !seen[h] && h.Shape() != pdk.Digits {
			seen[h] = true
			origin := t.Origin(h)
			if origin.Inherited {
				variables = append(variables, origin)
			}
			pending = append(pending, origin.Parts...)
		}
	}
	return variables
}

// NewHole returns a new hole with that origin, unless there are too many of its shape.
func (t *HoleTable) NewHole(shape pdk.Shape, origin Origin) (h pdk.Hole, ok bool) {
	index := len(t.origins[shape]) + 1
	if index == pdk.HolesPerShape {
		return 0, false
	}
	t.origins[shape] = append(t.origins[shape], &origin)
	return pdk.NewHole(shape, index), true
}

// Origins returns those of all holes.
func (t *HoleTable) Origins() []*Origin { return slices.Concat(t.origins[:]...) }
