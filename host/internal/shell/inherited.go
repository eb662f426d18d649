package shell

import (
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
	sets := func(assigns []*syntax.Assign) {
		for _, assign := range assigns {
			found = found || assign.Name != nil && assign.Name.Value == name && !assign.Naked
		}
	}
	syntax.Walk(&syntax.File{Stmts: a.command.stmts}, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.WordIter:
			found = found || node.Name.Value == name
		case *syntax.DeclClause:
			sets(node.Args)
		case *syntax.CallExpr:
			if len(node.Args) == 0 {
				sets(node.Assigns)
			} else if node.Args[0].Lit() == "read" {
				for _, arg := range node.Args[1:] {
					found = found || arg.Lit() == name
				}
			}
		}
		return !found
	})
	return found
}
