package analysis

import (
	"slices"
	"strconv"

	"cchost/checkers/internal/acts"

	"github.com/tdewolff/parse/v2/js"
)

func (in *interpreter) eval(expression js.IExpr) value {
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
		return in.eval(e.X)
	case *js.CommaExpr:
		var last value
		for _, part := range e.List {
			last = in.eval(part)
		}
		return last
	case *js.DotExpr, *js.IndexExpr:
		owner, keys, _ := in.reference(e)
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
		in.branch(e.Cond, func() { v = in.eval(e.X) }, func() { v = union(v, in.eval(e.Y)) })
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
		return in.closure(e, e.Async, &e.Params, &e.Body)
	case *js.ClassDecl:
		for _, element := range e.List {
			if in.block(element.StaticBlock); element.Method != nil {
				in.handOver(in.eval(element.Method))
			} else {
				in.handOver(in.eval(element.Init))
			}
		}
	}
	return opaque
}

func (in *interpreter) variable(name string) value {
	if v := in.scope.lookup(name); v != nil {
		return in.narrowed(v)
	}
	return in.global(name)
}

func (in *interpreter) literal(e *js.LiteralExpr) value {
	in.at(e.Data)
	switch {
	case e.TokenType == js.StringToken:
		return text(unquote(e.Data[1 : len(e.Data)-1]))
	case js.IsNumeric(e.TokenType):
		return number(e.Data)
	case e.TokenType == js.RegExpToken:
		return data
	case e.TokenType == js.TrueToken || e.TokenType == js.FalseToken || e.TokenType == js.NullToken:
		return scalar(string(e.Data))
	case e.TokenType == js.ImportToken:
		return native("import")
	}
	in.doubt(string(e.Data))
	return opaque
}

func (in *interpreter) template(e *js.TemplateExpr) value {
	v := text("")
	for _, part := range e.List {
		v = in.concat(v, text(unquote(part.Value[1:len(part.Value)-len("${")])))
		if inserted := in.eval(part.Expr); e.Tag == nil {
			v = in.concat(v, inserted)
		} else {
			v = in.concat(v, asOneWord(inserted))
		}
	}
	v = in.concat(v, text(unquote(e.Tail[1:len(e.Tail)-1])))
	if e.Tag == nil {
		return v
	}
	in.doubt("a tagged template")
	in.at(e.Tail)
	in.tagged(in.eval(e.Tag), v)
	return opaque
}

func (in *interpreter) concat(left, right value) value {
	in.refuseCode(left, right)
	in.spend(len(left) * len(right))
	return union(combine(left.strings(), right.strings(), concat), in.marks(left, right))
}

func (in *interpreter) array(e *js.ArrayExpr) value {
	var items arguments
	for _, element := range e.List {
		in.addArgument(&items, element.Value, element.Spread)
	}
	array := in.tuple(site{node: e}, items.list...)
	in.store(array[0].object, anyIndex, items.rest)
	return array
}

func (in *interpreter) objectLiteral(e *js.ObjectExpr) value {
	o := in.objectAt(site{node: e}, plainClass)
	for _, property := range e.List {
		if method, ok := property.Value.(*js.MethodDecl); ok {
			property.Name = &method.Name.PropertyName
		}
		switch item := in.eval(property.Value); {
		case property.Spread:
			in.copyMembers(o.value(), item)
		case property.Name == nil || property.Init != nil:
			in.doubt("an expression of this kind")
		default:
			for _, k := range in.propertyKeys(property.Name) {
				if property.Name.IsComputed() {
					in.store(o, k, item)
				} else {
					in.define(o, k, item)
				}
			}
		}
	}
	return o.value()
}

func (in *interpreter) propertyKeys(name *js.PropertyName) []key {
	switch {
	case name == nil:
		in.doubt("an expression of this kind")
		return []key{anyKey}
	case name.IsComputed():
		return in.computedKeys(name.Computed)
	case name.Literal.TokenType == js.IdentifierToken:
		return in.nameKeys(name.Literal.Data)
	}
	return keysOf(in.literal(&name.Literal))
}

func (in *interpreter) nameKeys(name []byte) []key {
	if in.at(name); !isPlainName(name) {
		in.doubt("the name " + string(name))
	}
	return []key{key(name)}
}

