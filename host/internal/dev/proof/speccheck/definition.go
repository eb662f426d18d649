package main

import (
	"regexp"
	"slices"
	"strings"
)

// An arity is a set of the ways in which a flag may take values.
type arity uint8

const (
	noValue arity = 1 << iota
	attachedValue
	oneValue
	twoValues
	anyArity = noValue | attachedValue | oneValue | twoValues
)

// A definition is what a document says of one flag.
type definition struct {
	// arities holds each arity that a spec may give the flag.
	arities arity
	// line is the first line that defines it, and names the spellings there.
	line  string
	names []string
}

var (
	flagName     = regexp.MustCompile(`^(--?)(\[no-\])?([A-Za-z0-9][\w.+-]*\w|[\w?@#%])`)
	nextSpelling = regexp.MustCompile(`^(?:, *| ?[|/] ?| or | {1,2})-`)
	endOfHead    = regexp.MustCompile(`^(?:$|:$|:? ?\t|:?  | [:-] )`)
	switchValue  = regexp.MustCompile(`^=(?:true|false|<?bool(?:ean)?>?)$`)
	markedValue  = regexp.MustCompile(`^(?:[<{("'].*|[A-Z][A-Z0-9_:=,.|/\[\]-]*)$`)
	// fixedValue matches "-p, --indicator-style=slash", where -p may stand for the whole.
	fixedValue  = regexp.MustCompile(`^-\w, (--[\w-]+, )?--[\w-]+=[a-z-]+(,| |$)`)
	capitalised = regexp.MustCompile(`^\(?[A-Z][a-z]`)
)

// define records a line such as "-o, --output=FILE  write to FILE".
func define(flags map[string]*definition, line string) {
	var names []string
	var shown []arity
	var shared arity
	negated := map[string]bool{}
	for rest := line; ; {
		m := flagName.FindStringSubmatch(rest)
		if m == nil {
			break
		}
		var a arity
		if a, rest = readValues(rest[len(m[0]):]); a == 0 {
			return
		}
		if m[2] != "" {
			negated[m[1]+"no-"+m[3]] = true
		}
		names, shown = append(names, m[1]+m[3]), append(shown, a)
		if a != noValue {
			shared = a
		}
		separator := nextSpelling.FindString(rest)
		if separator == "" {
			break
		}
		rest = rest[len(separator)-1:]
	}
	record := func(name string, a arity) {
		if def := flags[name]; def == nil || def.arities == anyArity {
			flags[name] = &definition{a, strings.Join(strings.Fields(line), " "), names}
		} else if a != anyArity {
			def.arities |= a
		}
	}
	for i, name := range names {
		switch {
		case len(names) > 2 && strings.HasSuffix(line, ","):
			record(name, anyArity) // a list in a sentence
		case len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names):
			record(name, noValue|attachedValue|oneValue) // -c, --check, --check=first
		case shown[i] != noValue || shared == 0:
			record(name, shown[i])
		case shared == attachedValue || strings.HasPrefix(name, "--no-") || fixedValue.MatchString(line):
			record(name, shared|noValue)
		default:
			record(name, shared)
		}
	}
	for name := range negated {
		record(name, noValue)
	}
}

// readValues reads what follows a flag's name. It returns 0 for a sentence that only starts with a flag.
func readValues(s string) (a arity, rest string) {
	attached, rest := readWord(s)
	var words []string
	for !endOfHead.MatchString(rest) && !nextSpelling.MatchString(rest) && strings.HasPrefix(rest, " ") {
		var word string
		word, rest = readWord(rest[1:])
		words = append(words, word)
	}
	if strings.HasPrefix(rest, ",") && !nextSpelling.MatchString(rest) && rest != "," {
		return 0, ""
	}
	switch {
	case attached == "" || attached == "...":
		return detachedValues(words), rest
	case switchValue.MatchString(attached):
		return noValue | attachedValue | only(attached != "=true" && attached != "=false", oneValue), rest
	case strings.HasPrefix(attached, "[="), strings.HasPrefix(attached, "[<"), strings.HasPrefix(attached, "=[<"):
		return attachedValue, rest
	case attached[0] == '=' || attached[0] == '<':
		return oneValue | only(len(words) == 1, twoValues), rest
	case attached[0] == '[':
		return anyArity, rest
	}
	return 0, ""
}

func detachedValues(words []string) arity {
	marked := 0
	for marked < len(words) && markedValue.MatchString(words[marked]) {
		marked++
	}
	switch {
	case len(words) == 0, len(words) > 1 && capitalised.MatchString(words[0]):
		return noValue
	case strings.Contains(words[0], `[="`), len(words) == 1 && strings.HasSuffix(words[0], "]") && strings.Contains(words[0], "[=") && words[0][0] >= 'a':
		return attachedValue // pflag's string[="always"]
	case words[0] == "" || words[0][0] == '[' || words[0][0] == '(' && len(words) > 1:
		return anyArity
	case len(words) == 1:
		return oneValue
	case len(words) == 2 && marked == 2 && words[1][0] != '(':
		return twoValues
	case len(words) == 2:
		return oneValue | twoValues
	case words[0][0] == '<':
		return oneValue | only(marked > 1, twoValues)
	}
	return anyArity
}

// readWord reads up to a blank or a comma that is outside brackets.
func readWord(s string) (word, rest string) {
	depth := 0
	for i, c := range s {
		switch {
		case strings.ContainsRune("<[{(", c):
			depth++
		case strings.ContainsRune(">]})", c):
			depth--
		case c == '\t', c == ' ' && strings.HasPrefix(s[i:], "  "):
			return s[:i], s[i:]
		case depth <= 0 && (c == ' ' || s[i:] == ":" || s[i:] == "," || strings.HasPrefix(s[i:], ", ") || nextSpelling.MatchString(s[i:])):
			return s[:i], s[i:]
		}
	}
	return s, ""
}

func only(condition bool, a arity) arity {
	if condition {
		return a
	}
	return 0
}
