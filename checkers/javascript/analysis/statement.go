package analysis

import (
	"github.com/tdewolff/parse/v2/js"
)

// run evaluates statements. Since a cell holds all that it ever holds, their order and their loops do not matter.
func (in *interpreter) run(list []js.IStmt) {
	narrowings := len(in.narrowings)
	for _, statement := range list {
		in.statement(statement)
		if guard, ok := statement.(*js.IfStmt); ok && jumps(guard.Body) {
			if in.Script && !mayBeFalse(in.follow(guard.Cond)) {
				break
			}
			in.narrow(guard.Cond, false)
		}
	}
	in.narrowings = in.narrowings[:narrowings]
}

func mayBeFalse(v value) bool {
	_, may := v.truth()
	return may
}

// jumps reports a statement after which the next one of the list is not reached.
func jumps(statement js.IStmt) bool {
	switch s := statement.(type) {
	case *js.ReturnStmt, *js.ThrowStmt:
		return true
	case *js.BranchStmt:
		return s.Label == nil
	case *js.BlockStmt:
		return len(s.List) > 0 && jumps(s.List[len(s.List)-1])
	}
	return false
}

// ways tells which branches of a test count. The proof takes both, so that it looks at all the code.
func (in *interpreter) ways(test value) (mayBeTrue, mayBeFalse bool) {
	if !in.Script {
		return true, true
	}
	return test.truth()
}

func (in *interpreter) block(b *js.BlockStmt) {
	if b == nil {
		return
	}
	if in.enter(b) {
		in.declareBlock(b.List)
	}
	in.refuseFunctions(b.List)
	in.run(b.List)
	in.leave()
}

// refuseFunctions is for a block: whether its functions are seen outside it depends on strict mode.
func (in *interpreter) refuseFunctions(list []js.IStmt) {
	for _, statement := range list {
		if _, ok := statement.(*js.FuncDecl); ok {
			in.doubt("a function that is declared in a block")
		}
	}
}

func (in *interpreter) statement(statement js.IStmt) {
	in.descend()
	defer in.ascend()
	switch s := statement.(type) {
	case nil, *js.EmptyStmt, *js.Comment, *js.DirectivePrologueStmt, *js.BranchStmt:
	case *js.ExprStmt:
		if v := in.follow(s.Value); in.result == &in.outermost {
			in.last, in.completions = v, union(in.completions, v.without(atom.isPrimitive))
		}
	case *js.VarDecl:
		in.declaration(s)
	case *js.FuncDecl:
		if in.name(s.Name); s.Generator {
			in.doubt("a generator")
		}
	case *js.BlockStmt:
		in.block(s)
	case *js.IfStmt:
		in.branch(s.Cond, func() { in.statement(s.Body) }, func() { in.statement(s.Else) })
	case *js.WhileStmt:
		in.eval(s.Cond)
		in.statement(s.Body)
	case *js.DoWhileStmt:
		in.statement(s.Body)
		in.eval(s.Cond)
	case *js.ForStmt:
		in.forLoop(s)
	case *js.ForInStmt:
		in.forEach(s, s.Init, s.Body, func() value { return in.inheritedNames(in.follow(s.Value)) })
	case *js.ForOfStmt:
		in.forEach(s, s.Init, s.Body, func() value { return in.iterate(in.eval(s.Value), s.Await) })
	case *js.SwitchStmt:
		in.switchStatement(s)
	case *js.TryStmt:
		in.tryStatement(s)
	case *js.ReturnStmt:
		in.add(in.result, in.eval(s.Value))
	case *js.ThrowStmt:
		in.throw(in.eval(s.Value))
	case *js.LabelledStmt:
		in.labelled(s)
	case *js.ImportStmt:
		in.importStatement(s)
	default:
		in.unprovedStatement(statement)
	}
}

