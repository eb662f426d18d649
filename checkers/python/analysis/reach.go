package analysis

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// This file leaves out the branches of a script that its arguments cannot reach. Inline code is followed everywhere.

// mayBe reports whether a test can have an outcome.
func (a *analyzer) mayBe(test value, outcome bool) bool {
	opposite := truthValue(!outcome, outcome)[0]
	return !a.isScript || len(test) == 0 || slices.ContainsFunc(test, func(x atom) bool { return x != opposite })
}

var always, never = literal("True"), literal("False")

func truthValue(mayHold, mayFail bool) value {
	switch {
	case !mayFail:
		return always
	case !mayHold:
		return never
	}
	return data
}

// outcome compares known texts.
func (a *analyzer) outcome(operator string, left, right value) value {
	isAmong := operator == "in" || operator == "not in"
	if !a.isScript || !isAmong && operator != "==" && operator != "!=" {
		return data
	}
	if isAmong {
		if slices.ContainsFunc(right, func(x atom) bool { return x.sort != boxSort }) {
			return data
		}
		right = a.items(right)
	}
	isOpen := func(x atom) bool { return x != none[0] && (x.sort != textSort || !pdk.Known(x.text)) }
	mayBeEqual := slices.ContainsFunc(left, func(x atom) bool { return isOpen(x) || slices.Contains(right, x) })
	if mayBeEqual || slices.ContainsFunc(right, isOpen) {
		return data
	}
	isNegated := operator == "!=" || operator == "not in"
	return truthValue(isNegated, !isNegated)
}

// declareOption follows a call that sets up argparse. It reports false for a subcommand that is not chosen.
func (a *analyzer) declareOption(method string, c *call) (isReached bool) {
	if !a.isScript || !pdk.Known(strings.Join(a.code.Args, "")) {
		return true
	}
	first, isKnown := c.at(0).known(textSort)
	dest, hasDest := c.keyword("dest").known(textSort)
	action, _ := c.keyword("action").known(textSort)
	anyArgument := a.join(a.join(texts(a.code.Args), none), c.keyword("default"))
	switch {
	case method == "add_parser":
		return !isKnown || c.hasKeyword("aliases") || slices.Contains(a.code.Args, first)
	case method == "add_subparsers" && hasDest:
		a.options[dest] = anyArgument
	case method != "add_argument" || !isKnown || hasDest:
	case c.hasKeyword("choices") && !strings.HasPrefix(first, "-"):
		a.options[first] = anyArgument
	case action == "store_true" && !c.hasKeyword("default"):
		a.declareSwitch(a.spellings(slices.Concat(c.positional...)))
	}
	return true
}

func (a *analyzer) declareSwitch(flags []string) {
	isLong := func(word string) bool { return strings.HasPrefix(word, "--") }
	long := slices.IndexFunc(flags, isLong)
	// A long flag can be cut short, and short ones can be run together.
	isGiven := slices.ContainsFunc(a.code.Args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && slices.ContainsFunc(flags, func(flag string) bool {
			return strings.HasPrefix(flag, arg) || !isLong(arg) && !isLong(flag) && strings.Contains(arg, strings.TrimPrefix(flag, "-"))
		})
	})
	if long >= 0 && !isGiven {
		a.options[strings.ReplaceAll(flags[long][2:], "-", "_")] = never
	}
}
