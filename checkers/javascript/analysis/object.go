package analysis

import (
	"strconv"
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
	bunFileClass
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

// holder returns the object that takes what is stored in a value, if any.
func (in *interpreter) holder(a atom) *object {
	if a.isData() {
		return &in.data
	}
	return a.object
}

func isArray(a atom) bool { return a.isObject() && a.object.class == arrayClass }
