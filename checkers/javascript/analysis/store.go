package analysis

import "slices"

// setMember does v[k] = item.
func (in *interpreter) setMember(v value, k key, item value) {
	for _, a := range v {
		switch o := in.holder(a); {
		case a.isPrimitive():
		case a.isMark():
			in.releaseSecrets(value{a})
		case a.kind == nativeKind && a.text == "process.env":
			in.doubt("a change to the environment")
			in.store(in.assignedVariables(), k, item)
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
	case item.may(atom.isCode) && (k != "input" || !item.isAmong(streams)): // that is an option of readline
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

// loosen notes that the members of v may move or go, unless it is of a refused kind.
func (in *interpreter) loosen(v value, isRefused func(atom) bool) {
	for _, a := range v {
		if isRefused(a) {
			in.doubt("a change to what may be a built-in object")
		} else if o := in.holder(a); o != nil {
			in.raise(&o.loose)
		}
	}
}
