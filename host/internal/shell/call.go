package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/builtin"
	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/parse"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// call runs a simple command.
func (in *interp) call(s *syntax.Stmt, c *syntax.CallExpr) state.Outcome {
	substitutes := slices.ContainsFunc(c.Assigns, hasSubstitution)
	// Shells differ on whether assignments or redirects come first.
	readsRedirect := substitutes && slices.ContainsFunc(s.Redirs, isInput)
	if readsRedirect || len(c.Args) == 0 && slices.ContainsFunc(s.Redirs, isExpanded) {
		in.record.Unknown(c, "the order of this assignment and its redirect")
	}
	if len(c.Args) == 0 {
		assign := func() state.Outcome {
			in.substitutionFailed = false
			for _, a := range c.Assigns {
				in.expand.Assignment(a)
			}
			if in.substitutionFailed {
				return state.Outcome{Fail: in.state.Current}
			} else if substitutes {
				return in.state.Done()
			}
			return state.Outcome{OK: in.state.Current}
		}
		result := in.redirected(s, assign)
		if len(s.Redirs) > 0 { // bash assigns even if the redirect fails
			result.Fail = in.state.After(result)
		}
		return result
	}
	if in.scope.IsZsh() && len(s.Redirs) > 0 && slices.ContainsFunc(c.Args, namesDescriptor) {
		in.record.Unknown(c, "a {name} that zsh may take for part of a redirect")
	}
	if first := in.scope.Script.Source(c.Args[0]); in.scope.IsZsh() && (strings.HasPrefix(first, "{") || strings.Contains(first, "=")) {
		in.record.Unknown(c, "a command that zsh takes for a group or an assignment")
	}
	argLists := in.expand.Words(c, c.Args)
	return in.redirected(s, func() state.Outcome {
		return in.state.Branches(len(argLists), func(i int) state.Outcome {
			return in.withPrefix(c, argLists[i], func() state.Outcome { return in.Dispatch(c, argLists[i]) })
		})
	})
}

func isExpanded(r *syntax.Redirect) bool { return r.Word.Lit() == "" || r.Hdoc != nil }

func namesDescriptor(w *syntax.Word) bool {
	name, opens := strings.CutPrefix(w.Lit(), "{")
	name, closes := strings.CutSuffix(name, "}")
	return opens && closes && syntax.ValidName(name)
}

func hasSubstitution(a *syntax.Assign) bool {
	return parse.Has(a, func(*syntax.CmdSubst) bool { return true })
}

// withPrefix runs a command with the assignments that precede it.
func (in *interp) withPrefix(c *syntax.CallExpr, args value.List, run func() state.Outcome) state.Outcome {
	if len(c.Assigns) == 0 {
		return run()
	}
	entry := in.state.Current
	var prefixed *state.Snapshot
	return in.state.Scoped(func() state.Outcome {
		for _, a := range c.Assigns {
			if a.Array != nil || a.Index != nil || in.state.Lookup(a.Name.Value).Array {
				in.record.Unknown(a, "an array before a command")
			}
			in.expand.Assignment(a)
			in.state.Export(a.Name.Value)
		}
		prefixed = in.state.Current
		return run()
	}, func(s *state.Snapshot) *state.Snapshot {
		// The assignments can outlast a command that changes them, a special builtin, and an empty command.
		lasting := len(args) == 0 || builtin.IsSpecial(args[0].Text) ||
			in.scope.Parent != nil && !in.state.Get(state.FunctionKey+args[0].Text).MayBeUnset()
		for _, a := range slices.Backward(c.Assigns) {
			name := a.Name.Value
			old, now := in.state.LookupIn(entry, name), in.state.LookupIn(s, name)
			in.state.WidenHidden(name, old)
			if lasting || slices.Contains(in.state.Differences(prefixed, s), name) {
				old = in.state.Either(name, old, now)
			}
			s = s.With(name, old)
		}
		return s
	})
}

// Dispatch runs a function, a builtin or a program.
func (in *interp) Dispatch(site syntax.Node, args value.List) state.Outcome {
	if in.state.Following && !in.scope.Origin.InScript {
		in.scope.Origin.Caller = in.scope.Script.Source(site)
	}
	if len(in.functions) == 0 || len(args) == 0 || !pdk.Known(args[0].Text) {
		return in.BuiltinOrProgram(site, args)
	}
	definitions := in.state.Get(state.FunctionKey + args[0].Text)
	return in.state.Branches(len(definitions), func(i int) state.Outcome {
		if len(definitions[i]) == 0 {
			return in.BuiltinOrProgram(site, args)
		}
		if args[0].Count != value.One {
			in.record.Unknown(site, "which command this runs")
		}
		index, _ := strconv.Atoi(definitions[i][0].Text)
		return in.callFunction(site, in.functions[index], args[1:])
	})
}

// BuiltinOrProgram is Dispatch without the functions.
func (in *interp) BuiltinOrProgram(site syntax.Node, args value.List) state.Outcome {
	if len(args) == 0 {
		return in.state.Done()
	}
	if builtin.Exists(args[0].Text) && args[0].Count == value.One {
		return in.builtins.Run(site, args)
	}
	return in.programs.Run(site, args, in.state.Environment())
}

type function struct {
	decl   *syntax.FuncDecl
	script *parse.Script
	origin state.Origin
	// defined is the state after the definition.
	defined *state.Snapshot
	called  bool
	// calls has the folder and the arguments of each, where scripts are followed.
	calls map[string]bool
}

