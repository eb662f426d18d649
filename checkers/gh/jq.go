package main

import (
	"strings"

	"cchost/pdk"
)

// checkJQ judges a --jq program. gh's jq cannot write or run anything, but it
// sees the environment, and with it GH_TOKEN.
func checkJQ(c *pdk.Call, program string) {
	secret, understood := readJQ(program)
	if secret {
		c.Add(pdk.Effect{
			Kind: pdk.Secret, ID: c.ID("jq", "env"), Danger: pdk.High,
			Phrase: "can print the credentials in its environment", Hint: "Name one variable, as in env.USER.",
		})
	}
	if !understood {
		c.NotUnderstood("the --jq program")
	}
}

// readJQ reports whether a program can reach a secret variable, and whether it
// is certain what the program is.
func readJQ(program string) (secret, understood bool) {
	understood = pdk.Within(program, pdk.PlainWord)
	// open holds the brackets around the current place: ( [ { a string's quote,
	// and the backslash of an interpolation.
	var open []byte
	for i := 0; i < len(program); i++ {
		var inside byte
		if len(open) > 0 {
			inside = open[len(open)-1]
		}
		switch b, word := program[i], leadingWordAt(program, i, inside); {
		case inside == '"' && strings.HasPrefix(program[i:], `\(`):
			open = append(open, '\\')
			i++
		case inside == '"' && b == '\\':
			i++
		case inside == '"' && b != '"':
		case inside == '"', len(open) > 0 && (b == ')' || b == ']' || b == '}'):
			open = open[:len(open)-1]
		case b == '"' || b == '(' || b == '[' || b == '{':
			open = append(open, b)
		case b == '#':
			// Versions differ on where a comment ends, so all that follows may be code.
			wordSecret, wordsUnderstood := readJQWords(program[i:])
			return secret || wordSecret, understood && wordsUnderstood
		case word != "":
			before, after := program[:i], program[i+len(word):]
			i += len(word) - 1
			isField := strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..")
			isKey := inside == '{' && !strings.HasSuffix(before, "$") && strings.HasPrefix(strings.TrimLeft(after, " "), ":")
			// A plain word may hold "+env" or "-env", even after a dot.
			understood = understood && pdk.Within(word, pdk.Digits)
			if !isField && !isKey {
				secret = secret || reachesSecret(word, after)
				understood = understood && !loadsModule(word)
			}
		}
	}
	return secret, understood
}

// leadingWordAt returns the word that starts at i, unless that is inside a string.
func leadingWordAt(program string, i int, inside byte) string {
	if inside == '"' {
		return ""
	}
	return leadingWord(program[i:])
}

// readJQWords is readJQ for text in which code cannot be told from strings.
func readJQWords(text string) (secret, understood bool) {
	understood = pdk.Within(text, pdk.Digits)
	for i := 0; i < len(text); i++ {
		if word := leadingWord(text[i:]); word != "" {
			secret = secret || !strings.HasSuffix(text[:i], ".") && reachesSecret(word, text[i+len(word):])
			understood = understood && !loadsModule(word)
			i += len(word) - 1
		}
	}
	return secret, understood
}

// reachesSecret reports whether word is the environment, and is not at once
// narrowed to one harmless variable.
func reachesSecret(word, after string) bool {
	if word != "env" && word != "ENV" {
		return false
	}
	after, narrowed := strings.CutPrefix(after, ".")
	name := leadingWord(after)
	return !narrowed || name == "" || !pdk.Known(name) || pdk.SecretName(name)
}

func loadsModule(word string) bool {
	return word == "import" || word == "include" || word == "modulemeta"
}
