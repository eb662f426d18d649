package scan

import "cchost/checkers/internal/is"

type Kind int

const (
	Symbol  Kind = iota // an operator, a bracket or a line end
	Word                // a name or a keyword
	Number              // with its fraction and exponent
	Literal             // a string, without its quotes
	Quoted              // an SQL name in quotes, or an awk regular expression
)

type Token struct {
	Kind Kind
	Text string
}

// Is reports whether the token is a word or a symbol in the list.
func (t Token) Is(list string) bool { return t.Kind <= Word && t.Text != "" && is.OneOf(t.Text, list) }

type Tokens []Token

// At returns the zero token outside the list.
func (ts Tokens) At(i int) Token {
	if i < 0 || i >= len(ts) {
		return Token{}
	}
	return ts[i]
}
