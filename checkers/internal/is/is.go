// Package is holds the tests of a word that the checkers share.
package is

import (
	"strings"

	"cchost/pdk"
)

// OneOf reports whether word is in a list of words that blanks or line ends separate.
// Such a list costs nothing at start-up, and the search does not allocate.
func OneOf(word, list string) bool {
	for start := 0; word != ""; start++ {
		at := strings.Index(list[start:], word)
		if at < 0 {
			break
		}
		start += at
		end := start + len(word)
		startsEntry, endsEntry := start == 0 || list[start-1] <= ' ', end == len(list) || list[end] <= ' '
		if startsEntry && endsEntry {
			// A line end by itself is a token of awk. Any other blank joins two entries.
			return word == "\n" || !strings.ContainsAny(word, " \t\n")
		}
	}
	return false
}

// Digits reports whether s has nothing but digits, and holes that stand for numbers.
func Digits(s string) bool { return !strings.ContainsFunc(s, func(r rune) bool { return !Digit(r) }) }

// Number is like [Digits], but s may not be empty.
func Number(s string) bool { return s != "" && Digits(s) }

// Digit accepts a hole that stands for a number, too.
func Digit(r rune) bool {
	if pdk.IsHole(r) {
		return pdk.Hole(r).Shape() == pdk.Digits
	}
	return '0' <= r && r <= '9'
}

// Letter reports whether r is an ASCII letter.
func Letter(r rune) bool { return 'a' <= r|' ' && r|' ' <= 'z' }

// Alphanumeric reports whether r is an ASCII letter or digit.
func Alphanumeric(r rune) bool { return Letter(r) || '0' <= r && r <= '9' }

// MadeOf reports whether s has nothing but ASCII letters, digits, holes and the given marks.
func MadeOf(s, marks string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		return !pdk.IsHole(r) && !Alphanumeric(r) && !strings.ContainsRune(marks, r)
	})
}
