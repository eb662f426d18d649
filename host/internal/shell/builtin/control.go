package builtin

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/parse"
	"cchost/host/internal/shell/program"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

func (c *call) eval() state.Outcome {
	args := c.operands()
	text := strings.Join(args.Texts(), " ")
	if !args.Known() {
		c.Record.Step(c.site, steps.Step{Shown: args.Texts(), Effects: []pdk.Effect{{
			Kind: pdk.Exec, ID: "eval.computed", Data: []string{text}, Phrase: "runs shell text that is not known in advance",
		}}})
	}
	if len(args) < len(c.args) {
		c.Record.NotPOSIX(c.site)
	}
	defer c.Budget.Descend().Ascend()
	if c.follows() && pdk.MayBeEmpty(text) {
		return c.load(c.Programs.Behind([]string{text}), nil)
	}
	return c.Shell.RunScript(c.Parser.Parse(text, true))
}

func (c *call) source() state.Outcome {
	args := c.operands()
	if len(args) == 0 || args[0].Count != value.One {
		return c.notUnderstood("which file this loads")
	}
	e := pdk.Effect{Kind: pdk.Exec, ID: "source", Paths: []string{args[0].Text}, Phrase: "loads the script"}
	if pdk.MayBeStdin(args[0].Text) && pdk.Known(args[0].Text) {
		e.Paths = nil
		for _, text := range c.Scope.Stdin.Texts {
			if pdk.Known(text) {
				c.Shell.JudgeCode(text)
			}
		}
	}
	step := c.Record.Step(c.site, steps.Step{Args: c.step.Args, Builtin: true, Effects: []pdk.Effect{e}})
	step.Input = value.AddTexts(step.Input, c.Scope.Stdin.Texts...)
	c.Scope.Stdout.MarkIncomplete()
	c.Scope.Stdin.Consume(state.UsedBytes)
	if c.follows() {
		return c.load(c.Programs.Open(c.State.Dir(), args[0].Text), args[1:])
	}
	return c.State.Done()
}

func (c *call) follows() bool { return c.State.Following && !c.Scope.Remote }

// load runs one of the scripts in the current shell. One that is being loaded already has a guard against that, or never ends.
func (c *call) load(scripts []program.Script, args value.List) state.Outcome {
	scripts = slices.DeleteFunc(scripts, func(s program.Script) bool { return slices.Contains(c.loading, s.Text) })
	if len(scripts) == 0 {
		return c.State.Done()
	}
	return c.State.Branches(len(scripts), func(i int) state.Outcome {
		c.loading = append(c.loading, scripts[i].Text)
		defer func() { c.loading = c.loading[:len(c.loading)-1] }()
		return c.Programs.At(steps.Source{File: scripts[i].File, Line: 1}, func() state.Outcome {
			return c.Shell.LoadScript(scripts[i].File, scripts[i].Text, args)
		})
	})
}

func (c *call) command() state.Outcome {
	isOption := func(f value.Field) bool { return strings.HasPrefix(f.Text, "-") && f.Text != "--" }
	if c.Scope.IsZsh() && len(c.args) > 1 && match.All(c.args[:2], isOption) {
		c.notUnderstood("two options of command, of which zsh may take one for the program")
	}
	options, ok := c.options("pvV")
	switch {
	case ok && options == "v":
		return c.locate()
	case strings.ContainsAny(options, "vV"):
		return c.printsAnything()
	case !ok:
		c.notUnderstood("this use of command")
	case c.Scope.IsZsh() && len(c.args) > 0: // there it skips builtins too
		return c.Programs.Run(c.site, c.args, c.State.Environment())
	}
	defer c.Budget.Descend().Ascend()
	return c.Shell.BuiltinOrProgram(c.site, c.args)
}

func (c *call) builtin() state.Outcome {
	c.Record.NotPOSIX(c.site)
	defer c.Budget.Descend().Ascend()
	return c.State.Merge(c.State.Done(), c.Shell.BuiltinOrProgram(c.site, c.operands()))
}

