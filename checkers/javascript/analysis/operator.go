package analysis

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"cchost/checkers/internal/acts"
)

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
	case js.TypeofToken:
		if name, ok := e.X.(*js.Var); ok { // it need not be a listed one
			in.name(name)
		} else {
			in.follow(e.X)
		}
		return anyText
	}
	switch v := in.follow(e.X); e.Op {
	case js.AwaitToken:
		// Outside a module, `await (x)` calls a function of that name. No such name is accepted, so it throws.
		return in.awaited(v)
	case js.NotToken:
		mayBeTrue, mayBeFalse := v.truth()
		return boolean(mayBeFalse, mayBeTrue)
	case js.VoidToken:
		return undefined
	default:
		in.release(v)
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
	left, right := in.operands(e)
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

func (in *interpreter) operands(e *js.BinaryExpr) (left, right value) {
	switch e.Op {
	case js.EqEqEqToken, js.EqEqToken, js.NotEqEqToken, js.NotEqToken:
		return in.follow(e.X), in.follow(e.Y)
	case js.InToken:
		left, right = in.eval(e.X), in.follow(e.Y)
		in.releaseSecrets(right)
		return left, right
	}
	return in.eval(e.X), in.eval(e.Y)
}

func isText(a atom) bool { return a.kind == textKind }

func isNotScalar(a atom) bool { return a.kind != scalarKind }

func (in *interpreter) sum(left, right value) (v value) {
	if len(left.without(isText)) > 0 && len(right.without(isText)) > 0 {
		v = anyScalar
	}
	isScalar := func(a atom) bool { return a.kind == scalarKind }
	return union(v, in.concat(left.without(isScalar), right), in.concat(left, right.without(isScalar)))
}

func (in *interpreter) concat(left, right value) value {
	in.refuseCode(left, right)
	in.spend(len(left) * len(right))
	return union(combine(left.strings(), right.strings(), concat), in.marks(left, right))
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
	left := in.follow(e.X)
	takesTrue, takesFalse := in.ways(left)
	var right value
	switch {
	case e.Op == js.AndToken:
		if takesTrue {
			in.assuming(e.X, true, func() { right = in.follow(e.Y) })
		}
		left = left.without(func(a atom) bool { return !mayBeFalse(value{a}) || a.isObject() || a.isCode() }) // a secret that is false is empty
	case takesFalse:
		right = in.follow(e.Y)
		left = left.without(atom.isNothing)
	}
	return union(left, right)
}
