package analysis

import "cchost/pdk"

// collectionRoutines are the builtins through which paths commonly pass. Most are also pure.
func collectionRoutines() map[string]routine {
	return map[string]routine{
		"list tuple set frozenset reversed iter": {"iterable", func(a *analyzer, c *call) value { return a.bag(c.node, a.items(c.first())) }},

		"next":      {"iterator default", func(a *analyzer, c *call) value { return a.join(a.items(c.first()), c.at(1)) }},
		"sorted":    {"iterable key reverse", (*analyzer).sorted},
		"min max":   {"... key default", (*analyzer).extreme},
		"enumerate": {"iterable start", (*analyzer).enumerate},
		"zip":       {"... strict", (*analyzer).zip},
		"map":       {"function iterable", (*analyzer).mapOver},
		"filter":    {"key iterable", (*analyzer).filter},
		"range":     {"...", (*analyzer).count},
		"dict":      {"mapping", (*analyzer).copyDict},
		"str":       {"object", func(a *analyzer, c *call) value { return texts(a.spellings(c.arg("object", text("")))) }},
		"print":     {"... sep end file flush", (*analyzer).print},
		// With "default" it would hand on what is within the object.
		"json.dump json.dumps": {"obj fp indent sort_keys ensure_ascii separators", func(a *analyzer, c *call) value { return c.forAll(a.look) }},
		// A "memo" would be given the __dict__ of each object.
		"copy.copy copy.deepcopy": {"x", escapeArguments},

		"shlex.split":                         {"s", (*analyzer).splitCommand},
		"isinstance":                          {"object class", func(*analyzer, *call) value { return data }},
		"functools.cache functools.lru_cache": {"maxsize typed", (*analyzer).memoise},
		"bool len":                            {"object", func(*analyzer, *call) value { return data }},
		"type":                                {"object", func(*analyzer, *call) value { return value{{sort: classSort}} }},
	}
}

// callKey is for a function by which items are compared or chosen.
func (a *analyzer) callKey(c *call, items value) {
	a.look(a.callBack(c, c.arg("key", none), items))
}

// callBack returns what a function that the library calls makes of items.
func (a *analyzer) callBack(c *call, callee, items value) value {
	return a.each(callee, func(f atom) value {
		switch f {
		case none[0]:
			return items
		case data[0]: // such as d.get
			return a.escape(items)
		}
		return a.apply(value{f}, &call{node: c.node, positional: []value{items}})
	})
}

func (a *analyzer) sorted(c *call) value {
	items := a.items(c.first())
	a.callKey(c, items)
	return a.bag(c.node, items)
}

func (a *analyzer) extreme(c *call) (items value) {
	for _, v := range c.positional {
		items = a.join(items, v)
	}
	if len(c.positional) == 1 {
		items = a.items(items)
	}
	a.callKey(c, items)
	return a.join(items, c.keyword("default"))
}

func (a *analyzer) enumerate(c *call) value {
	index := data
	if _, isNatural := position(c.arg("start", literal("0"))); isNatural {
		index = literal(pdk.Number)
	}
	return a.bag(c.node, a.row(c.node, index, a.items(c.first())))
}

func (a *analyzer) zip(c *call) value {
	columns := make([]value, len(c.positional))
	for i, v := range c.positional {
		columns[i] = a.items(v)
	}
	return a.bag(c.node, a.row(c.node, columns...))
}

func (a *analyzer) mapOver(c *call) value {
	return a.bag(c.node, a.callBack(c, c.first(), a.items(c.at(1))))
}

func (a *analyzer) filter(c *call) value {
	items := a.items(c.at(1))
	a.callKey(c, items)
	return a.bag(c.node, items)
}

func (a *analyzer) count(c *call) value {
	_, startIsNatural := position(c.at(0))
	if c.forAll(a.look); len(c.positional) == 1 || len(c.positional) == 2 && startIsNatural {
		return a.bag(c.node, literal(pdk.Number))
	}
	return data
}

func (a *analyzer) copyDict(c *call) value {
	if len(c.keywords) > 0 { // each is an entry
		return c.forAll(a.escape)
	}
	b := a.boxAt(c.node, "dict")
	return a.join(b.value(), a.update(b, c.first()))
}

// memoise is a decorator that changes nothing that matters here. With settings, it returns the decorator.
func (a *analyzer) memoise(c *call) value {
	return a.each(c.arg("maxsize", none), func(x atom) value {
		if x.sort == literalSort {
			return named("functools.cache")
		}
		if x.sort != functionSort { // two calls of list would then make the same one
			a.unproved("a cache of the library's function")
		}
		return value{x}
	})
}

func (a *analyzer) print(c *call) value {
	a.isPrinting = true
	c.forAll(a.look)
	a.isPrinting = false
	a.escape(c.keyword("file"))
	return none
}
