package rules

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/policy"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// matchRule matches an ask or deny rule on a command.
func (v *invocation) matchRule(r *Rule) policy.Fit {
	if r.wildcard != "" && slices.ContainsFunc(v.texts, func(text string) bool { return disk.MatchStars(r.wildcard, text) }) {
		return policy.LiteralFit
	}
	m := v.meaningOf(r)
	if m.written == nil || !v.mayConcern(m.written) {
		return policy.NoFit
	}
	v.rule = r
	best := policy.NoFit
	for _, way := range v.waysOf(m) {
		all := policy.ExactFit
		for _, f := range way {
			all = min(all, v.matchForm(f))
		}
		best = max(best, all)
	}
	return best
}

// mayConcern saves asking checkers about the rules for other programs.
func (v *invocation) mayConcern(f *form) bool {
	if v.respelled || len(v.lines) == 0 {
		return v.respelled
	}
	l := v.lines[0]
	if len(f.words) == 0 || f.sharesChecker(l) || strings.Contains(f.name, l.name) {
		return true
	}
	// A runner's rule names the tool or its package, and then the tool's own arguments.
	return slices.ContainsFunc(f.words[1:], func(word string) bool { return strings.Contains(word, l.name) }) ||
		len(f.words) > 2 && slices.Contains(l.args, f.words[len(f.words)-1])
}

func (f *form) sharesChecker(l *line) bool { return f.main != "" && f.main == l.main }

func (v *invocation) matchForm(f *form) policy.Fit {
	best := policy.NoFit
	for _, l := range v.lines {
		if m := v.matchLine(f, l); m != policy.NoFit {
			best = max(best, unless(l.guessed, min(m, v.matchVariables(f, l.args))))
		}
	}
	for i := range v.scripts {
		if m := v.matchScript(f, &v.scripts[i]); m != policy.NoFit {
			best = max(best, unless(v.scripts[i].guessed, min(m, v.matchVariables(f, v.step.Args))))
		}
	}
	switch {
	case best == policy.NoFit || f.dir == "":
		return best
	case !pdk.Known(v.step.Dir):
		return policy.PossibleFit
	}
	return min(best, matchIf(v.isSameFile(f.dir, v.step.Dir)))
}

// unless lowers a match that rests on a guess.
func unless(guessed bool, m policy.Fit) policy.Fit {
	if guessed {
		return min(m, policy.PossibleFit)
	}
	return m
}

func (v *invocation) matchLine(f *form, l *line) policy.Fit {
	areEquivalents, haveNoChecker := l.equivalent && f.equivalent, l.main == "" && f.main == ""
	switch {
	case len(f.words) == 0: // only variables
		return policy.LooseFit
	case f.script && v.step.Builtin: // script/test is not the shell's test
		return policy.NoFit
	case f.sharesChecker(l) && (len(f.words) > 1 || !v.isAnotherFile(f, l)):
		return v.matchParsed(f, l)
	case f.name == l.name && !v.isAnotherFile(f, l):
		return v.matchAnywhere(f, l.args[1:])
	case areEquivalents && haveNoChecker && !pdk.MayBeOption(l.name):
		return min(v.matchText(f, f.name, l.name), v.matchAnywhere(f, l.args[1:]))
	}
	return policy.NoFit
}

// isAnotherFile reports whether the line's program only shares its name with the project's script that the rule names.
func (v *invocation) isAnotherFile(f *form, l *line) bool {
	program := l.args[0]
	isProjectScript := f.script && !path.IsAbs(f.words[0])
	if !isProjectScript || path.Clean(program) == path.Clean(f.words[0]) || !strings.Contains(program, "/") {
		return false
	}
	exists := func(name string) bool { return v.Files.Resolve(name).Info != nil }
	return !v.step.Remote && exists(disk.Join(v.step.Dir, program)) && slices.ContainsFunc(v.pathsMeant(f.words[0]), exists)
}

