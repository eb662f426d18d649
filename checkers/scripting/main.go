// The scripting checker finds the common dangerous calls in Perl, Ruby and PHP. It reads tokens and follows no control flow,
// so it proves nothing: its findings only add to those of the interpreter.
package main

import (
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/pdk"
)

const (
	perl = "perl"
	ruby = "ruby"
	php  = "php"
)

func init() {
	for _, language := range []string{perl, ruby, php} {
		pdk.HandleLanguage(language, check)
	}
}

func main() {}

// The limits of one program, and of the tokens that one call's arguments are looked for in.
const (
	maxSource    = 256 << 10
	maxActs      = 256
	maxArguments = 64
	maxText      = 1 << 12
)

type reader struct {
	acts.Log
	language string
	tokens   []token
	// at is the token that is being looked at.
	at int
	// variables holds the last text that was assigned to each.
	variables map[string]string
}

func check(c *pdk.Call) {
	code := c.Request.Code
	r := reader{language: code.Language, variables: map[string]string{}}
	r.Script = code.File != ""
	r.Line = func() int { return 1 + strings.Count(code.Text[:r.tokens[r.at].offset], "\n") }
	r.tokens = tokenize(code.Language, code.Text[:min(len(code.Text), maxSource)])
	for ; r.at < len(r.tokens) && len(r.Effects) < maxActs; r.at++ {
		r.look()
	}
	for _, effect := range r.Effects {
		c.Add(effect)
	}
	if !r.Script && (len(code.Text) > maxSource || r.at < len(r.tokens)) {
		c.Add(acts.OverLimit)
	}
}

// text returns the text of a word or a mark, or "".
func (r *reader) text(i int) string {
	if i < 0 || i >= len(r.tokens) || r.tokens[i].kind > word {
		return ""
	}
	return r.tokens[i].text
}
