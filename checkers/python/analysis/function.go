package analysis

import (
	"slices"

	"cchost/checkers/python/syntax"
)

// A function is one that the code defines. Its calls are not told apart.
type function struct {
	node   *syntax.Node
	params []*syntax.Node
	scope  *scope
	// arguments and defaults go with params.
	arguments, defaults []value
	result              value
	// pass is the last one that has walked the body.
	pass    int
	escaped bool
}

func (a *analyzer) define(n *syntax.Node) {
	var decorators []value
	for _, decorator := range n.Kids[1].Kids {
		decorators = append(decorators, a.eval(decorator))
	}
	v := a.closure(n, n.Kids[2])
	a.eval(n.Kids[3])
	for i, decorator := range slices.Backward(decorators) {
		v = a.apply(decorator, &call{node: n.Kids[1].Kids[i], positional: []value{v}})
	}
	if a.scope.isClass {
		a.escape(v)
	}
	a.bind(n.Kids[0], v)
}

func (a *analyzer) closure(n, params *syntax.Node) value {
	if a.scopes[n] == nil {
		outer := a.scope
		for outer.isClass { // a method does not see the names of its class
			outer = outer.parent
		}
		s := a.newScope(outer, n.Last())
		for _, param := range params.Kids {
			s.declare(param.Kids[0].Text)
		}
		count := len(params.Kids)
		s.isDeferred = true
		s.function = &function{node: n, params: params.Kids, scope: s, arguments: make([]value, count), defaults: make([]value, count)}
		a.scopes[n] = s
	}
	f := a.scopes[n].function
	for i, param := range f.params {
		if a.eval(param.Kids[1]); param.Kids[2] != nil {
			a.grow(&f.defaults[i], a.eval(param.Kids[2]))
		}
	}
	return value{{sort: functionSort, function: f}}
}

func (a *analyzer) invoke(f *function, c *call) value {
	for i, param := range f.params {
		a.grow(&f.arguments[i], a.argumentFor(param, i, f.defaults[i], c))
	}
	a.walk(f)
	return f.result
}

// argumentFor returns what a call gives a parameter.
func (a *analyzer) argumentFor(param *syntax.Node, at int, byDefault value, c *call) value {
	name, isPositional := param.Kids[0].Text, param.Text == "" || param.Text == "/"
	switch {
	case param.Text == "*":
		items := c.more
		for _, v := range c.positional[min(at, len(c.positional)):] {
			items = a.join(items, v)
		}
		return a.bag(param, items)
	case param.Text == "**":
		b := a.boxAt(param, "dict")
		a.store(b, data, c.more)
		for _, k := range c.keywords {
			a.store(b, nil, k.value)
		}
		return b.value()
	case isPositional && at < len(c.positional):
		return c.positional[at]
	case param.Text != "/" && c.hasKeyword(name):
		return c.keyword(name)
	}
	return a.join(byDefault, c.more)
}

// walk goes through a function's body once in each pass.
func (a *analyzer) walk(f *function) {
	if f.pass == a.pass {
		return
	}
	if a.calls++; a.calls > maxCalls {
		a.work = maxWork
	}
	outer, line, loops := a.scope, a.line, a.loops
	f.pass, a.scope, a.loops = a.pass, f.scope, 0
	for _, v := range f.scope.variables {
		v.last = nil
	}
	for i, param := range f.params {
		a.bind(param.Kids[0], f.arguments[i])
	}
	if body := f.node.Last(); f.node.Kind == syntax.Lambda {
		a.give(a.eval(body))
	} else if a.block(body); body.Last().Kind != syntax.Return {
		a.give(none)
	}
	a.scope, a.line, a.loops = outer, line, loops
	a.calls--
}

// give is for what the current function returns.
func (a *analyzer) give(v value) {
	switch f := a.scope.function; {
	case f == nil:
	case a.scope.isGenerator:
		a.escape(v) // StopIteration holds it
		a.grow(&f.result, a.bag(f.node, nil))
	default:
		a.grow(&f.result, v)
	}
}

func (a *analyzer) yield(n *syntax.Node) value {
	v := a.eval(n.Kids[0])
	if n.Text == "from" {
		v = a.items(v)
	}
	if f := a.scope.function; f != nil {
		a.grow(&f.result, a.bag(f.node, v))
	}
	return data
}
