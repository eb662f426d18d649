package analysis

import (
	"slices"
	"strconv"

	"cchost/checkers/python/syntax"
)

// A box is the contents of a collection.
type box struct {
	isDict bool
	// items is what iterating gives, and values what a dict's keys lead to.
	items, values value
	// slots holds the contents by position, or by the key at the same place in keys. They are all, unless the box is mixed.
	slots []value
	keys  []string
	mixed bool

	escaped bool
}

func (b *box) value() value { return value{{sort: boxSort, box: b}} }

// contents is what subscripting can give.
func (b *box) contents() value {
	if b.isDict {
		return b.values
	}
	return b.items
}

func (a *analyzer) boxAt(n *syntax.Node, role string) *box { return a.boxOf(site{node: n, role: role}) }

func (a *analyzer) boxOf(s site) *box {
	b := a.boxes[s]
	if b == nil {
		b = &box{isDict: s.role == "dict"}
		a.boxes[s] = b
	}
	return b
}

// bag makes a collection whose order is not known.
func (a *analyzer) bag(n *syntax.Node, items value) value {
	b := a.boxAt(n, "bag")
	a.store(b, items, nil)
	return b.value()
}

// row makes a sequence with the given elements.
func (a *analyzer) row(n *syntax.Node, elements ...value) value {
	b := a.boxOf(site{n, "row", len(elements)})
	for i, element := range elements {
		a.fill(b, i, element)
		a.add(b, element, nil)
	}
	return b.value()
}

func (a *analyzer) fill(b *box, slot int, v value) {
	if slot == len(b.slots) {
		b.slots, a.changed = append(b.slots, nil), true
	}
	a.grow(&b.slots[slot], v)
}

func (a *analyzer) add(b *box, items, values value) {
	if slices.ContainsFunc(items, func(x atom) bool { return x.sort == secretSort }) { // a set, a key or a search compares it unseen
		a.unproved("a secret in a collection")
	}
	a.grow(&b.items, items)
	if a.grow(&b.values, values); b.escaped {
		a.escape(items)
		a.escape(values)
	}
}

// store changes a box, after which nothing is known of what lies where.
func (a *analyzer) store(b *box, items, values value) {
	a.raise(&b.mixed)
	a.add(b, items, values)
}

func (a *analyzer) escapeBox(b *box) {
	if a.raise(&b.escaped) {
		a.store(b, a.join(b.items, data), a.join(b.values, data))
	}
}

// items returns what iterating over a value gives.
func (a *analyzer) items(v value) value {
	return a.each(v, func(x atom) value {
		switch x.sort {
		case boxSort:
			return x.box.items
		case environSort: // the names are no secret
			return data
		default:
			return a.escape(value{x})
		}
	})
}

// slot returns the element at a position of what iterating gives.
func (a *analyzer) slot(v value, at int) value {
	return a.each(v, func(x atom) value {
		switch {
		case x.sort != boxSort || x.box.mixed || x.box.isDict:
			return a.items(value{x})
		case at < len(x.box.slots):
			return x.box.slots[at]
		}
		return nil
	})
}

func (a *analyzer) sequence(n *syntax.Node) value {
	var items value
	elements, isOrdered := make([]value, len(n.Kids)), n.Kind != syntax.Set
	for i, kid := range n.Kids {
		if kid.Kind == syntax.Star {
			elements[i], isOrdered = a.items(a.eval(kid.Kids[0])), false
		} else {
			elements[i] = a.eval(kid)
		}
	}
	if isOrdered {
		return a.row(n, elements...)
	}
	for _, element := range elements {
		items = a.join(items, element)
	}
	return a.bag(n, items)
}

func (a *analyzer) dict(n *syntax.Node) value {
	b := a.boxAt(n, "dict")
	result := b.value()
	for _, entry := range n.Kids {
		first := a.eval(entry.Kids[0])
		if entry.Kind == syntax.Star {
			result = a.join(result, a.update(b, first))
			continue
		}
		v := a.eval(entry.Kids[1])
		key, isKnown := first.known(textSort)
		if !isKnown || len(b.keys) >= maxAtoms {
			a.store(b, first, v)
			continue
		}
		if !slices.Contains(b.keys, key) {
			b.keys = append(b.keys, key)
		}
		a.fill(b, slices.Index(b.keys, key), v)
		a.add(b, first, v)
	}
	return result
}

// update copies the entries of a mapping into a dict. It returns the environment if that is among the sources.
func (a *analyzer) update(b *box, from value) (environ value) {
	for _, x := range from {
		switch {
		case x.sort == environSort:
			environ = value{x}
			a.store(b, data, data)
		case x.sort == boxSort && x.box.isDict:
			a.store(b, x.box.items, x.box.values)
		default:
			a.store(b, a.escape(value{x}), data)
		}
	}
	return environ
}

