package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// markAssigned notes which of the user's variables the command sets too.
func (a *Analysis) markAssigned() {
	for _, origin := range a.Origins() {
		origin.Assigned = origin.Inherited && a.sets(strings.TrimPrefix(origin.Label, "$"))
	}
}

// sets reports whether some part of the command gives a variable a value, other than for one program.
func (a *Analysis) sets(name string) (found bool) {
	if a.command == nil {
		return false
	}
	setsName := func(a *syntax.Assign) bool { return a.Name != nil && a.Name.Value == name && !a.Naked }
	isName := func(w *syntax.Word) bool { return w.Lit() == name }
	for node := range syntax.Preorder(&syntax.File{Stmts: a.command.Stmts}) {
		switch node := node.(type) {
		case *syntax.WordIter:
			found = node.Name.Value == name
		case *syntax.DeclClause:
			found = slices.ContainsFunc(node.Args, setsName)
		case *syntax.CallExpr:
			if len(node.Args) == 0 {
				found = slices.ContainsFunc(node.Assigns, setsName)
			} else {
				found = node.Args[0].Lit() == "read" && slices.ContainsFunc(node.Args[1:], isName)
			}
		}
		if found {
			break
		}
	}
	return found
}
