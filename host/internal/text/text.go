// Package text makes other people's text safe to show.
package text

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Printable spells out control characters, and those that reorder or hide text.
func Printable(s string) string {
	s = strings.ToValidUTF8(s, string(utf8.RuneError))
	if !strings.ContainsFunc(s, hidden) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if hidden(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Clip cuts s to about limit bytes.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}

// Line returns the start of s as one printable line.
func Line(s string, limit int) string { return Printable(Clip(s, limit)) }

// Nearest returns the choice that is closest to a mistyped word.
func Nearest(word string, choices []string) string {
	word = strings.ToLower(Clip(word, 100))
	nearest, least := "", 0
	for _, choice := range choices {
		if d := levenshtein.ComputeDistance(word, strings.ToLower(choice)); nearest == "" || d < least || d == least && choice < nearest {
			nearest, least = choice, d
		}
	}
	return nearest
}

// PrintableJSON escapes the characters that an encoder lets through and a terminal would obey.
func PrintableJSON(encoded string) string {
	var b strings.Builder
	for _, r := range encoded {
		if r < 0x7f || !hidden(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

func hidden(r rune) bool {
	return r < ' ' || r >= 0x7f && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Regexp compiles on first use, so that it adds nothing to the start of each command.
func Regexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// Quote puts a short piece of someone's text between quotation marks.
func Quote(s string) string { return `"` + Line(s, 120) + `"` }

// WordCharacters are those of a plain word, which means nothing to a shell.
const WordCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

// ShellWord returns a name for a command that people are told to type, or a placeholder if a shell could make more of it.
func ShellWord(name string) string {
	if strings.Trim(name, WordCharacters+".") == "" {
		return name
	}
	return "NAME"
}
