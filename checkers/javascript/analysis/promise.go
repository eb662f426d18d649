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
