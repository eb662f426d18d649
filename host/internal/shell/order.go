package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// An Order tells which steps come before others. It knows only the simple commands
// and pipelines at the top of a script, which run at most once and in their turn.
type Order struct {
	slots map[string]slot
}

type slot struct {
	// turn counts pipelines. Those of one run need all before them in it to succeed.
	turn, run int
	// decisive says that the pipeline fails if the command does.
	decisive bool
}

// Order returns the order of the analysed command's steps.
func (a *Analysis) Order() Order {
	o := orderer{script: a.command, slots: map[string]slot{}, uses: map[string]int{}}
	if a.command == nil || a.command.flaw != nil {
		return Order{}
	}
	for _, stmt := range a.command.stmts {
		o.run++
		o.list(stmt)
	}
	// Steps are known by their text, which a function or a trap may have too.
	for _, step := range a.Steps {
		if step.Args != nil && step.Parent == nil {
			o.uses[step.Text]--
		}
	}
	for text, unexplained := range o.uses {
		if unexplained != 0 {
			delete(o.slots, text)
		}
	}
	return Order{o.slots}
}

type orderer struct {
	*script
	turn, run int
	slots     map[string]slot
	uses      map[string]int
}

func (o *orderer) list(stmt *syntax.Stmt) {
	both, _ := stmt.Cmd.(*syntax.BinaryCmd)
	switch {
	case stmt.Background || stmt.Coprocess || stmt.Disown:
	case both != nil && both.Op == syntax.AndStmt:
		o.list(both.X)
		o.list(both.Y)
	case both != nil && both.Op == syntax.OrStmt:
		o.list(both.X)
		o.run++
		o.list(both.Y)
		o.run++
	default:
		o.turn++
		o.pipeline(stmt, true)
	}
}

func (o *orderer) pipeline(stmt *syntax.Stmt, decisive bool) {
	decisive = decisive && !stmt.Negated
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		text := o.source(cmd)
		if o.uses[text]++; o.uses[text] == 1 {
			o.slots[text] = slot{o.turn, o.run, decisive}
		} else {
			delete(o.slots, text)
		}
	case *syntax.BinaryCmd:
		if slices.Contains([]syntax.BinCmdOperator{syntax.Pipe, syntax.PipeAll}, cmd.Op) {
			o.pipeline(cmd.X, false)
			o.pipeline(cmd.Y, decisive)
		}
	}
}

func (o Order) slotOf(step *Step) (slot, bool) {
	p, ok := o.slots[step.Text]
	return p, ok && step.Parent == nil
}

// Before reports whether a step is surely over when another starts.
func (o Order) Before(first, second *Step) bool {
	a, knownA := o.slotOf(first)
	b, knownB := o.slotOf(second)
	return knownA && knownB && a.turn < b.turn
}

// Guards reports whether the second step runs only after the first has succeeded.
func (o Order) Guards(first, second *Step) bool {
	a, _ := o.slotOf(first)
	b, _ := o.slotOf(second)
	return o.Before(first, second) && a.decisive && a.run == b.run
}
