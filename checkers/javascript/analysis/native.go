package analysis

import (
	"strings"

	"cchost/checkers/internal/acts"
)

func (in *interpreter) callNative(name string, c call) value {
	if operation, style := fileOperation(name); operation != "" {
		return in.callFileSystem(operation, style, c)
	}
	switch name {
	case "Array.from":
		return in.arrayFrom(c)
	case "JSON.stringify":
		return in.stringify(c)
	case "Object.groupBy":
		return in.groupBy(c)
	case "readline.createInterface":
		return in.createInterface(c)
	case "new Promise", "setTimeout", resolver, rejecter:
		return in.schedule(name, c)
	}
	if method := streamMethod(name); method != "" {
		return in.callStream(method, c)
	}
	result, listed := in.callListed(name, c)
	if !listed {
		return in.callUnlisted(name, c)
	}
	in.refuseCode(c.from(0))
	return result
}

// callListed is for the functions that call no argument.
func (in *interpreter) callListed(name string, c call) (result value, listed bool) {
	first := c.at(0)
	switch name {
	case "require":
		return in.require(c), true
	case "String":
		return in.concat(text(""), first), len(c.list) > 0
	case "Buffer.from":
		return union(data, in.marks(first)), !in.reachable(first).may(atom.isOpaque)
	case "RegExp", "new RegExp", "new TextEncoder":
		return union(data, in.marks(first)), true
	case "new URL", "new URLSearchParams":
		in.raise(&in.hasQueries)
		if len(c.list) == 1 && name == "new URL" { // for the search for dangers, it is also its text
			return union(data, in.concat(text(""), first)), true
		}
		return union(data, in.marks(first)), true
	case "structuredClone":
		return first, len(c.list) == 1 && !c.spread
	case "util.format":
		in.refuseCode(in.reachable(c.from(0)))
		return union(anyText, in.marks(c.from(0))), true
	case "Promise.resolve":
		return in.promise(c.site(name), first), true
	case "crypto.createHmac":
		in.acceptOptions(c.from(2), "")
		return native("crypto.Hash"), true
	case "crypto.createHash", "crypto.Hash.update":
		in.acceptOptions(c.from(1), "")
		return native("crypto.Hash"), true
	case "console.dir", "util.inspect": // other options name a function to call
		in.acceptOptions(c.from(1), "depth colors")
		in.show(first)
		return anyText, true
	case "Object.keys":
		return in.collection(c.site(name), arrayClass, in.names(first)), true
	case "Object.values":
		return in.collection(c.site(name), arrayClass, in.values(first)), true
	case "Object.entries":
		return in.collection(c.site(name), arrayClass, in.tuple(c.site("entry"), in.names(first), in.values(first))), true
	case "Object.fromEntries":
		result, pairs := in.objectAt(c.site(name), plainClass).value(), in.elements(first)
		for _, k := range keysOf(in.member(pairs, "0")) {
			in.setMember(result, k, in.member(pairs, "1"))
		}
		return result, true
	case "Object.assign":
		in.copyMembers(first, c.from(1))
		return first, !first.may(atom.isPrimitive)
	case "new Set":
		return in.collection(c.site(name), setClass, in.elements(first)), true
	case "new Map":
		pairs := in.elements(first)
		return in.collection(c.site(name), mapClass, in.tuple(c.site("entry"), in.member(pairs, "0"), in.member(pairs, "1"))), true
	case "Array", "new Array":
		return in.collection(c.site(name), arrayClass, union(c.from(0), undefined)), true
	case "Promise.all":
		return in.promise(c.site(name), in.collection(c.site("results"), arrayClass, in.awaited(in.elements(first)))), true
	case "process.cwd":
		return text(acts.Here), true
	case "os.homedir":
		return text(acts.Home), true
	}
	class, isNew := strings.CutPrefix(name, "new ")
	list := listOfName(class)
	if isNew && list != dataFunctions && list != unaryFunctions {
		return nil, false
	}
	switch list {
	case dataFunctions:
		return union(data, in.marks(first)), true
	case unaryFunctions:
		return union(data, in.marks(first)), len(c.at(1).without(atom.isPrimitive)) == 0
	case compressors:
		return union(data, in.marks(first)), len(c.list) == 1 && !c.spread && !first.may(atom.isOpaque)
	case scalarFunctions:
		return anyScalar, true
	case textFunctions:
		return union(anyText, in.marks(first)), true
	case pathFunctions:
		return in.callPath(name, c), true
	case printingFunctions:
		in.show(c.from(0))
		return anyScalar, true
	}
	return nil, false
}

func (in *interpreter) arrayFrom(c call) value {
	in.refuseCode(c.at(0), c.from(2))
	items := in.elements(c.at(0))
	mapped := in.invoke(c.at(1).without(atom.isNothing), call{c.node, given(items, anyScalar)})
	if c.at(1).may(atom.isNothing) {
		mapped = union(mapped, items)
	}
	return in.collection(c.site("copy"), arrayClass, mapped)
}

func (in *interpreter) stringify(c call) value {
	all := in.reachable(c.at(0))
	if all.may(atom.isCode) {
		in.raise(&in.marked)
	}
	in.refuseCode(all, c.from(2))
	replaced := &in.objectAt(c.site("replaced"), arrayClass).items
	if replacer := c.at(1).without(atom.isObject).without(atom.isPrimitive); len(replacer) > 0 {
		// It is also given the parts of what it returns, and what a toJSON returns.
		in.add(replaced, in.invoke(replacer, call{c.node, given(anyText, in.reachable(union(all, replaced.value, data)))}))
		in.refuseCode(replaced.value)
	}
	return union(anyText, undefined, in.marks(all))
}

func (in *interpreter) groupBy(c call) value {
	in.refuseCode(c.at(0), c.from(2))
	items, groups := in.elements(c.at(0)), in.objectAt(c.site("groups"), plainClass)
	in.refuseCode(in.invoke(c.at(1), call{c.node, given(items, anyScalar)}))
	in.store(groups, anyKey, in.collection(c.site("group"), arrayClass, items))
	return groups.value()
}
