// Package jq tells what a jq filter can reach, for the checkers of programs that take one.
//
// A filter cannot write or run anything. Beyond its input it reaches only the
// environment and modules, and both need a name in the code.
package jq

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// Reach is what a filter can get at besides its input.
type Reach struct {
	// Secret says that it can read a variable that may hold a credential.
	Secret bool
	// Private names another variable that it reads and that is not known to be harmless.
	Private string
	// Modules says that it loads code from files.
	Modules bool
	// Unsure says that its text is not all known, or that versions of jq read it differently.
	Unsure bool
}

// Scan reads a filter, which may have holes.
func Scan(filter string) Reach {
	ts, sure := lex(filter)
	reach := Reach{Unsure: !sure}
	// open holds the enclosing brackets. Once a keyword is met in an object, a
	// comma there need not start a key, and the brace no longer counts as one.
	var open tokens
	for i, t := range ts {
		top, before, after := len(open)-1, ts.at(i-1), ts.at(i+1)
		isKey := before.is("{", ",") && (open.at(top) == "{" && after.is(",", "}") || open.at(top) != "[" && after == ":")
		switch {
		case t.is("(", "[", "{"):
			open = append(open, t)
		case t.is(")", "]", "}") && top >= 0:
			open = open[:top]
		case isKey:
		case t.is("if", "def", "try", "reduce", "foreach", "label", "as") && open.at(top) == "{":
			open[top] = ""
		case t == "ENV" && before == "$", t == "env" && before != "$" && after != "(":
			if name := field(ts[i+1:]); name == "" || !pdk.Known(name) || pdk.SecretName(name) {
				reach.Secret = true
			} else if !pdk.PublicName(name) {
				reach.Private = name
			}
		case t.is("import", "include", "modulemeta") && before != "$":
			reach.Modules = true
		}
	}
	return reach
}

// field returns the name in a leading .NAME or ["NAME"], or "".
func field(ts tokens) string {
	if name, ok := strings.CutPrefix(string(ts.at(0)), "."); ok && name != "." {
		return name
	}
	if name, ok := strings.CutPrefix(string(ts.at(1)), `"`); ok && ts[0] == "[" && ts.at(2) == "]" && !strings.Contains(name, `\`) {
		return name
	}
	return ""
}

// A token is a word, a symbol, a field with its dot, or a string with its opening quote.
type token string

func (t token) is(list ...token) bool { return slices.Contains(list, t) }

type tokens []token

// at returns "" outside the list.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i]
}
