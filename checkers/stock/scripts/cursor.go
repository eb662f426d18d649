package scripts

import (
	"strings"
	"unicode/utf8"

	"cchost/checkers/stock/is"
)

// A cursor is the text that a scanner has yet to read.
type cursor struct{ rest string }

func (c *cursor) done() bool { return c.rest == "" }

// peek returns the next byte, or 0 at the end.
func (c *cursor) peek() byte {
	if c.done() {
		return 0
	}
	return c.rest[0]
}

// next consumes one rune, and returns 0 at the end.
func (c *cursor) next() rune {
	if c.done() {
		return 0
	}
	r, size := utf8.DecodeRuneInString(c.rest)
	c.rest = c.rest[size:]
	return r
}

func (c *cursor) at(prefix string) bool { return strings.HasPrefix(c.rest, prefix) }

// atAny reports whether the next byte is in the set.
func (c *cursor) atAny(set string) bool { return !c.done() && strings.IndexByte(set, c.rest[0]) >= 0 }

func (c *cursor) accept(prefix string) (ok bool) {
	c.rest, ok = strings.CutPrefix(c.rest, prefix)
	return ok
}

func (c *cursor) skip(set string) { c.rest = strings.TrimLeft(c.rest, set) }

func (c *cursor) while(belongs func(rune) bool) string {
	start := c.rest
	c.rest = strings.TrimLeftFunc(c.rest, belongs)
	return c.since(start)
}

// line consumes the text before the next line end.
func (c *cursor) line() string { return c.while(func(r rune) bool { return r != '\n' }) }

// since returns what was consumed since the rest was start.
func (c *cursor) since(start string) string { return start[:len(start)-len(c.rest)] }

const blanks = " \t"

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || r == '_' }

func isWordPart(r rune) bool { return isLetter(r) || is.Digit(r) }
