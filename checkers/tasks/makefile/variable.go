package makefile

import (
	"strings"
	"unicode/utf8"

	"cchost/checkers/internal/is"
	"cchost/checkers/tasks/plan"
	"cchost/pdk"
)

// An origin is where a value comes from. An assignment cannot change one from a stronger origin.
type origin int

const (
	byDefault origin = iota
	environment
	inFile
	commandLine
	override
)

func (o origin) String() string {
	return [...]string{"default", "environment", "file", "command line", "override"}[o]
}

type variable struct {
	value      string
	isExpanded bool
	origin     origin
}

func builtIn() map[string]variable {
	variables := map[string]variable{}
	for name, value := range map[string]string{
		"RM": "rm -f", "CC": "cc", "CXX": "g++", "AR": "ar", "SHELL": "/bin/sh", "MAKE_VERSION": "4.4",
		"CURDIR": plan.Here, "PWD": plan.Here, "HOME": "${HOME}", "USER": "${USER}", "PATH": "${PATH}",
	} {
		variables[name] = variable{value: value, isExpanded: true}
	}
	return variables
}

func (m *maker) set(name, value string) { m.variables[name] = variable{value: value, isExpanded: true} }

type assignment struct {
	// operator is what precedes the "=".
	name, operator, value string
	origin                origin
	exports, isDefine     bool
	// isUnsure says that it is in a branch that may not be taken.
	isUnsure bool
}

func parseAssignment(text string) (a assignment, ok bool) {
	left, value, hasOperator := cut(text, "=")
	name := strings.TrimRight(left, ":+?!")
	a = assignment{operator: left[len(name):], value: strings.ReplaceAll(strings.TrimLeft(value, " \t"), `\#`, "#"), origin: inFile}
	for {
		word, rest := firstWord(name)
		if rest == "" || !is.OneOf(word, "export override private define") {
			break
		}
		if word == "override" {
			a.origin = override
		}
		name, a.exports, a.isDefine = rest, a.exports || word == "export", a.isDefine || word == "define"
	}
	a.name = strings.TrimSpace(name)
	_, _, isMoreThanName := cut(a.name, ": \t")
	return a, hasOperator && a.name != "" && !isMoreThanName
}

func (m *maker) assign(a assignment) {
	name := m.expand(a.name)
	old, isSet := m.variables[name]
	if a.exports {
		m.exported[name] = true
	}
	if old.origin > a.origin || a.operator == "?" && isSet {
		return
	}
	v := variable{value: a.value, origin: a.origin}
	switch {
	case a.operator == "!":
		v.value, v.isExpanded = m.shell(m.expand(a.value)), true
	case strings.HasPrefix(a.operator, ":"), a.operator == "+" && old.isExpanded:
		v.value, v.isExpanded = m.expand(a.value), true
	}
	switch {
	case a.operator == "+" && old.value != "":
		v.value = old.value + " " + v.value
	case a.isUnsure && isSet && old.value != v.value:
		v.value = pdk.Any
	}
	if m.Spend(len(v.value) / 16) {
		m.variables[name] = v
	}
}

// unset is the value of a variable that nothing sets.
const unset = "\ue000"

func plain(text string) string { return strings.ReplaceAll(text, unset, "") }

// A path that starts with a variable which nothing sets is meant to come from the environment, and not to start at the root.
var unsetInPaths = strings.NewReplacer(unset+"/", pdk.Any+"/", unset+"*", pdk.Any+"*", unset, "")

func forShell(text string) string { return unsetInPaths.Replace(text) }

func words(text string) []string { return strings.Fields(forShell(text)) }

func (m *maker) valueOf(name string) string {
	v, isSet := m.variables[name]
	switch {
	case !pdk.Known(name), m.expanding[name]:
		return pdk.Any
	case !isSet:
		return unset
	case v.isExpanded:
		return v.value
	}
	m.expanding[name] = true
	defer delete(m.expanding, name)
	return m.expand(v.value)
}

// referenceSize returns the length of the reference at the start of text.
func referenceSize(text string) int {
	opening, size := utf8.DecodeRuneInString(text[1:])
	closing := byte(')')
	if opening == '{' {
		closing = '}'
	} else if opening != '(' {
		return 1 + size
	}
	for i, depth := 1, 0; i < len(text); i++ {
		if depth += count(rune(text[i]) == opening) - count(text[i] == closing); depth == 0 {
			return i + 1
		}
	}
	return len(text)
}

func (m *maker) expand(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	var b strings.Builder
	for m.Spend(1) {
		at := strings.IndexByte(text, '$')
		if at < 0 {
			break
		}
		b.WriteString(text[:at])
		end := at + referenceSize(text[at:])
		m.Nest(func() {
			if value := m.reference(text[at+1 : end]); m.Spend(end + len(value)/4) {
				b.WriteString(value)
			}
		})
		text = text[end:]
	}
	return b.String() + text
}

// reference returns the value of what follows a dollar.
func (m *maker) reference(text string) string {
	switch {
	case text == "$" || text == "":
		return text
	case len(text) < 2 || text[0] != '(' && text[0] != '{':
		return m.valueOf(text)
	}
	inner := text[1 : len(text)-1]
	if end := strings.IndexAny(inner, " \t"); end > 0 {
		if value, isFunction := m.function(inner[:end], strings.TrimLeft(inner[end:], " \t")); isFunction {
			return value
		}
	}
	name, substitution, _ := cut(inner, ":")
	from, to, substitutes := strings.Cut(m.expand(substitution), "=")
	value := m.valueOf(plain(m.expand(name)))
	if !substitutes {
		return value
	}
	if !strings.Contains(from, "%") {
		from, to = "%"+from, "%"+to
	}
	return patsubst(from, to, value)
}
