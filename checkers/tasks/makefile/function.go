package makefile

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/tasks/plan"
	"cchost/pdk"
)

// arguments splits text at its outermost commas, into at most so many parts.
func arguments(text string, most int) (parts []string) {
	start, depth := 0, 0
	for i := 0; i < len(text) && len(parts) < most-1; i++ {
		if depth += count(text[i] == '(' || text[i] == '{') - count(text[i] == ')' || text[i] == '}'); text[i] == ',' && depth == 0 {
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}

func exactly(n int, text string) []string { return append(arguments(text, n), "", "")[:n] }

// function returns the result of a function, given the text of its arguments.
func (m *maker) function(name, text string) (result string, isOne bool) {
	switch name {
	case "if":
		return m.choose(exactly(3, text)), true
	case "or", "and":
		return m.firstThat(name == "or", arguments(text, math.MaxInt)), true
	case "foreach":
		return m.foreach(exactly(3, text)), true
	case "call":
		return m.call(arguments(text, math.MaxInt)), true
	case "eval":
		m.parse(plan.File{Text: m.expand(text)})
	case "shell":
		return m.shell(m.expand(text)), true
	case "wildcard":
		return m.wildcard(words(m.expand(text))), true
	case "value":
		return m.variables[m.expand(text)].value, true
	case "origin":
		if v, isSet := m.variables[m.expand(text)]; isSet {
			return v.origin.String(), true
		}
		return "undefined", true
	case "info", "warning", "error":
		m.expand(text)
	case "file", "flavor", "join", "let", "intcmp", "guile":
		m.expand(text)
		return pdk.Any, true
	default:
		return m.textFunction(name, text)
	}
	return "", true
}

func isEmpty(text string) truth { return equal(strings.TrimSpace(plain(text)), "") }

func (m *maker) choose(args []string) string {
	switch isEmpty(m.expand(args[0])) {
	case no:
		return m.expand(args[1])
	case yes:
		return m.expand(args[2])
	}
	m.expand(args[1] + args[2]) // for the commands in them
	return pdk.Any
}

// firstThat returns the first argument that has text, or the first that has none, and otherwise the last.
func (m *maker) firstThat(hasText bool, args []string) (value string) {
	for _, arg := range args {
		value = m.expand(strings.TrimSpace(arg))
		if empty := isEmpty(value); empty == maybe || (empty == no) == hasText {
			break
		}
	}
	return value
}

// with expands text while a variable has another value.
func (m *maker) with(name, value string, expand func() string) string {
	old, wasSet := m.variables[name]
	m.set(name, value)
	result := expand()
	if delete(m.variables, name); wasSet {
		m.variables[name] = old
	}
	return result
}

func (m *maker) foreach(args []string) string {
	name := strings.TrimSpace(m.expand(args[0]))
	return eachWord(m.expand(args[1]), func(word string) string {
		if !m.Spend(len(args[2])) {
			return ""
		}
		return m.with(name, word, func() string { return m.expand(args[2]) })
	})
}

func (m *maker) call(args []string) string {
	for i := range args {
		args[i] = m.expand(args[i])
	}
	body := m.variables[strings.TrimSpace(args[0])].value
	var bind func(i int) string
	bind = func(i int) string {
		name := strconv.Itoa(i)
		if i < len(args) {
			return m.with(name, args[i], func() string { return bind(i + 1) })
		} else if _, isCallers := m.variables[name]; isCallers {
			return m.with(name, "", func() string { return bind(i + 1) })
		}
		return m.expand(body)
	}
	return bind(0)
}

func (m *maker) shell(text string) string { return m.Output(m.at, ".", forShell(text)) }

func (m *maker) wildcard(patterns []string) string {
	var names []string
	for _, pattern := range patterns {
		matches, isKnown := m.Glob(plan.Relative(pattern))
		if names = append(names, matches...); !isKnown {
			names = append(names, pdk.Any)
		}
	}
	return strings.Join(names, " ")
}

func eachWord(text string, change func(string) string) string {
	list := words(text)
	for i := range list {
		list[i] = change(list[i])
	}
	return strings.Join(slices.DeleteFunc(list, func(word string) bool { return word == "" }), " ")
}

// match returns what the % of a pattern stands for.
func match(pattern, word string) (stem string, fits bool) {
	prefix, suffix, hasStem := strings.Cut(pattern, "%")
	if !hasStem {
		return "", pattern == word
	}
	if stem, fits = strings.CutPrefix(word, prefix); fits {
		stem, fits = strings.CutSuffix(stem, suffix)
	}
	return stem, fits
}

func patsubst(from, to, text string) string {
	return eachWord(text, func(word string) string {
		if stem, fits := match(from, word); fits {
			return strings.Replace(to, "%", stem, 1)
		}
		return word
	})
}

// onNames has the functions that change each word of a list.
var onNames = map[string]func(word string) string{
	"strip":    func(word string) string { return word },
	"notdir":   func(word string) string { return word[strings.LastIndexByte(word, '/')+1:] },
	"suffix":   path.Ext,
	"basename": func(word string) string { return strings.TrimSuffix(word, path.Ext(word)) },
	"abspath":  plan.Absolute,
	"realpath": plan.Absolute,
	"dir": func(word string) string {
		if dir, _ := path.Split(word); dir != "" {
			return dir
		}
		return "./"
	},
}

func (m *maker) textFunction(name, text string) (result string, isOne bool) {
	arity := 1
	switch {
	case is.OneOf(name, "subst patsubst wordlist"):
		arity = 3
	case is.OneOf(name, "findstring filter filter-out word addprefix addsuffix"):
		arity = 2
	case onNames[name] == nil && !is.OneOf(name, "sort words firstword lastword"):
		return "", false
	}
	args := exactly(arity, text)
	for i := range args {
		args[i] = forShell(m.expand(args[i]))
	}
	list := args[arity-1]
	if !m.Spend(len(list) * (1 + len(strings.Join(args[:arity-1], ""))/64)) {
		return "", true
	}
	switch name {
	case "subst":
		if args[0] == "" {
			return list + args[1], true
		}
		return strings.ReplaceAll(list, args[0], args[1]), true
	case "patsubst":
		return patsubst(strings.TrimSpace(args[0]), args[1], list), true
	case "addprefix":
		return eachWord(list, func(word string) string { return args[0] + word }), true
	case "addsuffix":
		return eachWord(list, func(word string) string { return word + args[0] }), true
	}
	switch {
	case onNames[name] != nil && (pdk.Known(list) || name != "dir"):
		return eachWord(list, onNames[name]), true
	case !pdk.Known(strings.Join(args, "")):
		return pdk.Any, true
	}
	return pick(name, args, words(list)), true
}

// pick is for the functions that choose among the words of a list.
func pick(name string, args, list []string) string {
	number := func(i int) int {
		n, _ := strconv.Atoi(strings.TrimSpace(args[i]))
		return n
	}
	between := func(first, last int) []string {
		first, last = max(first, 1), min(last, len(list))
		if first > last {
			return nil
		}
		return list[first-1 : last]
	}
	switch name {
	case "findstring":
		return strings.Repeat(args[0], count(strings.Contains(args[1], args[0])))
	case "filter", "filter-out":
		patterns := words(args[0])
		list = slices.DeleteFunc(list, func(word string) bool {
			return slices.ContainsFunc(patterns, func(pattern string) bool { _, fits := match(pattern, word); return fits }) == (name == "filter-out")
		})
	case "sort":
		list = slices.Compact(slices.Sorted(slices.Values(list)))
	case "words":
		return strconv.Itoa(len(list))
	case "word":
		list = between(number(0), number(0))
	case "wordlist":
		list = between(number(0), number(1))
	case "firstword":
		list = between(1, 1)
	case "lastword":
		list = between(len(list), len(list))
	}
	return strings.Join(list, " ")
}
