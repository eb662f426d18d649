package jq

import (
	"strings"
	"unicode/utf8"

	"cchost/pdk"
)

type lexer struct {
	rest   string
	tokens tokens
	sure   bool
	// interpolations says of each open parenthesis whether it is one.
	interpolations []bool
}

// lex splits a filter into tokens. An interpolation appears in parentheses
// between the parts of its string.
func lex(filter string) (ts tokens, sure bool) {
	l := lexer{rest: filter, sure: pdk.Within(filter, pdk.PlainWord)}
	for l.rest != "" {
		switch r, size := utf8.DecodeRuneInString(l.rest); {
		case r == ' ' || r == '\t' || r == '\n':
			l.rest = l.rest[1:]
		case r == '"':
			l.rest = l.rest[1:]
			l.stringPart()
		case r == '#':
			var comment string
			comment, l.rest, _ = strings.Cut(l.rest, "\n")
			// Versions differ on whether these end or continue a comment.
			l.sure = l.sure && !strings.ContainsAny(comment, "\\\r\x00")
		case strings.HasPrefix(l.rest, ".."):
			l.emit(2)
		case isLetter(r) || r == '.':
			l.emit(len(l.rest) - len(strings.TrimLeftFunc(l.rest[1:], isWordPart)))
		case isDigit(r):
			l.emit(len(l.rest) - len(strings.TrimLeftFunc(l.rest, isDigit)))
		default:
			l.emit(size)
			l.symbol(r)
		}
	}
	return l.tokens, l.sure
}

func (l *lexer) emit(size int) {
	l.tokens, l.rest = append(l.tokens, token(l.rest[:size])), l.rest[size:]
}

func (l *lexer) symbol(r rune) {
	l.sure = l.sure && ' ' < r && r <= '~'
	if top := len(l.interpolations) - 1; r == '(' {
		l.interpolations = append(l.interpolations, false)
	} else if r == ')' && top >= 0 {
		resumes := l.interpolations[top]
		if l.interpolations = l.interpolations[:top]; resumes {
			l.stringPart()
		}
	}
}

// stringPart reads up to the closing quote or the next interpolation.
func (l *lexer) stringPart() {
	for i := 0; i < len(l.rest); i++ {
		switch text := l.rest[:i]; {
		case l.rest[i] == '"':
			l.tokens, l.rest = append(l.tokens, token(`"`+text)), l.rest[i+1:]
			return
		case strings.HasPrefix(l.rest[i:], `\(`):
			l.tokens, l.rest = append(l.tokens, token(`"`+text), "("), l.rest[i+2:]
			l.interpolations = append(l.interpolations, true)
			return
		case l.rest[i] == '\\':
			i++
		}
	}
	l.rest, l.sure = "", false
}

// isDigit accepts a hole that stands for a number, too.
func isDigit(r rune) bool {
	return '0' <= r && r <= '9' || pdk.IsHole(r) && pdk.Hole(r).Shape() == pdk.Digits
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || r == '_' }

func isWordPart(r rune) bool { return isLetter(r) || isDigit(r) }
