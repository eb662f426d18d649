package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

var yes, no = constant.MakeBool(true), constant.MakeBool(false)

// value returns what an expression is for the tracer's verb, or nil if that is not known.
func (t *tracer) value(e ast.Expr) constant.Value {
	if fixed := t.info.Types[e].Value; fixed != nil {
		return fixed
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return t.known[t.used(e)]
	case *ast.SelectorExpr:
		switch types.ExprString(e) {
		case "c.Verb":
			return constant.MakeString(t.verb)
		case "c.Request.Program":
			return constant.MakeString(t.program)
		}
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return operate(t.value(e.X), token.EQL, no)
		}
	case *ast.BinaryExpr:
		return operate(t.value(e.X), e.Op, t.value(e.Y))
	case *ast.CallExpr:
		return t.result(e)
	}
	return nil
}

// result knows the functions by which handlers test a verb.
func (t *tracer) result(call *ast.CallExpr) constant.Value {
	if len(call.Args) != 2 {
		return nil
	}
	args, allKnown := texts([]constant.Value{t.value(call.Args[0]), t.value(call.Args[1])})
	if !allKnown {
		return nil
	}
	switch types.ExprString(call.Fun) {
	case "is.OneOf":
		return constant.MakeBool(slices.Contains(strings.Fields(args[1]), args[0]))
	case "strings.HasPrefix":
		return constant.MakeBool(strings.HasPrefix(args[0], args[1]))
	case "strings.TrimPrefix":
		return constant.MakeString(strings.TrimPrefix(args[0], args[1]))
	}
	return nil
}

func operate(x constant.Value, op token.Token, y constant.Value) constant.Value {
	switch {
	case op == token.LAND && slices.Contains([]constant.Value{x, y}, no):
		return no
	case op == token.LOR && slices.Contains([]constant.Value{x, y}, yes):
		return yes
	case x == nil || y == nil:
		return nil
	}
	switch op {
	case token.EQL, token.NEQ:
		return constant.MakeBool(constant.Compare(x, op, y))
	case token.LAND, token.LOR, token.ADD:
		return constant.BinaryOp(x, op, y)
	}
	return nil
}

func text(value constant.Value) (string, bool) {
	if value == nil || value.Kind() != constant.String {
		return "", false
	}
	return constant.StringVal(value), true
}

func texts(values []constant.Value) (all []string, allKnown bool) {
	for _, value := range values {
		one, ok := text(value)
		if !ok {
			return nil, false
		}
		all = append(all, one)
	}
	return all, true
}
