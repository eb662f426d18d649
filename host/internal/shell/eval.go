package shell

import (
	"slices"
	"strings"

	"cchost/pdk"
)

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
	defer in.descend().ascend()
	return in.runScript(in.parse(text, true))
}

func (in *interp) source(c *builtinCall) outcome {
	args := c.operands()
	if len(args) == 0 || args[0].count != one {
		return c.notUnderstood("which file this loads")
	}
	e := pdk.Effect{Kind: pdk.Exec, ID: "source", Paths: []string{args[0].text}, Phrase: "loads the script"}
	if pdk.MayBeStdin(args[0].text) && pdk.Known(args[0].text) {
		e.Paths = nil
		for _, text := range in.stdin.texts {
			if pdk.Known(text) {
				in.mayRun(text)
			}
		}
	}
	step := in.record(c.site, Step{Args: c.step.Args, Builtin: true, Effects: []pdk.Effect{e}})
	step.Input = addText(step.Input, in.stdin.texts...)
	in.garble()
	in.consume(usedBytes)
	return in.done()
}

func (in *interp) commandBuiltin(c *builtinCall) outcome {
	isOption := func(f field) bool { return strings.HasPrefix(f.text, "-") && f.text != "--" }
	if in.dialect == zsh && len(c.args) > 1 && isOption(c.args[0]) && isOption(c.args[1]) {
		c.notUnderstood("two options of command, of which zsh may take one for the program")
	}
	options, ok := c.options("pvV")
	switch {
	case ok && options == "v":
		return in.locate(c)
	case strings.ContainsAny(options, "vV"):
		return c.printsAnything()
	case !ok:
		c.notUnderstood("this use of command")
	case in.dialect == zsh && len(c.args) > 0: // there it skips builtins too
		return in.program(c.site, c.args, in.environment())
	}
	defer in.descend().ascend()
	return in.builtinOrProgram(c.site, c.args)
}

func (in *interp) builtinBuiltin(c *builtinCall) outcome {
	in.notPOSIX(c.site)
	defer in.descend().ascend()
	return in.merge(in.done(), in.builtinOrProgram(c.site, c.operands()))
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
	defer in.descend().ascend()
	var result outcome
	if in.dialect == zsh { // there it runs functions and builtins too
		result = in.dispatch(c.site, args)
	} else {
		result = in.program(c.site, args, in.environment())
	}
	in.jumps[exits] = in.join(in.jumps[exits], in.after(result))
	return outcome{}
}

// modifier handles the words with which zsh changes how a command runs.
func (in *interp) modifier(c *builtinCall) outcome {
	c.notUnderstood("the builtin " + c.name)
	if c.name == "repeat" && len(c.args) > 0 {
		c.args = c.args[1:]
	}
	defer in.descend().ascend()
	return in.merge(in.done(), in.dispatch(c.site, c.args))
}