// hookNames are functions that a shell calls by itself, or that an agent's wrapper calls after the command.
var hookNames = []string{
	"command_not_found_handle", "command_not_found_handler", "chpwd", "precmd", "preexec", "periodic",
	"zshexit", "zshaddhistory", "zsh_directory_name",
}

func isHook(name string) bool {
	return slices.Contains(hookNames, name) || strings.HasPrefix(name, "TRAP")
}

// reservedWords stay syntax even if a function has their name, in zsh also after a redirect.
var reservedWords = strings.Fields("always case coproc do done elif else end esac fi for foreach function if in select then time until while")

func isShellsOwn(name string) bool {
	return builtin.Exists(name) || slices.Contains(reservedWords, name)
}

// MayHandle reports whether a command of that name may be something other than a program.
func (in *interp) MayHandle(name string) bool { return len(in.functions) > 0 || isShellsOwn(name) }

func (in *interp) define(decl *syntax.FuncDecl) state.Outcome {
	if decl.Name == nil || decl.Body == nil {
		in.record.Unknown(decl, "this function definition")
		if decl.Body != nil { // zsh runs one that has no name at once
			in.conditional(nil, decl.Body)
		}
		return in.state.Done()
	}
	name := decl.Name.Value
	if decl.RsrvWord {
		in.record.NotPOSIX(decl.Name)
	}
	if isShellsOwn(name) || isHook(name) || !syntax.ValidName(strings.ReplaceAll(name, "-", "_")) {
		in.record.Unknown(decl.Name, "a function named "+name)
	}
	switch decl.Body.Cmd.(type) {
	case *syntax.Block, *syntax.Subshell:
	default: // the parser takes in more than a shell does
		in.record.Unknown(decl.Name, "a function whose body is not in braces")
	}
	index, known := in.functionIndex[decl]
	if !known {
		index, in.functions = len(in.functions), append(in.functions, &function{decl: decl, script: in.scope.Script, origin: in.scope.Origin})
		if in.functionIndex == nil {
			in.functionIndex = map[*syntax.FuncDecl]int{}
		}
		in.functionIndex[decl] = index
	}
	definitions := value.Scalar(strconv.Itoa(index))
	if in.scope.IsPOSIX() || strings.Contains(name, "-") && !in.state.Following { // the name may be refused
		definitions = definitions.Union(in.state.Get(state.FunctionKey + name))
	}
	in.state.Set(state.FunctionKey+name, definitions)
	in.functions[index].defined = in.state.Current
	return state.Outcome{OK: in.state.Current}
}

// runUncalled judges the functions that nothing calls: in a shell that lives on, something may.
func (in *interp) runUncalled(first int) {
	for i := first; i < len(in.functions) && !in.state.Following; i++ {
		if f := in.functions[i]; !f.called {
			in.subshell(func() state.Outcome {
				in.state.Current = f.defined
				return in.callFunction(f.decl, f, value.List{{Text: pdk.Any, Count: value.AnyNumber}})
			})
		}
	}
}

func (in *interp) callFunction(site syntax.Node, f *function, args value.List) state.Outcome {
	if f.called = true; in.isRepeatedCall(f, args) {
		in.scope.Stdout.MarkIncomplete()
		return in.state.Done()
	}
	for active := in.scope.Frame; active != nil; active = active.Caller {
		if active.Decl == f.decl {
			return in.recurse(site, active)
		}
	}
	outer, outerArgs := in.scope, in.state.Lookup(state.ArgsKey)
	call := &state.Frame{Decl: f.decl, Caller: in.scope.Frame, Hidden: map[string]state.Variable{}, Forks: in.scope.Forks, Conditions: in.scope.Conditions}
	in.scope.Frame, in.scope.Script, in.scope.Loops = call, f.script, 0
	if f.origin.InScript {
		in.scope.Origin = f.origin
		in.scope.Origin.Caller, in.scope.Origin.Depth = outer.Origin.Caller, outer.Origin.Depth
	}
	in.state.Set(state.ArgsKey, value.Set{args})
	result := in.state.Scoped(func() state.Outcome {
		result := in.stmt(f.decl.Body)
		returned := in.state.Jumps[state.Return]
		in.state.Jumps[state.Return] = nil
		return in.state.Merge(result, state.Regardless(returned))
	}, func(s *state.Snapshot) *state.Snapshot {
		for name, hidden := range call.Hidden {
			if v := in.state.LookupIn(s, name); v.Owner != call {
				hidden = in.state.Either(name, hidden, v)
			}
			s = s.With(name, hidden)
		}
		return s.With(state.ArgsKey, outerArgs)
	})
	in.scope = outer
	return result
}

func (in *interp) recurse(site syntax.Node, active *state.Frame) state.Outcome {
	if in.scope.Forks > active.Forks && in.scope.Conditions == active.Conditions && !parse.Has(active.Decl.Body, isExit) {
		in.record.Step(site, steps.Step{ForkBomb: true, Effects: []pdk.Effect{{
			Kind: pdk.System, ID: "shell.fork-bomb", Danger: pdk.High, Phrase: "starts copies of itself without end",
		}}})
	}
	in.record.Unknown(site, "a function that calls itself")
	return in.state.Done()
}

func isExit(call *syntax.CallExpr) bool {
	return len(call.Args) > 0 && match.OneOf(call.Args[0].Lit(), "return", "exit")
}
