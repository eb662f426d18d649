package builtin

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/parse"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A declaration is one use of export, local, declare, typeset or readonly.
type declaration struct {
	*call
	flags string
	// named says that a variable has come, and ended that a "--" has.
	named, ended bool
}

// DeclClause handles a declaration whose assignments the parser took apart.
func (r *Runner) DeclClause(c *syntax.DeclClause) state.Outcome {
	name := c.Variant.Value
	if !Exists(name) {
		r.Record.Unknown(c, "the builtin "+name)
		r.Expand.JudgeSubstitutions(c)
		return r.State.Done()
	}
	step := r.Record.Step(c, steps.Step{Args: []string{name}, Builtin: true, Effects: []pdk.Effect{{Kind: pdk.Compute, ID: name}}})
	d := declaration{call: &call{Runner: r, site: c, step: step, name: name}}
	// bash expands every argument first, and zsh each in its turn.
	early := make([]value.Set, len(c.Args))
	for i, a := range c.Args {
		if a.Name == nil {
			early[i] = r.Expand.Word(a.Value)
		} else if !a.Naked {
			early[i] = r.Expand.RightSide(a)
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
			r.Expand.JudgeSubstitutions(a)
		case a.Naked:
			d.variable(a.Name.Value, nil)
		default:
			v := early[i]
			if i > 0 {
				v = v.Union(r.Expand.RightSide(a))
			}
			if a.Value != nil && strings.Contains(parse.Skeleton(a.Value.Parts), "{") {
				d.notUnderstood("braces in a declaration")
			}
			if a.Array == nil {
				d.checkText(a.Name.Value, v.Texts()...)
			}
			d.variable(a.Name.Value, func() { r.Expand.AssignValue(a, v) })
		}
	}
	return d.finish()
}

// declare handles a declaration that is reached as a plain command.
func (c *call) declare() state.Outcome {
	d := declaration{call: c}
	d.arguments(c.args)
	return d.finish()
}

func (d *declaration) arguments(args value.List) {
	for _, arg := range args {
		name, text, assigns := strings.Cut(arg.Text, "=")
		isOption := !d.named && !d.ended && strings.HasPrefix(arg.Text, "-")
		switch {
		case isOption && arg.Text == "--":
			d.ended = true
		case isOption && arg.Text != "-" && pdk.Known(arg.Text):
			d.flags += arg.Text[1:]
		case !syntax.ValidName(name) || arg.Count != value.One:
			d.Expand.Reevaluation(d.site, "which variable this declares", arg.Text)
			d.named = d.named || arg.Count != value.AnyNumber || d.name == "export"
		case assigns:
			d.checkText(name, text)
			d.variable(name, func() { d.Expand.Assign(d.site, name, value.Scalar(text)) })
		default:
			d.variable(name, nil)
		}
	}
}

// checkText refuses text for an array, since bash then reads "(...)" in it as code.
func (d *declaration) checkText(name string, texts ...string) {
	if d.has("aA") || d.State.Lookup(name).Array {
		d.Expand.Reevaluation(d.site, "text that is declared as an array", texts...)
	}
}

// has reports whether one of the options was given.
func (d *declaration) has(letters string) bool { return strings.ContainsAny(d.flags, letters) }

// setsScope tells local, declare and typeset from export and readonly.
func (d *declaration) setsScope() bool { return d.name != "export" && d.name != "readonly" }

func (d *declaration) printVariable(name string) {
	if d.State.MirrorsArguments(name) {
		d.notUnderstood("what $" + name + " holds")
	}
	plainLocal := d.name == "local" && d.flags == "" && d.Scope.Frame != nil
	if !plainLocal || d.Scope.Frame.Hidden[name].Value != nil {
		d.Record.Disclosure(d.site, d.State.Get(name).Texts()...)
	}
	d.Scope.Stdout.MarkIncomplete()
}

