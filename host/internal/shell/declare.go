package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// A declaration is one use of export, local, declare, typeset or readonly.
type declaration struct {
	*builtinCall
	options string
	// named says that a variable has come, and ended that a "--" has.
	named, ended bool
}

// declClause handles a declaration whose assignments the parser took apart.
func (in *interp) declClause(c *syntax.DeclClause) outcome {
	name := c.Variant.Value
	if builtins[name] == nil {
		in.unknown(c, "the builtin "+name)
		in.substitutionsIn(c)
		return in.done()
	}
	step := in.record(c, Step{Args: []string{name}, Builtin: true, Effects: []pdk.Effect{{Kind: pdk.Compute, ID: name}}})
	d := declaration{builtinCall: &builtinCall{in: in, site: c, step: step, name: name}}
	// bash expands every argument first, and zsh each in its turn.
	early := make([]value, len(c.Args))
	for i, a := range c.Args {
		if a.Name == nil {
			early[i] = in.word(a.Value)
		} else if !a.Naked {
			early[i] = in.assigned(a)
		}
	}
	for i, a := range c.Args {
		switch {
		case a.Name == nil:
			if len(early[i]) > 1 {
				d.notUnderstood("which variables this declares")
			}
			d.arguments(early[i][0])
		case a.Naked && a.Index != nil:
			d.notUnderstood("declaring an element")
			in.substitutionsIn(a)
		case a.Naked:
			d.variable(a.Name.Value, nil)
		default:
			v := early[i]
			if i > 0 {
				v = v.union(in.assigned(a))
			}
			if a.Value != nil && strings.Contains(outlineOf(a.Value.Parts), "{") {
				d.notUnderstood("braces in a declaration")
			}
			if a.Array == nil {
				d.checkText(a.Name.Value, v.texts()...)
			}
			d.variable(a.Name.Value, func() { in.assignValue(a, v) })
		}
	}
	return d.finish()
}

// declare handles a declaration that is reached as a plain command.
func (in *interp) declare(c *builtinCall) outcome {
	d := declaration{builtinCall: c}
	d.arguments(c.args)
	return d.finish()
}

func (d *declaration) arguments(args list) {
	for _, arg := range args {
		name, text, assigns := strings.Cut(arg.text, "=")
		switch {
		case arg.text == "--" && !d.named && !d.ended:
			d.ended = true
		case len(arg.text) > 1 && arg.text[0] == '-' && pdk.Known(arg.text) && !d.named && !d.ended:
			d.options += arg.text[1:]
		case !syntax.ValidName(name) || arg.count != one:
			d.in.evaluates(d.site, "which variable this declares", arg.text)
			d.named = d.named || arg.count != anyNumber || d.name == "export"
		case assigns:
			d.checkText(name, text)
			d.variable(name, func() { d.in.assign(d.site, name, scalar(text)) })
		default:
			d.variable(name, nil)
		}
	}
}

// checkText refuses text for an array, since bash then reads "(...)" in it as code.
func (d *declaration) checkText(name string, texts ...string) {
	if strings.ContainsAny(d.options, "aA") || d.in.lookup(name).array {
		d.in.evaluates(d.site, "text that is declared as an array", texts...)
	}
}

