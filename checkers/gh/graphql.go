package main

import (
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// A verdict is the worst thing that a GraphQL document may do.
type verdict int

const (
	onlyQueries verdict = iota
	unreadable
	mutates
	destroys
)

// readGraphQL tells the operations of a document apart. It checks no more
// grammar than that takes: the server runs nothing of a malformed document.
func readGraphQL(document string) verdict {
	worst := onlyQueries
	// A plain word cannot end a string or close a bracket. Other holes can.
	if !pdk.Within(document, pdk.PlainWord) {
		worst = unreadable
	}
	depth, between, inMutation := 0, true, false
	for rest := document; rest != ""; {
		var token string
		var ok bool
		if token, rest, ok = nextGraphQLToken(rest); !ok {
			return max(worst, unreadable)
		}
		if token == "" {
			continue
		}
		if between {
			between, inMutation = false, token == "mutation"
			if inMutation {
				worst = max(worst, mutates)
			} else if token != "{" && token != "query" && token != "fragment" {
				worst = max(worst, unreadable)
			}
		}
		switch {
		case token == "{" || token == "(":
			depth++
		case token == "}" || token == ")":
			if depth--; depth < 0 {
				return max(worst, unreadable)
			}
			between = depth == 0 && token == "}"
		case inMutation && depth == 1 && has.Prefix(token, "delete", "updateRef"):
			worst = destroys
		}
	}
	if !between {
		return max(worst, unreadable)
	}
	return worst
}

// nextGraphQLToken cuts a word, a string or a mark off s. Blanks, commas and
// comments give an empty token. It fails where lexers could disagree.
func nextGraphQLToken(s string) (token, rest string, ok bool) {
	switch {
	case strings.HasPrefix(s, `"""`):
		rest, ok = afterBlockString(s[3:])
		return `"`, rest, ok
	case s[0] == '"':
		rest, ok = afterGraphQLString(s[1:])
		return `"`, rest, ok
	case s[0] == '#':
		comment, rest, _ := strings.Cut(s, "\n")
		return "", rest, !strings.Contains(strings.TrimSuffix(comment, "\r"), "\r")
	case strings.IndexByte(" \t\r\n,", s[0]) >= 0:
		return "", s[1:], true
	}
	if word := leadingWord(s); word != "" {
		return word, s[len(word):], true
	}
	return s[:1], s[1:], strings.IndexByte("!$&()+-.:=@[]{|}", s[0]) >= 0
}

func afterGraphQLString(s string) (rest string, ok bool) {
	for i := 0; i < len(s) && s[i] != '\n' && s[i] != '\r'; i++ {
		switch s[i] {
		case '"':
			return s[i+1:], true
		case '\\':
			i++
		}
	}
	return "", false
}

// afterBlockString refuses a backslash or a fourth quote beside the closing
// ones, on which implementations differ.
func afterBlockString(s string) (rest string, ok bool) {
	body, rest, closed := strings.Cut(s, `"""`)
	return rest, closed && !strings.HasSuffix(body, `\`) && !strings.HasPrefix(rest, `"`)
}

// leadingWord returns the letters, digits, underscores and holes that start s.
func leadingWord(s string) string {
	return s[:len(s)-len(strings.TrimLeftFunc(s, inWord))]
}

func inWord(r rune) bool {
	return r == '_' || is.Alphanumeric(r) || pdk.IsHole(r)
}