// lookUp returns what an index or a key leads to in a box.
func (a *analyzer) lookUp(b *box, index value) value {
	if b.mixed {
		return b.contents()
	}
	return a.each(index, func(x atom) value {
		if key, isKnown := (value{x}).known(textSort); isKnown && b.isDict {
			if slot := slices.Index(b.keys, key); slot >= 0 {
				return b.slots[slot]
			}
			return nil
		}
		if at, isKnown := position(value{x}); isKnown && !b.isDict {
			return a.slot(b.value(), at)
		}
		return b.contents()
	})
}

// position returns the number that a value surely is. No literal is negative.
func position(v value) (int, bool) {
	digits, _ := v.known(literalSort)
	at, err := strconv.Atoi(digits)
	return at, err == nil
}

func (a *analyzer) subscript(n *syntax.Node) value {
	whole := a.eval(n.Kids[0])
	if n.Kids[1].Kind == syntax.Slice {
		return a.slice(n.Kids[1], whole)
	}
	index := a.eval(n.Kids[1])
	a.escape(index) // a KeyError keeps it
	return a.each(whole, func(x atom) value {
		switch {
		case x.sort == boxSort:
			return a.lookUp(x.box, index)
		case x.sort == environSort:
			return a.getenv(index)
		case x.sort == nameSort && isService(x.text): // such as a client's database
			return a.join(a.escape(value{x}), value{x})
		}
		return a.escape(value{x})
	})
}

func (a *analyzer) slice(n *syntax.Node, whole value) value {
	lower := a.eval(n.Kids[0])
	a.escape(a.join(lower, a.join(a.eval(n.Kids[1]), a.eval(n.Kids[2]))))
	from, isTail := position(lower)
	isTail = isTail && n.Kids[1] == nil && n.Kids[2] == nil && len(whole) == 1
	return a.each(whole, func(x atom) value {
		switch {
		case x.sort != boxSort || x.box.isDict:
			return a.escape(value{x})
		case isTail && !x.box.mixed:
			return a.row(n, x.box.slots[min(from, len(x.box.slots)):]...)
		}
		return a.bag(n, x.box.items)
	})
}

// storeAt is for a subscript that is assigned or deleted.
func (a *analyzer) storeAt(n *syntax.Node, v value) {
	whole, index := a.eval(n.Kids[0]), a.eval(n.Kids[1])
	a.escape(index)
	for _, x := range whole {
		switch {
		case x.sort == environSort:
			a.unproved("a change to the environment")
		case x.sort == boxSort && x.box.isDict:
			a.store(x.box, index, v)
		case x.sort == boxSort && n.Kids[1].Kind == syntax.Slice:
			a.store(x.box, a.items(v), nil)
		case x.sort == boxSort:
			a.store(x.box, v, nil)
		default:
			a.escape(a.join(value{x}, v))
		}
	}
}

// boxMethod follows the common methods of collections. It reports false for any other call.
func (a *analyzer) boxMethod(b *box, method string, c *call) (value, bool) {
	if method == "sort" && c.fits("key reverse") {
		a.callKey(c, b.items)
		a.store(b, nil, nil)
		return none, true
	}
	if len(c.keywords) > 0 || c.isOpen {
		return nil, false
	}
	if b.isDict {
		return a.dictMethod(b, method, c)
	}
	switch method {
	case "append", "add":
		a.store(b, c.at(0), nil)
	case "insert":
		a.store(b, c.at(1), nil)
	case "extend":
		a.store(b, a.items(c.at(0)), nil)
	case "reverse", "clear", "remove", "discard":
		a.escape(c.at(0)) // a KeyError keeps it
		a.store(b, nil, nil)
	case "pop":
		a.store(b, nil, nil)
		return b.items, true
	case "copy":
		return a.bag(c.node, b.items), true
	default:
		return nil, false
	}
	return none, true
}

func (a *analyzer) dictMethod(b *box, method string, c *call) (value, bool) {
	switch method {
	case "keys": // a view shows later changes, which the next pass copies
		return a.bag(c.node, b.items), true
	case "values":
		return a.bag(c.node, b.values), true
	case "items":
		return a.bag(c.node, a.row(c.node, b.items, b.values)), true
	case "get":
		a.look(c.at(0))
		return a.join(a.lookUp(b, c.at(0)), c.atOr(1, none)), true
	case "setdefault":
		a.store(b, c.at(0), c.atOr(1, none))
		return b.values, true
	}
	return nil, false
}
