// Package secrets is the one vocabulary of secret files, names and values, for zones, searches and the log.
// files.toml lists the files. The words in names are [pdk.SecretWords], since checkers need them too.
package secrets

import (
	"slices"
	"strings"
)

// A Likelihood says how sure it is that some text is a credential.
type Likelihood int

// The likelihoods, from the lowest.
const (
	None Likelihood = iota
	// Faint is text in a credential's place that reads as a default, a label or a name.
	Faint
	// Possible could be a password that a person chose, or a key for tests.
	Possible
	// Certain was generated, and stands where only a credential does.
	Certain
)

// InURL reports whether text has an address with a password, or with a token for its user.
func InURL(text string) bool {
	return slices.ContainsFunc(logins(text), func(l login) bool { return l.hasPassword || l.Likelihood > Faint })
}

// InSettings reports whether a file of settings spells out a credential, as opposed to naming a variable that has one.
func InSettings(name string, contents []byte) bool {
	return len(CredentialLines(name, contents)) > 0
}

// InStore is for a file that has a known place for a credential, and so gives no value the benefit of the doubt.
func InStore(name string, contents []byte) bool {
	s := newScanner(name, contents)
	s.isStore = true
	return len(s.scan()) > 0
}

// A Line is the text of a file's line, or of a few, that shows a credential.
type Line struct {
	Text       string
	Likelihood Likelihood
}

// CredentialLines returns the lines of a file of settings that possibly or certainly show a credential.
func CredentialLines(name string, contents []byte) (lines []Line) {
	s := newScanner(name, contents)
	finds := s.scan()
	slices.SortFunc(finds, func(a, b find) int { return a.start - b.start })
	start, end := 0, -1 // of the last of lines
	for _, f := range finds {
		if f.Likelihood < Possible {
			continue
		}
		if f.start > end {
			start, lines = strings.LastIndexByte(s.text[:f.start], '\n')+1, append(lines, Line{})
		}
		if f.end > end {
			end = f.end + len(firstLine(s.text[f.end:]))
		}
		last := &lines[len(lines)-1]
		*last = Line{s.text[start:end], max(last.Likelihood, f.Likelihood)}
	}
	for i := range lines { // so that the rest of the file can be freed
		lines[i].Text = strings.Clone(lines[i].Text)
	}
	return lines
}

// A span is a part of a text.
type span struct{ start, end int }

// A find is a span that may be a credential.
type find struct {
	span
	Likelihood
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// set makes a set of the words of a text.
func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

func hasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func contains(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
