package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// InheritedIn returns the names of the user's variables from which the texts may derive.
func (a *Analysis) InheritedIn(texts ...string) (names []string) {
	seen := map[pdk.Hole]bool{}
	for pending := Holes(texts...); len(pending) > 0; pending = pending[1:] {
		// A number, such as a length, tells nothing.
		if h := pending[0]; !seen[h] && h.Shape() != pdk.Digits {
			seen[h] = true
			origin := a.Origin(h)
			if origin.Inherited {
				names = append(names, strings.TrimPrefix(origin.Label, "$"))
			}
			pending = append(pending, origin.Parts...)
		}
	}
	return names
}

// Sets reports whether some part of the command gives a variable a value, other than for one program.
func (a *Analysis) Sets(name string) (found bool) {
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
