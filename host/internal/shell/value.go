package shell

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// maxAlternatives is how many possibilities a value keeps apart.
const maxAlternatives = 64

// A count is how many arguments a field stands for.
type count uint8

const (
	one       count = iota
	oneOrMore       // as for a glob
	anyNumber       // as for an unquoted unknown
)

// A field is an argument, or an element of an array.
type field struct {
	text  string
	count count
}

// A list is an argument list or an array. A plain variable has one field, an unset one none.
type list []field

// A value is the set of lists that something may be.
type value []list

var (
	unset     = value{nil}
	emptyText = scalar("")
)

func scalar(texts ...string) value {
	if len(texts) == 1 { // in one allocation
		both := &struct {
			value [1]list
			list  [1]field
		}{list: [1]field{{text: texts[0]}}}
		both.value[0] = both.list[:]
		return both.value[:]
	}
	v := make(value, 0, len(texts))
	for _, text := range texts {
		v = v.add(list{{text: text}})
	}
	return v
}

func (l list) texts() []string {
	texts := make([]string, len(l))
	for i, f := range l {
		texts[i] = f.text
	}
	return texts
}

// exact reports whether each field is one argument.
func (l list) exact() bool {
	return !slices.ContainsFunc(l, func(f field) bool { return f.count != one })
}

// known reports whether nothing about the list is in doubt.
func (l list) known() bool {
	return !slices.ContainsFunc(l, func(f field) bool { return f.count != one || !pdk.Known(f.text) })
}

func (v value) has(l list) bool {
	return slices.ContainsFunc(v, func(other list) bool { return slices.Equal(l, other) })
}

func (v value) add(l list) value {
	if v.has(l) {
		return v
	}
	return append(v, l)
}

func (v value) union(w value) value {
	v = slices.Clip(v)
	for _, l := range w {
		v = v.add(l)
	}
	return v
}

func (v value) covers(w value) bool {
	return !slices.ContainsFunc(w, func(l list) bool { return !v.has(l) })
}

// texts returns the text of every field of every alternative.
func (v value) texts() []string {
	var texts []string
	for _, l := range v {
		for _, f := range l {
			texts = append(texts, f.text)
		}
	}
	return texts
}

// single returns the one text that v can be.
func (v value) single() (string, bool) {
	if len(v) == 1 && len(v[0]) == 1 && v[0].exact() {
		return v[0][0].text, true
	}
	return "", false
}

// widen returns a small value that covers v, and that widening again does not change.
func (in *interp) widen(site any, v value) value {
	digits, signed, isUnset := true, false, false
	for _, l := range v {
		switch {
		case len(l) == 0:
			isUnset = true
		case len(l) > 1 || !l.exact():
			return value{{{in.opaque(site, v.texts()...), anyNumber}}}
		default:
			number, negative := strings.CutPrefix(l[0].text, "-")
			digits, signed = digits && isDigits(number), signed || negative
		}
	}
	var wide value
	if !digits {
		wide = scalar(in.opaque(site, v.texts()...))
	} else if wide = scalar(in.derive(site, pdk.Digits, v.texts()...)); signed {
		wide = append(wide, list{{text: "-" + wide[0][0].text}})
	}
	if isUnset {
		wide = append(wide, nil)
	}
	return wide
}

// bounded widens a value that has too many alternatives.
func (in *interp) bounded(site any, v value) value {
	if len(v) > maxAlternatives {
		return in.widen(site, v)
	}
	return v
}

// concat returns each list of a followed by each list of b.
func (in *interp) concat(site any, a, b value) value {
	if len(a)*len(b) > maxAlternatives {
		b = value{{{in.opaque(site, b.texts()...), anyNumber}}}
	}
	var joined value
	for _, first := range a {
		for _, second := range b {
			in.spend(1 + (len(first)+len(second))/4)
			joined = joined.add(slices.Concat(first, second))
		}
	}
	return joined
}

// extend is concat for an a that nothing else refers to, which can grow in place.
func (in *interp) extend(site any, a, b value) value {
	if len(a) == 1 && len(b) == 1 {
		return value{append(a[0], b[0]...)}
	}
	return in.concat(site, a, b)
}

// concatTexts returns each text of a followed by each text of b.
func (in *interp) concatTexts(site any, a, b []string) []string {
	if len(a)*len(b) > maxAlternatives {
		return []string{in.opaque(site, slices.Concat(a, b)...)}
	}
	var joined []string
	for _, first := range a {
		for _, second := range b {
			in.spend(1 + (len(first)+len(second))/32)
			joined = addText(joined, first+second)
		}
	}
	return joined
}

func addText(set []string, texts ...string) []string {
	for _, text := range texts {
		if !slices.Contains(set, text) {
			set = append(set, text)
		}
	}
	return set
}

// merged returns one text that covers all of them.
func (in *interp) merged(site any, texts []string) string {
	if len(texts) == 1 {
		return texts[0]
	}
	return in.opaque(site, texts...)
}

// maxOpenFields bounds the argument lists that one command stands for.
const maxOpenFields = 4

// samples returns argument lists that show a checker each role that the fields
// can fall into: none, one and three of each field that is not a single argument.
func (l list) samples() (samples [][]string, complete bool) {
	if l.exact() {
		return [][]string{l.texts()}, true
	}
	for _, several := range []int{1, 3} {
		partial, open := [][]string{nil}, 0
		for _, f := range l {
			repeats := []int{1}
			switch f.count {
			case oneOrMore:
				repeats[0] = several
			case anyNumber:
				if open++; open <= maxOpenFields {
					repeats = []int{0, 1, 3}
				}
			}
			var next [][]string
			for _, args := range partial {
				for _, n := range repeats {
					if len(repeats) > 1 {
						args = slices.Clip(args)
					}
					next = append(next, append(args, slices.Repeat([]string{f.text}, n)...))
				}
			}
			partial = next
		}
		samples, complete = append(samples, partial...), open <= maxOpenFields
		if !slices.ContainsFunc(l, func(f field) bool { return f.count == oneOrMore }) {
			break
		}
	}
	return samples, complete
}
