package policy

import (
	"path"
	"slices"
	"strings"
	"sync"

	"cchost/host/internal/disk"
	"cchost/host/internal/shell"
	"cchost/pdk"
)

// A match is how well a command fits a rule's words.
type match int

const (
	noMatch match = iota
	// possibleMatch depends on a value that is not known.
	possibleMatch
	// parsedMatch has the rule's verb, operands and flags, in any order or spelling.
	parsedMatch
	// literalMatch starts with the rule's words, and exactMatch has no others.
	literalMatch
	exactMatch
)

func (j *judge) commandMatches(step *shell.Step) map[*Rule]match {
	if step == nil || len(step.Args) == 0 {
		return nil
	}
	var matches map[*Rule]match
	equivalents := sync.OnceValue(func() [][]string { return j.equivalents(step) })
	for _, r := range j.rules {
		m := j.match(r, step)
		if r.Verdict != Allow && (r.Wildcard != "" || len(r.words) > 0) {
			for _, args := range equivalents() {
				if len(args) > 0 {
					m = max(m, j.match(r, &shell.Step{Args: args, Dir: step.Dir, Parent: step}))
				}
			}
		}
		if m != noMatch {
			if matches == nil {
				matches = map[*Rule]match{}
			}
			matches[r] = m
		}
	}
	return matches
}

func (j *judge) match(r *Rule, step *shell.Step) match {
	if r.Verdict == Allow && step.Remote || r.Wildcard == "" && len(r.words) == 0 {
		return noMatch
	}
	args := step.Args
	if name := shell.ProgramName(args[0]); name != "" && name != args[0] && (len(r.words) == 0 || r.words[0] != args[0]) {
		args = append([]string{name}, args[1:]...)
	}
	if r.Wildcard != "" && (disk.MatchStars(r.Wildcard, strings.Join(args, " ")) || step.Parent == nil && r.Verdict != Allow && disk.MatchStars(r.Wildcard, step.Text)) {
		return literalMatch
	}
	words := r.words
	if len(words) == 0 {
		return noMatch
	}
	if len(args) >= len(words) && slices.Equal(args[:len(words)], words) && j.startsWhereMeant(r, step) {
		if len(args) == len(words) {
			return exactMatch
		}
		return literalMatch
	}
	program := args[0]
	if r.Verdict != Allow { // another file of that name may be the same program
		program = fold(path.Base(program))
	}
	if name := j.checkers.MainName(words[0]); name != "" && name == j.checkers.MainName(program) {
		return j.matchParsed(r, program, args[1:])
	}
	if r.Verdict == Allow || program != fold(path.Base(words[0])) {
		return noMatch
	}
	// Without a spec, flags cannot be told from their values, so the words may stand anywhere.
	return j.matchAnywhere(words[1:], args[1:])
}

// startsWhereMeant reports whether a rule's relative program, such as ./deploy.sh, is the project's.
func (j *judge) startsWhereMeant(r *Rule, step *shell.Step) bool {
	program := r.words[0]
	return r.Verdict != Allow || path.IsAbs(program) || !strings.Contains(program, "/") ||
		pdk.Known(step.Dir) && j.zoneOf(j.files.Resolve(disk.Join(step.Dir, program))) == inProject
}

func (j *judge) matchAnywhere(words, args []string) match {
	result := parsedMatch
	for _, word := range words {
		best := noMatch
		for _, arg := range args {
			flag, _, _ := strings.Cut(arg, "=")
			best = max(best, j.matchWord(word, arg), j.matchWord(word, flag))
		}
		result = min(result, best)
	}
	return result
}

func (j *judge) matchWord(word, arg string) match {
	before, h, after, hasHole := shell.CutHole(arg)
	switch {
	case arg == word:
		return parsedMatch
	case !hasHole || !strings.HasPrefix(word, before) || h.Shape() != pdk.AnyText && before == "" && word[0] == '-':
		return noMatch
	case j.Origin(h).OneOf != nil && pdk.Known(after) && !slices.Contains(j.Origin(h).OneOf, strings.TrimSuffix(word[len(before):], after)):
		return noMatch
	case h.Shape() == pdk.Digits && strings.IndexAny(word[len(before):], "0123456789") != 0:
		return noMatch
	}
	return possibleMatch
}

func (j *judge) matchParsed(r *Rule, program string, args []string) match {
	wanted, err := j.checkers.Parse(program, r.words[1:])
	if err != nil || len(wanted) == 0 {
		return j.unparsed(r, args)
	}
	readings, err := j.checkers.Parse(program, args)
	// A flag that the spec does not list leaves no trace in a reading.
	flags := slices.DeleteFunc(slices.Clone(r.words[1:]), func(word string) bool { return !strings.HasPrefix(word, "-") })
	if err != nil || len(wanted[0].Flags)+len(wanted[0].Outer) < len(flags) {
		return j.unparsed(r, args)
	}
	best, all := noMatch, parsedMatch
	for _, reading := range readings {
		m := j.matchReading(wanted[0], reading)
		if m == noMatch && slices.ContainsFunc(args, pdk.MayBeOption) && !reading.Separated && strings.HasPrefix(wanted[0].Verb+" ", reading.Verb) {
			m = possibleMatch
		}
		best, all = max(best, m), min(all, m)
	}
	if r.Verdict == Allow && (all < parsedMatch || len(readings) == 0) {
		return noMatch
	}
	return best
}

func (j *judge) unparsed(r *Rule, args []string) match {
	if r.Verdict == Allow {
		return noMatch
	}
	return j.matchAnywhere(r.words[1:], args)
}

func (j *judge) matchReading(wanted, got pdk.Parsed) match {
	wantedWords := slices.Concat(strings.Fields(wanted.Verb), wanted.Operands)
	gotWords := slices.Concat(strings.Fields(got.Verb), got.Operands)
	if len(gotWords) < len(wantedWords) {
		return noMatch
	}
	result := parsedMatch
	for i, word := range wantedWords {
		result = min(result, j.matchWord(word, gotWords[i]))
	}
	given := slices.Concat(got.Flags, got.Outer)
	for _, flag := range slices.Concat(wanted.Flags, wanted.Outer) {
		best := noMatch
		for _, other := range given {
			if !other.Is(flag.Names...) {
				continue
			}
			if len(flag.Values) == 0 || flag.Value() == "" {
				best = parsedMatch
			} else {
				best = max(best, j.matchWord(flag.Value(), other.Value()))
			}
		}
		result = min(result, best)
	}
	return result
}
