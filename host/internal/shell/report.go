package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// report handles the builtins that only print when they have nothing to set.
func (in *interp) report(c *builtinCall) outcome {
	if c.name == "hash" && in.dialect == bash && c.args.exact() && !slices.ContainsFunc(c.args.texts(), isOptionLike) {
		return c.printsAnything() // it only looks programs up
	}
	if c.name == "jobs" && len(c.args) > 1 && c.args[0].text == "-x" { // in bash it runs the rest
		defer in.descend().ascend()
		return in.merge(c.notUnderstood("jobs -x"), in.builtinOrProgram(c.site, c.args[1:]))
	}
	letters := map[string]string{"dirs": "lpv", "jobs": "lp", "umask": "S", "ulimit": "SHacdflmnstuv"}
	if _, ok := c.options(letters[c.name]); !ok || len(c.args) > 0 || c.name == "alias" {
		return c.notUnderstood("what " + c.name + " does to the shell")
	}
	return c.printsAnything()
}

func isOptionLike(text string) bool { return pdk.MayBeOption(text) || strings.HasPrefix(text, "-") }

func (in *interp) describe(c *builtinCall) outcome { return c.printsAnything() }

func (in *interp) wait(c *builtinCall) outcome {
	if slices.ContainsFunc(c.args, func(f field) bool { return f.text != "" && !isDigits(strings.TrimPrefix(f.text, "%")) }) {
		return c.notUnderstood("this use of wait")
	}
	if len(c.args) == 0 && in.parent == nil { // a wrapper such as timeout can end the wait early
		in.set(running, unset)
	}
	return in.done()
}

// compgen lists the names of commands or variables. Its other options expand words or run code.
func (in *interp) compgen(c *builtinCall) outcome {
	_, ok := c.options("abcekv")
	if !ok || in.dialect != bash || slices.ContainsFunc(c.args.texts(), func(word string) bool { return !syntax.ValidName(word) }) {
		c.mayCallBack()
		return c.mayEvaluate("this use of compgen")
	}
	return c.printsAnything()
}

func isProgramName(name string) bool {
	return syntax.ValidName(strings.ReplaceAll(name, "-", "_")) && name[0] != '-'
}

// locate is `command -v`. A program's path is the user's text, and counts as a plain name.
func (in *interp) locate(c *builtinCall) outcome {
	name, single := value{c.args}.single()
	if in.stdout == nil || !single || !isProgramName(name) {
		return c.printsAnything()
	}
	in.print("/"+in.derive(c.site, pdk.RefName)+"\n", name+"\n", "")
	return in.done()
}
