package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A tracer follows all that a handler can reach for one verb. It leaves out only the branches
// that the verb, the program's name or a constant rules out, so it may find too many ids.
type tracer struct {
	*code
	program, verb string
	// known has the parameters and variables whose values are known.
	known map[types.Object]constant.Value
	// entered has the functions and globals that are being followed.
	entered map[types.Object]bool
	// endings follow the verb's id. The whole ids follow the program's name.
	endings, whole map[string]bool
	err            error
}

func (c *code) trace(program, verb string, handler ast.Expr) (*tracer, error) {
	t := &tracer{
		code: c, program: program, verb: verb,
		known: map[types.Object]constant.Value{}, entered: map[types.Object]bool{},
		endings: map[string]bool{}, whole: map[string]bool{},
	}
	t.follow(handler)
	return t, t.err
}

func (t *tracer) fail(at ast.Node, why string) {
	t.err = fmt.Errorf("%s: %s", t.positions.Position(at.Pos()), why)
}

func (t *tracer) follow(nodes ...ast.Node) {
	for _, node := range nodes {
		if node != nil {
			ast.Inspect(node, t.visit)
		}
	}
}

// visit returns false for a node whose parts it has followed itself.
func (t *tracer) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.BlockStmt:
		t.statements(node.List)
		return false
	case *ast.IndexExpr:
		return !t.tableEntry(node)
	case *ast.CallExpr:
		return !t.call(node)
	case *ast.BranchStmt:
		if node.Tok == token.FALLTHROUGH || node.Tok == token.GOTO {
			t.fail(node, node.Tok.String()+" cannot be followed")
		}
	case *ast.Ident:
		t.enter(t.used(node), nil) // a function that is handed on may be called
	case *ast.AssignStmt:
		if name, ok := node.Lhs[0].(*ast.Ident); ok && len(node.Lhs) == 1 {
			t.bind(name, t.value(node.Rhs[0]))
		}
	case *ast.KeyValueExpr:
		if field, ok := node.Key.(*ast.Ident); ok && field.Name == "ID" {
			id, _ := text(t.value(node.Value))
			if rest, isOwn := strings.CutPrefix(id, t.program+"."); isOwn {
				t.whole[rest] = true
			}
		}
	}
	return true
}

// statements reports whether they are sure to return.
func (t *tracer) statements(list []ast.Stmt) bool { return slices.ContainsFunc(list, t.statement) }

func (t *tracer) statement(s ast.Stmt) (returns bool) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		return t.statements(s.List)
	case *ast.IfStmt:
		t.follow(s.Init, s.Cond)
		condition := t.value(s.Cond)
		bodyReturns := condition == no || t.statement(s.Body)
		elseReturns := condition == yes || t.statement(s.Else)
		return bodyReturns && elseReturns
	case *ast.SwitchStmt:
		t.follow(s.Init, s.Tag)
		t.cases(s)
		return false
	}
	t.follow(s)
	_, returns = s.(*ast.ReturnStmt)
	return returns
}

func (t *tracer) cases(s *ast.SwitchStmt) {
	tag := yes
	if s.Tag != nil {
		tag = t.value(s.Tag)
	}
	var otherwise []ast.Stmt
	for _, clause := range s.Body.List {
		clause, matches := clause.(*ast.CaseClause), no
		if clause.List == nil {
			otherwise = clause.Body
		}
		for _, choice := range clause.List {
			t.follow(choice)
			matches = operate(matches, token.LOR, operate(tag, token.EQL, t.value(choice)))
		}
		if matches != no {
			t.statements(clause.Body)
		}
		if matches == yes {
			return
		}
	}
	t.statements(otherwise)
}

// tableEntry follows only the entry that a known key picks, as in verbs[c.Verb].
func (t *tracer) tableEntry(index *ast.IndexExpr) (followed bool) {
	table, isTable := t.globals[t.used(index.X)].(*ast.CompositeLit)
	if _, isMap := t.info.TypeOf(index.X).Underlying().(*types.Map); !isTable || !isMap {
		return false
	}
	for _, element := range table.Elts {
		if entry := element.(*ast.KeyValueExpr); operate(t.value(index.Index), token.EQL, t.value(entry.Key)) != no {
			t.follow(entry.Value)
		}
	}
	return true
}

func (t *tracer) call(call *ast.CallExpr) (followed bool) {
	function, ok := t.used(call.Fun).(*types.Func)
	if !ok {
		return false
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		t.follow(method.X)
	}
	var args []constant.Value
	for _, arg := range call.Args {
		t.follow(arg)
		args = append(args, t.value(arg))
	}
	if function.FullName() == "(*cchost/pdk.Call).ID" && len(args) > 0 {
		parts, allKnown := texts(args)
		if !allKnown {
			t.fail(call, "the parts of an id must be constants, or parameters that are given constants")
		}
		t.endings[strings.Join(parts, ".")] = true
	}
	t.enter(function.Origin(), args)
	return true
}

// enter follows a function of the checkers, or the value of a global.
func (t *tracer) enter(object types.Object, args []constant.Value) {
	if t.entered[object] {
		return
	}
	t.entered[object] = true
	defer delete(t.entered, object)
	function := t.functions[object]
	if function == nil {
		t.follow(t.globals[object])
		return
	}
	t.bindParameters(function, args)
	t.follow(function.Body)
}

func (t *tracer) bindParameters(function *ast.FuncDecl, args []constant.Value) {
	for _, field := range function.Type.Params.List {
		_, isVariadic := field.Type.(*ast.Ellipsis)
		for _, name := range field.Names {
			if len(args) == 0 || isVariadic {
				t.bind(name, nil)
				continue
			}
			t.bind(name, args[0])
			args = args[1:]
		}
	}
}

func (t *tracer) bind(name *ast.Ident, value constant.Value) {
	if variable := t.info.Defs[name]; variable != nil && !t.changing[variable] {
		t.known[variable] = value
	}
}
