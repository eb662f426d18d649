package analysis

import (
	"slices"
	"strings"

	"cchost/checkers/python/syntax"
	"cchost/pdk"
)

// eval takes a part that is left out for None.
func (a *analyzer) eval(n *syntax.Node) value {
	if n == nil {
		return none
	}
	if !a.step(n) {
		return nil
	}
	switch n.Kind {
	case syntax.Name, syntax.Target:
		return a.read(n.Text)
	case syntax.Constant, syntax.Number:
		return constant(n.Text)
	case syntax.String:
		return text(ownText(n.Text))
	case syntax.Bytes:
		return data
	case syntax.FString:
		return a.formatted(n)
	case syntax.Tuple, syntax.List, syntax.Set:
		return a.sequence(n)
	case syntax.Dict:
		return a.dict(n)
	case syntax.Comp:
		return a.comprehension(n)
	case syntax.Attribute:
		return a.each(a.eval(n.Kids[0]), func(x atom) value { return a.attribute(x, n.Text) })
	case syntax.Subscript:
		return a.subscript(n)
	case syntax.Call:
		return a.call(n)
	case syntax.Unary:
		return a.unary(n)
	case syntax.Binary:
		return a.binary(n, a.eval(n.Kids[0]), a.eval(n.Kids[1]))
	case syntax.Logic:
		return a.logic(n)
	case syntax.Compare:
		return a.compare(n)
	case syntax.IfElse:
		a.eval(n.Kids[0])
		return a.join(a.eval(n.Kids[1]), a.eval(n.Kids[2]))
	case syntax.Lambda:
		return a.closure(n, n.Kids[0])
	case syntax.Walrus:
		v := a.eval(n.Kids[1])
		a.bind(n.Kids[0], v)
		return v
	case syntax.Yield:
		return a.yield(n)
	case syntax.Await:
		a.unproved("await")
		return a.eval(n.Kids[0])
	default: // a slice, or a star where Python takes none
		for _, kid := range n.Kids {
			a.escape(a.eval(kid))
		}
		return data
	}
}

// constant follows those that Python prints as they are written.
func constant(written string) value {
	if isDecimal(written) || written == "None" || written == "True" || written == "False" {
		return literal(written)
	}
	return data
}

func (a *analyzer) unary(n *syntax.Node) value {
	operand := a.eval(n.Kids[0])
	if n.Text != "not" {
		return a.escape(operand)
	}
	return truthValue(a.mayBe(operand, false), a.mayBe(operand, true))
}

func (a *analyzer) logic(n *syntax.Node) (result value) {
	for _, operand := range n.Kids {
		v := a.eval(operand)
		if !a.mayBe(v, n.Text == "and") {
			return v
		}
		result = a.join(result, v)
	}
	return result
}

func (a *analyzer) binary(n *syntax.Node, left, right value) value {
	if n.Text == "%" {
		return a.interpolate(left, right)
	}
	return a.each(left, func(x atom) value {
		return a.each(right, func(y atom) value {
			hasText := x.sort == textSort || y.sort == textSort
			hasPath := x.sort == pathSort || y.sort == pathSort
			switch {
			case n.Text == "+" && x.sort == boxSort && y.sort == boxSort:
				return a.concatenate(n, x.box, y.box, len(left) == 1 && len(right) == 1)
			case n.Text == "+" && hasText:
				return text(concat(a.spelling(x), a.spelling(y)))
			case n.Text == "/" && (hasText || hasPath):
				return a.paths(joinAll(a.names(value{x}), a.names(value{y})))
			}
			return a.escape(value{x, y})
		})
	})
}

func (a *analyzer) concatenate(n *syntax.Node, first, second *box, areAlone bool) value {
	isShort := len(first.slots)+len(second.slots) < maxAtoms
	if areAlone && isShort && !first.mixed && !second.mixed {
		return a.row(n, slices.Concat(first.slots, second.slots)...)
	}
	return a.bag(n, a.join(first.items, second.items))
}

func (a *analyzer) compare(n *syntax.Node) value {
	operands := make([]value, len(n.Kids))
	for i, kid := range n.Kids {
		operands[i] = a.eval(kid)
	}
	if n.Text == "is" || n.Text == "is not" {
		return data
	}
	for i, operand := range operands {
		// Whether a variable is set is no secret.
		if asksForName := i == 1 && (n.Text == "in" || n.Text == "not in"); !asksForName || !isEnviron(operand) {
			a.look(operand)
		}
	}
	return a.outcome(n.Text, operands[0], operands[1])
}

