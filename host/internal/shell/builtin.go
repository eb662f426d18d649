package shell

import (
	"slices"
	"strconv"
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
		"type": (*interp).describe, "wait": (*interp).wait,
	}
	for _, name := range strings.Fields("dirs jobs umask ulimit times hash alias shopt") {
		builtins[name] = (*interp).report
	}
	// A checker must never speak for these, since they change the shell itself.
	for _, name := range strings.Fields(`let getopts unalias enable disable bind complete compgen fc history disown fg bg
		suspend logout caller setopt unsetopt emulate autoload zmodload functions integer float noglob nocorrect
		repeat print r sched vared zparseopts zstyle rehash unhash unfunction chdir`) {
		builtins[name] = func(_ *interp, c *builtinCall) outcome { return c.notUnderstood("the builtin " + c.name) }
	}
}

func (in *interp) builtin(site syntax.Node, args list, run builtin) outcome {
	c := &builtinCall{in: in, site: site, name: args[0].text, args: args[1:]}
	texts := args.texts()
	shown := texts
	if c.name == "test" || c.name == "[" {
		shown = in.shownByTest(c.args)
	} else if c.name == ":" || c.name == "true" {
		shown = nil
	}
	c.step = in.record(site, Step{Args: texts, Shown: shown, Builtin: true, Effects: []pdk.Effect{{Kind: pdk.Compute, ID: c.name}}})
	return run(in, c)
}

