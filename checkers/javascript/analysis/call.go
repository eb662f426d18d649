package analysis

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"cchost/pdk"
)

type arguments struct {
	list []value
	// rest holds those from the first spread on.
	rest   value
	spread bool
}

var anyArguments = arguments{rest: foreign, spread: true}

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

func (in *interpreter) addArgument(args *arguments, v value, spread bool) {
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

func (in *interpreter) evalArguments(node any, list *js.Args, callee value) call {
	c, position := call{node: node}, in.position
	if list == nil {
		return c
	}
	for i, argument := range list.List {
		if callee.may(startsCommands) && len(callee) == 1 {
			in.lent = inheritedEnvironment(argument.Value)
		}
		if i == 0 && !argument.Rest && callee.isAmong(lookingFunctions) {
			v := in.follow(argument.Value)
			in.releaseSecrets(v)
			in.addArgument(&c.arguments, v, false)
		} else {
			in.addArgument(&c.arguments, in.eval(argument.Value), argument.Rest)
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
		callee := in.follow(e.X)
		return in.invoke(callee, in.evalArguments(e, &e.Args, callee))
	}
	in.releaseSecrets(owner)
	callee := foreign
	if len(owner) == 1 && owner[0].isNative() {
		callee = in.members(owner, keys)
	}
	c := in.evalArguments(e, &e.Args, callee)
	for _, k := range keys {
		result = union(result, in.callMethod(owner, k, c))
	}
	return result
}

func (in *interpreter) newExpression(e *js.NewExpr) (result value) {
	callee := in.follow(e.X)
	c := in.evalArguments(e, e.Args, callee)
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

const mayCompile = "calls a function that it looks up, which may run text as code"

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
		case a.isMark():
			in.releaseSecrets(value{a})
		case !a.isPrimitive():
			if a.kind != foreignKind && !a.isObject() {
				in.lose(mayCompile)
			}
			result = union(result, in.callUnknown("a function that is not known", c))
		}
	}
	return result
}

// callUnknown takes the result to hold a copy of the environment that is passed, but not a single variable, which may be a client's key.
func (in *interpreter) callUnknown(what string, c call) value {
	in.doubt(what)
	in.handOver(c.from(0))
	if all := in.reachable(c.from(0)); !in.Script && (slices.Contains(all, wholeEnvironment) || slices.Contains(all, native("process.env")[0])) {
		return union(foreign, in.mark(variableKind, pdk.Any))
	}
	return foreign
}

// handOver is for what unknown code gets, which may call any function in it.
func (in *interpreter) handOver(v value) {
	all := in.reachable(v)
	in.release(all)
	for _, a := range all {
		if a.kind == functionKind {
			in.callFunction(a.function, anyArguments)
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
