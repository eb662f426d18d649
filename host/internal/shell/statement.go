package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// from runs a command from the given state. Code that seems unreachable is
// judged all the same, and leads nowhere.
func (in *interp) from(s *state, run func() outcome) outcome {
	if s == nil && in.supposing() {
		return outcome{}
	} else if s == nil {
		live, pending := in.st, in.jumps
		run()
		in.st, in.jumps = live, pending
		return outcome{}
	}
	in.st = s
	return run()
}

func (in *interp) stmts(stmts []*syntax.Stmt) outcome {
	result := outcome{ok: in.st}
	for _, stmt := range stmts {
		result = in.from(in.after(result), func() outcome { return in.stmt(stmt) })
	}
	return result
}

// conditional runs statements that may be skipped.
func (in *interp) conditional(s *state, stmts ...*syntax.Stmt) outcome {
	in.conditions++
	result := in.from(s, func() outcome { return in.stmts(stmts) })
	in.conditions--
	return result
}

func (in *interp) stmt(s *syntax.Stmt) outcome {
	defer in.descend().ascend()
	dirs := in.get(cwd)
	return in.branches(len(dirs), func(i int) outcome {
		if len(dirs) > 1 {
			in.set(cwd, dirs[i:i+1])
		}
		in.traps.watch(in)
		if s.Background {
			return in.background(s)
		}
		result := in.foreground(s)
		in.traps.watchError(in, result.fail)
		return result
	})
}

func (in *interp) foreground(s *syntax.Stmt) (result outcome) {
	firstStep, firstReceiver := len(in.trail), len(in.receivers)
	if call, ok := s.Cmd.(*syntax.CallExpr); ok {
		result = in.call(s, call)
	} else {
		result = in.redirected(s, func() outcome { return in.command(s) })
	}
	for _, receiver := range in.receivers[firstReceiver:] {
		in.printedBy(receiver, in.trail[firstStep:]...)
	}
	in.receivers = in.receivers[:firstReceiver]
	// Agents' wrappers can turn errexit off, so it is never relied on to stop a script.
	if in.strict && in.stdout != nil {
		in.jumps[exits] = in.join(in.jumps[exits], result.fail)
	}
	if s.Negated {
		result.ok, result.fail = result.fail, result.ok
	}
	return result
}

func (in *interp) command(s *syntax.Stmt) outcome {
	switch c := s.Cmd.(type) {
	case nil:
		if in.dialect == zsh { // it runs cat or a pager
			in.garble()
			in.consume(usedBytes)
			if slices.ContainsFunc(s.Redirs, isInput) || !unset.covers(in.get(functionKey+"cat")) {
				in.unknown(s, "a redirect with no command, for which zsh runs cat or a pager")
			}
		}
	case *syntax.Block:
		return in.stmts(c.Stmts)
	case *syntax.Subshell:
		in.inSubshell(func() outcome { return in.stmts(c.Stmts) })
	case *syntax.BinaryCmd:
		return in.binary(c)
	case *syntax.IfClause:
		return in.ifClause(c)
	case *syntax.CaseClause:
		return in.caseClause(c)
	case *syntax.WhileClause:
		return in.whileClause(c)
	case *syntax.ForClause:
		return in.forClause(c)
	case *syntax.FuncDecl:
		return in.define(c)
	case *syntax.DeclClause:
		return in.declClause(c)
	case *syntax.TestClause:
		in.notPOSIX(c)
		in.testExpr(c, c.X)
		return in.afterTest(in.emptyTestExpr(c.X))
	case *syntax.ArithmCmd:
		in.notPOSIX(c)
		in.arithmeticCommand(c, c.X)
	case *syntax.LetClause:
		return in.let(c)
	case *syntax.TimeClause:
		return in.timeClause(c)
	case *syntax.CoprocClause:
		in.unknown(c, "a coprocess")
		in.concurrently(func() outcome { return in.stmt(c.Stmt) })
	default:
		in.unknown(s, "this kind of command")
	}
	return in.done()
}

// notPOSIX refuses syntax that a plain sh reads as something else.
func (in *interp) notPOSIX(site syntax.Node) {
	if in.dialect == posix {
		in.unknown(site, "bash's syntax in a script for sh")
	}
}

func (in *interp) timeClause(c *syntax.TimeClause) outcome {
	in.notPOSIX(c)
	if c.Stmt == nil {
		return in.done()
	}
	// In these places the word is not the keyword, and runs a program even if the next is a function or an assignment.
	call, _ := c.Stmt.Cmd.(*syntax.CallExpr)
	if in.timed || in.stdin.pipe && (len(in.functions) > 0 || call != nil && len(call.Assigns) > 0) {
		in.unknown(c, "time inside a pipeline or another time")
	}
	entry := in.done() // the command may run in a subshell
	in.timed = true
	result := in.stmt(c.Stmt)
	in.timed = false
	return in.merge(entry, result)
}

func (in *interp) binary(c *syntax.BinaryCmd) outcome {
	if c.Op != syntax.AndStmt && c.Op != syntax.OrStmt {
		return in.pipeline(c)
	}
	in.ascend() // a long list is a deep tree, but no nesting
	left := in.stmt(c.X)
	in.descend()
	if c.Op == syntax.AndStmt {
		return in.merge(outcome{fail: left.fail}, in.conditional(left.ok, c.Y))
	}
	return in.merge(outcome{ok: left.ok}, in.conditional(left.fail, c.Y))
}

func (in *interp) ifClause(c *syntax.IfClause) outcome {
	if len(c.Cond) == 0 {
		return in.conditional(in.st, c.Then...)
	}
	condition := in.stmts(c.Cond)
	result := in.conditional(condition.ok, c.Then...)
	if c.Else == nil {
		return in.merge(result, outcome{ok: condition.fail})
	}
	defer in.descend().ascend()
	return in.merge(result, in.from(condition.fail, func() outcome { return in.ifClause(c.Else) }))
}

func (in *interp) caseClause(c *syntax.CaseClause) outcome {
	in.show(c.Word, in.text(c.Word)...)
	var result outcome
	untested, fallsThrough, exhaustive := in.st, (*state)(nil), false
	for _, item := range c.Items {
		in.st = untested
		for _, pattern := range item.Patterns {
			in.show(pattern, in.text(pattern)...)
			exhaustive = exhaustive || pattern.Lit() == "*" && item.Op == syntax.Break
		}
		untested = in.st
		body := in.conditional(in.join(untested, fallsThrough), item.Stmts...)
		result, fallsThrough = in.merge(result, body), nil
		if item.Op != syntax.Break {
			fallsThrough = in.after(body)
			untested = in.join(untested, fallsThrough)
		}
	}
	if !exhaustive {
		result.ok = in.join(result.ok, untested)
	}
	return result
}
