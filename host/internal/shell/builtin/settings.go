package builtin

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/program"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

func (c *call) set() state.Outcome {
	if len(c.args) == 0 {
		return c.dumpsVariables()
	}
	args := c.args
	for len(args) > 0 && args[0].Text != "--" && strings.IndexAny(args[0].Text, "-+") == 0 {
		option := args[0].Text
		letters, named := strings.CutSuffix(option[1:], "o")
		if args = args[1:]; named && len(args) > 0 {
			name := args[0].Text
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
		if c.State.Learn(&c.State.Strict); strings.Contains(letters, "x") && option[0] == '-' {
			c.State.Learn(&c.State.Tracing)
		}
	}
	switch {
	case len(args) == 0:
	case args.StartsWith("--"):
		c.State.Set(state.ArgsKey, value.Set{args[1:]})
	case pdk.MayBeOption(args[0].Text) || args[0].Count == value.AnyNumber:
		return c.notUnderstood("an argument of set that could be an option; put -- before it")
	default:
		c.State.Set(state.ArgsKey, value.Set{args})
	}
	return c.State.Done()
}

func (c *call) shift() state.Outcome {
	n := 1
	if len(c.args) > 0 {
		text, single := c.args.Single()
		var err error
		if n, err = strconv.Atoi(text); !single || err != nil || n < 0 {
			return c.notUnderstood("this use of shift")
		}
	}
	var shifted value.Set
	for _, args := range c.State.Get(state.ArgsKey) {
		switch {
		case n > len(args) && args.Exact():
			c.State.Jump(state.Exit)
		case args[:min(n, len(args))].Exact():
			args = args[n:]
		default:
			args = args.Optional()
		}
		shifted = shifted.Add(args)
	}
	c.State.Set(state.ArgsKey, shifted)
	return c.State.Done()
}

func (c *call) dumpsVariables() state.Outcome {
	c.Record.Step(c.site, steps.Step{Args: c.step.Args, Builtin: true, Effects: []pdk.Effect{{
		Kind: pdk.Secret, ID: c.name + ".dump",
		Phrase: "prints every variable, credentials included", Hint: "Print the one that you need.",
	}}})
	c.Scope.Stdout.MarkIncomplete()
	return c.State.Done()
}

// shopt knows the options that only change which files a wildcard matches.
func (c *call) shopt() state.Outcome {
	options, ok := c.options("suqp")
	if !ok || !c.args.Known() || !c.Scope.IsBash() {
		return c.notUnderstood("what shopt does to the shell")
	}
	if !strings.ContainsAny(options, "su") {
		return c.printsAnything()
	}
	for _, name := range c.args.Texts() {
		switch name {
		case "nullglob":
			c.State.Learn(&c.State.Nullglob)
		case "globstar":
			c.State.Learn(&c.State.Globstar)
		default:
			return c.notUnderstood("the shell option " + name)
		}
	}
	return c.printsAnything()
}

// showSettings handles the builtins that only print when they have nothing to set.
func (c *call) showSettings() state.Outcome {
	onlyNames := c.args.Exact() && !slices.ContainsFunc(c.args.Texts(), value.IsOptionLike)
	if c.name == "hash" && c.Scope.IsBash() && onlyNames {
		return c.printsAnything() // it only looks programs up
	}
	if c.name == "jobs" && len(c.args) > 1 && c.args[0].Text == "-x" { // in bash it runs the rest
		defer c.Budget.Descend().Ascend()
		return c.State.Merge(c.notUnderstood("jobs -x"), c.Shell.BuiltinOrProgram(c.site, c.args[1:]))
	}
	letters := map[string]string{"dirs": "lpv", "jobs": "lp", "umask": "S", "ulimit": "SHacdflmnstuv"}
	if _, ok := c.options(letters[c.name]); !ok || len(c.args) > 0 || c.name == "alias" {
		return c.notUnderstood("what " + c.name + " does to the shell")
	}
	return c.printsAnything()
}

func (c *call) wait() state.Outcome {
	if slices.ContainsFunc(c.args, func(f value.Field) bool { return f.Text != "" && !value.IsDigits(strings.TrimPrefix(f.Text, "%")) }) {
		return c.notUnderstood("this use of wait")
	}
	if len(c.args) == 0 && c.Scope.Parent == nil { // a wrapper such as timeout can end the wait early
		c.State.Set(state.RunningKey, value.Unset)
	}
	return c.State.Done()
}

// compgen lists the names of commands or variables. Its other options expand words or run code.
func (c *call) compgen() state.Outcome {
	_, ok := c.options("abcekv")
	if !ok || !c.Scope.IsBash() || !match.All(c.args.Texts(), syntax.ValidName) {
		c.judgeCallback()
		return c.mayEvaluate("this use of compgen")
	}
	return c.printsAnything()
}

// locate is `command -v`. A program's path is the user's text, and counts as a plain name.
func (c *call) locate() state.Outcome {
	name, single := c.args.Single()
	if c.Scope.Stdout == nil || !single || !program.IsName(name) {
		return c.printsAnything()
	}
	c.State.Print("/"+c.Holes.Derive(c.site, pdk.RefName)+"\n", name+"\n", "")
	return c.State.Done()
}
