package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

type function struct {
	decl   *syntax.FuncDecl
	script *script
	// defined is the state after the definition.
	defined *state
	called  bool
}

// A frame is one call of a function.
type frame struct {
	*function
	caller *frame
	// hidden holds what the call's local variables hide.
	hidden            map[string]variable
	forks, conditions int
}

// hookNames are functions that a shell calls by itself, or that an agent's wrapper calls after the command.
var hookNames = []string{
	"command_not_found_handle", "command_not_found_handler", "chpwd", "precmd", "preexec", "periodic",
	"zshexit", "zshaddhistory", "zsh_directory_name",
}

// reservedWords stay syntax even if a function has their name, in zsh also after a redirect.
var reservedWords = set("always case coproc do done elif else end esac fi for foreach function if in select then time until while")

func (in *interp) define(decl *syntax.FuncDecl) outcome {
	if decl.Name == nil || decl.Body == nil {
		in.unknown(decl, "this function definition")
		if decl.Body != nil { // zsh runs one that has no name at once
			in.conditional(nil, decl.Body)
		}
		return in.done()
	}
	name := decl.Name.Value
	if decl.RsrvWord {
		in.notPOSIX(decl.Name)
	}
	if builtins[name] != nil || reservedWords[name] || slices.Contains(hookNames, name) || strings.HasPrefix(name, "TRAP") ||
		!syntax.ValidName(strings.ReplaceAll(name, "-", "_")) {
		in.unknown(decl.Name, "a function named "+name)
	}
	switch decl.Body.Cmd.(type) {
	case *syntax.Block, *syntax.Subshell:
	default: // the parser takes in more than a shell does
		in.unknown(decl.Name, "a function whose body is not in braces")
	}
	index, known := in.functionIndex[decl]
	if !known {
		index, in.functions = len(in.functions), append(in.functions, &function{decl: decl, script: in.script})
		put(&in.functionIndex, decl, index)
	}
	definitions := scalar(strconv.Itoa(index))
	if in.dialect == posix || strings.Contains(name, "-") { // the name may be refused
		definitions = definitions.union(in.get(functionKey + name))
	}
	in.set(functionKey+name, definitions)
	in.functions[index].defined = in.st
	return outcome{ok: in.st}
}

// runUncalled judges the functions that nothing calls: in a shell that lives on, something may.
func (in *interp) runUncalled(first int) {
	for i := first; i < len(in.functions); i++ {
		if f := in.functions[i]; !f.called {
			in.subshell(func() outcome {
				in.st = f.defined
				return in.callFunction(f.decl, f, list{{pdk.Any, anyNumber}})
			})
		}
	}
}

func (in *interp) callFunction(site syntax.Node, f *function, args list) outcome {
	f.called = true
	for active := in.frame; active != nil; active = active.caller {
		if active.function == f {
			return in.recurse(site, active)
		}
	}
	outer, outerArgs := in.context, in.lookup(positionals)
	call := &frame{function: f, caller: in.frame, hidden: map[string]variable{}, forks: in.forks, conditions: in.conditions}
	in.frame, in.script, in.loops = call, f.script, 0
	in.set(positionals, value{args})
	result := in.scoped(func() outcome {
		result := in.stmt(f.decl.Body)
		returned := in.jumps[returns]
		in.jumps[returns] = nil
		return in.merge(result, outcome{returned, returned})
	}, func(s *state) *state {
		for name, hidden := range call.hidden {
			if v := in.lookupIn(s, name); v.owner != call {
				hidden = in.either(name, hidden, v)
			}
			s = s.with(name, hidden)
		}
		return s.with(positionals, outerArgs)
	})
	in.context = outer
	return result
}

func (in *interp) recurse(site syntax.Node, active *frame) outcome {
	if in.forks > active.forks && in.conditions == active.conditions && !leaves(active.decl.Body) {
		in.record(site, Step{ForkBomb: true, Effects: []pdk.Effect{{
			Kind: pdk.System, ID: "shell.fork-bomb", Danger: pdk.High, Phrase: "starts copies of itself without end",
		}}})
	}
	in.unknown(site, "a function that calls itself")
	return in.done()
}

// leaves reports whether a function's body has a way to stop early.
func leaves(body *syntax.Stmt) bool {
	for node := range syntax.Preorder(body) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			if name := call.Args[0].Lit(); name == "return" || name == "exit" {
				return true
			}
		}
	}
	return false
}

// uncover is for a name that was assigned before a command. If that made it
// local, what it hides may be the value from before the assignment.
func (in *interp) uncover(name string, before variable) {
	if in.frame == nil || before.owner == in.frame {
		return
	}
	if hidden, ok := in.frame.hidden[name]; ok {
		in.frame.hidden[name] = in.either(name, hidden, before)
	}
}

// makeLocal hides a variable until the current function returns.
func (in *interp) makeLocal(name string) {
	v := in.lookup(name)
	if v.owner == in.frame {
		return
	}
	hidden := v
	earlier, again := in.frame.hidden[name]
	if again {
		hidden = in.either(name, earlier, v)
	}
	in.frame.hidden[name] = hidden
	// It starts unset in bash, empty in zsh, and unchanged in sh. And it may be local already.
	fresh := unset.union(emptyText)
	if in.dialect == posix || again || v.readonly {
		fresh = fresh.union(v.value)
	}
	v.value, v.owner, v.surelyExported = fresh, in.frame, false
	in.st = in.st.with(name, v)
}
