package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
)

// exactPasses is how often a loop may add to a value before the value is widened.
const exactPasses = 2

// A loop gathers the states that leave it.
type loop struct {
	*interp
	exit *state.Snapshot
}

// inLoop runs a loop, and takes the breaks and continues that are meant for it.
func (in *interp) inLoop(run func(*loop)) state.Outcome {
	outer := in.state.Jumps
	in.state.Jumps[state.Break], in.state.Jumps[state.Continue], in.state.Jumps[state.LeaveLoops] = nil, nil, nil
	in.result.Loops = true
	in.scope.Loops++
	l := &loop{interp: in}
	run(l)
	in.scope.Loops--
	end := in.state.Join(l.exit, in.state.Jumps[state.Break], in.state.Jumps[state.LeaveLoops])
	in.state.Jumps[state.Break], in.state.Jumps[state.Continue] = outer[state.Break], outer[state.Continue]
	in.state.Jumps[state.LeaveLoops] = in.state.Join(outer[state.LeaveLoops], in.state.Jumps[state.LeaveLoops])
	return state.Regardless(end)
}

// body runs one pass, and returns the state in which the next begins.
func (l *loop) body(from *state.Snapshot, stmts []*syntax.Stmt) *state.Snapshot {
	next := l.state.After(l.conditional(from, stmts...))
	next = l.state.Join(next, l.state.Jumps[state.Continue], l.state.Jumps[state.LeaveLoops])
	l.state.Jumps[state.Continue] = nil
	return next
}

// repeat returns a state that covers start and any number of passes after it.
func (l *loop) repeat(start *state.Snapshot, pass func() *state.Snapshot) *state.Snapshot {
	widened := func(name string, old, next state.Variable) state.Variable {
		v := l.state.Either(name, old, next)
		if !v.Equal(old) && !strings.HasPrefix(name, state.FunctionKey) {
			v.Value = l.holes.Widen(name, v.Value)
		}
		return v
	}
	for passes := 0; start != nil; passes++ {
		revision, used := l.state.Revision, l.scope.Stdin.Used
		l.state.Current = start
		combine := l.state.Either
		if passes >= exactPasses {
			combine = widened
		}
		next := l.state.JoinWith(start, pass(), combine)
		if l.saves() {
			return next
		}
		if next == start && revision == l.state.Revision && used == l.scope.Stdin.Used {
			break
		}
		start = next
	}
	return start
}

func (in *interp) whileClause(c *syntax.WhileClause) state.Outcome {
	return in.inLoop(func(l *loop) {
		pass := func() *state.Snapshot {
			condition := in.stmts(c.Cond)
			if c.Until {
				condition.OK, condition.Fail = condition.Fail, condition.OK
			}
			l.exit = in.state.Join(l.exit, condition.Fail)
			if in.scope.Stdout != nil { // a reader sees the output of a loop that never ends
				l.exit = in.state.Join(l.exit, condition.OK)
			}
			return l.body(condition.OK, c.Do)
		}
		l.repeat(in.throughArguments(pass), pass)
	})
}

func (in *interp) forClause(c *syntax.ForClause) state.Outcome {
	words, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		return in.arithmeticLoop(c, c.Loop.(*syntax.CStyleLoop))
	}
	if c.Select {
		in.record.Unknown(words, "select")
	}
	items := in.state.Get(state.ArgsKey)
	if words.InPos.IsValid() {
		items = in.expand.Words(words, words.Items)
	}
	if len(items) == 1 && len(items[0]) == 0 {
		in.inLoop(func(l *loop) { l.body(nil, c.Do) })
	}
	return in.state.Branches(len(items), func(i int) state.Outcome {
		return in.inLoop(func(l *loop) { l.iterate(words.Name, items[i], c.Do) })
	})
}

func (l *loop) iterate(name *syntax.Lit, items value.List, body []*syntax.Stmt) {
	pass := func(item value.Set) *state.Snapshot {
		l.expand.Assign(name, name.Value, item)
		return l.body(l.state.Current, body)
	}
	at := l.state.Current
	if len(items) > value.MaxUnrolled {
		count := value.AnyNumber
		if !items.MayBeEmpty() {
			count = value.OneOrMore
		}
		items = value.List{{Text: l.holes.OneOf(name, items.Texts()), Count: count}}
	}
	for _, item := range items {
		if at != nil && item.Count != value.AnyNumber {
			l.state.Current = at
			at = pass(value.Scalar(item.Text))
		}
		if item.Count != value.One {
			at = l.repeat(at, func() *state.Snapshot { return pass(value.Scalar(item.Text)) })
		}
	}
	l.exit = at
}

func (in *interp) arithmeticLoop(c *syntax.ForClause, header *syntax.CStyleLoop) state.Outcome {
	in.record.NotPOSIX(header)
	in.expand.ArithmeticCommand(header, header.Init)
	return in.inLoop(func(l *loop) {
		l.repeat(in.state.Current, func() *state.Snapshot {
			in.expand.ArithmeticCommand(header, header.Cond)
			l.exit = in.state.Join(l.exit, in.state.Current)
			return in.state.RunFrom(l.body(in.state.Current, c.Do), func() state.Outcome {
				l.exit = in.state.Join(l.exit, in.state.Current) // an error ends the loop
				in.expand.ArithmeticCommand(header, header.Post)
				return in.state.Done()
			}).OK
		})
	})
}