func (c *builtinCall) notUnderstood(what string) outcome {
	c.in.unknown(c.site, what)
	return c.in.done()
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

// report handles the builtins that only print when they have nothing to set.
func (in *interp) report(c *builtinCall) outcome {
	letters := map[string]string{"dirs": "lpv", "jobs": "lp", "umask": "S", "ulimit": "SHacdflmnstuv"}
	if _, ok := c.options(letters[c.name]); !ok || len(c.args) > 0 || c.name == "alias" {
		return c.notUnderstood("what " + c.name + " does to the shell")
	}
	return c.printsAnything()
}

func (in *interp) describe(c *builtinCall) outcome { return c.printsAnything() }

func (in *interp) wait(c *builtinCall) outcome {
	if slices.ContainsFunc(c.args, func(f field) bool { return f.text != "" && !isDigits(strings.TrimPrefix(f.text, "%")) }) {
		return c.notUnderstood("this use of wait")
	}
	return in.done()
}

func (in *interp) leave(c *builtinCall) outcome {
	kind, sure := exits, true
	if c.name == "return" {
		// Outside a function, zsh exits and bash goes on.
		if sure = in.frame != nil; sure {
			kind = returns
		}
	}
	if len(c.args) > 1 || !c.args.exact() || len(c.args) == 1 && !isDigits(c.args[0].text) {
		sure = false
		in.jump(aborts)
		if in.dialect == zsh && (len(c.args) > 1 || c.args[0].text != "") { // it evaluates the argument
			c.notUnderstood("a status that may not be a number")
		}
	}
	if in.jump(kind); sure {
		return outcome{}
	}
	return in.done()
}

func (in *interp) leaveLoop(c *builtinCall) outcome {
	kind := breaks
	if c.name == "continue" {
		kind = continues
	}
	if len(c.args) > 0 || in.loops == 0 {
		kind = leavesLoops
		in.jump(aborts)
	}
	if len(c.args) > 0 && (!c.args.known() || !isDigits(c.args[0].text)) {
		c.notUnderstood("a count that may not be a number")
	}
	if in.jump(kind); kind == leavesLoops {
		return in.done()
	}
	return outcome{}
}

func (in *interp) shift(c *builtinCall) outcome {
	n := 1
	if len(c.args) > 0 {
		var err error
		if n, err = strconv.Atoi(c.args[0].text); err != nil || n < 0 || len(c.args) > 1 || !c.args.exact() {
			return c.notUnderstood("this use of shift")
		}
	}
	var shifted value
	for _, args := range in.get(positionals) {
		switch {
		case n > len(args) && args.exact():
			in.jump(exits)
		case args[:min(n, len(args))].exact():
			args = args[n:]
		default:
			args = slices.Clone(args)
			for i := range args {
				args[i].count = anyNumber
			}
		}
		shifted = shifted.add(args)
	}
	in.set(positionals, shifted)
	return in.done()
}

func (in *interp) setOptions(c *builtinCall) outcome {
	if len(c.args) == 0 {
		return c.dumpsVariables()
	}
	args := c.args
	for len(args) > 0 && args[0].text != "--" && strings.IndexAny(args[0].text, "-+") == 0 {
		option := args[0].text
		letters, named := strings.CutSuffix(option[1:], "o")
		if args = args[1:]; named && len(args) > 0 {
			name := args[0].text
			letter, ok := map[string]string{"errexit": "e", "nounset": "u", "xtrace": "x", "pipefail": "", "errtrace": ""}[name]
			if args, letters = args[1:], letters+letter; !ok {
				return c.notUnderstood("the shell option " + name)
			}
		} else if named {
			c.printsAnything()
		}
		if strings.Trim(letters, "euxE") != "" || len(option) == 1 {
			return c.notUnderstood("the shell option " + option)
		}
		if in.learn(&in.strict); strings.Contains(letters, "x") {
			in.learn(&in.tracing)
		}
	}
	switch {
	case len(args) == 0:
	case args[0] == field{text: "--"}:
		in.set(positionals, value{args[1:]})
	case pdk.MayBeOption(args[0].text) || args[0].count == anyNumber:
		return c.notUnderstood("an argument of set that could be an option; put -- before it")
	default:
		in.set(positionals, value{args})
	}
	return in.done()
}

func (c *builtinCall) dumpsVariables() outcome {
	c.in.record(c.site, Step{Args: c.step.Args, Builtin: true, Effects: []pdk.Effect{{
		Kind: pdk.Secret, ID: c.name + ".dump",
		Phrase: "prints every variable, credentials included", Hint: "Print the one that you need.",
	}}})
	c.in.garble()
	return c.in.done()
}

func (in *interp) eval(c *builtinCall) outcome {
	args := c.operands()
	text := strings.Join(args.texts(), " ")
	if !args.known() {
		in.record(c.site, Step{Shown: args.texts(), Effects: []pdk.Effect{{
			Kind: pdk.Exec, ID: "eval.computed", Data: []string{text}, Phrase: "runs shell text that is not known in advance",
		}}})
	}
	if len(args) < len(c.args) {
		in.notPOSIX(c.site)
	}
	defer in.descend()()
	return in.runScript(in.parse(text, true))
}

func (in *interp) source(c *builtinCall) outcome {
	args := c.operands()
	if len(args) == 0 || args[0].count != one {
		return c.notUnderstood("which file this loads")
	}
	e := pdk.Effect{Kind: pdk.Exec, ID: "source", Paths: []string{args[0].text}, Phrase: "loads the script"}
	if mayBeInput(args[0].text) && pdk.Known(args[0].text) {
		e.Paths = nil
	}
	step := in.record(c.site, Step{Args: c.step.Args, Builtin: true, Effects: []pdk.Effect{e}})
	step.Input = addText(step.Input, in.stdin.texts...)
	in.garble()
	in.consume(usedBytes)
	return in.done()
}

func (in *interp) commandBuiltin(c *builtinCall) outcome {
	options, ok := c.options("pvV")
	switch {
	case strings.ContainsAny(options, "vV"):
		return c.printsAnything()
	case !ok:
		c.notUnderstood("this use of command")
	case in.dialect == zsh && len(c.args) > 0: // there it skips builtins too
		return in.program(c.site, c.args, in.environment())
	}
	defer in.descend()()
	return in.builtinOrProgram(c.site, c.args)
}

func (in *interp) builtinBuiltin(c *builtinCall) outcome {
	in.notPOSIX(c.site)
	defer in.descend()()
	return in.merge(in.done(), in.builtinOrProgram(c.site, c.args))
}

func (in *interp) exec(c *builtinCall) outcome {
	if len(c.args) == 0 {
		return in.done()
	}
	args := c.args
	for len(args) > 0 && strings.HasPrefix(args[0].text, "-") {
		c.notUnderstood("the options of exec")
		if strings.HasSuffix(args[0].text, "a") && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	if !slices.ContainsFunc(args, func(f field) bool { return f.count != anyNumber }) {
		c.notUnderstood("an exec that may have no command")
	}
	defer in.descend()()
	var result outcome
	if in.dialect == zsh { // there it runs functions and builtins too
		result = in.dispatch(c.site, args)
	} else {
		result = in.program(c.site, args, in.environment())
	}
	in.jumps[exits] = in.join(in.jumps[exits], in.after(result))
	return outcome{}
}
