package main

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// splitAtDashes returns the operands before and after "--".
func splitAtDashes(c *pdk.Call) (before, after []string) {
	at := len(c.Operands) - c.AfterDashes
	return c.Operands[:at], c.Operands[at:]
}

// globalValues returns the values of an option that stands before the verb.
func globalValues(c *pdk.Call, name string) []string {
	flags := c.Outer
	if c.Verb == "" {
		flags = c.Flags
	}
	var values []string
	for _, f := range flags {
		if f.Is(name) && len(f.Values) > 0 {
			values = append(values, f.Value())
		}
	}
	return values
}

var globalsWithValue = []string{"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--attr-source", "--config-env"}

// fromVerb returns the arguments from the verb on.
func fromVerb(args []string) []string {
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		if slices.Contains(globalsWithValue, args[0]) {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// doubtMisplacedSubverb covers the verbs that look for a subverb only in their
// first argument: `git stash -p list` stashes the file "list".
func doubtMisplacedSubverb(c *pdk.Call) {
	verb, _, nested := strings.Cut(c.Verb, " ")
	if !nested || is.OneOf(verb, "remote submodule notes subtree") {
		return
	}
	if args := fromVerb(c.Request.Args); len(args) > 1 && strings.HasPrefix(args[1], "-") {
		c.Doubt(pdk.UnknownVerb, "an option between "+verb+" and its subcommand")
	}
}

// The verbs that go over their arguments more than once. The tolerant ones keep
// an option and its value together unless an early pass knows the value.
var (
	tolerantVerbs = []string{"log", "show", "diff", "shortlog", "rev-list", "reflog", "reflog show", "stash list"}
	touchyVerbs   = []string{"stash show", "range-diff", "diff-tree", "diff-index", "diff-files", "format-patch", "archive", "blame"}
)

// doubtOptionLikeValues covers values that git may take for options. In
// `git log --grep -q --grep --output=x` an early pass removes -q, so the first
// --grep swallows the second and x is written. One such value alone can free
// only an ordinary word, which keeps `git log --grep "$X"` a read.
func doubtOptionLikeValues(c *pdk.Call) {
	tolerant := slices.Contains(tolerantVerbs, c.Verb)
	if !tolerant && !slices.Contains(touchyVerbs, c.Verb) {
		return
	}
	args := fromVerb(c.Request.Args)
	for _, f := range c.Flags {
		value := f.Value()
		if !pdk.MayBeOption(value) && (value == "-" || !strings.HasPrefix(value, "-")) {
			continue
		}
		at := slices.Index(args, value)
		if at < 1 {
			continue // attached to its option
		}
		if !tolerant || !f.Is(args[at-1]) || actsInEarlyPass(value) {
			c.NotUnderstood(value + ", which git could take for an option")
		}
		tolerant = false
	}
}

func actsInEarlyPass(value string) bool {
	isShort := value[0] == '-' && value[1] != '-'
	isEarlyOption := is.OneOf(value, "-- --no-index") || strings.HasPrefix(value, "--output")
	return isShort && strings.Contains(value, "L") || isEarlyOption
}

// hasUnknownOption reports whether an argument could be any option at all. An
// inert verb lets that pass, but then nothing is known of what it prints.
func hasUnknownOption(c *pdk.Call) bool {
	return slices.ContainsFunc(c.Operands, pdk.MayBeOption) || slices.ContainsFunc(c.Request.Args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return strings.HasPrefix(name, "-") && !pdk.Within(name, pdk.Digits)
	})
}
