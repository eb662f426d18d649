// Package builtin models the commands that are part of the shell. The table in builtin.go leads to each.
package builtin

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/budget"
	"cchost/host/internal/shell/expand"
	"cchost/host/internal/shell/files"
	"cchost/host/internal/shell/input"
	"cchost/host/internal/shell/parse"
	"cchost/host/internal/shell/program"
	"cchost/host/internal/shell/record"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A Runner runs builtins.
type Runner struct {
	Budget   *budget.Meter
	Parser   *parse.Parser
	Holes    *value.Holes
	Scope    *state.Scope
	State    *state.Tracker
	Record   *record.Recorder
	Files    *files.View
	Input    *input.Reader
	Expand   *expand.Expander
	Programs *program.Runner
	Shell    Shell

	// loading holds the texts of the scripts that are being loaded.
	loading []string
}

// Shell runs the code and the commands that a builtin is given.
type Shell interface {
	RunScript(*parse.Script) state.Outcome
	LoadScript(name, text string, args value.List) state.Outcome
	JudgeCode(code string)
	Dispatch(site syntax.Node, args value.List) state.Outcome
	BuiltinOrProgram(site syntax.Node, args value.List) state.Outcome
}

// A call is one use of a builtin.
type call struct {
	*Runner
	site syntax.Node
	step *steps.Step
	name string
	args value.List
}

var builtins map[string]func(*call) state.Outcome

// IsSpecial reports whether a builtin keeps the assignments before it in a POSIX shell.
func IsSpecial(name string) bool { return slices.Contains(specialBuiltins, name) }

var specialBuiltins = strings.Fields(": . source break continue eval exec exit export readonly return set shift trap unset")

func init() {
	builtins = map[string]func(*call) state.Outcome{
		":": (*call).succeed, "true": (*call).succeed, "false": (*call).fail,
		"echo": (*call).echo, "printf": (*call).printf, "test": (*call).test, "[": (*call).test,
		"cd": (*call).cd, "pushd": (*call).pushd, "popd": (*call).popd, "pwd": (*call).pwd,
		"read": (*call).read, "mapfile": (*call).mapfile, "readarray": (*call).mapfile,
		"export": (*call).declare, "declare": (*call).declare, "typeset": (*call).declare,
		"local": (*call).declare, "readonly": (*call).declare, "unset": (*call).unset,
		"set": (*call).set, "shift": (*call).shift,
		"break": (*call).leaveLoop, "continue": (*call).leaveLoop, "return": (*call).exit, "exit": (*call).exit,
		"eval": (*call).eval, "source": (*call).source, ".": (*call).source, "trap": (*call).trap,
		"command": (*call).command, "builtin": (*call).builtin, "exec": (*call).exec,
		"getopts": (*call).getopts, "type": (*call).printsAnything, "wait": (*call).wait, "shopt": (*call).shopt, "compgen": (*call).compgen,
	}
	for _, name := range strings.Fields("dirs jobs umask ulimit times hash alias") {
		builtins[name] = (*call).showSettings
	}
	for _, name := range strings.Fields("noglob nocorrect repeat -") {
		builtins[name] = (*call).zshModifier
	}
	// A checker must never speak for these, since they change the shell itself.
	for _, name := range strings.Fields(`let unalias enable disable bind complete fc history disown fg bg
		suspend logout caller setopt unsetopt emulate autoload zmodload functions integer float
		print r sched vared zparseopts zstyle rehash unhash unfunction chdir`) {
		builtins[name] = func(c *call) state.Outcome { return c.notUnderstood("the builtin " + c.name) }
	}
}

// Exists reports whether the analysis itself handles a command of that name.
func Exists(name string) bool { return builtins[name] != nil }

// Run runs the builtin that the first argument names.
func (r *Runner) Run(site syntax.Node, args value.List) state.Outcome {
	c := &call{Runner: r, site: site, name: args[0].Text, args: args[1:]}
	texts := args.Texts()
	shown := texts
	switch c.name {
	case "test", "[":
		shown = c.shownByTest()
	case ":", "true":
		shown = nil
	}
	c.step = r.Record.Step(site, steps.Step{Args: texts, Shown: shown, Builtin: true, Effects: []pdk.Effect{{Kind: pdk.Compute, ID: c.name}}})
	c.step.Prints = (c.name == "echo" || c.name == "printf") && r.Scope.Stdout == nil
	return builtins[c.name](c)
}

func (c *call) notUnderstood(what string) state.Outcome {
	c.Record.Unknown(c.site, what)
	return c.State.Done()
}

// mayEvaluate is notUnderstood for a builtin that can expand its arguments again, as it does a name's subscript.
func (c *call) mayEvaluate(what string) state.Outcome {
	c.Record.Unknown(c.site, what)
	for _, arg := range c.step.Args[1:] {
		if strings.Contains(arg, "[") || c.name == "compgen" { // it expands a whole list of words
			c.Expand.JudgeExpansion(arg)
		}
	}
	return c.State.Done()
}

// judgeCallback judges the command that the option -C gives to mapfile or compgen.
func (c *call) judgeCallback() {
	args := c.step.Args
	for i, arg := range args {
		_, code, has := strings.Cut(arg, "C")
		if has && arg[0] == '-' {
			if code == "" && i+1 < len(args) {
				code = args[i+1]
			}
			c.Shell.JudgeCode(code)
		}
	}
}

// operands returns the arguments, without a leading "--".
func (c *call) operands() value.List {
	if c.args.StartsWith("--") {
		return c.args[1:]
	}
	return c.args
}

// options removes the leading options, if they are all among the letters.
func (c *call) options(letters string) (given string, ok bool) {
	for len(c.args) > 0 && len(c.args[0].Text) > 1 && c.args[0].Text[0] == '-' {
		option := c.args[0].Text[1:]
		if c.args = c.args[1:]; option == "-" {
			return given, true
		}
		if strings.Trim(option, letters) != "" {
			return given, false
		}
		given += option
	}
	return given, len(c.args) == 0 || !pdk.MayBeOption(c.args[0].Text)
}

// printsAnything records that the builtin writes text that is not modelled.
func (c *call) printsAnything() state.Outcome {
	if c.Scope.Stdout != nil {
		c.State.Print(c.Holes.AnyText(c.site, c.args.Texts()...))
	}
	return c.State.Done()
}

func (c *call) succeed() state.Outcome { return state.Outcome{OK: c.State.Current} }

func (c *call) fail() state.Outcome { return state.Outcome{Fail: c.State.Current} }
