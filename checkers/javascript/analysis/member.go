package analysis

import (
	"slices"
	"strconv"
)

// lineage returns an object and all that may be its prototypes.
func (in *interpreter) lineage(o *object) []*object {
	all := []*object{o}
	for i := 0; i < len(all); i++ {
		in.spend(len(all[i].any.value))
		for _, a := range all[i].any.value {
			if parent := in.holder(a); parent != nil && !slices.Contains(all, parent) {
				all = append(all, parent)
			}
		}
	}
	return all
}

// stored returns what the program may have put under a key of an object, or of its prototypes.
func (in *interpreter) stored(o *object, k key) (v value) {
	known, index := k.isKnown(), k.isIndex()
	for _, o := range in.lineage(o) {
		v = union(v, o.any.value)
		if index || !known {
			v = union(v, o.items.value)
		}
		// A method that was stored under a key that is not known may have moved the items.
		anyItem := index && (!known || o.loose || len(o.any.value) > 0)
		for _, f := range o.fields {
			if f.name == string(k) || !known && !index || anyItem && key(f.name).isIndex() {
				v = union(v, f.value)
			}
		}
		in.spend(len(o.fields) + len(v))
	}
	return v
}

// member reads v[k].
func (in *interpreter) member(v value, k key) (result value) {
	if k.isReflective() {
		in.doubt("the member " + string(k))
		if in.release(v); k == "prototype" {
			return foreign
		}
		return opaque
	}
	for _, a := range v {
		result = union(result, in.memberOf(a, k))
	}
	return result
}

func (in *interpreter) memberOf(a atom, k key) value {
	switch {
	case a.isNothing():
		return undefined // through ?.
	case a.kind == nativeKind:
		return in.nativeMember(a.text, k)
	case a.kind == functionKind || a.kind == foreignKind:
		if in.doubt("a member of a function"); k.isKnown() || k.isIndex() {
			return foreign
		}
		return opaque
	case a.isMark() && k == "length":
		return nil
	case a.isMark():
		return value{a}
	case a.isOpaque() && k != "length":
		return union(opaque, data, in.stored(&in.data, k))
	case k == "length" && (a.kind == textKind || a.isObject() && a.object.class == arrayClass):
		return anyScalar
	case a.isObject() && k.isKnown() && slices.Contains(a.object.items.value, wholeEnvironment): // a copy of process.env
		return union(in.stored(a.object, k), a.object.unstored(k), in.environmentVariable(string(k)))
	case a.isObject():
		return union(in.stored(a.object, k), a.object.unstored(k))
	case !k.isKnown() && !k.isIndex(), k == "buffer", k == "parent": // behind a buffer lies memory that was never cleared
		return union(opaque, data, in.stored(&in.data, k))
	}
	return union(data, in.stored(&in.data, k))
}

// unstored returns what a key may yield that the program did not store.
func (o *object) unstored(k key) value {
	if f := o.find(string(k)); f != nil && f.sure && !o.loose {
		return nil
	}
	switch {
	case k.isIndex():
		return undefined
	case k.isKnown():
		return data
	case o.class == plainClass:
		return union(undefined, value{{kind: inheritedKind}})
	}
	return union(data, opaque)
}

// elements returns what iterating over a value yields.
func (in *interpreter) elements(v value) (result value) {
	for _, a := range v {
		switch {
		case a.kind == textKind:
			result = union(result, anyText)
		case a.kind == scalarKind:
		case a.isObject():
			result = union(result, in.stored(a.object, anyIndex))
			if a.object.class == plainClass || len(a.object.any.value) > 0 {
				result = union(result, undefined) // it may have a length and no items
			}
		default:
			result = union(result, in.memberOf(a, anyIndex))
		}
	}
	return result
}

// values returns the values of all the members of v.
func (in *interpreter) values(v value) (result value) {
	for _, a := range v {
		switch {
		case a.isObject():
			result = union(result, a.object.contents())
		case a.isData():
			result = union(result, data, in.data.contents())
		case a.kind == nativeKind:
			result = union(result, in.nativeMember(a.text, anyKey))
		default:
			result = union(result, in.elements(value{a}))
		}
	}
	return result
}

func (o *object) contents() value {
	v := union(o.items.value, o.any.value)
	for _, f := range o.fields {
		v = union(v, f.value)
	}
	return v
}

// names returns the keys of v.
func (in *interpreter) names(v value) (result value) {
	in.refuseCode(v)
	for _, a := range v {
		if !a.isObject() || a.object.class != plainClass || len(a.object.items.value)+len(a.object.any.value) > 0 {
			result = union(result, anyText)
			continue
		}
		for _, f := range a.object.fields {
			result = union(result, text(f.name))
		}
	}
	return result
}

// reachable returns a value and all that it contains, at any depth.
func (in *interpreter) reachable(v value) value {
	all := slices.Clip(v)
	for i := 0; i < len(all); i++ {
		if o := in.holder(all[i]); o != nil {
			contents := o.contents()
			in.spend(len(contents) * (1 + len(all)/8))
			all = union(all, contents)
		}
	}
	return all
}

func (in *interpreter) members(v value, keys []key) (result value) {
	for _, k := range keys {
		result = union(result, in.member(v, k))
		in.spend(len(v) * len(result) / 8)
	}
	return result
}

// nth returns what a pattern such as [a, b] finds at a position.
func (in *interpreter) nth(v value, i int) (result value) {
	for _, a := range v {
		if a.isObject() && a.object.class == arrayClass {
			result = union(result, in.memberOf(a, key(strconv.Itoa(i))))
		} else {
			result = union(result, in.elements(value{a}), undefined)
		}
	}
	return result
}
