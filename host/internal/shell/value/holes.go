package value

import (
	"slices"
	"strings"

	"cchost/host/internal/shell/budget"
	"cchost/host/internal/shell/match"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// Holes makes the holes of one analysis. Each belongs to a site: the syntax, or the variable's name, that yields it.
type Holes struct {
	*steps.HoleTable
	Budget *budget.Meter
	// Label says how people are shown a site's hole.
	Label func(site any) string
	holes map[holeKey]pdk.Hole
}

type holeKey struct {
	site  any
	shape pdk.Shape
	tag   string
}

// At returns the one hole of that site, shape and tag. Reusing holes is what lets loops settle.
func (hs *Holes) At(site any, shape pdk.Shape, tag string, origin steps.Origin) (string, *steps.Origin) {
	key := holeKey{site, shape, tag}
	h, ok := hs.holes[key]
	if !ok {
		if origin.Label == "" {
			origin.Label = hs.Label(site)
		}
		if h, ok = hs.NewHole(key.shape, origin); !ok {
			budget.Exceed("the command has more than %d unknown values", pdk.HolesPerShape-1)
		}
		if hs.holes == nil {
			hs.holes = map[holeKey]pdk.Hole{}
		}
		hs.holes[key] = h
	}
	return string(rune(h)), hs.Origin(h)
}

// Derive returns a hole for text that site computes from parts.
func (hs *Holes) Derive(site any, shape pdk.Shape, parts ...string) string {
	text, origin := hs.At(site, shape, "", steps.Origin{})
	hs.AddParts(origin, parts...)
	return text
}

// AnyText returns a hole for any text at all that site computes from parts.
func (hs *Holes) AnyText(site any, parts ...string) string {
	return hs.Derive(site, pdk.AnyText, parts...)
}

// FreshName returns a hole for a name that was just made up, as for a temporary file.
func (hs *Holes) FreshName(site any) string {
	name, _ := hs.At(site, pdk.PlainWord, "temp", steps.Origin{Fresh: true, Label: "tmp.XXXXXX"})
	return name
}

// AddParts records that a hole may hold some of the parts.
func (hs *Holes) AddParts(origin *steps.Origin, parts ...string) {
	for _, h := range steps.Holes(parts...) {
		hs.Budget.Spend(1 + len(origin.Parts)/64)
		if !slices.Contains(origin.Parts, h) {
			origin.Parts = append(origin.Parts, h)
		}
	}
}

// MarkPrinted records that the hole may hold the output of steps.
func (hs *Holes) MarkPrinted(hole string, printers ...*steps.Step) string {
	origin := hs.OriginOfText(hole)
	origin.Steps = hs.AddSteps(origin.Steps, printers)
	return hole
}

// AddSteps adds to a set of steps.
func (hs *Holes) AddSteps(to, more []*steps.Step) []*steps.Step {
	for _, step := range more {
		hs.Budget.Spend(1 + len(to)/64)
		if !slices.Contains(to, step) {
			to = append(to, step)
		}
	}
	return to
}

// ListOf returns a hole for one or more items, with separator between them.
func (hs *Holes) ListOf(site any, item, separator string) string {
	text, origin := hs.At(site, pdk.AnyText, "list"+separator+item, steps.Origin{Item: item, Separator: separator})
	hs.AddParts(origin, item)
	return text
}

// OneOf returns text that stands for any of the items.
func (hs *Holes) OneOf(site any, items []string) string {
	items = slices.Compact(slices.Sorted(slices.Values(items)))
	if len(items) == 1 {
		return items[0]
	}
	if len(items) == 0 || slices.ContainsFunc(items, func(s string) bool { return s == "" || !pdk.Known(s) }) {
		return hs.AnyText(site, items...)
	}
	prefix := ""
	if items[0][0] == '/' && items[len(items)-1][0] == '/' && len(items[0]) > 1 {
		prefix = "/"
	} else if slices.ContainsFunc(items, func(s string) bool { return s[0] == '/' }) {
		return hs.AnyText(site)
	}
	for i := range items {
		items[i] = items[i][len(prefix):]
	}
	text, _ := hs.At(site, ShapeOf(items), strings.Join(items, "\x00"), steps.Origin{OneOf: items})
	return prefix + text
}

// ShapeOf returns the narrowest shape that fits all the texts, which are not empty.
func ShapeOf(texts []string) pdk.Shape {
	shape := pdk.Digits
	for _, text := range texts {
		switch {
		case match.OneOf(text[0], '-', '+', '@') || strings.Contains(text, "/-"):
			return pdk.AnyText
		case !IsDigits(text):
			shape = pdk.FilePath
		}
	}
	return shape
}

// Merge returns one text that covers all of them.
func (hs *Holes) Merge(site any, texts []string) string {
	if len(texts) == 1 {
		return texts[0]
	}
	return hs.AnyText(site, texts...)
}

// IsToolchain reports whether text is a toolchain's folder, which is empty if the toolchain is missing.
func (hs *Holes) IsToolchain(text string) bool {
	return strings.HasPrefix(text, "/") && hs.OriginOfText(text[1:]).Toolchain
}

// WithoutInherited drops the texts that are a whole inherited variable. That one
// is set, or how long it is, tells nothing; the same of a part of it could.
func (hs *Holes) WithoutInherited(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return hs.OriginOfText(text).Inherited })
}

// Widen returns a small value that covers v, and that widening again does not change.
func (hs *Holes) Widen(site any, v Set) Set {
	digits, signed, isUnset := true, false, false
	for _, l := range v {
		switch {
		case len(l) == 0:
			isUnset = true
		case len(l) > 1 || !l.Exact():
			return AnyNumberOf(hs.AnyText(site, v.Texts()...))
		default:
			number, negative := strings.CutPrefix(l[0].Text, "-")
			digits, signed = digits && IsDigits(number), signed || negative
		}
	}
	var wide Set
	if !digits {
		wide = Scalar(hs.AnyText(site, v.Texts()...))
	} else if wide = Scalar(hs.Derive(site, pdk.Digits, v.Texts()...)); signed {
		wide = append(wide, List{{Text: "-" + wide[0][0].Text}})
	}
	if isUnset {
		wide = append(wide, nil)
	}
	return wide
}

// Bound widens a value that has too many alternatives.
func (hs *Holes) Bound(site any, v Set) Set {
	if len(v) > MaxAlternatives {
		return hs.Widen(site, v)
	}
	return v
}

// Concat returns each list of a followed by each list of b.
func (hs *Holes) Concat(site any, a, b Set) (joined Set) {
	if len(a)*len(b) > MaxAlternatives {
		b = AnyNumberOf(hs.AnyText(site, b.Texts()...))
	}
	for _, first := range a {
		for _, second := range b {
			hs.Budget.Spend(1 + (len(first)+len(second))/4)
			joined = joined.Add(slices.Concat(first, second))
		}
	}
	return joined
}

// Extend is Concat for an a that nothing else refers to, which can grow in place.
func (hs *Holes) Extend(site any, a, b Set) Set {
	if len(a) == 1 && len(b) == 1 {
		return Set{append(a[0], b[0]...)}
	}
	return hs.Concat(site, a, b)
}

// ConcatTexts returns each text of a followed by each text of b.
func (hs *Holes) ConcatTexts(site any, a, b []string) []string {
	if len(a)*len(b) > MaxAlternatives {
		return []string{hs.AnyText(site, slices.Concat(a, b)...)}
	}
	var joined []string
	for _, first := range a {
		for _, second := range b {
			hs.Budget.Spend(1 + (len(first)+len(second))/32)
			joined = AddTexts(joined, first+second)
		}
	}
	return joined
}
