package main

import (
	"maps"
	"os/exec"
	"slices"
	"strings"

	"cchost/pdk"
)

func check(room *room, command string, p *program) result {
	r := result{Program: command, Findings: []finding{}}
	if _, err := exec.LookPath(command); err != nil {
		r.Skipped = "not installed"
		return r
	}
	if p.verbs[""].Syntax.Style == pdk.Raw {
		r.Skipped = "arguments read by code"
		return r
	}
	c := comparison{library: &library{program: p, room: room, command: command}, result: &r}
	if c.gather(); c.pages[""].empty() {
		r.Skipped = "no help that is safe to ask for, and no manual"
		return r
	}
	for _, verb := range slices.Sorted(maps.Keys(p.verbs)) {
		c.compareFlags(verb)
		if c.pages[verb] != nil {
			r.Pages++
			c.findLackingFlags(verb)
			c.compareVerbs(verb)
		}
	}
	return r
}

type comparison struct {
	*library
	*result
}

func (c comparison) add(f finding) {
	f.Explained = c.notes.reason(f)
	c.Findings = append(c.Findings, f)
}

// flagsOf returns the arity that a spec gives each spelling.
func flagsOf(verb *pdk.VerbSpec) map[string]arity {
	list := verb.Flags
	for _, special := range verb.Special {
		list += " " + special.Flags
	}
	flags := map[string]arity{}
	for entry := range strings.FieldsSeq(list) {
		a := noValue
		switch {
		case strings.HasSuffix(entry, "[=]"):
			a = attachedValue
		case strings.HasSuffix(entry, "=="):
			a = twoValues
		case strings.HasSuffix(entry, "="):
			a = oneValue
		}
		for _, name := range pdk.OptionNames(entry) {
			flags[name] = a
		}
	}
	return flags
}

// forms returns the ways in which help may write a flag.
func (c comparison) forms(flag string) []string {
	if c.verbs[""].Syntax.Style != pdk.Words {
		return []string{flag}
	}
	name := strings.TrimLeft(flag, "-")
	return []string{flag, "-" + name, "--" + name}
}

// pagesFor returns the pages that speak for a verb, nearest first.
func (c comparison) pagesFor(verb string) (pages []*page) {
	for {
		if p := c.pages[verb]; p != nil {
			pages = append(pages, p)
		}
		if verb == "" {
			return pages
		}
		verb, _ = split(verb)
	}
}

func (c comparison) compareFlags(verb string) {
	if c.pages[verb] == nil && c.askVerbs != nil && !c.described(verb) {
		c.Unread = append(c.Unread, verb)
		return
	}
	spec := c.verbs[verb]
	var inherited map[string]arity
	if parent, _ := split(verb); verb != "" && spec.Syntax.Inherit {
		inherited = flagsOf(c.verbs[parent])
	}
	flags := flagsOf(spec)
	for _, flag := range slices.Sorted(maps.Keys(flags)) {
		pages, own := c.pagesFor(verb), inherited[flag] != flags[flag]
		if flag == "-NUM" || !own && c.pages[verb] == nil {
			continue
		}
		if own {
			c.Flags++
		}
		// Only where verbs inherit flags does the help above them tell their arity.
		defining := pages
		if !own || !spec.Syntax.Inherit {
			defining = pages[:1]
		}
		f := c.compareArity(verb, flag, flags[flag], defining)
		own = own && !slices.Contains(spec.Info, flag)
		if own && !c.mentioned(verb, flag, defining, pages) {
			f = &finding{Kind: inventedFlag, Verb: verb, Flag: flag}
		}
		if f != nil || own && c.notes.NoValues {
			f = c.confirm(verb, flag, flags[flag], f)
		}
		if f != nil {
			c.add(*f)
		}
	}
}

// confirm lets the program's own parser, where it can be asked, overrule what its help suggests.
func (c comparison) confirm(verb, flag string, given arity, suspected *finding) *finding {
	actual, ok := c.probe(verb, flag)
	switch {
	case !ok || actual == 0 || suspected != nil && suspected.Kind == lackingValue:
		return suspected
	case actual&given != 0:
		return nil
	case actual == oneValue:
		return &finding{Kind: wrongArity, Verb: verb, Flag: flag, Spec: flag + suffixes[given], Help: "needs an argument"}
	}
	return &finding{Kind: wrongArity, Verb: verb, Flag: flag, Spec: flag + suffixes[given], Help: "needs no argument"}
}

