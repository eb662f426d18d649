package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/parse"
)

// markAssigned notes which of the user's variables the command sets too.
func (a *Analysis) markAssigned() {
	for _, origin := range a.Origins() {
		origin.Assigned = origin.Inherited && a.sets(strings.TrimPrefix(origin.Label, "$"))
	}
}

// sets reports whether some part of the command gives a variable a value, other than for one program.
func (a *Analysis) sets(name string) bool {
	setsName := func(a *syntax.Assign) bool { return a.Name != nil && a.Name.Value == name && !a.Naked }
	isName := func(w *syntax.Word) bool { return w.Lit() == name }
	return a.command != nil && parse.Has(&syntax.File{Stmts: a.command.Stmts}, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.WordIter:
			return node.Name.Value == name
		case *syntax.DeclClause:
			return slices.ContainsFunc(node.Args, setsName)
		case *syntax.CallExpr:
			if len(node.Args) == 0 {
				return slices.ContainsFunc(node.Assigns, setsName)
			}
			return node.Args[0].Lit() == "read" && slices.ContainsFunc(node.Args[1:], isName)
		}
		return false
	})
}