func (a *analyzer) comprehension(n *syntax.Node) value {
	clauses := make([]*syntax.Node, len(n.Kids)-1)
	targets := make([]*syntax.Node, len(clauses))
	for i, clause := range n.Kids[1:] {
		if clause.Kind == syntax.Async {
			a.unproved("asynchronous code")
			clause = clause.Kids[0]
		}
		clauses[i], targets[i] = clause, clause.Kids[0]
	}
	iterable, outer := a.eval(clauses[0].Kids[1]), a.scope
	if a.scopes[n] == nil {
		a.scopes[n] = a.newScope(outer, targets...)
		a.scopes[n].isDeferred = n.Text == "generator"
	}
	a.scope = a.scopes[n]
	defer func() { a.scope = outer }()
	defer a.widenFrom(len(a.narrowed))
	for i, clause := range clauses {
		if i > 0 {
			iterable = a.eval(clause.Kids[1])
		}
		a.blurScope()
		a.assign(clause.Kids[0], a.items(iterable))
		a.blurScope() // a later clause may bind the same name
		for _, test := range clause.Kids[2:] {
			if a.eval(test); i == len(clauses)-1 {
				a.narrow(test, true)
			}
		}
	}
	element := n.Kids[0]
	if element.Kind != syntax.Pair {
		return a.bag(n, a.eval(element))
	}
	b := a.boxAt(n, "dict")
	a.store(b, a.eval(element.Kids[0]), a.eval(element.Kids[1]))
	return b.value()
}

func (a *analyzer) blurScope() {
	for _, v := range a.scope.variables {
		v.last = v.ever
	}
}

func (a *analyzer) attribute(x atom, name string) value {
	switch {
	case x.sort == nameSort && !pure[x.text]:
		return a.member(x.text, name)
	case name == "__class__":
		return value{{sort: classSort}}
	case x.sort == classSort && name == "__name__":
		return data
	case x.sort == pathSort && name == "parent":
		return a.paths([]string{a.parent(x.text)})
	case x.sort == pathSort && name == "name" && pdk.Known(x.text) && x.text != ".":
		return text(baseName(x.text))
	case x.sort == textSort && name == "format" && pdk.Known(x.text) && !looksUp(x.text):
	case !fields[name] && !methods[name]:
		if opensUp(x, name) {
			a.doubtReflection()
		}
		if a.unproved("the attribute " + name); isModuleAlias(name) {
			return named(strings.TrimPrefix(name, "_"))
		} else if isEnvironAlias(name) {
			return value{{sort: environSort}}
		}
	}
	return a.join(a.escape(value{x}), a.attributes[name])
}

// setAttribute is for code that is not proved. All objects are taken for one.
func (a *analyzer) setAttribute(name string, v value) {
	all := a.attributes[name]
	a.grow(&all, v)
	a.attributes[name] = all
}

func isEnvironAlias(name string) bool { return name == "environ" || name == "environb" }

// isModuleAlias reports whether an attribute is most likely a module with effects, as in random._os.
func isModuleAlias(name string) bool {
	return slices.Contains([]string{"os", "sys", "shutil", "subprocess"}, strings.TrimPrefix(name, "_"))
}

// maxNameLength keeps a name from growing for ever in a loop.
const maxNameLength = 100

// member returns an attribute of a module, or of something else that is known by name.
func (a *analyzer) member(owner, name string) value {
	full := strings.TrimPrefix(owner+"."+name, "builtins.")
	switch full {
	case "sys.argv":
		return a.argv
	case "os.environ":
		return value{{sort: environSort}}
	case "os.sep", "os.path.sep":
		return text("/")
	case "sys.executable":
		return text(interpreter)
	}
	if _, isFollowed := routines[full]; isFollowed || pure[full] || modules[full] || exhibits[full] {
		return named(full)
	}
	if a.unproved(full); opensUp(named(owner)[0], name) {
		a.doubtReflection()
	}
	switch {
	case isEnvironAlias(name):
		return value{{sort: environSort}}
	case isModuleAlias(name):
		return named(strings.TrimPrefix(name, "_"))
	case strings.HasSuffix(owner, ".parse_args()") && a.options[name] != nil:
		return a.options[name]
	case len(full) > maxNameLength || a.pass > precisePasses && strings.Contains(full, "()"):
		return data
	}
	return named(full)
}

// predefined returns the value of a name that the code does not bind.
func (a *analyzer) predefined(name string) value {
	switch {
	case name == "__name__":
		return text("__main__")
	case name == "__file__" && a.code.File != "":
		return a.each(text(a.code.File), func(x atom) value { return texts(joinPath(workingFolder, x.text)) })
	}
	for _, module := range a.starred {
		if _, isFollowed := routines[module+"."+name]; isFollowed || name == "environ" {
			return a.member(module, name)
		}
	}
	return a.member("builtins", name)
}
