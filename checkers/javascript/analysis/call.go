package analysis

import (
	"github.com/tdewolff/parse/v2/js"
)

type arguments struct {
	list []value
	// rest holds those from the first spread on.
	rest   value
	spread bool
}

func given(list ...value) arguments { return arguments{list: list} }

func (args arguments) at(i int) value {
	if i < len(args.list) {
		return args.list[i]
	}
	return union(args.rest, undefined)
}

// from returns all the arguments from the i-th on.
func (args arguments) from(i int) value {
	return union(args.rest, args.list[min(i, len(args.list)):]...)
}

func (in *interpreter) addArgument(args *arguments, expression js.IExpr, spread bool) {
	v := in.eval(expression)
	if spread {
		v, args.spread = in.elements(v), true
	}
	if args.spread {
		args.rest = union(args.rest, v)
	} else {
		args.list = append(args.list, v)
	}
}

// A call is one place where something is called, and with what.
type call struct {
	node any
	arguments
}

// site names an object that the call makes.
func (c call) site(role string) site { return site{node: c.node, role: role} }

func (in *interpreter) evalArguments(node any, list *js.Args) call {
	c, position := call{node: node}, in.position
	if list != nil {
		for _, argument := range list.List {
			in.addArgument(&c.arguments, argument.Value, argument.Rest)
		}
	}
	if _, isMethod := calleeOf(node).(*js.DotExpr); isMethod {
		in.position = position // that of its name
	}
	return c
}

func calleeOf(node any) js.IExpr {
	if e, ok := node.(*js.CallExpr); ok {
		return e.X
	}
	return nil
}

func (in *interpreter) callExpression(e *js.CallExpr) (result value) {
	owner, keys, isMethod := in.reference(e.X)
	if !isMethod {
		callee := in.eval(e.X)
		return in.invoke(callee, in.evalArguments(e, &e.Args))
	}
	c := in.evalArguments(e, &e.Args)
	for _, k := range keys {
		result = union(result, in.callMethod(owner, k, c))
	}
	return result
}

func (in *interpreter) newExpression(e *js.NewExpr) (result value) {
	callee := in.eval(e.X)
	c := in.evalArguments(e, e.Args)
	for _, a := range callee {
		if a.kind == nativeKind {
			a.text = "new " + a.text
		} else {
			in.doubt("new on what is no built-in class")
		}
		result = union(result, in.invoke(value{a}, c))
	}
	return result
}

// invoke calls a value. Only the program's own functions and listed ones are proved.
func (in *interpreter) invoke(callee value, c call) (result value) {
	for _, a := range callee {
		switch {
		case a.kind == functionKind:
			result = union(result, in.callFunction(a.function, c.arguments))
		case a.kind == nativeKind:
			result = union(result, in.callNative(a.text, c))
		case a.isNothing():
			result = union(result, undefined) // through ?.
		case !a.isPrimitive() && !a.isMark():
			result = union(result, in.callUnknown("a function that is not known", c))
		}
	}
	return result
}

func (in *interpreter) callUnknown(what string, c call) value {
	in.doubt(what)
	in.handOver(c.from(0))
	return opaque
}

// handOver is for what unknown code gets, which may call any function in it.
func (in *interpreter) handOver(v value) {
	for _, a := range in.reachable(v) {
		if a.kind == functionKind {
			in.callFunction(a.function, arguments{rest: opaque, spread: true})
		}
	}
}

// refuseCode keeps functions and modules from every use but a call.
func (in *interpreter) refuseCode(values ...value) {
	for _, v := range values {
		if v.may(atom.isCode) {
			in.doubt("a function or a module that is used as a value")
		}
	}
}
