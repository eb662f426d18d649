package analysis

import (
	"github.com/tdewolff/parse/v2/js"
)

// A function is one of the program's own. All its calls share its variables.
type function struct {
	async      bool
	parameters *js.Params
	body       *js.BlockStmt
	// scope is where it was written.
	scope, parameterScope *scope
	result                cell
	running               bool
	// ranIn is the last pass that evaluated its body.
	ranIn int
}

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

func (in *interpreter) closure(node any, async bool, parameters *js.Params, body *js.BlockStmt) value {
	f := in.functions[node]
	if f == nil {
		f = &function{async: async, parameters: parameters, body: body, scope: in.scope}
		in.functions[node], in.written = f, append(in.written, f)
	}
	return value{{kind: functionKind, function: f}}
}

func (in *interpreter) functionExpression(e *js.FuncDecl) value {
	if e.Generator {
		in.doubt("a generator")
	}
	in.enter(e)
	defer in.leave()
	f := in.closure(e, e.Async, &e.Params, &e.Body)
	if e.Name != nil {
		in.add(&in.scope.declare(in.name(e.Name)).cell, f)
	}
	return f
}

func (in *interpreter) callFunction(f *function, args arguments) value {
	in.descend()
	defer in.ascend()
	caller := in.frame
	in.frame = frame{scope: f.scope, result: &f.result}
	if in.enter(f.parameters) {
		f.parameterScope = in.scope
		eachDeclared(f.parameters.List, f.parameters.Rest, func(name string) { in.scope.declare(name) })
	}
	wasRunning, before := f.running, in.changes
	f.running = true
	for i, parameter := range f.parameters.List {
		if wasRunning { // the call that is running evaluates the default, which may itself be this call
			parameter.Default = nil
		}
		in.bindElement(parameter, args.at(i))
	}
	if f.parameters.Rest != nil {
		in.bind(f.parameters.Rest, in.collection(site{node: f}, arrayClass, args.from(len(f.parameters.List))))
	}
	if !wasRunning && (f.ranIn != in.pass || in.changes != before) {
		f.ranIn = in.pass
		in.functionBody(f.body)
	}
	f.running, in.frame = wasRunning, caller
	if f.async {
		return in.promise(site{node: f, role: "result"}, f.result.value)
	}
	return f.result.value
}

// callTheRest looks at the functions that nothing calls, since even there V8 must read the text as the parser does.
func (in *interpreter) callTheRest() {
	for i := 0; i < len(in.written); i++ { // the list grows meanwhile
		if f := in.written[i]; f.ranIn != in.pass {
			in.callFunction(f, given(make([]value, len(f.parameters.List))...))
		}
	}
}

func (in *interpreter) functionBody(body *js.BlockStmt) {
	if in.enter(body) {
		in.hoist(body.List...)
		in.declareBlock(body.List)
	}
	if in.run(body.List); !jumps(body) {
		in.add(in.result, undefined)
	}
}

func (in *interpreter) promise(s site, result value) value {
	o := in.objectAt(s, promiseClass)
	in.add(&o.items, in.awaited(result))
	return o.value()
}

// awaited returns what a promise of v yields.
func (in *interpreter) awaited(v value) (result value) {
	for _, a := range v {
		switch {
		case a.isObject() && a.object.class == promiseClass:
			result = union(result, a.object.items.value)
			continue
		case a.isObject() && len(in.stored(a.object, "then").without(atom.isPrimitive)) > 0:
			in.doubt("what may have a method called then")
		}
		result = union(result, value{a})
	}
	return result
}