func (v *invocation) matchScript(f *form, s *script) policy.Fit {
	if len(f.words) == 0 {
		return policy.NoFit
	}
	var m policy.Fit
	switch {
	case !f.script: // a program, which may be in any folder
		m = matchIf(!s.guessed && f.name == disk.Fold(path.Base(s.given)))
	case s.unknown:
		end := s.given[strings.LastIndexFunc(s.given, pdk.IsHole)+1:]
		end = strings.ToValidUTF8(end[strings.LastIndexByte(end, '/')+1:], "")
		m = unless(true, matchIf(!s.guessed && strings.HasSuffix(path.Base(f.words[0]), end)))
	case s.names == nil:
		m = matchIf(strings.HasSuffix("/"+path.Clean(s.given), path.Join("/", f.words[0])))
	default:
		m = matchIf(v.isAmong(f, f.words[0], s.names))
	}
	if m == policy.NoFit || f.closed && len(s.args) >= len(f.words) {
		return policy.NoFit
	}
	// The interpreter's flags count too.
	before := v.step.Args[:max(0, len(v.step.Args)-len(s.args))]
	return min(m, v.matchWords(f, slices.Concat(s.args, slices.DeleteFunc(slices.Clone(before), isOperand))))
}

func isOperand(word string) bool { return !isOption(word) }

// pathsMeant returns what a path in the rule can name: a relative one is the project's.
func (v *invocation) pathsMeant(word string) []string {
	switch {
	case word == "~" || strings.HasPrefix(word, "~/"):
		return []string{v.Zones.Home + word[1:]}
	case path.IsAbs(word):
		return []string{word}
	case len(v.rule.folders) == 0:
		return []string{disk.Join(v.Dir, word)}
	}
	names := make([]string, len(v.rule.folders))
	for i, folder := range v.rule.folders {
		names[i] = disk.Join(folder, word)
	}
	return names
}

// isAmong reports whether a path in the rule leads to one of the resolved names.
func (v *invocation) isAmong(f *form, word string, names []string) bool {
	starred := f != nil && f.starred && strings.Contains(word, "*")
	return slices.ContainsFunc(v.pathsMeant(word), func(meant string) bool {
		meant = v.Files.Resolve(meant).Path
		return slices.ContainsFunc(names, func(name string) bool {
			return strings.EqualFold(meant, name) || starred && disk.MatchStars(meant, name)
		})
	})
}

// isSameFile reports whether a word of the rule and an argument are two spellings of a path.
func (v *invocation) isSameFile(word, arg string) bool {
	canLookUp := !v.step.Remote && pdk.Known(arg) && pdk.Known(v.step.Dir)
	mayBePaths := arg != "" && isOperand(word) && isOperand(arg)
	if !canLookUp || !mayBePaths {
		return false
	}
	file := v.fileAt(arg)
	if !file.exists && !strings.Contains(arg, "/") && !strings.Contains(word, "/") {
		return false // neither looks like a path
	}
	return path.Clean(word) == path.Clean(arg) || v.isAmong(nil, word, file.names)
}

func (v *invocation) matchParsed(f *form, l *line) policy.Fit {
	if startsWith(l.args[1:], f.words[1:]) && (!f.closed || len(l.args) == len(f.words)) {
		return policy.LiteralFit
	}
	readings, err := v.readingsOf(l)
	if f.parsed == nil || err != nil {
		return max(v.matchAnywhere(f, l.args[1:]), matchIf(!f.closed && v.matchWords(f, withAliases(l)) == policy.LooseFit))
	}
	best := policy.NoFit
	for _, got := range readings {
		if f.closed && (len(got.words) > len(f.operands) || max(len(got.flags), countOptions(l.args)) > len(f.flags)) {
			continue
		}
		m := min(v.matchOperands(f, got), v.matchFlags(f, got))
		mayHideWords := !f.closed && !got.Separated && slices.ContainsFunc(l.args[1:], pdk.MayBeOption)
		if m == policy.NoFit && mayHideWords && strings.HasPrefix(f.parsed.Verb+" ", got.Verb) {
			m = policy.PossibleFit
		}
		// The value of an option that the spec lacks may have been taken for the verb or the first operand.
		if m < policy.LooseFit && got.lacksOptions && strings.HasPrefix(f.parsed.Verb, got.Verb) {
			m = max(m, unless(got.Verb == f.parsed.Verb, v.matchAnywhere(f, l.args[1:])))
		}
		best = max(best, m)
	}
	return best
}

// withAliases returns a line's arguments, and every spelling of its verb and flags. The
// spec cannot read a rule such as `gh --repo x`, whose flag belongs to the verbs.
func withAliases(l *line) []string {
	args := slices.Clone(l.args[1:])
	for _, got := range l.readings {
		args = append(args, strings.Fields(got.Verb)...)
		for _, flag := range got.flags {
			args = slices.Concat(args, flag.Names, flag.Values)
		}
	}
	return args
}

