package rules

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

func matchIf(holds bool) policy.Fit {
	if holds {
		return policy.LooseFit
	}
	return policy.NoFit
}

// commandMatches matches allow rules on a step as it is written, and the others on what it resolves to.
func (m *Matcher) commandMatches(step *steps.Step) map[*Rule]policy.Fit {
	if step == nil {
		return nil
	}
	var matches map[*Rule]policy.Fit
	var resolved *invocation
	for _, r := range m.rules {
		fit := policy.NoFit
		switch {
		case r.restricts() && r.effect != "":
			fit = matchIf(m.amountsTo(step, r.effect) || m.spellsVerb(step, r.effect))
		case r.wildcard == "" && len(r.words) == 0:
		case !r.restricts():
			fit = max(m.matchAllowing(r, step), m.matchThrough(r, step))
		default:
			if resolved == nil {
				resolved = m.resolve(step)
			}
			fit = resolved.matchRule(r)
		}
		if fit != policy.NoFit {
			if matches == nil {
				matches = map[*Rule]policy.Fit{}
			}
			matches[r] = fit
		}
	}
	return matches
}

// amountsTo reports whether the step is another name for a verb under an effect id, as `docker container rm` is for docker.rm.
func (m *Matcher) amountsTo(step *steps.Step, id string) bool {
	return slices.ContainsFunc(step.Equivalents, func(args []string) bool {
		if len(args) == 0 || !config.UnderID(id, args[0]) || m.mainName(step.Args[0]) != args[0] {
			return false
		}
		readings, _ := m.checkers.Parse(args[0], args[1:])
		return slices.ContainsFunc(readings, func(reading pdk.Parsed) bool {
			return config.UnderID(args[0]+"."+strings.ReplaceAll(reading.Verb, " ", "."), id)
		})
	})
}

// spellsVerb reports whether a step that is not understood has the words of an id, as `az keyvault new-verb` has for az.keyvault.
func (m *Matcher) spellsVerb(step *steps.Step, id string) bool {
	isAbove := func(e pdk.Effect) bool {
		return e.Kind == pdk.Unknown && e.When == nil && e.ID != id && config.UnderID(id, e.ID)
	}
	if len(step.Args) == 0 || !slices.ContainsFunc(step.Effects, isAbove) {
		return false
	}
	words := slices.DeleteFunc(slices.Clone(step.Args[1:]), isOption)
	if readings, _ := m.checkers.Parse(m.mainName(step.Args[0]), step.Args[1:]); len(readings) > 0 {
		words = wordsOf(&readings[0])
	}
	_, verb, _ := strings.Cut(id, ".")
	return config.UnderID(strings.Join(words, "."), verb)
}

// mainName returns the name under which a checker knows a file of that name, in any folder and letter case, or "".
func (s *Set) mainName(program string) string {
	if name := s.checkers.MainName(path.Base(program)); name != "" {
		return name
	}
	return s.checkers.MainName(disk.Fold(path.Base(program)))
}

func (m *Matcher) matchAllowing(r *Rule, step *steps.Step) policy.Fit {
	args, words := step.Args, r.words
	if step.Remote || len(args) == 0 {
		return policy.NoFit
	}
	isNamedAsTyped := len(words) > 0 && words[0] == args[0]
	if name := steps.ProgramName(args[0]); name != "" && name != args[0] && !isNamedAsTyped {
		args = append([]string{name}, args[1:]...)
	}
	switch {
	case r.wildcard != "" && disk.MatchStars(r.wildcard, strings.Join(args, " ")):
		return policy.LiteralFit
	case len(words) == 0, !r.Agent && m.givesOtherValue(words, args):
		return policy.NoFit
	case startsWith(args, words) && m.startsWhereMeant(words[0], step):
		if len(args) == len(words) {
			return policy.ExactFit
		}
		return policy.LiteralFit
	}
	name := m.checkers.MainName(words[0])
	return matchIf(name != "" && name == m.checkers.MainName(args[0]) && m.surelyParsesAs(name, words[1:], args[1:]))
}

// givesOtherValue reports whether a command repeats one of a rule's flags with another value, which overrules the rule's or adds to it.
func (m *Matcher) givesOtherValue(words, args []string) bool {
	name := m.checkers.MainName(words[0])
	if name == "" || countOptions(words) == 0 || name != m.checkers.MainName(args[0]) {
		return false
	}
	wanted, _ := m.parseWords(name, words[1:])
	if wanted == nil {
		return false
	}
	isOther := func(flag pdk.Flag) bool {
		named := (&pdk.Parsed{Flags: flagsOf(wanted)}).Values(flag.Names...)
		return slices.ContainsFunc(named, func(value string) bool { return value != "" }) && !slices.Contains(named, flag.Value())
	}
	readings, _ := m.checkers.Parse(name, args[1:])
	return slices.ContainsFunc(readings, func(got pdk.Parsed) bool { return slices.ContainsFunc(flagsOf(&got), isOther) })
}

// matchThrough matches an allow rule whose words go on from a wrapper into the command that it runs, as in `uv run acme`.
func (m *Matcher) matchThrough(r *Rule, step *steps.Step) policy.Fit {
	if r.Agent || len(step.Args) == 0 || !m.startsWhereMeant(step.Args[0], step) {
		return policy.NoFit
	}
	for wrapper := step.Parent; wrapper != nil; wrapper = wrapper.Parent {
		at := len(wrapper.Args) - len(step.Args)
		isNamed := at > 0 && at < len(r.words) && slices.Equal(wrapper.Args[at:], step.Args)
		if !isNamed {
			continue
		}
		if fit := m.matchAllowing(r, wrapper); fit >= policy.LiteralFit {
			return fit
		}
	}
	return policy.NoFit
}

// namesCode reports whether an allow rule names all that a finding runs, as `npx cowsay` does. Further words are only handed to that.
func (m *Matcher) namesCode(r *Rule, f *finding.Finding) bool {
	if r.Agent || r.restricts() || len(f.Runs) == 0 {
		return false
	}
	parsed, _ := m.parseWords(m.mainName(r.words[0]), r.words[1:])
	if parsed == nil {
		return false
	}
	named := slices.Clone(parsed.Operands)
	if flags := flagsOf(parsed); len(named) == 0 && len(flags) > 0 {
		named = flags[len(flags)-1].Values
	}
	return !slices.ContainsFunc(f.Runs, func(code string) bool { return !slices.Contains(named, code) })
}

func startsWith(args, words []string) bool {
	return len(args) >= len(words) && slices.Equal(args[:len(words)], words)
}

// startsWhereMeant reports whether a rule's relative program, such as ./deploy.sh, is the project's.
func (m *Matcher) startsWhereMeant(program string, step *steps.Step) bool {
	return path.IsAbs(program) || !strings.Contains(program, "/") ||
		m.Zones.HasInProject(disk.Join(step.Dir, program))
}

// surelyParsesAs reports whether every reading of args starts with the verb and operands of words, and has their flags.
func (m *Matcher) surelyParsesAs(program string, words, args []string) bool {
	wanted, _ := m.parseWords(program, words)
	if wanted == nil {
		return false
	}
	readings, _ := m.checkers.Parse(program, args)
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
func (s *Set) parseWords(program string, words []string) (*pdk.Parsed, error) {
	readings, err := s.checkers.Parse(program, words)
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
