package analysis

import (
	"slices"
	"strconv"
	"strings"

	"cchost/checkers/internal/is"
)

// callMethod calls v[name](...).
func (in *interpreter) callMethod(v value, name key, c call) (result value) {
	isIndirect := is.OneOf(string(name), "call apply bind") && v.may(func(a atom) bool { return a.kind == opaqueKind || a.kind == inheritedKind })
	isComputed := (!name.isKnown() || name.isReflective()) && len(v.without(atom.isNative)) > 0
	if isIndirect || isComputed {
		in.lose(mayCompile)
	}
	var builtin value
	for _, a := range v {
		switch {
		case a.kind == nativeKind:
			result = union(result, in.invoke(in.member(value{a}, name), c))
		case a.isNothing():
			result = union(result, undefined) // through ?.
		case a.kind == functionKind:
			in.handOver(value{a})
			result = union(result, in.callUnknown("a member of a function", c))
		default:
			builtin = union(builtin, value{a})
			stored := in.overrides(a, name)
			if stored.may(atom.isData) || stored.may(atom.isOpaque) {
				in.doubt("a method that may have been replaced")
			}
			result = union(result, in.invoke(stored.where(atom.isCode), c))
		}
	}
	if len(builtin) == 0 {
		return result
	}
	in.findQuery(name, c)
	in.changeBunFile(builtin, name, c)
	return union(result, in.builtinMethod(builtin, string(name), c))
}

// overrides returns what the program may have stored in a method's place.
func (in *interpreter) overrides(a atom, name key) value {
	o := in.holder(a)
	if a.isOpaque() {
		o = &in.data
	}
	if o == nil {
		return nil
	}
	return in.stored(o, name).without(func(a atom) bool { return a.isObject() || a.isNothing() })
}

func (in *interpreter) builtinMethod(v value, name string, c call) value {
	list := listOfMethod(name)
	switch {
	case list == visitingMethods:
		return in.visit(v, name, c)
	case list == patternMethods:
		return union(in.matchPattern(v, name, c), in.marks(v))
	case is.OneOf(name, "sort toSorted"):
		items := in.elements(v)
		in.invoke(c.at(0), call{c.node, given(items, items)})
	case is.OneOf(name, "then catch finally"):
		result := in.awaited(v)
		settled := call{c.node, given(union(result, in.caught()))}
		if name == "then" {
			result = union(in.invoke(c.at(0), call{c.node, given(result)}), in.invoke(c.at(1), settled).without(atom.isNothing))
			if !c.at(0).may(atom.isCode) || len(c.at(0)) > 1 {
				result = union(result, in.awaited(v))
			}
			return in.promise(c.site("then"), result)
		}
		return in.promise(c.site("then"), union(result, in.invoke(c.at(0), settled)))
	default:
		in.refuseCode(c.from(0))
	}
	switch {
	case name == "includes":
		return includes(v, c)
	case list == scalarMethods:
		return anyScalar
	case list == textMethods:
		return union(anyText, in.marks(v))
	case list == dataMethods:
		return union(data, in.marks(v, c.from(0)))
	case list == changingMethods:
		return in.change(v, name, c)
	}
	return in.pick(v, name, c)
}

// includes knows its answer for a list of known strings, such as the arguments.
func includes(v value, c call) value {
	if len(v) != 1 || !v[0].isObject() || len(c.list) != 1 || c.spread {
		return anyScalar
	}
	items, exact := v[0].object.exactly()
	if mayBeFound, _ := equal(union(nil, items...), c.at(0)).truth(); exact && !mayBeFound {
		return scalar("false")
	}
	return anyScalar
}

// like makes a copy of the receiver that holds other items.
func (in *interpreter) like(v value, c call, items value) value {
	result := in.collection(c.site("copy"), arrayClass, items)
	if v.may(func(a atom) bool { return !a.isObject() && !a.isMark() }) {
		result = union(result, data) // a string or a buffer
	}
	return union(result, in.marks(v.without(atom.isObject)))
}

// pick is for the methods that return some of the receiver's items.
func (in *interpreter) pick(v value, name string, c call) value {
	switch name {
	case "at":
		return union(in.elements(v), undefined)
	case "get":
		return union(in.nth(in.elements(v), 1), undefined)
	case "valueOf":
		return union(v, anyScalar)
	case "slice":
		return in.slice(v, c)
	case "subarray", "toSorted", "toReversed":
		return in.like(v, c, in.elements(v))
	case "with", "toSpliced":
		return in.like(v, c, union(in.elements(v), c.from(1)))
	case "concat":
		return in.like(v, c, in.flatten(union(v, c.from(0))))
	case "flat":
		items := in.flatten(in.elements(v))
		if len(c.list) > 0 || c.spread {
			items = in.reachable(in.elements(v))
		}
		return in.like(v, c, items)
	case "keys", "values", "entries":
		if len(c.list) > 0 || c.spread { // the receiver may be Object
			break
		}
		keys, values := in.entries(v)
		switch name {
		case "keys":
			values = keys
		case "entries":
			values = in.tuple(c.site("entry"), keys, values)
		}
		return in.collection(c.site("copy"), arrayClass, values)
	}
	return union(in.callUnknown("the method "+name, c), in.marks(v.without(atom.isObject)))
}

