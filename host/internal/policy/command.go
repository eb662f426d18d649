package policy

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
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

func matchIf(holds bool) match {
	if holds {
		return parsedMatch
	}
	return noMatch
}

// commandMatches matches allow rules on a step as it is written, and the others on what it resolves to.
func (j *judge) commandMatches(step *steps.Step) map[*Rule]match {
	if step == nil {
		return nil
	}
	var matches map[*Rule]match
	var resolved *invocation
	for _, r := range j.rules {
		m := noMatch
		switch {
		case r.Verdict != Allow && r.Effect != "":
			m = matchIf(j.amountsTo(step, r.Effect) || j.spellsVerb(step, r.Effect))
		case r.Wildcard == "" && len(r.words) == 0:
		case r.Verdict == Allow:
			m = j.matchAllowing(r, step)
		default:
			if resolved == nil {
				resolved = j.resolve(step)
			}
			m = resolved.matchRule(r)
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

// amountsTo reports whether the step is another name for a verb under an effect id, as `docker container rm` is for docker.rm.
func (j *judge) amountsTo(step *steps.Step, id string) bool {
	return slices.ContainsFunc(step.Equivalents, func(args []string) bool {
		if len(args) == 0 || !underID(id, args[0]) || j.mainName(step.Args[0]) != args[0] {
			return false
		}
		readings, _ := j.checkers.Parse(args[0], args[1:])
		return slices.ContainsFunc(readings, func(reading pdk.Parsed) bool {
			return underID(args[0]+"."+strings.ReplaceAll(reading.Verb, " ", "."), id)
		})
	})
}

// spellsVerb reports whether a step that is not understood has the words of an id, as `az keyvault new-verb` has for az.keyvault.
func (j *judge) spellsVerb(step *steps.Step, id string) bool {
	isAbove := func(e pdk.Effect) bool {
		return e.Kind == pdk.Unknown && e.When == nil && e.ID != id && underID(id, e.ID)
	}
	if len(step.Args) == 0 || !slices.ContainsFunc(step.Effects, isAbove) {
		return false
	}
	words := slices.DeleteFunc(slices.Clone(step.Args[1:]), isOption)
	if readings, _ := j.checkers.Parse(j.mainName(step.Args[0]), step.Args[1:]); len(readings) > 0 {
		words = wordsOf(&readings[0])
	}
	_, verb, _ := strings.Cut(id, ".")
	return underID(strings.Join(words, "."), verb)
}

// mainName returns the name under which a checker knows a file of that name, in any folder and letter case, or "".
func (p *Policy) mainName(program string) string {
	if name := p.checkers.MainName(path.Base(program)); name != "" {
		return name
	}
	return p.checkers.MainName(fold(path.Base(program)))
}

func (j *judge) matchAllowing(r *Rule, step *steps.Step) match {
	args, words := step.Args, r.words
	if step.Remote || len(args) == 0 {
		return noMatch
	}
	if name := steps.ProgramName(args[0]); name != "" && name != args[0] && (len(words) == 0 || words[0] != args[0]) {
		args = append([]string{name}, args[1:]...)
	}
	switch {
	case r.Wildcard != "" && disk.MatchStars(r.Wildcard, strings.Join(args, " ")):
		return literalMatch
	case len(words) == 0:
		return noMatch
	case startsWith(args, words) && j.startsWhereMeant(words[0], step):
		if len(args) == len(words) {
			return exactMatch
		}
		return literalMatch
	}
	name := j.checkers.MainName(words[0])
	return matchIf(name != "" && name == j.checkers.MainName(args[0]) && j.surelyParsesAs(name, words[1:], args[1:]))
}

func startsWith(args, words []string) bool {
	return len(args) >= len(words) && slices.Equal(args[:len(words)], words)
}

// startsWhereMeant reports whether a rule's relative program, such as ./deploy.sh, is the project's.
func (j *judge) startsWhereMeant(program string, step *steps.Step) bool {
	return path.IsAbs(program) || !strings.Contains(program, "/") ||
		pdk.Known(step.Dir) && j.zoneOf(j.files.Resolve(disk.Join(step.Dir, program))) == inProject
}

// surelyParsesAs reports whether every reading of args starts with the verb and operands of words, and has their flags.
func (j *judge) surelyParsesAs(program string, words, args []string) bool {
	wanted, _ := j.parseWords(program, words)
	if wanted == nil {
		return false
	}
	readings, _ := j.checkers.Parse(program, args)
	differs := func(got pdk.Parsed) bool {
		lacks := func(flag pdk.Flag) bool {
			return !slices.ContainsFunc(flagsOf(&got), func(other pdk.Flag) bool {
				return other.Is(flag.Names...) && (flag.Value() == "" || flag.Value() == other.Value())
			})
		}
		return !startsWith(wordsOf(&got), wordsOf(wanted)) || slices.ContainsFunc(flagsOf(wanted), lacks)
	}
	return len(readings) > 0 && !slices.ContainsFunc(readings, differs)
}

// parseWords returns how a program's spec reads a rule's words. That is nil if
// there is no spec, or if it lacks one of the flags, which then leaves no trace in the reading.
func (p *Policy) parseWords(program string, words []string) (*pdk.Parsed, error) {
	readings, err := p.checkers.Parse(program, words)
	if err != nil || len(readings) == 0 || len(flagsOf(&readings[0])) < countOptions(words) {
		return nil, err
	}
	return &readings[0], nil
}

func isOption(word string) bool { return strings.HasPrefix(word, "-") }

func countOptions(words []string) (count int) {
	for _, word := range words {
		if isOption(word) {
			count++
		}
	}
	return count
}

func wordsOf(p *pdk.Parsed) []string   { return append(strings.Fields(p.Verb), p.Operands...) }
func flagsOf(p *pdk.Parsed) []pdk.Flag { return slices.Concat(p.Flags, p.Outer) }
