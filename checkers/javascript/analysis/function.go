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
		switch f := in.written[i]; {
		case f.ranIn == in.pass:
		case in.callsAll:
			in.callFunction(f, anyArguments)
		default:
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
