package analysis

import (
	"github.com/tdewolff/parse/v2/js"
)

// follow is [interpreter.eval] for a value that is only tested, or that stays where the analysis sees it.
func (in *interpreter) follow(expression js.IExpr) value {
	in.descend()
	defer in.ascend()
	switch e := expression.(type) {
	case nil:
		return undefined
	case *js.Var:
		return in.variable(in.name(e))
	case *js.LiteralExpr:
		return in.literal(e)
	case *js.TemplateExpr:
		return in.template(e)
	case *js.ArrayExpr:
		return in.array(e)
	case *js.ObjectExpr:
		return in.objectLiteral(e)
	case *js.GroupExpr:
		return in.follow(e.X)
	case *js.CommaExpr:
		var last value
		for _, part := range e.List {
			last = in.follow(part)
		}
		return last
	case *js.DotExpr, *js.IndexExpr:
		owner, keys, _ := in.reference(e)
		if len(keys) != 1 || keys[0] != "length" {
			in.releaseSecrets(owner)
		}
		return in.members(owner, keys)
	case *js.UnaryExpr:
		return in.unary(e)
	case *js.BinaryExpr:
		return in.binary(e)
	case *js.CondExpr:
		if _, ok := e.Y.(*js.ArrowFunc); ok { // to TypeScript, `(a) : b => c` is one function
			in.doubt("an arrow function after a colon")
		}
		var v value
		in.branch(e.Cond, func() { v = in.follow(e.X) }, func() { v = union(v, in.follow(e.Y)) })
		return v
	case *js.CallExpr:
		return in.callExpression(e)
	case *js.NewExpr:
		return in.newExpression(e)
	case *js.ArrowFunc:
		return in.closure(e, e.Async, &e.Params, &e.Body)
	case *js.FuncDecl:
		return in.functionExpression(e)
	}
	return in.unprovedExpression(expression)
}

// unprovedExpression looks for dangers in an expression that the proof does not accept.
func (in *interpreter) unprovedExpression(expression js.IExpr) value {
	in.doubt("an expression of this kind")
	switch e := expression.(type) {
	case *js.ImportMetaExpr:
		return native("import.meta")
	case *js.YieldExpr:
		in.eval(e.X)
	case *js.MethodDecl:
		in.enterMethod(e)
		defer in.leave()
		return in.closure(e, e.Async, &e.Params, &e.Body)
	case *js.ClassDecl:
		in.eval(e.Extends)
		in.enterMethod(e)
		defer in.leave()
		for _, element := range e.List {
			if in.block(element.StaticBlock); element.Method != nil {
				in.handOver(in.eval(element.Method))
			} else {
				in.handOver(in.eval(element.Init))
			}
		}
	}
	return foreign
}

func (in *interpreter) variable(name string) value {
	if v := in.scope.lookup(name); v != nil {
		return in.narrowed(v)
	}
	return in.global(name)
}

// reference evaluates the parts of a.b or a[b].
func (in *interpreter) reference(expression js.IExpr) (owner value, keys []key, ok bool) {
	switch e := expression.(type) {
	case *js.IndexExpr:
		return in.follow(e.X), in.computedKeys(e.Y), true
	case *js.DotExpr:
		if name, ok := e.Y.(js.LiteralExpr); ok {
			return in.follow(e.X), in.nameKeys(name.Data), true
		}
		in.doubt("a private member")
		return in.eval(e.X), []key{"private"}, true
	}
	return nil, nil, false
}
