package analysis

import (
	"slices"
	"strconv"
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// An object stands for all that one place in the program makes.
type object struct {
	class  class
	fields []*field
	// items is stored under an index that is not known, and any under a key that is not known.
	// That key may be "__proto__", so the objects in any are also prototypes.
	items, any cell
	// loose says that members may have been moved or removed.
	loose bool
}

type class uint8

const (
	plainClass class = iota
	arrayClass
	setClass
	mapClass // its items are pairs
	promiseClass
	dataClass // the one object that takes what is stored in data
)

type field struct {
	cell
	name string
	// sure says that the object has it from the start.
	sure bool
}

// A site is a place in the program that makes objects.
type site struct {
	node any
	role string
	from *object
}

func (in *interpreter) objectAt(s site, c class) *object {
	o := in.objects[s]
	if o == nil {
		o = &object{class: c}
		in.objects[s] = o
	}
	return o
}

func (o *object) value() value { return value{{kind: objectKind, object: o}} }

func (o *object) find(name string) *field {
	for _, f := range o.fields {
		if f.name == name {
			return f
		}
	}
	return nil
}

func (in *interpreter) field(o *object, name string) *field {
	in.spend(len(o.fields) / 8)
	f := o.find(name)
	if f == nil {
		f = &field{name: name}
		o.fields = append(o.fields, f)
		in.changes++
	}
	return f
}

// collection makes a container of any number of items.
func (in *interpreter) collection(s site, c class, items value) value {
	o := in.objectAt(s, c)
	in.store(o, anyIndex, items)
	return o.value()
}

// tuple makes an array of just these items.
func (in *interpreter) tuple(s site, items ...value) value {
	o := in.objectAt(s, arrayClass)
	for i, item := range items {
		in.define(o, key(strconv.Itoa(i)), item)
	}
	return o.value()
}

// exactly returns the items of an array whose length and order are known.
func (o *object) exactly() (items []value, ok bool) {
	if o.class != arrayClass || o.loose || len(o.items.value)+len(o.any.value) > 0 {
		return nil, false
	}
	for _, f := range o.fields {
		if !f.sure {
			return nil, false
		}
		items = append(items, f.value)
	}
	return items, true
}

// A key names a member. It may have holes.
type key string

const (
	anyKey   = key(pdk.Any)
	anyIndex = key("0" + pdk.Any)
)

func keysOf(v value) (keys []key) {
	for _, a := range v {
		k := anyKey
		switch {
		case a.isMark():
			continue
		case a.kind == scalarKind && !acts.Known(a.text):
			k = anyIndex
		case a.isPrimitive():
			k = key(a.text)
		}
		if !slices.Contains(keys, k) {
			keys = append(keys, k)
		}
	}
	return keys
}

func (k key) isKnown() bool { return acts.Known(string(k)) }

// isIndex reports a key that a scalar could be, or that is otherwise no identifier. Nothing is inherited under one.
func (k key) isIndex() bool {
	isPunctuation := func(r rune) bool { return r < 0x80 && !isNameByte(byte(r)) }
	return k == "" || '0' <= k[0] && k[0] <= '9' || strings.ContainsFunc(string(k), isPunctuation) ||
		is.OneOf(string(k), "undefined null true false NaN Infinity")
}

// isReflective reports a name that leads from a value to the machinery of the language.
func (k key) isReflective() bool {
	return strings.HasPrefix(string(k), "__") || is.OneOf(string(k), "constructor prototype caller callee arguments")
}

// isHook reports a name under which the language itself looks for a method to call.
func (k key) isHook() bool {
	return is.OneOf(string(k), "toString valueOf toJSON toLocaleString toISOString join exec then next return throw")
}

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

// holder returns the object that takes what is stored in a value, if any.
func (in *interpreter) holder(a atom) *object {
	if a.isData() {
		return &in.data
	}
	return a.object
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
	case a.kind == functionKind:
		in.doubt("a member of a function")
		return opaque
	case a.isMark() && k == "length":
		return nil
	case a.isMark():
		return value{a}
	case a.isOpaque() && k != "length":
		return union(opaque, data, in.stored(&in.data, k))
	case k == "length" && (a.kind == textKind || a.isObject() && a.object.class == arrayClass):
		return anyScalar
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

// setMember does v[k] = item.
func (in *interpreter) setMember(v value, k key, item value) {
	for _, a := range v {
		switch o := in.holder(a); {
		case a.isPrimitive() || a.isMark():
		case a.kind == nativeKind && a.text == "process" && k == "exitCode":
			in.refuseCode(item)
		case o == nil:
			in.doubt("a change to what may be a built-in object")
		case o.class == arrayClass && (k.isIndex() || k == "length"):
			in.raise(&o.loose)
			in.store(o, anyIndex, union(item, undefined))
		case o.class == plainClass || o.class == arrayClass || o.class == dataClass:
			in.store(o, k, item)
		default:
			in.doubt("a member of a map, a set or a promise")
		}
	}
}

// define stores a member that a new object surely has.
func (in *interpreter) define(o *object, k key, item value) {
	if in.store(o, k, item); k.isKnown() {
		in.field(o, string(k)).sure = true
	}
}

// store puts an item where the language will not call it. All code is called by name, so the proof sees every call.
func (in *interpreter) store(o *object, k key, item value) {
	unknownKey := !k.isKnown() && !k.isIndex()
	switch {
	case o.class == dataClass && (in.Script || in.unproved != ""): // only the proof needs it, and it would turn up everywhere
		return
	case k.isReflective():
		in.doubt("the member " + string(k))
	case item.may(atom.isCode):
		in.doubt("a function or a module that is kept in an object")
	case item.may(atom.isOpaque) && (unknownKey || k.isHook() || !o.mayHoldOpaque(k)), item.may(atom.isData) && k.isHook():
		in.doubt("a member that may become a method")
	case unknownKey && item.may(holdsOpaque), unknownKey && o.class == dataClass && (item.may(atom.isData) || item.may(atom.isObject)):
		in.doubt("a member that may become a method")
	}
	switch {
	case unknownKey:
		in.add(&o.any, item)
	case k.isKnown():
		in.add(&in.field(o, string(k)).cell, item)
	default:
		in.add(&o.items, item)
	}
}

// mayHoldOpaque is false where the object may inherit from a buffer or the like, whose methods call others by name.
func (o *object) mayHoldOpaque(k key) bool {
	if k.isIndex() {
		return o.class != dataClass
	}
	return o.class == plainClass && !o.any.value.may(atom.isData) && !o.any.value.may(atom.isObject)
}

// holdsOpaque reports an object that would pass on an opaque member if it became a prototype.
func holdsOpaque(a atom) bool {
	return a.isObject() && slices.ContainsFunc(a.object.fields, func(f *field) bool { return f.value.may(atom.isOpaque) && !key(f.name).isIndex() })
}

// copyMembers copies all the members of one value to another, as a spread does.
func (in *interpreter) copyMembers(to, from value) {
	for _, a := range from {
		switch {
		case a.isObject():
			for _, f := range a.object.fields {
				in.setMember(to, key(f.name), f.value)
			}
			if a.object.loose || len(a.object.items.value) > 0 {
				in.setMember(to, anyIndex, in.elements(value{a}))
			}
			in.setMember(to, anyKey, a.object.any.value)
		case a.isMark() || a.kind == nativeKind || a.kind == textKind:
			in.setMember(to, anyIndex, in.values(value{a}))
		default:
			in.setMember(to, anyKey, in.values(value{a}))
		}
	}
}
