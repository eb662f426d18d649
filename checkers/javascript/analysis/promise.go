package analysis

func (in *interpreter) promise(s site, result value) value {
	o := in.objectAt(s, promiseClass)
	in.add(&o.items, in.awaited(result))
	return o.value()
}

// awaited returns what a promise of v yields.
func (in *interpreter) awaited(v value) (result value) {
	for _, a := range v {
		switch {
		case a.isObject() && a.object.class == promiseClass:
			result = union(result, a.object.items.value)
			continue
		case a.isObject() && len(in.stored(a.object, "then").without(atom.isPrimitive)) > 0:
			in.doubt("what may have a method called then")
		}
		result = union(result, value{a})
	}
	return result
}

// The names of the functions that `new Promise` hands out. All such promises are taken for one.
const (
	resolver = "a promise's resolve"
	rejecter = "a promise's reject"
)

// schedule is for the functions that start or settle something for later.
func (in *interpreter) schedule(name string, c call) value {
	made := site{role: "new Promise"}
	switch name {
	case "new Promise":
		in.invoke(c.at(0), call{c.node, given(native(resolver), native(rejecter))})
		return in.promise(made, undefined)
	case "setTimeout":
		in.refuseCode(c.from(1))
		in.invoke(c.at(0), call{c.node, arguments{rest: c.from(2), spread: true}})
		return native("a timer")
	case resolver:
		in.refuseCode(c.from(0))
		in.promise(made, c.at(0))
	case rejecter:
		in.throw(c.at(0))
	}
	return undefined
}
