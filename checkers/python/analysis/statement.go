package analysis

import (
	"slices"

	"cchost/checkers/python/syntax"
)

func (a *analyzer) block(n *syntax.Node) {
	defer a.widenFrom(len(a.narrowed))
	for _, statement := range n.Kids {
		a.run(statement)
	}
}

func (a *analyzer) run(n *syntax.Node) {
	if !a.step(n) {
		return
	}
	switch n.Kind {
	case syntax.Assign:
		v := a.eval(n.Last())
		for _, target := range n.Leading() {
			a.assign(target, v)
		}
	case syntax.AugAssign:
		a.augment(n)
	case syntax.AnnAssign:
		if n.Last() != nil {
			a.assign(n.Kids[0], a.eval(n.Last()))
		} else if n.Kids[0].Kind != syntax.Target {
			a.eval(n.Kids[0])
		}
		a.eval(n.Kids[1])
	case syntax.Delete:
		a.delete(n)
	case syntax.Return:
		a.give(a.eval(n.Kids[0]))
	case syntax.Raise:
		a.escape(a.join(a.eval(n.Kids[0]), a.eval(n.Kids[1])))
	case syntax.Assert:
		a.eval(n.Kids[0])
		a.escape(a.eval(n.Kids[1]))
	case syntax.Jump, syntax.Declare:
	case syntax.Import, syntax.From:
		a.importAll(n)
	case syntax.If:
		a.conditional(n)
	case syntax.While, syntax.For:
		a.loop(n)
	case syntax.With:
		a.with(n)
	case syntax.Try:
		a.try(n)
	case syntax.Def:
		a.define(n)
	case syntax.Class:
		a.class(n)
	case syntax.Match:
		a.match(n)
	case syntax.Async, syntax.Generic:
		a.unproved("asynchronous or generic code")
		a.run(n.Kids[0])
	case syntax.TypeAlias:
		a.unproved("a type alias")
	default:
		a.eval(n)
	}
}

func (a *analyzer) assign(target *syntax.Node, v value) {
	switch target.Kind {
	case syntax.Target:
		a.bind(target, v)
	case syntax.Subscript:
		a.storeAt(target, v)
	case syntax.Tuple, syntax.List:
		a.unpack(target, v)
	case syntax.Star:
		a.assign(target.Kids[0], a.bag(target, v))
	default:
		a.unproved("an assignment to an attribute")
		a.eval(target.Kids[0])
		a.escape(v)
		a.setAttribute(target.Text, v)
	}
}

func (a *analyzer) unpack(targets *syntax.Node, v value) {
	isShifted := false
	for i, target := range targets.Kids {
		if isShifted = isShifted || target.Kind == syntax.Star; isShifted {
			a.assign(target, a.items(v))
		} else {
			a.assign(target, a.slot(v, i))
		}
	}
}

// augment minds that an operator such as += changes a collection in place.
func (a *analyzer) augment(n *syntax.Node) {
	left, right := a.eval(n.Kids[0]), a.eval(n.Kids[1])
	a.assign(n.Kids[0], a.each(left, func(x atom) value {
		switch {
		case x.sort == boxSort && n.Text == "+" && !x.box.isDict:
			a.store(x.box, a.items(right), nil)
			return value{x} // a tuple is new, but holds no more than that
		case x.isPlain() && x.sort != dataSort && a.loops == 0:
			return a.binary(n, value{x}, right)
		}
		return a.escape(a.join(value{x}, right))
	}))
}

func (a *analyzer) delete(n *syntax.Node) {
	for _, target := range n.Kids {
		switch target.Kind {
		case syntax.Target:
			a.unbind(target)
		case syntax.Tuple, syntax.List:
			a.delete(target)
		default:
			a.assign(target, nil)
		}
	}
}

func (a *analyzer) importAll(n *syntax.Node) {
	for _, alias := range n.Kids {
		module := alias.Text
		if n.Kind == syntax.From {
			module = n.Text
		}
		if !modules[module] {
			a.unproved("the module " + module)
		}
		switch target := alias.Kids[0]; {
		case target == nil:
			a.unproved("an import of *")
			if !slices.Contains(a.starred, module) {
				a.starred = append(a.starred, module)
			}
		case n.Kind == syntax.From:
			a.bind(target, a.member(module, alias.Text))
		case alias.Kind == syntax.Package:
			a.bind(target, named(target.Text))
		default:
			a.bind(target, named(module))
		}
	}
}

func (a *analyzer) conditional(n *syntax.Node) {
	test := a.eval(n.Kids[0])
	r := a.enter(n)
	for i, outcome := range []bool{true, false} {
		if a.mayBe(test, outcome) {
			mark := len(a.narrowed)
			a.narrow(n.Kids[0], outcome)
			a.block(n.Kids[1+i])
			a.widenFrom(mark)
			r.rewind()
		}
	}
	if r.blur(); leaves(n.Kids[1]) && len(n.Kids[2].Kids) == 0 {
		a.narrow(n.Kids[0], false)
	}
}

// leaves reports whether a block surely does not go on to the statement after it.
func leaves(block *syntax.Node) bool {
	last := block.Last()
	return last.Kind == syntax.Return || last.Kind == syntax.Jump && last.Text != "pass"
}

func (a *analyzer) loop(n *syntax.Node) {
	var items value
	if n.Kind == syntax.For {
		items = a.items(a.eval(n.Kids[1]))
	}
	r := a.enter(n)
	a.loops++
	if r.blur(); n.Kind == syntax.For {
		a.assign(n.Kids[0], items)
	} else {
		a.eval(n.Kids[0])
	}
	a.block(n.Kids[len(n.Kids)-2])
	a.loops--
	r.blur()
	a.block(n.Last())
	r.blur()
}

func (a *analyzer) with(n *syntax.Node) {
	r := a.enter(n)
	for _, item := range n.Leading() {
		// Of what can be proved, only data is a context manager.
		v := a.eval(item.Kids[0])
		if a.escape(v); item.Kids[1] != nil {
			a.assign(item.Kids[1], v)
		}
	}
	a.block(n.Last())
	r.blur() // it may swallow an exception
}

func (a *analyzer) try(n *syntax.Node) {
	r := a.enter(n)
	a.block(n.Kids[0])
	a.block(n.Kids[1])
	for _, handler := range n.Kids[3:] {
		r.blur()
		a.eval(handler.Kids[0])
		name := handler.Kids[1]
		if name != nil {
			a.bind(name, data)
		}
		if a.block(handler.Last()); name != nil {
			a.unbind(name)
		}
	}
	r.blur()
	a.block(n.Kids[2])
	r.blur()
}

// match is not proved, since a pattern can read any attribute.
func (a *analyzer) match(n *syntax.Node) {
	a.unproved("a match statement")
	a.escape(a.eval(n.Kids[0]))
	r := a.enter(n)
	for _, branch := range n.Kids[1:] {
		for _, target := range branch.Kids[0].Kids {
			a.bind(target, data)
		}
		a.eval(branch.Kids[1])
		a.block(branch.Last())
		r.blur()
	}
}

// class takes each method to be called, with any arguments.
func (a *analyzer) class(n *syntax.Node) {
	a.unproved("a class")
	a.arguments(n, slices.Concat(n.Kids[1].Kids, n.Kids[2].Kids))
	outer := a.scope
	if a.scopes[n] == nil {
		a.scopes[n] = a.newScope(outer, n.Last())
		a.scopes[n].isClass = true
	}
	a.scope = a.scopes[n]
	a.block(n.Last())
	a.scope = outer
	a.bind(n.Kids[0], data)
}
