package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// call runs a simple command.
func (in *interp) call(s *syntax.Stmt, c *syntax.CallExpr) outcome {
	substitutes := slices.ContainsFunc(c.Assigns, hasSubstitution)
	// Shells differ on whether assignments or redirects come first.
	if substitutes && slices.ContainsFunc(s.Redirs, isInput) ||
		len(c.Args) == 0 && slices.ContainsFunc(s.Redirs, func(r *syntax.Redirect) bool { return r.Word.Lit() == "" || r.Hdoc != nil }) {
		in.unknown(c, "the order of this assignment and its redirect")
	}
	if len(c.Args) == 0 {
		assign := func() outcome {
			in.substitutionFailed = false
			for _, a := range c.Assigns {
				in.assignment(a)
			}
			if in.substitutionFailed {
				return outcome{fail: in.st}
			} else if substitutes {
				return in.done()
			}
			return outcome{ok: in.st}
		}
		result := in.redirected(s, assign)
		if len(s.Redirs) > 0 { // bash assigns even if the redirect fails
			result.fail = in.after(result)
		}
		return result
	}
	if in.dialect == zsh && len(s.Redirs) > 0 && slices.ContainsFunc(c.Args, namesDescriptor) {
		in.unknown(c, "a {name} that zsh may take for part of a redirect")
	}
	if first := in.script.source(c.Args[0]); in.dialect == zsh && (strings.HasPrefix(first, "{") || strings.Contains(first, "=")) {
		in.unknown(c, "a command that zsh takes for a group or an assignment")
	}
	argLists := in.words(c, c.Args)
	return in.redirected(s, func() outcome {
		return in.branches(len(argLists), func(i int) outcome {
			return in.withPrefix(c, argLists[i], func() outcome { return in.dispatch(c, argLists[i]) })
		})
	})
}

func namesDescriptor(w *syntax.Word) bool {
	text := w.Lit()
	return len(text) > 2 && text[0] == '{' && text[len(text)-1] == '}' && syntax.ValidName(text[1:len(text)-1])
}

func hasSubstitution(a *syntax.Assign) bool {
	for node := range syntax.Preorder(a) {
		if _, ok := node.(*syntax.CmdSubst); ok {
			return true
		}
	}
	return false
}

// withPrefix runs a command with the assignments that precede it.
func (in *interp) withPrefix(c *syntax.CallExpr, args list, run func() outcome) outcome {
	if len(c.Assigns) == 0 {
		return run()
	}
	entry := in.st
	var prefixed *state
	return in.scoped(func() outcome {
		for _, a := range c.Assigns {
			if a.Array != nil || a.Index != nil || in.lookup(a.Name.Value).array {
				in.unknown(a, "an array before a command")
			}
			in.assignment(a)
			in.export(a.Name.Value)
		}
		prefixed = in.st
		return run()
	}, func(s *state) *state {
		// The assignments can outlast a command that changes them, a special builtin, and an empty command.
		lasting := len(args) == 0 || slices.Contains(specialBuiltins, args[0].text) ||
			in.parent != nil && !in.get(functionKey+args[0].text).has(nil)
		for _, a := range slices.Backward(c.Assigns) {
			name := a.Name.Value
			old, now := in.lookupIn(entry, name), in.lookupIn(s, name)
			in.uncover(name, old)
			if lasting || slices.Contains(in.differences(prefixed, s), name) {
				old = in.either(name, old, now)
			}
			s = s.with(name, old)
		}
		return s
	})
}

func (in *interp) export(name string) {
	v := in.lookup(name)
	v.exported, v.surelyExported = true, true
	in.st = in.st.with(name, v)
}

// dispatch runs a function, a builtin or a program.
func (in *interp) dispatch(site syntax.Node, args list) outcome {
	if len(in.functions) == 0 || len(args) == 0 || !pdk.Known(args[0].text) {
		return in.builtinOrProgram(site, args)
	}
	definitions := in.get(functionKey + args[0].text)
	return in.branches(len(definitions), func(i int) outcome {
		if len(definitions[i]) == 0 {
			return in.builtinOrProgram(site, args)
		}
		if args[0].count != one {
			in.unknown(site, "which command this runs")
		}
		index, _ := strconv.Atoi(definitions[i][0].text)
		return in.callFunction(site, in.functions[index], args[1:])
	})
}

func (in *interp) builtinOrProgram(site syntax.Node, args list) outcome {
	if len(args) == 0 {
		return in.done()
	}
	if run := builtins[args[0].text]; run != nil && args[0].count == one {
		return in.builtin(site, args, run)
	}
	return in.program(site, args, in.environment())
}
