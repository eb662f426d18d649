package pdk

import (
	"strings"
	"unicode/utf8"
)

// A Hole is a rune that stands, inside a string, for text that is not known
// until the command runs. In `head -n "$((a+1))" "logs/$name"` the arguments
// are "-n", a number hole, and "logs/" followed by a hole.
//
// The rune encodes the [Shape] of the text and an index into what the host
// knows of it. So a checker can cut and join arguments as plain strings, and
// the host still recognises the parts when they come back in a path or a
// nested command. Holes fill Unicode's Supplementary Private Use Area-B.
type Hole rune

// Shape is what is known of a hole's text.
type Shape int

// Only AnyText may be empty, and only AnyText may be an option.
const (
	AnyText   Shape = iota // anything at all
	Digits                 // a number with no sign
	PlainWord              // letters, digits and ._+-, starting with a letter or digit
	RefName                // no blank, no "..", no leading dash, no glob; may hold slashes and punctuation
	FilePath               // a path under a folder that the host knows
	item
)

const (
	firstHole = 0x100000
	// HolesPerShape is how many holes of one shape a call can tell apart.
	HolesPerShape = 1 << 13
)

// Holes that a checker may put into its reply.
const (
	// Any is text of which nothing is known.
	Any = string(rune(firstHole + int(AnyText)*HolesPerShape))
	// Number is some number with no sign.
	Number = string(rune(firstHole + int(Digits)*HolesPerShape))
	// Token is some plain word, such as a hash or an id.
	Token = string(rune(firstHole + int(PlainWord)*HolesPerShape))
	// Name is some name that may hold slashes, such as a branch.
	Name = string(rune(firstHole + int(RefName)*HolesPerShape))
	// Item marks where a nested command gets its [Command.Items].
	Item = string(rune(firstHole + int(item)*HolesPerShape))
)

// NewHole is for the host. Index 0 means that only the shape is known.
func NewHole(shape Shape, index int) Hole {
	return Hole(firstHole + int(shape)*HolesPerShape + index)
}

// Shape reports what is known of the hole's text.
func (h Hole) Shape() Shape { return Shape((h - firstHole) / HolesPerShape) }

// Index tells holes of one shape apart.
func (h Hole) Index() int { return int(h-firstHole) % HolesPerShape }

// IsHole reports whether r is a hole.
func IsHole(r rune) bool { return r >= firstHole }

// Known reports whether s has no holes.
func Known(s string) bool {
	// In UTF-8 the byte F4 starts exactly the runes from U+100000 up.
	return strings.IndexByte(s, 0xF4) < 0
}

// Within reports whether every hole of s has at most the given shape's
// freedom: Within(s, Digits) allows only numbers, PlainWord words too.
func Within(s string, widest Shape) bool {
	return Known(s) || !strings.ContainsFunc(s, func(r rune) bool {
		return IsHole(r) && (Hole(r).Shape() == AnyText || Hole(r).Shape() > widest)
	})
}

// MayBeOption reports whether s starts with a hole that could hold a dash.
func MayBeOption(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return isAnyText(r)
}

// MayBeEmpty reports whether s could turn out to be the empty string.
func MayBeEmpty(s string) bool {
	return strings.TrimLeftFunc(s, isAnyText) == ""
}

// Prefix returns the text before the first hole of s.
func Prefix(s string) string {
	if i := strings.IndexByte(s, 0xF4); i >= 0 {
		return s[:i]
	}
	return s
}

func isAnyText(r rune) bool { return IsHole(r) && Hole(r).Shape() == AnyText }
