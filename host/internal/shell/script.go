package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// runShell runs a script in a new shell that starts from the current state.
func (in *interp) runShell(s *script, shell string) {
	outer, first := in.context, len(in.functions)
	for _, d := range dialects(shell) {
		in.dialect, in.frame, in.script = d, nil, s
		in.subshell(func() outcome {
			result := in.runScript(s)
			in.runUncalled(first)
			return result
		})
	}
	in.context = outer
}

// runScript runs a script in the current shell.
func (in *interp) runScript(s *script) outcome {
	outer, abortedOutside := in.script, in.jumps[aborts]
	in.script, in.jumps[aborts] = s, nil
	for _, d := range s.doubts {
		in.unknown(d.site, d.what)
		if d.hidden != "" {
			in.mayRun(": x" + d.hidden)
		}
	}
	result, line := in.done(), uint(0)
	for _, stmt := range s.stmts {
		next := in.after(result)
		if stmt.Pos().Line() != line || line == 0 {
			next, line = in.join(next, in.jumps[aborts]), stmt.Pos().Line()
		}
		result = in.from(next, func() outcome { return in.stmt(stmt) })
	}
	result.fail = in.join(result.fail, in.jumps[aborts])
	in.script, in.jumps[aborts] = outer, in.join(abortedOutside, in.jumps[aborts])
	return result
}

// mayRun judges code that something not understood may run. That is never
// allowed anyway, but only a danger that is recognised gets a prompt in every mode.
func (in *interp) mayRun(code string) {
	if in.guessing {
		return
	}
	in.subshell(func() outcome {
		in.guessing = true
		return in.runScript(in.parse(code, true))
	})
}

// substitutionsIn judges the commands inside syntax that is not understood.
func (in *interp) substitutionsIn(node syntax.Node) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CmdSubst:
			in.substitute(n)
		case *syntax.ProcSubst:
			in.processSubstitution(n)
		default:
			return true
		}
		return false
	})
}

// evaluates records that a shell may expand the texts once more, which is not understood.
func (in *interp) evaluates(site syntax.Node, what string, texts ...string) {
	in.unknown(site, what, texts...)
	for _, text := range texts {
		in.mayExpand(text)
	}
}

// mayExpand judges the commands that would run if a shell expanded the text.
func (in *interp) mayExpand(text string) {
	if strings.Contains(text, "$(") || strings.Contains(text, "`") {
		in.mayRun(`: "` + text + `"`)
	}
}
