package analysis

import (
	"strings"

	"cchost/checkers/python/syntax"
)

// A variable is followed in two ways. Straight code sees what it was last given, and code that may run at any time sees all that it ever holds.
type variable struct {
	last, ever value
	// unbound is what the name means while the variable has no value: a builtin, or nothing.
	unbound value
	// isLoose says that it can change other than by a statement of its own scope.
	isLoose bool
}

// A scope is the module, a function, a class or a comprehension.
type scope struct {
	parent    *scope
	variables map[string]*variable
	// isDeferred says that its code does not run where it stands.
	isDeferred  bool
	isGenerator bool
	isClass     bool
	function    *function
}

// bindings calls a function for each node below n that belongs to the scope of n's own code, and has to do with its names.
func bindings(n *syntax.Node, visit func(*syntax.Node)) {
	if n == nil {
		return
	}
	kids := n.Kids
	switch n.Kind {
	case syntax.Target, syntax.Declare, syntax.Walrus, syntax.Yield:
		visit(n)
	case syntax.Def, syntax.Lambda, syntax.Class:
		kids = n.Leading()
	case syntax.Param, syntax.Clause:
		kids = kids[1:]
	default:
	}
	for _, kid := range kids {
		bindings(kid, visit)
	}
}

// newScope declares the variables that the given parts of the code bind.
func (a *analyzer) newScope(parent *scope, parts ...*syntax.Node) *scope {
	s := &scope{parent: parent, variables: map[string]*variable{}}
	for _, part := range parts {
		bindings(part, func(n *syntax.Node) {
			switch n.Kind {
			case syntax.Target:
				s.declare(n.Text)
			case syntax.Walrus:
				s.declare(n.Kids[0].Text).isLoose = true
			case syntax.Yield:
				s.isGenerator = true
			default:
				a.share(s, n)
			}
		})
	}
	return s
}

func (s *scope) declare(name string) *variable {
	if s.variables[name] == nil {
		v := &variable{}
		if s.parent == nil && isBuiltin(name) {
			v.unbound = named(name)
		}
		v.ever, v.last = v.unbound, v.unbound
		s.variables[name] = v
	}
	return s.variables[name]
}

// share handles "global" and "nonlocal".
func (a *analyzer) share(s *scope, declaration *syntax.Node) {
	if s.parent == nil {
		return
	}
	for _, name := range declaration.Kids {
		v, _ := s.parent.find(name.Text)
		if declaration.Text == "global" || v == nil {
			v = a.module.declare(name.Text)
		}
		a.raise(&v.isLoose)
		s.variables[name.Text] = v
	}
}

// find returns the variable that a name means, or nil, and whether its last value can be relied on.
func (s *scope) find(name string) (v *variable, isInStep bool) {
	for isInStep = true; s != nil; s = s.parent {
		if v := s.variables[name]; v != nil {
			return v, isInStep && !v.isLoose
		}
		isInStep = isInStep && !s.isDeferred
	}
	return nil, false
}

func (a *analyzer) read(name string) value {
	switch v, isInStep := a.scope.find(name); {
	case v == nil:
		return a.predefined(name)
	case isInStep:
		return v.last
	default:
		return v.ever
	}
}

func (a *analyzer) bind(target *syntax.Node, to value) {
	if strings.HasPrefix(target.Text, "__") {
		a.unproved(target.Text)
	}
	given := a.given[target]
	a.grow(&given, to)
	a.given[target] = given
	if a.scope.isClass && to.isPlain() {
		a.setAttribute(target.Text, to)
	}
	v, _ := a.scope.find(target.Text)
	a.grow(&v.ever, to)
	v.last = to
}

func (a *analyzer) unbind(target *syntax.Node) {
	v, _ := a.scope.find(target.Text)
	a.bind(target, v.unbound)
}

// A region is a statement through which control can take more than one way.
type region struct {
	*analyzer
	targets   []*syntax.Node
	variables []*variable
	before    []value
}

func (a *analyzer) enter(n *syntax.Node) region {
	targets, isKnown := a.targets[n]
	if !isKnown {
		bindings(n, func(n *syntax.Node) {
			if n.Kind == syntax.Target {
				targets = append(targets, n)
			}
		})
		a.targets[n] = targets
	}
	r := region{a, targets, make([]*variable, len(targets)), make([]value, len(targets))}
	for i, target := range targets {
		r.variables[i], _ = a.scope.find(target.Text)
		r.before[i] = r.variables[i].last
	}
	return r
}

// rewind gives the variables the values with which the region was entered.
func (r region) rewind() {
	for i, v := range r.variables {
		v.last = r.before[i]
	}
}

// blur gives the variables every value that they can have anywhere in the region.
func (r region) blur() {
	r.rewind()
	for i, v := range r.variables {
		v.last = r.join(v.last, r.given[r.targets[i]])
	}
}
