package shell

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

// runShell runs a script in a new shell that starts from the current state.
func (in *interp) runShell(s *parse.Script, shell string) {
	outer, first := in.scope, len(in.functions)
	dialects := state.Dialects(shell)
	if in.state.Following {
		dialects = dialects[:1]
	}
	for _, d := range dialects {
		in.scope.Dialect, in.scope.Frame, in.scope.Script = d, nil, s
		in.subshell(func() state.Outcome {
			result := in.RunScript(s)
			in.runUncalled(first)
			return result
		})
	}
	in.scope = outer
}

// RunScript runs a script in the current shell.
func (in *interp) RunScript(s *parse.Script) state.Outcome {
	outer, abortedOutside := in.scope.Script, in.state.Jumps[state.Abort]
	in.scope.Script, in.state.Jumps[state.Abort] = s, nil
	for _, d := range s.Doubts {
		in.record.Unknown(d.Site, d.What)
		if d.Hidden != "" {
			in.JudgeCode(": x" + d.Hidden)
		}
	}
	result, line := in.state.Done(), uint(0)
	for _, stmt := range s.Stmts {
		next := in.state.After(result)
		if stmt.Pos().Line() != line || line == 0 {
			next, line = in.state.Join(next, in.state.Jumps[state.Abort]), stmt.Pos().Line()
		}
		result = in.state.RunFrom(next, func() state.Outcome { return in.stmt(stmt) })
	}
	result.Fail = in.state.Join(result.Fail, in.state.Jumps[state.Abort])
	in.scope.Script, in.state.Jumps[state.Abort] = outer, in.state.Join(abortedOutside, in.state.Jumps[state.Abort])
	return result
}

// JudgeCode judges code that something not understood may run. That is never
// allowed anyway, but only a danger that is recognised gets a prompt in every mode.
func (in *interp) JudgeCode(code string) {
	if in.guessing {
		return
	}
	in.guessing = true
	in.subshell(func() state.Outcome { return in.RunScript(in.parser.Parse(code, true)) })
	in.guessing = false
}

// supposeFailure runs the script again, and keeps nothing of that but the new steps.
func (in *interp) supposeFailure(shell string, blamed *steps.Step) {
	before, usedNames := in.result.Analysis, in.files.UsedNames
	defer func() {
		blamed.OnFailure = append(blamed.OnFailure, in.result.Steps[len(before.Steps):]...)
		before.HoleTable = in.result.HoleTable
		in.result.Analysis, in.files.UsedNames = before, usedNames
	}()
	in.state.Supposing, in.state.Learned, in.record.OpenFiles = true, state.Learned{}, nil
	in.runShell(in.result.command, shell)
}

// StartShell runs shell text in a new shell, which gets only the environment of this one.
func (in *interp) StartShell(site syntax.Node, command *pdk.Command, args value.List, env []pdk.Variable) {
	entry := in.state.Current
	child := state.StartIn(in.state.Get(state.DirKey))
	// The new shell asks the system where it is, unless PWD is right.
	if dir := in.state.Dir(); pdk.Known(dir) && !in.scope.Remote {
		child = child.With(state.DirKey, state.Variable{Value: value.Scalar(dir, in.files.Disk.Resolve(dir).Path)})
	}
	for _, name := range in.state.Names() {
		if v := in.state.Lookup(name); state.IsVariable(name) && !match.OneOf(name, state.DirKey, "IFS") {
			// The user's environment may export any name.
			inherited := state.Variable{Value: value.Scalar(v.Value.FirstElements()...).Union(value.Unset).Union(in.state.Initial(name).Value)}
			child = child.With(name, inherited)
		}
	}
	in.state.Current = child
	outerDialect := in.scope.Dialect
	in.scope.Dialect = state.Zsh // it has the most variables that steer it
	if command.Shell != "zsh" {
		in.scope.Dialect = state.Bash
	}
	for _, v := range env {
		outer := in.state.LookupIn(entry, v.Name) // an array is never passed on
		surely := !outer.Array && (outer.SurelyExported || !slices.Contains(outer.Value.FirstElements(), v.Value))
		assigned := value.Scalar(v.Value)
		if !surely {
			assigned = assigned.Union(in.state.Get(v.Name))
		}
		if match.OneOf(v.Name, "IFS", "HOME", "SHELL") || match.AnyPrefix(v.Name, "LD_", "DYLD_") {
			in.record.Unknown(site, "what the variable "+v.Name+" does to a shell")
		}
		in.expand.Store(site, v.Name, assigned, false)
		in.state.Export(v.Name)
	}
	in.scope.Dialect = outerDialect
	if len(args) > 0 {
		if args[0].Count == value.One {
			in.state.Set(state.ScriptNameKey, value.Scalar(args[0].Text))
			in.state.Set(state.ArgsKey, value.Set{args[1:]})
		} else {
			in.state.Set(state.ArgsKey, value.AnyNumberOf(in.holes.Merge(site, value.AddTexts(nil, args.Texts()...))))
		}
	}
	// A checker need not say that the shell starts with -x or -e.
	in.state.Learn(&in.state.Strict)
	if parent := in.scope.Parent; slices.ContainsFunc(parent.Args[1:], mayTrace) {
		in.state.Learn(&in.state.Tracing)
	}
	if in.state.Following {
		in.state.Set(sourceVariable, in.state.Get(state.ScriptNameKey))
	}
	in.runShell(in.parseHere(command.Script), command.Shell)
	in.state.Current = entry
}

func mayTrace(arg string) bool {
	isOption := strings.HasPrefix(arg, "-") && !strings.Contains(arg, " ")
	return arg == "xtrace" || isOption && strings.Contains(arg, "x")
}