func (in *interpreter) computedKeys(expression js.IExpr) []key {
	v := in.eval(expression)
	in.refuseCode(v)
	return keysOf(v)
}

// reference evaluates the parts of a.b or a[b].
func (in *interpreter) reference(expression js.IExpr) (owner value, keys []key, ok bool) {
	switch e := expression.(type) {
	case *js.IndexExpr:
		return in.eval(e.X), in.computedKeys(e.Y), true
	case *js.DotExpr:
		if name, ok := e.Y.(js.LiteralExpr); ok {
			return in.eval(e.X), in.nameKeys(name.Data), true
		}
		in.doubt("a private member")
		return in.eval(e.X), []key{anyKey}, true
	}
	return nil, nil, false
}

func (in *interpreter) members(v value, keys []key) (result value) {
	for _, k := range keys {
		result = union(result, in.member(v, k))
		in.spend(len(v) * len(result) / 8)
	}
	return result
}

// nth returns what a pattern such as [a, b] finds at a position.
func (in *interpreter) nth(v value, i int) (result value) {
	for _, a := range v {
		if a.isObject() && a.object.class == arrayClass {
			result = union(result, in.memberOf(a, key(strconv.Itoa(i))))
		} else {
			result = union(result, in.elements(value{a}), undefined)
		}
	}
	return result
}

func (in *interpreter) unary(e *js.UnaryExpr) value {
	switch e.Op {
	case js.PreIncrToken, js.PreDecrToken, js.PostIncrToken, js.PostDecrToken:
		in.refuseCode(in.eval(e.X))
		in.assign(e.X, anyScalar)
		return anyScalar
	case js.DeleteToken:
		owner, _, ok := in.reference(e.X)
		if !ok {
			in.doubt("deleting what is no member")
		}
		in.loosen(owner, atom.isOpaque)
		in.setMember(owner, anyIndex, undefined)
		return anyScalar
	}
	switch v := in.eval(e.X); e.Op {
	case js.AwaitToken:
		// Outside a module, `await (x)` calls a function of that name. No such name is accepted, so it throws.
		return in.awaited(v)
	case js.NotToken:
		mayBeTrue, mayBeFalse := v.truth()
		return boolean(mayBeFalse, mayBeTrue)
	case js.TypeofToken:
		return anyText
	case js.VoidToken:
		return undefined
	default:
		in.refuseCode(v)
		return anyScalar
	}
}

func (in *interpreter) binary(e *js.BinaryExpr) value {
	switch e.Op {
	case js.EqToken:
		return in.assignment(e)
	case js.AndToken, js.OrToken, js.NullishToken:
		return in.logical(e)
	case js.AndEqToken, js.OrEqToken, js.NullishEqToken:
		left, right := in.eval(e.X), in.eval(e.Y)
		in.assign(e.X, right)
		return union(left, right)
	}
	left, right := in.eval(e.X), in.eval(e.Y)
	if e.Op != js.InstanceofToken {
		in.refuseCode(left, right)
	}
	switch e.Op {
	case js.AddToken:
		return in.sum(left, right)
	case js.AddEqToken:
		// Text that grows in a loop is not followed.
		v := union(in.sum(left, right).without(isText), anyText)
		if !left.may(isNotScalar) && !right.may(isNotScalar) {
			v = anyScalar
		}
		in.assign(e.X, v)
		return v
	case js.EqEqEqToken, js.EqEqToken:
		return equal(left, right)
	case js.NotEqEqToken, js.NotEqToken:
		mayBeEqual, mayDiffer := equal(left, right).truth()
		return boolean(mayDiffer, mayBeEqual)
	case js.LtToken, js.LtLtToken:
		in.opensAngle = true
	case js.GtToken, js.GtGtToken, js.GtGtGtToken:
		in.closesAngle = true
	case js.SubEqToken, js.MulEqToken, js.DivEqToken, js.ModEqToken, js.ExpEqToken,
		js.LtLtEqToken, js.GtGtEqToken, js.GtGtGtEqToken, js.BitAndEqToken, js.BitOrEqToken, js.BitXorEqToken:
		in.assign(e.X, anyScalar)
	}
	return anyScalar
}

