package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// A builtinCall is one use of a builtin.
type builtinCall struct {
	in   *interp
	site syntax.Node
	step *Step
	name string
	args list
}

type builtin func(*interp, *builtinCall) outcome

var builtins map[string]builtin

// specialBuiltins keep the assignments before them in a POSIX shell.
var specialBuiltins = strings.Fields(": . source break continue eval exec exit export readonly return set shift trap unset")

func init() {
	builtins = map[string]builtin{
		":": (*interp).succeed, "true": (*interp).succeed, "false": (*interp).fail,
		"echo": (*interp).echo, "printf": (*interp).printf, "test": (*interp).test, "[": (*interp).test,
		"cd": (*interp).cd, "pushd": (*interp).pushd, "popd": (*interp).popd, "pwd": (*interp).pwd,
		"read": (*interp).read, "mapfile": (*interp).mapfile, "readarray": (*interp).mapfile,
		"export": (*interp).declare, "declare": (*interp).declare, "typeset": (*interp).declare,
		"local": (*interp).declare, "readonly": (*interp).declare, "unset": (*interp).unset,
		"set": (*interp).setOptions, "shift": (*interp).shift,
		"break": (*interp).leaveLoop, "continue": (*interp).leaveLoop, "return": (*interp).leave, "exit": (*interp).leave,
		"eval": (*interp).eval, "source": (*interp).source, ".": (*interp).source, "trap": (*interp).trap,
		"command": (*interp).commandBuiltin, "builtin": (*interp).builtinBuiltin, "exec": (*interp).exec,
		"type": (*interp).describe, "wait": (*interp).wait, "shopt": (*interp).shopt, "compgen": (*interp).compgen,
	}
	for _, name := range strings.Fields("dirs jobs umask ulimit times hash alias") {
		builtins[name] = (*interp).report
	}
	for _, name := range strings.Fields("noglob nocorrect repeat -") {
		builtins[name] = (*interp).modifier
	}
	// A checker must never speak for these, since they change the shell itself.
	for _, name := range strings.Fields(`let getopts unalias enable disable bind complete fc history disown fg bg
		suspend logout caller setopt unsetopt emulate autoload zmodload functions integer float
		print r sched vared zparseopts zstyle rehash unhash unfunction chdir`) {
		builtins[name] = func(_ *interp, c *builtinCall) outcome { return c.notUnderstood("the builtin " + c.name) }
	}
}

// IsBuiltin reports whether the analysis itself handles a command of that name.
func IsBuiltin(name string) bool { return builtins[name] != nil }

func (in *interp) builtin(site syntax.Node, args list, run builtin) outcome {
	c := &builtinCall{in: in, site: site, name: args[0].text, args: args[1:]}
	texts := args.texts()
	shown := texts
	switch c.name {
	case "test", "[":
		shown = in.shownByTest(c.name, c.args)
	case ":", "true":
		shown = nil
	}
	c.step = in.record(site, Step{Args: texts, Shown: shown, Builtin: true, Effects: []pdk.Effect{{Kind: pdk.Compute, ID: c.name}}})
	return run(in, c)
}

func (c *builtinCall) notUnderstood(what string) outcome {
	c.in.unknown(c.site, what)
	return c.in.done()
}

// mayEvaluate is notUnderstood for a builtin that can expand its arguments again, as it does a name's subscript.
func (c *builtinCall) mayEvaluate(what string) outcome {
	c.in.unknown(c.site, what)
	for _, arg := range c.step.Args[1:] {
		if strings.Contains(arg, "[") || c.name == "compgen" { // it expands a whole list of words
			c.in.mayExpand(arg)
		}
	}
	return c.in.done()
}

// mayCallBack judges the command that the option -C gives to mapfile or compgen.
func (c *builtinCall) mayCallBack() {
	args := c.step.Args
	for i, arg := range args {
		_, code, has := strings.Cut(arg, "C")
		if has && arg[0] == '-' {
			if code == "" && i+1 < len(args) {
				code = args[i+1]
			}
			c.in.mayRun(code)
		}
	}
}

// operands returns the arguments, without a leading "--".
func (c *builtinCall) operands() list {
	if len(c.args) > 0 && c.args[0] == (field{text: "--"}) {
		return c.args[1:]
	}
	return c.args
}

// options removes the leading options, if they are all among the letters.
func (c *builtinCall) options(letters string) (given string, ok bool) {
	for len(c.args) > 0 && len(c.args[0].text) > 1 && c.args[0].text[0] == '-' {
		option := c.args[0].text[1:]
		if c.args = c.args[1:]; option == "-" {
			return given, true
		}
		if strings.Trim(option, letters) != "" {
			return given, false
		}
		given += option
	}
	return given, len(c.args) == 0 || !pdk.MayBeOption(c.args[0].text)
}

// printsAnything records that the builtin writes text that is not modelled.
func (c *builtinCall) printsAnything() outcome {
	if c.in.stdout != nil {
		c.in.print(c.in.opaque(c.site, c.args.texts()...))
	}
	return c.in.done()
}

func (in *interp) succeed(*builtinCall) outcome { return outcome{ok: in.st} }

func (in *interp) fail(*builtinCall) outcome { return outcome{fail: in.st} }