func (d *declaration) variable(name string, assign func()) {
	in := d.in
	d.named = true
	prints := strings.Contains(d.options, "p") || in.dialect == zsh && assign == nil && d.options == "" && d.name != "export" && d.name != "readonly"
	if prints {
		if in.mirrorsArguments(name) {
			d.notUnderstood("what $" + name + " holds")
		}
		if d.name != "local" || d.options != "" || in.frame == nil || in.frame.hidden[name].value != nil {
			in.show(d.site, in.get(name).texts()...)
		}
		in.garble()
	}
	if strings.ContainsAny(d.options, "pfF") {
		// With -r or -x it does not print, but freezes or exports a function.
		if assign != nil || d.name != "declare" && d.name != "typeset" || strings.Trim(d.options, "pfF") != "" {
			d.notUnderstood("this use of " + d.name)
		}
		in.garble()
		return
	}
	entry := in.st
	// In zsh, readonly makes a local variable and "typeset -x" does not.
	local := d.name != "export" && (d.name != "readonly" || in.dialect == zsh)
	if in.dialect == zsh && in.frame != nil && strings.Contains(d.options, "x") {
		d.notUnderstood("the scope of this variable")
	}
	if local && in.frame != nil {
		if in.steers(name) {
			d.notUnderstood("what hiding " + name + " does to the shell")
			return
		}
		in.makeLocal(name)
	}
	d.setKind(name, assign != nil)
	if v := in.lookup(name); assign != nil {
		assign()
	} else if in.dialect == zsh && v.value.has(nil) { // it creates the variable
		in.set(name, v.value.union(emptyText))
	}
	if in.dialect == zsh && assign == nil && strings.Contains(d.options, "a") { // it empties a plain one
		in.store(d.site, name, in.get(name).union(unset), true)
	}
	if d.name == "export" || strings.Contains(d.options, "x") {
		in.export(name)
	}
	v := in.lookup(name)
	v.readonly = v.readonly || d.name == "readonly" || strings.Contains(d.options, "r")
	v.array = v.array || strings.Contains(d.options, "a")
	in.st = in.st.with(name, v)
	if d.name == "local" && in.frame == nil { // an error in bash
		in.st = in.join(entry, in.st)
	}
}

// setKind carries out -i and -A, which change what an assignment means.
func (d *declaration) setKind(name string, assigns bool) {
	if !strings.ContainsAny(d.options, "iA") {
		return
	}
	in, v := d.in, d.in.lookup(name)
	integer := strings.Contains(d.options, "i")
	if integer && (!assigns || v.array || strings.ContainsAny(d.options, "aA")) || in.steers(name) {
		d.notUnderstood("this use of " + d.name)
	}
	if v.integer = v.integer || integer; !integer {
		v.keyed, v.array = true, true
		v.value = in.pooled(name, v.value)
	}
	in.st = in.st.with(name, v)
}

func (d *declaration) finish() outcome {
	if d.name == "declare" || d.name == "typeset" {
		d.in.notPOSIX(d.site)
	}
	known := "rxapfFiA"
	if d.name == "export" || d.name == "readonly" || d.in.dialect == posix {
		known = "p"
	}
	switch {
	case !d.named && !strings.ContainsAny(d.options, "fF"):
		return d.dumpsVariables()
	case strings.Trim(d.options, known) != "" || d.in.dialect == zsh && strings.Contains(d.options, "F"):
		return d.notUnderstood("the options -" + d.options + " of " + d.name)
	case !d.named:
		d.in.garble()
	}
	if d.options == "" && d.name == "export" {
		return outcome{ok: d.in.st, fail: d.in.jumps[aborts]}
	}
	return d.in.done()
}

func (in *interp) unset(c *builtinCall) outcome {
	options, ok := c.options("fv")
	if !ok || len(options) > 1 || !c.args.known() {
		return c.notUnderstood("what this unsets")
	}
	for _, name := range c.args.texts() {
		if options != "f" && !syntax.ValidName(name) {
			return c.mayEvaluate("the variable name " + name)
		}
		if options != "v" { // without an option, bash unsets a function if there is no such variable
			in.set(functionKey+name, in.get(functionKey+name).union(unset))
		}
		if options == "f" {
			continue
		}
		// Unsetting a caller's local variable, or a prefix, uncovers what it hid.
		v, old := unset, in.lookup(name)
		if in.frame != nil || old.exported {
			for s := in.st; s.parent != nil; s = s.parent {
				if s.name == name {
					v = v.union(s.value)
				}
			}
			if in.spend(in.st.depth / 16); in.frame != nil || len(v) > 1 {
				v = v.union(in.initial(name).value)
			}
		}
		in.store(c.site, name, v, old.array)
		changed := in.lookup(name)
		changed.surelyExported, changed.exported = false, old.exported && (len(v) > 1 || name == "HOME")
		in.st = in.st.with(name, changed)
	}
	return in.done()
}