func isText(a atom) bool      { return a.kind == textKind }
func isNotScalar(a atom) bool { return a.kind != scalarKind }

func (in *interpreter) sum(left, right value) (v value) {
	if len(left.without(isText)) > 0 && len(right.without(isText)) > 0 {
		v = anyScalar
	}
	isScalar := func(a atom) bool { return a.kind == scalarKind }
	return union(v, in.concat(left.without(isScalar), right), in.concat(left, right.without(isScalar)))
}

// equal compares known strings, with each other and with undefined.
func equal(left, right value) (v value) {
	isComparable := func(a atom) bool { return a == undefined[0] || isText(a) && acts.Known(a.text) }
	if len(left.without(isComparable))+len(right.without(isComparable)) > 0 {
		return boolean(true, true)
	}
	for _, a := range left {
		v = union(v, boolean(slices.Contains(right, a), len(right) > 1 || len(right) == 1 && right[0] != a))
	}
	return v
}

func (in *interpreter) logical(e *js.BinaryExpr) value {
	left := in.eval(e.X)
	takesTrue, takesFalse := in.ways(left)
	var right value
	switch {
	case e.Op == js.AndToken:
		if takesTrue {
			in.assuming(e.X, true, func() { right = in.eval(e.Y) })
		}
		left = left.without(func(a atom) bool { return !mayBeFalse(value{a}) || a.isObject() || a.isCode() })
	case takesFalse:
		right = in.eval(e.Y)
		left = left.without(atom.isNothing)
	}
	return union(left, right)
}

func (in *interpreter) assignment(e *js.BinaryExpr) value {
	v := in.eval(e.Y)
	if !keepsOwnValue(e) {
		in.assign(e.X, v)
		return v
	}
	// What `a[k] = a[k] || []` inherits stays under its own name, so no call changes its meaning.
	owner, keys, _ := in.reference(e.X)
	fallback := in.eval(e.Y.(*js.BinaryExpr).Y)
	for _, a := range owner {
		for _, k := range keys {
			isPlain := a.isObject() && a.object.class == plainClass
			if isPlain && !k.isKnown() && !k.isIndex() {
				in.add(&a.object.any, union(in.stored(a.object, k), value{{kind: inheritedKind}}))
				in.store(a.object, k, fallback)
			} else {
				in.setMember(value{a}, k, v)
			}
		}
	}
	return v
}

// keepsOwnValue reports the form `a[k] = a[k] || b`, where a and k are variables or members of them.
func keepsOwnValue(e *js.BinaryExpr) bool {
	choice, ok := e.Y.(*js.BinaryExpr)
	_, isIndex := e.X.(*js.IndexExpr)
	return ok && isIndex && (choice.Op == js.OrToken || choice.Op == js.NullishToken) && isSamePlace(e.X, choice.X)
}

func isSamePlace(left, right js.IExpr) bool {
	switch a := left.(type) {
	case *js.Var:
		b, ok := right.(*js.Var)
		return ok && slices.Equal(a.Data, b.Data)
	case js.LiteralExpr:
		b, ok := right.(js.LiteralExpr)
		return ok && slices.Equal(a.Data, b.Data)
	case *js.DotExpr:
		b, ok := right.(*js.DotExpr)
		return ok && isSamePlace(a.X, b.X) && isSamePlace(a.Y, b.Y)
	case *js.IndexExpr:
		b, ok := right.(*js.IndexExpr)
		return ok && isSamePlace(a.X, b.X) && isSamePlace(a.Y, b.Y)
	}
	return false
}

func (in *interpreter) assign(target js.IExpr, v value) {
	if owner, keys, ok := in.reference(target); ok {
		for _, k := range keys {
			in.setMember(owner, k, v)
		}
		return
	}
	switch t := target.(type) {
	case *js.Var:
		name := in.name(t)
		variable := in.scope.lookup(name)
		if variable == nil {
			variable = in.declareGlobal(name)
		}
		in.add(&variable.cell, v)
		in.raise(&variable.reassigned)
	case *js.ArrayExpr:
		for i, element := range t.List {
			if in.assign(element.Value, in.nth(v, i)); element.Spread {
				in.doubt("an assignment of this kind")
			}
		}
	default:
		in.doubt("an assignment of this kind")
	}
}
