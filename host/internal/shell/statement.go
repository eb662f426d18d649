package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
)

func (in *interp) stmts(stmts []*syntax.Stmt) state.Outcome {
	result := state.Outcome{OK: in.state.Current}
	for _, stmt := range stmts {
		result = in.state.RunFrom(in.state.After(result), func() state.Outcome { return in.stmt(stmt) })
	}
	return result
}

// conditional runs statements that may be skipped.
func (in *interp) conditional(s *state.Snapshot, stmts ...*syntax.Stmt) state.Outcome {
	in.scope.Conditions++
	result := in.state.RunFrom(s, func() state.Outcome { return in.stmts(stmts) })
	in.scope.Conditions--
	return result
}

func (in *interp) stmt(s *syntax.Stmt) state.Outcome {
	defer in.budget.Descend().Ascend()
	if o := &in.scope.Origin; o.Text == in.scope.Script {
		o.Line = o.FirstLine + int(s.Pos().Line()) - 1
	}
	dirs := in.state.Get(state.DirKey)
	return in.state.Branches(len(dirs), func(i int) state.Outcome {
		if len(dirs) > 1 {
			in.state.Set(state.DirKey, dirs[i:i+1])
		}
		in.state.WatchTraps()
		if s.Background {
			return in.background(s)
		}
		result := in.foreground(s)
		in.state.WatchErrorTraps(result.Fail)
		return result
	})
}

func (in *interp) foreground(s *syntax.Stmt) (result state.Outcome) {
	firstStep, firstReceiver := len(in.record.Trail), len(in.receivers)
	if call, ok := s.Cmd.(*syntax.CallExpr); ok {
		result = in.call(s, call)
	} else {
		result = in.redirected(s, func() state.Outcome { return in.command(s) })
	}
	for _, receiver := range in.receivers[firstReceiver:] {
		in.holes.MarkPrinted(receiver, in.record.Trail[firstStep:]...)
	}
	in.receivers = in.receivers[:firstReceiver]
	// Agents' wrappers can turn errexit off, so it is never relied on to stop a script.
	if in.state.Strict && in.scope.Stdout != nil && !in.state.Following {
		in.state.JumpFrom(state.Exit, result.Fail)
	}
	if s.Negated {
		result.OK, result.Fail = result.Fail, result.OK
	}
	return result
}

func (in *interp) command(s *syntax.Stmt) state.Outcome {
	switch c := s.Cmd.(type) {
	case nil:
		if in.scope.IsZsh() { // it runs cat or a pager
			in.scope.Stdout.MarkIncomplete()
			in.scope.Stdin.Consume(state.UsedBytes)
			if slices.ContainsFunc(s.Redirs, isInput) || !value.Unset.Covers(in.state.Get(state.FunctionKey+"cat")) {
				in.record.Unknown(s, "a redirect with no command, for which zsh runs cat or a pager")
			}
		}
	case *syntax.Block:
		return in.stmts(c.Stmts)
	case *syntax.Subshell:
		in.InSubshell(func() state.Outcome { return in.stmts(c.Stmts) })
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
		return in.builtins.DeclClause(c)
	case *syntax.TestClause:
		return in.builtins.TestClause(c)
	case *syntax.ArithmCmd:
		in.record.NotPOSIX(c)
		in.expand.ArithmeticCommand(c, c.X)
	case *syntax.LetClause:
		return in.builtins.Let(c)
	case *syntax.TimeClause:
		return in.timeClause(c)
	case *syntax.CoprocClause:
		in.record.Unknown(c, "a coprocess")
		in.concurrently(func() state.Outcome { return in.stmt(c.Stmt) })
	default:
		in.record.Unknown(s, "this kind of command")
	}
	return in.state.Done()
}

func (in *interp) timeClause(c *syntax.TimeClause) state.Outcome {
	in.record.NotPOSIX(c)
	if c.Stmt == nil {
		return in.state.Done()
	}
	// In these places the word is not the keyword, and runs a program even if the next is a function or an assignment.
	call, _ := c.Stmt.Cmd.(*syntax.CallExpr)
	needsShell := len(in.functions) > 0 || call != nil && len(call.Assigns) > 0
	if in.scope.Timed || in.scope.Stdin.Pipe && needsShell {
		in.record.Unknown(c, "time inside a pipeline or another time")
	}
	entry := in.state.Done() // the command may run in a subshell
	in.scope.Timed = true
	result := in.stmt(c.Stmt)
	in.scope.Timed = false
	return in.state.Merge(entry, result)
}

func (in *interp) binary(c *syntax.BinaryCmd) state.Outcome {
	if c.Op != syntax.AndStmt && c.Op != syntax.OrStmt {
		return in.pipeline(c)
	}
	in.budget.Ascend() // a long list is a deep tree, but no nesting
	left := in.stmt(c.X)
	in.budget.Descend()
	if c.Op == syntax.AndStmt {
		return in.state.Merge(state.Outcome{Fail: left.Fail}, in.conditional(left.OK, c.Y))
	}
	return in.state.Merge(state.Outcome{OK: left.OK}, in.conditional(left.Fail, c.Y))
}

func (in *interp) ifClause(c *syntax.IfClause) state.Outcome {
	if len(c.Cond) == 0 {
		return in.conditional(in.state.Current, c.Then...)
	}
	condition := in.stmts(c.Cond)
	result := in.conditional(condition.OK, c.Then...)
	if c.Else == nil {
		return in.state.Merge(result, state.Outcome{OK: condition.Fail})
	}
	defer in.budget.Descend().Ascend()
	return in.state.Merge(result, in.state.RunFrom(condition.Fail, func() state.Outcome { return in.ifClause(c.Else) }))
}

func (in *interp) caseClause(c *syntax.CaseClause) state.Outcome {
	subjects := in.expand.Text(c.Word)
	in.record.Disclosure(c.Word, subjects...)
	var result state.Outcome
	untested, fallsThrough, exhaustive := in.state.Current, (*state.Snapshot)(nil), false
	for _, item := range c.Items {
		in.state.Current = untested
		for _, pattern := range item.Patterns {
			in.record.Disclosure(pattern, in.expand.Text(pattern)...)
			exhaustive = exhaustive || pattern.Lit() == "*" && item.Op == syntax.Break
		}
		untested = in.state.Current
		entry := untested
		if in.state.Following {
			var mayMatch bool
			if mayMatch, subjects = in.matchCase(item, subjects); !mayMatch {
				entry = nil
			}
			exhaustive = exhaustive || len(subjects) == 0
		}
		body := in.conditional(in.state.Join(entry, fallsThrough), item.Stmts...)
		result, fallsThrough = in.state.Merge(result, body), nil
		if item.Op != syntax.Break {
			fallsThrough = in.state.After(body)
			untested = in.state.Join(untested, fallsThrough)
		}
	}
	if !exhaustive {
		result.OK = in.state.Join(result.OK, untested)
	}
	return result
}
