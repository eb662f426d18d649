// Package scan holds what the scanners of small languages share.
package scan

import (
	"strings"
	"unicode/utf8"

	"cchost/checkers/internal/is"
)

// A Cursor is the text that a scanner has yet to read.
type Cursor struct{ Rest string }

func (c *Cursor) Done() bool { return c.Rest == "" }

// Peek returns the next byte, or 0 at the end.
func (c *Cursor) Peek() byte {
	if c.Done() {
		return 0
	}
	return c.Rest[0]
}

// Next consumes one rune, and returns 0 at the end.
func (c *Cursor) Next() rune {
	if c.Done() {
		return 0
	}
	r, size := utf8.DecodeRuneInString(c.Rest)
	c.Rest = c.Rest[size:]
	return r
}

func (c *Cursor) At(prefix string) bool { return strings.HasPrefix(c.Rest, prefix) }

// AtAny reports whether the next byte is in the set.
func (c *Cursor) AtAny(set string) bool { return !c.Done() && strings.IndexByte(set, c.Rest[0]) >= 0 }

func (c *Cursor) Accept(prefix string) (ok bool) {
	c.Rest, ok = strings.CutPrefix(c.Rest, prefix)
	return ok
}

func (c *Cursor) Skip(set string) { c.Rest = strings.TrimLeft(c.Rest, set) }

func (c *Cursor) While(belongs func(rune) bool) string {
	start := c.Rest
	c.Rest = strings.TrimLeftFunc(c.Rest, belongs)
	return c.Since(start)
}

// Line consumes the text before the next line end.
func (c *Cursor) Line() string { return c.While(func(r rune) bool { return r != '\n' }) }

// Since returns what was consumed since the rest was start.
func (c *Cursor) Since(start string) string { return start[:len(start)-len(c.Rest)] }

const Blanks = " \t"

// IsLetter reports whether a name can start with r.
func IsLetter(r rune) bool { return is.Letter(r) || r == '_' }

func IsWordPart(r rune) bool { return IsLetter(r) || is.Digit(r) }
