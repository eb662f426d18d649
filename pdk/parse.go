package pdk

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A parser reads an argument list in one way, into a Call.
type parser struct {
	*Call
	spec Spec
	rest []string
	// rules are the program's, until one of them has matched.
	rules []Rule
	// optionsFirst says that the first operand ends the options.
	optionsFirst bool
	// permuted says that an option, or "--", came after an operand.
	permuted bool
}

func (p *parser) parse() {
	if p.verb.Syntax.Style == Raw {
		p.Operands = p.rest
		return
	}
	if p.verb.Syntax.Style == Dashless && len(p.rest) > 0 && p.rest[0] != "" && p.rest[0][0] != '-' {
		p.dashless(p.next())
	}
	for len(p.rest) > 0 {
		if len(p.Operands) > 0 && (p.optionsFirst || p.verb.Syntax.Order == First) {
			p.Operands = append(p.Operands, p.rest...)
			return
		}
		arg := p.next()
		if len(arg) < 2 || arg[0] != '-' {
			p.operand(arg)
			continue
		}
		p.permuted = p.permuted || len(p.Operands) > 0
		switch {
		case arg == "--":
			p.Separated, p.AfterDashes = true, len(p.rest)
			p.Operands = append(p.Operands, p.rest...)
			return
		case arg[1] == '-' || p.verb.Syntax.Style == Words:
			p.long(arg)
		default:
			p.cluster(arg[1:])
		}
	}
}

func (p *parser) next() string {
	arg := p.rest[0]
	p.rest = p.rest[1:]
	return arg
}

func (p *parser) operand(arg string) {
	mayBeVerb := len(p.Operands) == 0 && len(p.verb.Verbs) > 0
	if path, ok := p.verb.Verbs[arg]; ok && mayBeVerb {
		p.enter(path, p.spec(path))
		return
	}
	if len(p.rules) > 0 && (p.Verb == "" || p.verb.isGroup()) {
		words := slices.Concat(strings.Fields(p.Verb), p.Operands, []string{arg})
		if verb := matchRule(p.rules, words); verb != nil {
			p.Operands, p.rules, p.permuted = nil, nil, false
			// Under ** there may be the values of unknown options.
			words = slices.DeleteFunc(words, func(word string) bool { return !isVerbWord(word) })
			p.enter(strings.Join(words, " "), verb)
			return
		}
	}
	switch {
	case mayBeVerb && !Known(arg) && p.verb.hasVerbStarting(Prefix(arg)):
		p.Doubt(UnknownVerb, "which subcommand "+arg+" is", arg)
	case MayBeOption(arg) && !p.verb.Syntax.Inert:
		p.Doubt(UnknownFlag, arg+", which could be an option", arg)
	}
	p.Operands = append(p.Operands, arg)
}

func (p *parser) enter(path string, verb *VerbSpec) {
	if !p.verb.Syntax.Inherit {
		p.Outer, p.Flags = append(p.Outer, p.Flags...), nil
	}
	outer := p.verb
	p.Verb, p.verb = path, verb
	// The program may read an earlier option as the verb's, so what the verb makes of it counts too.
	for _, f := range p.Flags {
		was, is := outer.option(f.Names[0]), verb.option(f.Names[0])
		if was != nil && was.spec == nil && is != nil && is.spec != nil && !is.spec.Instead {
			p.special = append(p.special, specialFlag{f, is.spec})
		}
	}
}

// isGroup reports whether a word after the verb can only be meant as a subcommand.
func (v *VerbSpec) isGroup() bool { return v.Does == nil || len(v.Verbs) > 0 && len(v.Operands) == 0 }

func (v *VerbSpec) hasVerbStarting(prefix string) bool {
	for name := range v.Verbs {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

func (p *parser) long(arg string) {
	name, value, attached := strings.Cut(arg, "=")
	o := p.verb.option(name)
	if o == nil && p.verb.Syntax.Style == Words {
		o = p.verb.option(name[1:])
	}
	if joined, rest := p.verb.joinedOption(arg); joined != nil && (o == nil || strings.HasSuffix(name, "*")) {
		if MayBeEmpty(rest) {
			p.NotUnderstood("the value of " + name + ", which could be empty")
		}
		p.take(joined, rest)
		return
	}
	if o == nil {
		// An abbreviation counts for its dangers, but is not understood: it
		// may be the whole name of an option that the spec lacks.
		p.unknownOption(name)
		if o = p.verb.abbreviated(name); o == nil {
			return
		}
	}
	if !attached {
		p.take(o)
		return
	}
	if o.values == 0 && !o.optional {
		p.NotUnderstood("the value of " + name)
	}
	p.take(o, value)
}

// maxJoinedName is more than the name of any option has to which a value is joined.
const maxJoinedName = 32

// joinedOption returns the option that a spec lists as -D* or -p:*, and with which arg starts, and the value.
func (v *VerbSpec) joinedOption(arg string) (o *option, value string) {
	if v.Syntax.Style != Words {
		return nil, ""
	}
	for end := min(len(arg)-1, maxJoinedName); end > 1; end-- {
		if o := v.option(arg[:end] + "*"); o != nil {
			return o, arg[end:]
		}
	}
	return nil, ""
}

func (p *parser) cluster(letters string) {
	if o := p.verb.option(numberOption); o != nil && isNumber(letters) {
		p.take(o, letters)
		return
	}
	for letters != "" {
		_, size := utf8.DecodeRuneInString(letters)
		name := "-" + letters[:size]
		letters = letters[size:]
		o := p.verb.option(name)
		switch {
		case o == nil:
			p.unknownOption(name)
		case letters == "" || o.values == 0 && !o.optional:
			p.take(o)
		default:
			if MayBeEmpty(letters) && !o.optional {
				p.NotUnderstood("the value of " + name + ", which could be empty")
			}
			if p.verb.Syntax.Style == Cobra && len(letters) > 1 {
				letters = strings.TrimPrefix(letters, "=")
			}
			p.take(o, letters)
			return
		}
	}
}

// dashless reads a first argument such as tar's "xzf", whose values follow it.
func (p *parser) dashless(letters string) {
	for _, letter := range letters {
		if o := p.verb.option("-" + string(letter)); o != nil {
			p.take(o)
		} else {
			p.unknownOption(string(letter))
		}
	}
}

func (p *parser) unknownOption(name string) {
	if Known(name) || !p.verb.Syntax.Inert {
		p.DoubtFlag(name)
	}
}

// take records a use of o, drawing the values that it still lacks from the arguments.
func (p *parser) take(o *option, values ...string) {
	for len(values) < o.values && len(p.rest) > 0 {
		values = append(values, p.next())
	}
	flag := Flag{Names: o.names, Values: values}
	if len(values) < o.values {
		p.NotUnderstood(o.names[0] + " without a value")
	}
	p.Flags = append(p.Flags, flag)
	if o.spec == nil {
		return
	}
	if len(values) > 0 && o.spec.Values != nil && !slices.Contains(o.spec.Values, flag.Value()) {
		p.NotUnderstood("the value " + flag.Value() + " of " + o.names[0])
	}
	p.special = append(p.special, specialFlag{flag, o.spec})
}

func isNumber(s string) bool {
	return Within(s, Digits) && !strings.ContainsFunc(s, func(r rune) bool { return !IsHole(r) && (r < '0' || r > '9') })
}
