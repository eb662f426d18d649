package analysis

import (
	"maps"
	"slices"
	"strings"

	"cchost/checkers/python/syntax"
)

// A call is the arguments of one.
type call struct {
	node       *syntax.Node
	positional []value
	keywords   []keyword
	// isOpen says that a star brings in more, whose places are not known.
	isOpen bool
	more   value
	// params names the parameters of the routine that is called.
	params []string
}

type keyword struct {
	name  string
	value value
}

// A routine is a function or method of the library whose result or effects are followed.
type routine struct {
	// params names those that it understands, in order. "..." stands for any number of positional ones.
	params string
	run    func(*analyzer, *call) value
}

// routines holds them by their dotted names. It is filled in init, since they call each other.
var routines = map[string]routine{}

// beyondProof names those that are followed only for their dangers.
var beyondProof = map[string]bool{}

func init() {
	for names := range dangerRoutines() {
		maps.Copy(beyondProof, set(names))
	}
	for _, table := range []map[string]routine{collectionRoutines(), pathRoutines(), fileRoutines(), dangerRoutines()} {
		for names, r := range table {
			for name := range strings.FieldsSeq(names) {
				routines[name] = r
			}
		}
	}
}

func (c *call) at(i int) value { return c.atOr(i, nil) }

func (c *call) atOr(i int, otherwise value) value {
	if i < len(c.positional) {
		return c.positional[i]
	}
	return otherwise
}

func (c *call) hasKeyword(name string) bool {
	return slices.ContainsFunc(c.keywords, func(k keyword) bool { return k.name == name })
}

func (c *call) keyword(name string) value {
	for _, k := range c.keywords {
		if k.name == name {
			return k.value
		}
	}
	return nil
}

// has reports whether a parameter is surely given.
func (c *call) has(param string) bool {
	at := slices.Index(c.params, param)
	isPositional := at >= 0 && at < len(c.positional) && !slices.Contains(c.params[:at], "...")
	return isPositional || c.hasKeyword(param)
}

// arg returns the argument for a parameter, or else its default.
func (c *call) arg(param string, byDefault value) value {
	switch {
	case c.hasKeyword(param):
		return c.keyword(param)
	case c.has(param):
		return c.positional[slices.Index(c.params, param)]
	case c.isOpen:
		return data
	}
	return byDefault
}

// first returns the argument for the first parameter.
func (c *call) first() value { return c.arg(c.params[0], nil) }

// fits sets the parameters, and reports whether each argument has one.
func (c *call) fits(params string) bool {
	c.params = strings.Fields(params)
	tooMany := len(c.positional) > len(c.params) && !slices.Contains(c.params, "...")
	isUnknown := func(k keyword) bool { return !slices.Contains(c.params, k.name) }
	return !c.isOpen && !tooMany && !slices.ContainsFunc(c.keywords, isUnknown)
}

// forAll calls a function for each argument. It returns data.
func (c *call) forAll(f func(value) value) value {
	for _, v := range c.positional {
		f(v)
	}
	for _, k := range c.keywords {
		f(k.value)
	}
	return f(c.more)
}

// on returns the call of a method as that of a function, whose first argument is the receiver.
func (c *call) on(receiver atom) *call {
	bound := *c
	bound.positional = slices.Concat([]value{{receiver}}, c.positional)
	return &bound
}

func (a *analyzer) arguments(n *syntax.Node, args []*syntax.Node) *call {
	c := &call{node: n}
	for _, arg := range args {
		switch {
		case arg.Kind == syntax.Keyword:
			c.keywords = append(c.keywords, keyword{arg.Text, a.eval(arg.Kids[0])})
		case arg.Kind == syntax.Star && arg.Text == "**":
			b := a.boxAt(arg, "dict")
			a.look(a.update(b, a.eval(arg.Kids[0])))
			a.look(b.items) // the keys become names, which a TypeError quotes
			c.isOpen, c.more = true, a.join(c.more, b.values)
		case arg.Kind == syntax.Star:
			c.isOpen, c.more = true, a.join(c.more, a.items(a.eval(arg.Kids[0])))
		case c.isOpen:
			c.more = a.join(c.more, a.eval(arg))
		default:
			c.positional = append(c.positional, a.eval(arg))
		}
	}
	return c
}

func (a *analyzer) call(n *syntax.Node) value {
	callee := n.Kids[0]
	isMethod := callee.Kind == syntax.Attribute
	if isMethod {
		callee = callee.Kids[0]
	}
	v := a.eval(callee)
	c := a.arguments(n, n.Kids[1:])
	if a.line = n.Line; !isMethod {
		return a.apply(v, c)
	}
	return a.each(v, func(x atom) value { return a.method(x, n.Kids[0].Text, c) })
}

func (a *analyzer) apply(callee value, c *call) value {
	return a.each(callee, func(x atom) value {
		switch x.sort {
		case functionSort:
			return a.invoke(x.function, c)
		case nameSort:
			return a.callNamed(x.text, c)
		default:
			a.unproved("a call of a computed function")
			return c.forAll(a.escape)
		}
	})
}

func (a *analyzer) callNamed(name string, c *call) value {
	r, isFollowed := routines[name]
	if beyondProof[name] {
		a.unproved(name)
	}
	switch {
	case isFollowed && c.fits(r.params):
		return r.run(a, c)
	case lookers[name] && !slices.ContainsFunc(c.keywords, func(k keyword) bool { return !k.value.isPlain() }):
		return c.forAll(a.look)
	case pure[name]:
		return c.forAll(a.escape)
	case isFollowed:
		a.unproved("these arguments of " + name)
		return r.run(a, c)
	}
	return a.callForeign(name, c)
}

func (a *analyzer) method(x atom, name string, c *call) value {
	switch {
	case x.sort == nameSort && !pure[x.text]:
		return a.apply(a.member(x.text, name), c)
	case x.sort == environSort:
		return a.environMethod(name, c)
	case x.sort == boxSort:
		if result, isFollowed := a.boxMethod(x.box, name, c); isFollowed {
			return result
		}
	case x.sort == textSort:
		if result, isFollowed := a.textMethod(x.text, name, c); isFollowed {
			return result
		}
	}
	isHarmless := isHarmlessCall(name, c)
	if _, ofPaths := routines[pathClass+"."+name]; ofPaths && (x.sort == pathSort || x.sort == dataSort && !isHarmless) {
		return a.callNamed(pathClass+"."+name, c.on(x))
	}
	if !isHarmless {
		if a.unproved("the method " + name); opensUp(x, name) {
			a.doubtReflection()
		}
		if !a.isScript {
			a.findStatements(name, c)
			a.findFiles("", name, c)
		}
	}
	a.escape(value{x})
	return c.forAll(a.escape)
}

// isHarmlessCall reports whether a call of a method is harmless, whatever data it is made on.
func isHarmlessCall(method string, c *call) bool {
	switch method {
	case "replace": // with one argument it renames a path
		return !c.isOpen && len(c.positional) != 1 && !c.hasKeyword("target")
	case "copy": // with one it copies a path's file
		return c.fits("")
	}
	return methods[method]
}
