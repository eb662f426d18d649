package analysis

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

func (in *interpreter) assignment(e *js.BinaryExpr) value {
	v := in.follow(e.Y)
	if _, isVariable := e.X.(*js.Var); !isVariable {
		in.release(v)
	}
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

// bindElement is bind with a default for undefined.
func (in *interpreter) bindElement(element js.BindingElement, v value) {
	if element.Default != nil {
		v = union(v.without(func(a atom) bool { return a == undefined[0] }), in.eval(element.Default))
	}
	in.bind(element.Binding, v)
}

// bind gives a value to the declared variables of a pattern.
func (in *interpreter) bind(pattern js.IBinding, v value) {
	if _, isVariable := pattern.(*js.Var); !isVariable {
		in.releaseSecrets(v)
	}
	switch b := pattern.(type) {
	case *js.Var:
		if variable := in.scope.lookup(in.name(b)); variable != nil {
			in.add(&variable.cell, v)
		} else {
			in.doubt("a declaration in an odd place")
		}
	case *js.BindingArray:
		in.release(v)
		for i, element := range b.List {
			in.bindElement(element, in.nth(v, i))
		}
		if b.Rest != nil {
			in.bind(b.Rest, in.collection(site{node: b}, arrayClass, in.elements(v)))
		}
	case *js.BindingObject:
		for _, item := range b.List {
			in.bindElement(item.Value, in.members(v, in.propertyKeys(item.Key)))
		}
		if b.Rest != nil {
			rest := in.objectAt(site{node: b}, plainClass).value()
			in.release(v)
			in.copyMembers(rest, v)
			in.bind(b.Rest, rest)
		}
	}
}
