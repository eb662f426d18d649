package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/parse"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// order returns the order of the analysed command's steps.
func (a *Analysis) order() steps.Order {
	o := orderer{Script: a.command, slots: steps.Order{}, uses: map[string]int{}}
	if a.command == nil || a.command.Err != nil {
		return nil
	}
	for _, stmt := range a.command.Stmts {
		o.run++
		o.list(stmt)
	}
	// Steps are known by their text, which a function or a trap may have too.
	for _, step := range a.Steps {
		isSecondOfBuiltin := step.Builtin && step.Args != nil && step.Does(pdk.Exec) && slices.Contains([]string{"source", "."}, step.Args[0])
		if step.Args != nil && step.Parent == nil && !isSecondOfBuiltin {
			o.uses[step.Text]--
		}
	}
	for text, unexplained := range o.uses {
		if unexplained != 0 {
			delete(o.slots, text)
		}
	}
	return o.slots
}

type orderer struct {
	*parse.Script
	turn, run int
	slots     steps.Order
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
		text := o.Source(cmd)
		if o.uses[text]++; o.uses[text] == 1 {
			o.slots[text] = steps.Slot{Turn: o.turn, Run: o.run, Decisive: decisive}
		} else {
			delete(o.slots, text)
		}
	case *syntax.BinaryCmd:
		if match.OneOf(cmd.Op, syntax.Pipe, syntax.PipeAll) {
			o.pipeline(cmd.X, false)
			o.pipeline(cmd.Y, decisive)
		}
	}
}