// unprovedStatement looks for dangers in a statement that the proof does not accept.
func (in *interpreter) unprovedStatement(statement js.IStmt) {
	in.doubt("a statement of this kind")
	switch s := statement.(type) {
	case *js.ClassDecl:
		in.bind(s.Name, in.eval(s))
	case *js.WithStmt:
		in.lose("changes the meaning of names with a with statement")
		in.eval(s.Cond)
		in.statement(s.Body)
	case *js.ExportStmt:
		if s.Module != nil {
			in.module(unquote(s.Module[1 : len(s.Module)-1]))
		}
		if declaration, ok := s.Decl.(js.IStmt); ok && !s.Default {
			in.statement(declaration)
		} else {
			in.eval(s.Decl)
		}
	}
}

func (in *interpreter) declaration(s *js.VarDecl) {
	for _, element := range s.List {
		in.bind(element.Binding, in.follow(element.Default))
	}
}

// branch evaluates a test and what depends on it.
func (in *interpreter) branch(test js.IExpr, ifTrue, ifFalse func()) {
	mayBeTrue, mayBeFalse := in.ways(in.follow(test))
	if mayBeTrue {
		in.assuming(test, true, ifTrue)
	}
	if mayBeFalse {
		in.assuming(test, false, ifFalse)
	}
}

func (in *interpreter) forLoop(s *js.ForStmt) {
	start := asStatement(s.Init)
	if in.enter(s) {
		in.declareBlock([]js.IStmt{start})
	}
	if start != nil {
		in.statement(start)
	} else {
		in.eval(s.Init)
	}
	in.eval(s.Cond)
	in.block(s.Body)
	in.eval(s.Post)
	in.leave()
}

func (in *interpreter) forEach(loop js.IStmt, target js.IExpr, body *js.BlockStmt, items func() value) {
	if in.enter(loop) {
		in.declareBlock([]js.IStmt{asStatement(target)})
	}
	if declaration, ok := target.(*js.VarDecl); ok && len(declaration.List) == 1 {
		in.bindElement(declaration.List[0], items())
	} else {
		in.assign(target, items())
	}
	in.block(body)
	in.leave()
}

// inheritedNames returns the keys that for-in yields, which include those of the prototypes.
func (in *interpreter) inheritedNames(v value) value {
	if v.may(func(a atom) bool { return a.isObject() && len(a.object.any.value) > 0 }) {
		return anyText
	}
	return in.names(v)
}

func (in *interpreter) iterate(v value, awaits bool) value {
	if !awaits {
		return in.elements(v)
	}
	items := in.awaited(in.elements(v.without(isStream)))
	if v.may(isStream) {
		return union(items, data)
	}
	return items
}

func (in *interpreter) switchStatement(s *js.SwitchStmt) {
	subject := in.eval(s.Init)
	if in.enter(s) {
		for _, clause := range s.List {
			in.declareBlock(clause.List)
		}
	}
	fallsThrough := false
	for _, clause := range s.List {
		mayMatch, _ := in.ways(equal(subject, in.eval(clause.Cond)))
		if mayMatch || fallsThrough || clause.Cond == nil {
			in.refuseFunctions(clause.List)
			in.run(clause.List)
			fallsThrough = !jumps(&js.BlockStmt{List: clause.List})
		}
	}
	in.leave()
}

func (in *interpreter) tryStatement(s *js.TryStmt) {
	in.block(s.Body)
	if in.enter(s) {
		eachDeclared(nil, s.Binding, func(name string) { in.scope.declare(name).reassigned = true })
	}
	in.bind(s.Binding, in.caught())
	in.block(s.Catch)
	in.leave()
	in.block(s.Finally)
}

// throw shows the value too, as Node does if nothing catches it.
func (in *interpreter) throw(v value) {
	in.show(v)
	in.add(&in.thrown, v)
}

func (in *interpreter) caught() value { return union(data, in.thrown.value) }

func (in *interpreter) labelled(s *js.LabelledStmt) {
	switch s.Value.(type) {
	case *js.ForStmt, *js.ForInStmt, *js.ForOfStmt, *js.WhileStmt:
	default:
		in.doubt("a label on what is no loop")
	}
	in.statement(s.Value)
}
