// Package value holds what a word or a variable may be: a set of lists of texts, with holes for what is not known.
package value

import (
	"slices"
	"strings"

	"cchost/host/internal/shell/match"
	"cchost/pdk"
)

const (
	// MaxAlternatives is how many possibilities a value keeps apart.
	MaxAlternatives = 64
	// MaxUnrolled is the longest list that is followed item by item.
	MaxUnrolled = 64
	// MaxOpenFields bounds the argument lists that one command stands for.
	MaxOpenFields = 4
	// MaxFolded is the longest text that string operations are carried out on.
	MaxFolded = 512
)

// A Count is how many arguments a field stands for.
type Count uint8

const (
	One       Count = iota
	OneOrMore       // as for a glob
	AnyNumber       // as for an unquoted unknown
)

// A Field is an argument, or an element of an array.
type Field struct {
	Text  string
	Count Count
}

// A List is an argument list or an array. A plain variable has one field, an unset one none.
type List []Field

// A Set is the set of lists that something may be.
type Set []List

var (
	Unset     = Set{nil}
	EmptyText = Scalar("")
)

// Scalar returns a value that is one argument, with any one of the texts.
func Scalar(texts ...string) Set {
	if len(texts) == 1 { // in one allocation
		both := &struct {
			value [1]List
			list  [1]Field
		}{list: [1]Field{{Text: texts[0]}}}
		both.value[0] = both.list[:]
		return both.value[:]
	}
	v := make(Set, 0, len(texts))
	for _, text := range texts {
		v = v.Add(List{{Text: text}})
	}
	return v
}

// AnyNumberOf returns a list of any length, even 0, of fields that text stands for.
func AnyNumberOf(text string) Set { return Set{{{Text: text, Count: AnyNumber}}} }

// OneOrMoreOf is [AnyNumberOf] for a list that is not empty.
func OneOrMoreOf(text string) Set { return Set{{{Text: text, Count: OneOrMore}}} }

func (l List) Texts() []string {
	texts := make([]string, len(l))
	for i, f := range l {
		texts[i] = f.Text
	}
	return texts
}

// Exact reports whether each field is one argument.
func (l List) Exact() bool {
	return !slices.ContainsFunc(l, func(f Field) bool { return f.Count != One })
}

// Known reports whether nothing about the list is in doubt.
func (l List) Known() bool {
	return !slices.ContainsFunc(l, func(f Field) bool { return f.Count != One || !pdk.Known(f.Text) })
}

// MayBeEmpty reports whether the list may turn out to have no field.
func (l List) MayBeEmpty() bool {
	return match.All(l, func(f Field) bool { return f.Count == AnyNumber })
}

// StartsWith reports whether the first argument is surely that text.
func (l List) StartsWith(text string) bool { return len(l) > 0 && l[0] == Field{Text: text} }

// Single returns the text of a list that is exactly one argument.
func (l List) Single() (string, bool) {
	if len(l) == 1 && l.Exact() {
		return l[0].Text, true
	}
	return "", false
}

// Optional returns l with each field there any number of times, or not at all.
func (l List) Optional() List {
	l = slices.Clone(l)
	for i := range l {
		l[i].Count = AnyNumber
	}
	return l
}

// MayBeUnset reports whether one alternative has no field, as an unset variable has.
func (v Set) MayBeUnset() bool { return v.has(nil) }

func (v Set) has(l List) bool {
	return slices.ContainsFunc(v, func(other List) bool { return slices.Equal(l, other) })
}

func (v Set) Add(l List) Set {
	if v.has(l) {
		return v
	}
	return append(v, l)
}

func (v Set) Union(w Set) Set {
	v = slices.Clip(v)
	for _, l := range w {
		v = v.Add(l)
	}
	return v
}

// Covers reports whether v has every alternative of w.
func (v Set) Covers(w Set) bool { return match.All(w, v.has) }

// Texts returns the text of every field of every alternative.
func (v Set) Texts() []string {
	var texts []string
	for _, l := range v {
		for _, f := range l {
			texts = append(texts, f.Text)
		}
	}
	return texts
}

// Single returns the one text that v can be.
func (v Set) Single() (string, bool) {
	if len(v) == 1 {
		return v[0].Single()
	}
	return "", false
}

// AddTexts adds to a set of texts.
func AddTexts(set []string, texts ...string) []string {
	for _, text := range texts {
		if !slices.Contains(set, text) {
			set = append(set, text)
		}
	}
	return set
}

// OrUnset spells out that an inherited variable need not exist.
func (v Set) OrUnset() Set {
	for _, l := range v {
		if len(l) == 1 && pdk.MayBeEmpty(l[0].Text) && l[0].Text != "" {
			return v.Union(Unset)
		}
	}
	return v
}

// FirstElements returns what $name may be.
func (v Set) FirstElements() []string {
	var texts []string
	for _, l := range v {
		sure := slices.IndexFunc(l, func(f Field) bool { return f.Count != AnyNumber })
		if sure < 0 {
			texts = AddTexts(texts, "")
			sure = len(l) - 1
		}
		texts = AddTexts(texts, l[:sure+1].Texts()...)
	}
	return texts
}

// Element returns what may stand at an index.
func (v Set) Element(index int) Set {
	var found Set
	for _, l := range v {
		// least is the lowest index that the next field can have.
		least, shifted := 0, false
		for _, f := range l {
			shifted = shifted || f.Count != One
			if least == index || shifted && least < index {
				found = found.Add(List{{Text: f.Text}})
			}
			if f.Count != AnyNumber {
				least++
			}
		}
		if least <= index {
			found = found.Add(nil)
		}
	}
	return found
}

// IsDigits reports whether text is surely a number with no sign.
func IsDigits(text string) bool {
	isOther := func(r rune) bool { return (r < '0' || r > '9') && !pdk.IsHole(r) }
	return text != "" && !strings.ContainsFunc(text, isOther) && pdk.Within(text, pdk.Digits)
}

// IsOptionLike reports whether text may start with a dash.
func IsOptionLike(text string) bool { return pdk.MayBeOption(text) || strings.HasPrefix(text, "-") }

func IsASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
}

// Samples returns argument lists that show a checker each role that the fields
// can fall into: none, one and three of each field that is not a single argument.
func (l List) Samples() (samples [][]string, complete bool) {
	if l.Exact() {
		return [][]string{l.Texts()}, true
	}
	for _, several := range []int{1, 3} {
		partial, open := [][]string{nil}, 0
		for _, f := range l {
			repeats := []int{1}
			switch f.Count {
			case OneOrMore:
				repeats[0] = several
			case AnyNumber:
				if open++; open <= MaxOpenFields {
					repeats = []int{0, 1, 3}
				}
			}
			var next [][]string
			for _, args := range partial {
				for _, n := range repeats {
					if len(repeats) > 1 {
						args = slices.Clip(args)
					}
					next = append(next, append(args, slices.Repeat([]string{f.Text}, n)...))
				}
			}
			partial = next
		}
		samples, complete = append(samples, partial...), open <= MaxOpenFields
		if !slices.ContainsFunc(l, func(f Field) bool { return f.Count == OneOrMore }) {
			break
		}
	}
	return samples, complete
}