func (d *declaration) variable(name string, assign func()) {
	d.named = true
	bareInZsh := d.Scope.IsZsh() && assign == nil
	if d.has("p") || bareInZsh && d.flags == "" && d.setsScope() {
		d.printVariable(name)
	}
	if d.has("pfF") {
		// With -r or -x it does not print, but freezes or exports a function.
		if assign != nil || !match.OneOf(d.name, "declare", "typeset") || strings.Trim(d.flags, "pfF") != "" {
			d.notUnderstood("this use of " + d.name)
		}
		d.Scope.Stdout.MarkIncomplete()
		return
	}
	entry := d.State.Current
	// In zsh, readonly makes a local variable and "typeset -x" does not.
	local := d.name != "export" && (d.name != "readonly" || d.Scope.IsZsh())
	if d.Scope.IsZsh() && d.Scope.Frame != nil && d.has("x") {
		d.notUnderstood("the scope of this variable")
	}
	if local && d.Scope.Frame != nil {
		if d.State.SteersShell(name) {
			d.notUnderstood("what hiding " + name + " does to the shell")
			return
		}
		d.State.MakeLocal(name)
	}
	d.setKind(name, assign != nil)
	if v := d.State.Lookup(name); assign != nil {
		assign()
	} else if d.Scope.IsZsh() && v.Value.MayBeUnset() { // it creates the variable
		d.State.Set(name, v.Value.Union(value.EmptyText))
	}
	if bareInZsh && d.has("a") { // it empties a plain one
		d.Expand.Store(d.site, name, d.State.Get(name).Union(value.Unset), true)
	}
	if d.name == "export" || d.has("x") {
		d.State.Export(name)
	}
	v := d.State.Lookup(name)
	v.Readonly = v.Readonly || d.name == "readonly" || d.has("r")
	v.Array = v.Array || d.has("a")
	d.State.Bind(name, v)
	if d.name == "local" && d.Scope.Frame == nil { // an error in bash
		d.State.Current = d.State.Join(entry, d.State.Current)
	}
}

// setKind carries out -i and -A, which change what an assignment means.
func (d *declaration) setKind(name string, assigns bool) {
	if !d.has("iA") {
		return
	}
	v, integer := d.State.Lookup(name), d.has("i")
	plainValue := assigns && !v.Array && !d.has("aA")
	if integer && !plainValue || d.State.SteersShell(name) {
		d.notUnderstood("this use of " + d.name)
	}
	if v.Integer = v.Integer || integer; !integer {
		v.Associative, v.Array = true, true
		v.Value = d.Expand.Pool(name, v.Value)
	}
	d.State.Bind(name, v)
}

func (d *declaration) finish() state.Outcome {
	if d.name == "declare" || d.name == "typeset" {
		d.Record.NotPOSIX(d.site)
	}
	known := "rxapfFiA"
	if !d.setsScope() || d.Scope.IsPOSIX() {
		known = "p"
	}
	switch {
	case !d.named && !d.has("fF"):
		return d.dumpsVariables()
	case strings.Trim(d.flags, known) != "" || d.Scope.IsZsh() && d.has("F"):
		return d.notUnderstood("the options -" + d.flags + " of " + d.name)
	case !d.named:
		d.Scope.Stdout.MarkIncomplete()
	}
	if d.flags == "" && d.name == "export" {
		return state.Outcome{OK: d.State.Current, Fail: d.State.Jumps[state.Abort]}
	}
	return d.State.Done()
}

func (c *call) unset() state.Outcome {
	options, ok := c.options("fv")
	if !ok || len(options) > 1 || !c.args.Known() {
		return c.notUnderstood("what this unsets")
	}
	for _, name := range c.args.Texts() {
		if options != "f" && !syntax.ValidName(name) {
			return c.mayEvaluate("the variable name " + name)
		}
		if options != "v" { // without an option, bash unsets a function if there is no such variable
			c.State.Set(state.FunctionKey+name, c.State.Get(state.FunctionKey+name).Union(value.Unset))
		}
		if options == "f" {
			continue
		}
		// Unsetting a caller's local variable, or a prefix, uncovers what it hid.
		v, old := value.Unset, c.State.Lookup(name)
		if c.Scope.Frame != nil || old.Exported {
			if v = v.Union(c.State.EarlierValues(name)); c.Scope.Frame != nil || len(v) > 1 {
				v = v.Union(c.State.Initial(name).Value)
			}
		}
		c.Expand.Store(c.site, name, v, old.Array)
		changed := c.State.Lookup(name)
		changed.SurelyExported, changed.Exported = false, old.Exported && (len(v) > 1 || name == "HOME")
		c.State.Bind(name, changed)
	}
	return c.State.Done()
}

// Let is understood where its arguments reach it unchanged, and each is a plain sum.
func (r *Runner) Let(c *syntax.LetClause) state.Outcome {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-=/%"
	r.Record.NotPOSIX(c)
	source := r.Scope.Script.Source(c)
	sums, allowed := strings.Fields(source)[1:], plain
	if quoted, ok := strings.CutPrefix(source, `let "`); ok && strings.HasSuffix(quoted, `"`) {
		sums, allowed = []string{quoted[:len(quoted)-1]}, plain+" *"
	}
	isOdd := func(sum string) bool {
		return sum == "" || !syntax.ValidName(sum[:1]) || strings.Trim(sum, allowed) != ""
	}
	if len(sums) == 0 || slices.ContainsFunc(sums, isOdd) {
		r.Expand.Reevaluation(c, "this use of let; use $((...))", source)
		return r.State.Done()
	}
	r.State.Current = r.State.After(r.Shell.RunScript(r.Parser.Parse("(("+strings.Join(sums, ", ")+"))", true)))
	return r.State.Done()
}