// described reports whether the page above a verb covers it too, as git-stash's does "stash pop".
func (c comparison) described(verb string) bool {
	parent, _ := split(verb)
	return parent != "" && c.pages[parent] != nil && len(c.pages[parent].help.verbs) == 0
}

func (c comparison) mentioned(verb, flag string, defining, above []*page) bool {
	forms := c.forms(flag)
	// The pages above name the flags of many verbs in passing, so they must define it.
	if slices.ContainsFunc(above, func(p *page) bool { return c.definitionIn(p.help, flag) != nil }) {
		return true
	}
	if c.verbs[verb].Syntax.Inherit {
		for path, p := range c.pages {
			if (verb == "" || strings.HasPrefix(path, verb+" ")) && slices.ContainsFunc(forms, p.help.mentions) {
				return true
			}
		}
	}
	return slices.ContainsFunc(defining, func(p *page) bool { return slices.ContainsFunc(forms, p.mentions) })
}

func (c comparison) definitionIn(d *document, flag string) *definition {
	for _, form := range c.forms(flag) {
		if def := d.definition(form); def != nil {
			return def
		}
	}
	return nil
}

func (c comparison) compareArity(verb, flag string, given arity, pages []*page) *finding {
	if c.notes.NoValues || slices.Contains(c.verbs[verb].Info, flag) && given == noValue {
		return nil
	}
	for _, p := range pages {
		def := c.definitionIn(p.help, flag)
		if def != nil && def.allows(given) {
			return nil
		}
		if def == nil && len(pages) > 1 && p != pages[len(pages)-1] {
			continue
		}
		// A help text is often terse, so the manual may speak for the spec.
		inManual := c.definitionIn(p.manual(), flag)
		if inManual != nil && inManual.allows(given) && (def == nil || inManual.arities != anyArity) {
			return nil
		}
		if def == nil {
			def = inManual
		}
		if def == nil {
			continue
		}
		f := finding{Kind: wrongArity, Verb: verb, Flag: flag, Spec: flag + suffixes[given], Help: def.line}
		if given == noValue && def.arities&attachedValue != 0 && len(flag) > 2 {
			f.Kind = lackingValue
		}
		return &f
	}
	return nil
}

var suffixes = map[arity]string{attachedValue: "[=]", oneValue: "=", twoValues: "=="}

// allows takes "[=]" for a switch, which many parsers let be written --switch=false.
func (d *definition) allows(given arity) bool {
	return d.arities&given != 0 || given == attachedValue && d.arities&noValue != 0
}

func (c comparison) findLackingFlags(verb string) {
	known := map[string]bool{}
	for path, spec := range c.verbs {
		if c.pagesFor(path)[0] == c.pages[verb] {
			for flag := range flagsOf(spec) {
				for _, form := range c.forms(flag) {
					known[form] = true
				}
			}
		}
	}
	defined := c.pages[verb].main().defined
	for _, flag := range slices.Sorted(maps.Keys(defined)) {
		def := defined[flag]
		// The negations that "--[no-]" offers are too many to be of interest.
		if !known[flag] && def.arities != anyArity && slices.Contains(def.names, flag) {
			c.add(finding{Kind: lackingFlag, Verb: verb, Flag: flag, Help: def.line})
		}
	}
}

// ruled reports whether a rule of the spec speaks for a verb that it does not list.
func (c comparison) ruled(verb string) bool {
	words := strings.Fields(verb)
	reply := pdk.Check(&pdk.Request{Args: words}, func(path string) *pdk.VerbSpec { return c.verbs[path] })
	return reply.Readings[0].Verb == strings.Join(words, " ")
}

func (c comparison) compareVerbs(parent string) {
	p := c.pages[parent]
	for _, spellings := range p.help.verbLines {
		inSpec := func(word string) bool { return c.verbs[parent].Verbs[word] != "" || c.ruled(parent+" "+word) }
		f := finding{Kind: lackingVerb, Verb: strings.TrimSpace(parent + " " + spellings[0])}
		if !slices.ContainsFunc(spellings, inSpec) && !slices.Contains(c.Findings, f) {
			c.add(f)
		}
	}
	for _, verb := range c.children(parent) {
		named := func(word string) bool { return p.help.words[word] || p.manual().words[word] }
		if c.pages[verb] == nil && !slices.ContainsFunc(c.spellings(verb), named) {
			c.add(finding{Kind: inventedVerb, Verb: verb})
		}
	}
}