func (c *call) exec() state.Outcome {
	if len(c.args) == 0 {
		return c.State.Done()
	}
	args := c.args
	for len(args) > 0 && strings.HasPrefix(args[0].Text, "-") {
		c.notUnderstood("the options of exec")
		if strings.HasSuffix(args[0].Text, "a") && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	if args.MayBeEmpty() {
		c.notUnderstood("an exec that may have no command")
	}
	defer c.Budget.Descend().Ascend()
	var result state.Outcome
	if c.Scope.IsZsh() { // there it runs functions and builtins too
		result = c.Shell.Dispatch(c.site, args)
	} else {
		result = c.Programs.Run(c.site, args, c.State.Environment())
	}
	c.State.JumpFrom(state.Exit, c.State.After(result))
	return state.Outcome{}
}

// zshModifier handles the words with which zsh changes how a command runs.
func (c *call) zshModifier() state.Outcome {
	c.notUnderstood("the builtin " + c.name)
	if c.name == "repeat" && len(c.args) > 0 {
		c.args = c.args[1:]
	}
	defer c.Budget.Descend().Ascend()
	return c.State.Merge(c.State.Done(), c.Shell.Dispatch(c.site, c.args))
}

// exit also handles return.
func (c *call) exit() state.Outcome {
	kind, sure := state.Exit, true
	if c.name == "return" {
		// Outside a function, zsh exits and bash goes on.
		if sure = c.Scope.Frame != nil || len(c.loading) > 0; sure {
			kind = state.Return
		}
	}
	if status, single := c.args.Single(); len(c.args) > 0 && (!single || !value.IsDigits(status)) && !c.State.Following {
		sure = false
		c.State.Jump(state.Abort)
		if c.Scope.IsZsh() && (len(c.args) > 1 || c.args[0].Text != "") { // it evaluates the argument
			c.notUnderstood("a status that may not be a number")
		}
	}
	if c.State.Jump(kind); sure {
		return state.Outcome{}
	}
	return c.State.Done()
}

// leaveLoop is break and continue.
func (c *call) leaveLoop() state.Outcome {
	kind := state.Break
	if c.name == "continue" {
		kind = state.Continue
	}
	if len(c.args) > 0 || c.Scope.Loops == 0 {
		kind = state.LeaveLoops
		c.State.Jump(state.Abort)
	}
	if len(c.args) > 0 && (!c.args.Known() || !value.IsDigits(c.args[0].Text)) {
		c.notUnderstood("a count that may not be a number")
	}
	if c.State.Jump(kind); kind == state.LeaveLoops {
		return c.State.Done()
	}
	return state.Outcome{}
}

var endingSignals = []string{"EXIT", "0", "INT", "2", "TERM", "15", "HUP", "1", "QUIT", "3"}

// onlyReports tells whether a handler can neither read input nor change where the script goes on.
func onlyReports(action *parse.Script) bool {
	return match.All(action.Stmts, func(stmt *syntax.Stmt) bool {
		call, ok := stmt.Cmd.(*syntax.CallExpr)
		reports := ok && len(call.Args) > 0 && match.OneOf(call.Args[0].Lit(), "echo", "printf", "exit", ":", "true")
		return reports && !parse.Has(stmt, isSubstitution)
	})
}

func isSubstitution(node syntax.Node) bool {
	_, ofCommand := node.(*syntax.CmdSubst)
	_, ofProcess := node.(*syntax.ProcSubst)
	return ofCommand || ofProcess
}

func (c *call) trap() state.Outcome {
	args := c.operands()
	hasOption := len(args) > 0 && strings.HasPrefix(args[0].Text, "-") && args[0].Text != "-"
	if len(args) < 2 || !args.Exact() || hasOption {
		if len(args) > 1 && pdk.Known(args[0].Text) && !value.IsOptionLike(args[0].Text) {
			c.Shell.JudgeCode(args[0].Text)
		}
		return c.notUnderstood("this use of trap")
	}
	h := state.Handler{Site: c.site, SetIn: c.Scope.Script, OnlyAtExit: true}
	for _, signal := range args[1:].Texts() {
		if signal == "ERR" && (args[0].Text == "-" || onlyReports(c.Parser.Parse(args[0].Text, true))) {
			c.Scope.Traps.OnError = true
			c.State.Learn(&c.State.TrapsErrors)
		} else if !slices.Contains(endingSignals, strings.TrimPrefix(signal, "SIG")) {
			c.notUnderstood("a trap on " + signal)
		}
		h.OnlyAtExit = h.OnlyAtExit && (signal == "EXIT" || signal == "0")
	}
	if args[0].Text == "-" {
		return c.State.Done()
	}
	// zsh runs a function's exit trap when the function returns.
	h.Action, h.OnlyAtExit = c.Parser.Parse(args[0].Text, true), h.OnlyAtExit && (!c.Scope.IsZsh() || c.Scope.Frame == nil)
	if !slices.Contains(c.Scope.Traps.Handlers, h) {
		c.Scope.Traps.Handlers = append(c.Scope.Traps.Handlers, h)
		c.State.Revision++
	}
	c.State.WatchTraps()
	c.Scope.Stdout.MarkIncomplete()
	return c.State.Done()
}
