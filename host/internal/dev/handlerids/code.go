package main

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"

	"golang.org/x/tools/go/packages"
)

// code is the Go source of the checkers.
type code struct {
	positions *token.FileSet
	info      types.Info
	// tables has each pdk.Handlers literal, by its folder.
	tables    map[string]*ast.CompositeLit
	functions map[types.Object]*ast.FuncDecl
	// globals has what each variable of a package starts as.
	globals map[types.Object]ast.Expr
	// changing has the variables that do not keep their first value.
	changing map[types.Object]bool
}

func load(dir string) (*code, error) {
	c := &code{
		positions: token.NewFileSet(),
		info:      types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
		tables:    map[string]*ast.CompositeLit{},
		functions: map[types.Object]*ast.FuncDecl{},
		globals:   map[types.Object]ast.Expr{},
		changing:  map[types.Object]bool{},
	}
	all, err := packages.Load(&packages.Config{Dir: dir, Fset: c.positions, Mode: packages.LoadSyntax}, "./...")
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(all) > 0 {
		return nil, errors.New("the checkers do not compile")
	}
	for _, pkg := range all {
		maps.Copy(c.info.Types, pkg.TypesInfo.Types)
		maps.Copy(c.info.Defs, pkg.TypesInfo.Defs)
		maps.Copy(c.info.Uses, pkg.TypesInfo.Uses)
		for _, start := range pkg.TypesInfo.InitOrder {
			c.globals[start.Lhs[0]] = start.Rhs
		}
		for _, file := range pkg.Syntax {
			for node := range ast.Preorder(file) {
				c.index(pkg.Dir, node)
			}
		}
	}
	return c, nil
}

func (c *code) index(folder string, node ast.Node) {
	var changed []ast.Expr
	switch node := node.(type) {
	case *ast.FuncDecl:
		c.functions[c.info.Defs[node.Name]] = node
	case *ast.CompositeLit:
		if c.info.TypeOf(node).String() == "cchost/pdk.Handlers" {
			c.tables[folder] = node
		}
	case *ast.AssignStmt:
		changed = node.Lhs
	case *ast.IncDecStmt:
		changed = []ast.Expr{node.X}
	case *ast.UnaryExpr:
		if node.Op == token.AND {
			changed = []ast.Expr{node.X}
		}
	}
	for _, variable := range changed {
		c.changing[c.used(variable)] = true
	}
}

// used returns what a name such as x or pdk.X refers to. It is nil where the name is declared.
func (c *code) used(name ast.Expr) types.Object {
	switch name := name.(type) {
	case *ast.Ident:
		return c.info.Uses[name]
	case *ast.SelectorExpr:
		return c.info.Uses[name.Sel]
	}
	return nil
}
