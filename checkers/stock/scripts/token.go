package scripts

import "cchost/checkers/stock/is"

type tokenKind int

const (
	symbol  tokenKind = iota // an operator, a bracket or a line end
	word                     // a name or a keyword
	number                   // with its fraction and exponent
	literal                  // a string, without its quotes
	quoted                   // an SQL name in quotes, or an awk regular expression
)

type token struct {
	kind tokenKind
	text string
}

// is reports whether the token is a word or a symbol in the list.
func (t token) is(list string) bool { return t.kind <= word && t.text != "" && is.OneOf(t.text, list) }

type tokens []token

// at returns the zero token outside the list.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}