// slice keeps the order of an array that is known, as in process.argv.slice(1).
func (in *interpreter) slice(v value, c call) (result value) {
	start, _ := c.at(0).only(scalarKind)
	skipped, _ := strconv.Atoi(start)
	for _, a := range v {
		if a.isObject() && skipped > 0 && len(c.list) == 1 && !c.spread {
			if items, exact := a.object.exactly(); exact {
				result = union(result, in.tuple(site{c.node, start, a.object}, items[min(skipped, len(items)):]...))
				continue
			}
		}
		result = union(result, in.like(value{a}, c, in.elements(value{a})))
	}
	return result
}

// flatten replaces the arrays among some items by their own items.
func (in *interpreter) flatten(items value) (result value) {
	for _, a := range items {
		if !isArray(a) {
			result = union(result, value{a})
		}
		if isArray(a) || a.isData() || a.isOpaque() {
			result = union(result, in.elements(value{a}))
		}
	}
	return result
}

// entries returns the keys and the values of an array, a set or a map.
func (in *interpreter) entries(v value) (keys, values value) {
	for _, a := range v {
		switch items := in.elements(value{a}); {
		case a.isObject() && a.object.class == mapClass:
			keys, values = union(keys, in.nth(items, 0)), union(values, in.nth(items, 1))
		case a.isObject() && a.object.class == setClass:
			keys, values = union(keys, items), union(values, items)
		case in.hasQueries && (a.isData() || a.isOpaque() || a.isObject() && len(a.object.any.value) > 0):
			keys, values = union(keys, data), union(values, items)
		default:
			keys, values = union(keys, anyScalar), union(values, items)
		}
	}
	return keys, values
}

func (in *interpreter) visit(v value, name string, c call) value {
	in.refuseCode(c.from(1))
	keys, items := in.entries(v)
	if name == "reduce" || name == "reduceRight" {
		total := &in.objectAt(c.site("total"), arrayClass).items
		if in.add(total, c.from(1)); len(c.list) < 2 {
			in.add(total, items)
		}
		in.add(total, in.invoke(c.at(0), call{c.node, given(total.value, items, keys, v)}))
		return total.value
	}
	switch results := in.invoke(c.at(0), call{c.node, given(items, keys, v)}); name {
	case "map":
		return in.like(v, c, results)
	case "flatMap":
		return in.like(v, c, in.flatten(results))
	case "filter":
		return in.like(v, c, kept(items, c.at(0)))
	case "find", "findLast":
		return union(kept(items, c.at(0)), undefined)
	}
	return anyScalar
}

func (in *interpreter) matchPattern(v value, name string, c call) value {
	in.refuseCode(c.at(0))
	if v.may(atom.isObject) || c.at(0).may(atom.isObject) {
		in.doubt("an object as a pattern")
	}
	switch name {
	case "test", "search":
		return anyScalar
	case "replace", "replaceAll":
		// If data is a method, it is called here with no receiver, and throws.
		matched := call{c.node, arguments{rest: data, spread: true}}
		inserted := union(c.at(1).without(atom.isCode), in.invoke(c.at(1).without(atom.isData), matched))
		in.refuseCode(inserted)
		return union(anyText, in.marks(inserted))
	}
	in.refuseCode(c.from(1))
	whole, isKnown := v.only(textKind)
	if separator, ok := c.at(0).only(textKind); name == "split" && isKnown && ok && separator != "" && len(c.list) == 1 && !c.spread {
		return in.collection(c.site("parts"), arrayClass, combine(strings.Split(whole, separator), []string{""}, concat))
	}
	return data
}

func (in *interpreter) change(v value, name string, c call) value {
	in.loosen(v, func(a atom) bool { return a.kind == opaqueKind || a.kind == foreignKind })
	var added value
	switch name {
	case "push", "unshift", "add", "fill":
		if added = c.from(0); name == "add" || name == "fill" {
			added = c.at(0)
		}
	case "splice":
		added = c.from(2)
	case "set":
		added = in.tuple(c.site("entry"), c.at(0), c.at(1))
	}
	for _, a := range v {
		if o := in.holder(a); o != nil {
			in.store(o, anyIndex, added)
		}
	}
	switch {
	case name == "pop" || name == "shift":
		return union(in.elements(v), undefined)
	case name == "splice":
		return in.like(v, c, in.elements(v))
	case slices.Contains([]string{"push", "unshift", "delete", "clear"}, name):
		return anyScalar
	}
	return v
}