// matchOperands wants the verb in its place, and the operands in their order, with any others between them.
func (v *invocation) matchOperands(f *form, got reading) policy.Fit {
	fixed := len(f.operands)
	if got.Verb == f.parsed.Verb {
		fixed -= len(f.parsed.Operands)
		if v.firstDecides {
			fixed = min(fixed+1, len(f.operands))
		}
	}
	if len(got.words) < len(f.operands) {
		return policy.NoFit
	}
	result := policy.LooseFit
	for i, word := range f.operands[:fixed] {
		if result = min(result, v.matchWord(f, word, got.words[i])); result == policy.NoFit {
			return policy.NoFit
		}
	}
	for _, level := range []policy.Fit{policy.LooseFit, policy.PossibleFit} {
		wanted := f.operands[fixed:]
		for _, arg := range got.words[fixed:] {
			if len(wanted) > 0 && v.matchWord(f, wanted[0], arg) >= level {
				wanted = wanted[1:]
			}
		}
		if len(wanted) == 0 {
			return min(result, level)
		}
	}
	return policy.NoFit
}

func (v *invocation) matchFlags(f *form, got reading) policy.Fit {
	result := policy.LooseFit
	for _, flag := range f.flags {
		best, given := policy.NoFit, false
		for _, other := range got.flags {
			if other.Is(flag.Names...) {
				best, given = max(best, matchIf(flag.Value() == ""), v.matchWord(f, flag.Value(), other.Value())), true
			}
		}
		if !given { // a flag overrules its variable
			best = v.matchFlagAsVariable(f, flag.Names, flag.Value())
		}
		result = min(result, best)
	}
	return result
}

// matchAnywhere is for words that no spec explains. Flags cannot be told from their values, so the words may stand anywhere.
func (v *invocation) matchAnywhere(f *form, args []string) policy.Fit {
	if f.closed && len(args) >= len(f.words) {
		return policy.NoFit
	}
	return v.matchWords(f, args)
}

func (v *invocation) matchWords(f *form, args []string) policy.Fit {
	result := policy.LooseFit
	for words := f.words[1:]; len(words) > 0 && result != policy.NoFit; words = words[1:] {
		word := words[0]
		m := v.find(f, word, args)
		flag, value, attached := strings.Cut(word, "=")
		if m < policy.LooseFit && attached && isOption(flag) {
			m = max(m, min(v.find(f, flag, args), v.find(f, value, args)))
		}
		if m < policy.LooseFit && isOption(flag) && v.find(f, flag, args) < policy.LooseFit {
			takesNext := !attached && len(words) > 1 && isOperand(words[1])
			if takesNext {
				value = words[1]
			}
			if byVariable := v.matchFlagAsVariable(f, []string{flag}, value); byVariable > m {
				m = byVariable
				if takesNext {
					words = words[1:]
				}
			}
		}
		result = min(result, m)
	}
	return result
}

// find looks for a word among the arguments, and on both sides of --flag=value.
func (v *invocation) find(f *form, word string, args []string) policy.Fit {
	best := policy.NoFit
	for _, arg := range args {
		best = max(best, v.matchWord(f, word, arg))
		if flag, value, attached := strings.Cut(arg, "="); attached {
			best = max(best, v.matchText(f, word, flag))
			if isOption(flag) && isOperand(word) && pdk.Known(value) {
				best = max(best, v.matchWord(f, word, value))
			}
		}
	}
	return best
}

func (v *invocation) matchWord(f *form, word, arg string) policy.Fit {
	if m := v.matchText(f, word, arg); m != policy.NoFit {
		return m
	}
	return matchIf(word != "" && v.isSameFile(word, arg))
}

func (v *invocation) matchText(f *form, word, arg string) policy.Fit {
	if f.starred && strings.Contains(word, "*") {
		return matchIf(disk.MatchStars(word, arg))
	}
	before, h, after, hasHole := steps.CutHole(arg)
	switch {
	case arg == word:
		return policy.LooseFit
	case !hasHole || !strings.HasPrefix(word, before):
		return policy.NoFit
	case h.Shape() != pdk.AnyText && before == "" && isOption(word): // such a hole is no option
		return policy.NoFit
	case v.Origin(h).OneOf != nil && pdk.Known(after) && !slices.Contains(v.Origin(h).OneOf, strings.TrimSuffix(word[len(before):], after)):
		return policy.NoFit
	case h.Shape() == pdk.Digits && strings.IndexAny(word[len(before):], "0123456789") != 0:
		return policy.NoFit
	}
	return policy.PossibleFit
}
