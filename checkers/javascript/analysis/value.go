package analysis

import (
	"slices"
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// A value is all that an expression may yield. It is never changed in place.
type value []atom

type atom struct {
	kind     kind
	text     string
	object   *object
	function *function
}

type kind uint8

const (
	// scalarKind is a number, a boolean, null or undefined. Its text is how it prints.
	scalarKind kind = iota
	// textKind is a string, which may have holes and wildcards.
	textKind
	// dataKind is what the program did not build itself: parsed JSON, a buffer, a date, an error, or any part of
	// one. That includes their methods, which do no harm unless the program picks their receiver or arguments.
	dataKind
	// opaqueKind may be any built-in object, even Function, which compiles code. A key that is not known
	// yields one, since the key may be "constructor". It can be looked at, but never called or changed.
	opaqueKind
	// inheritedKind is an opaque value that a plain object inherits. It has no method that changes it.
	inheritedKind
	// foreignKind is an opaque value that comes from code which is not followed. The proof has then failed.
	foreignKind
	objectKind
	functionKind
	// nativeKind is a global, a module or a member of one. Its text is the dotted name.
	nativeKind
	// variableKind and contentsKind go along with a value that holds the environment variable, or the file, in their text.
	variableKind
	contentsKind
)

var (
	undefined = scalar("undefined")
	anyScalar = scalar(acts.AnyName)
	anyText   = text(pdk.Any)
	data      = value{{kind: dataKind}}
	opaque    = value{{kind: opaqueKind}}
	foreign   = value{{kind: foreignKind}}
)

func scalar(printed string) value { return value{{kind: scalarKind, text: printed}} }
func text(s string) value         { return value{{kind: textKind, text: s}} }
func native(name string) value    { return value{{kind: nativeKind, text: name}} }

func boolean(mayBeTrue, mayBeFalse bool) (v value) {
	if mayBeTrue {
		v = scalar("true")
	}
	if mayBeFalse {
		v = union(v, scalar("false"))
	}
	return v
}

// maxChoices is how many strings and scalars a value tells apart.
const maxChoices = 64

func union(v value, others ...value) value {
	for _, other := range others {
		if len(v) == 0 {
			v = other
			continue
		}
		v = slices.Clip(v)
		for _, a := range other {
			if len(v) >= maxChoices {
				a = a.widened()
			}
			if !slices.Contains(v, a) {
				v = append(v, a)
			}
		}
	}
	return v
}

func (a atom) widened() atom {
	switch a.kind {
	case scalarKind:
		return anyScalar[0]
	case textKind:
		return anyText[0]
	}
	return a
}

func (a atom) isPrimitive() bool { return a.kind == scalarKind || a.kind == textKind }
func (a atom) isOpaque() bool {
	return a.kind == opaqueKind || a.kind == inheritedKind || a.kind == foreignKind
}
func (a atom) isCode() bool   { return a.kind == functionKind || a.kind == nativeKind }
func (a atom) isMark() bool   { return a.kind == variableKind || a.kind == contentsKind }
func (a atom) isNative() bool { return a.kind == nativeKind }
func (a atom) isData() bool   { return a.kind == dataKind }
func (a atom) isObject() bool { return a.kind == objectKind }
func (a atom) isNothing() bool {
	return a.kind == scalarKind && (a.text == "undefined" || a.text == "null")
}

func (v value) may(test func(atom) bool) bool { return slices.ContainsFunc(v, test) }

func (v value) without(test func(atom) bool) value {
	if !v.may(test) {
		return v
	}
	return slices.DeleteFunc(slices.Clone(v), test)
}

func (v value) where(test func(atom) bool) value {
	return v.without(func(a atom) bool { return !test(a) })
}

// isAmong reports a value that is surely one of the listed natives.
func (v value) isAmong(names string) bool {
	return len(v) > 0 && !v.may(func(a atom) bool { return !a.isNative() || !is.OneOf(a.text, names) })
}

// only returns the value's one string or scalar, if it has just one and that is known.
func (v value) only(k kind) (string, bool) {
	if len(v) != 1 || v[0].kind != k {
		return "", false
	}
	return v[0].text, acts.Known(v[0].text)
}

// truth tells which ways a test of the value can go.
func (v value) truth() (mayBeTrue, mayBeFalse bool) {
	for _, a := range v {
		switch {
		case a.isMark():
		case a.kind == textKind && acts.Known(a.text):
			mayBeTrue, mayBeFalse = mayBeTrue || a.text != "", mayBeFalse || a.text == ""
		case a.kind == scalarKind && acts.Known(a.text):
			isFalse := a.isNothing() || is.OneOf(a.text, "false 0 NaN")
			mayBeTrue, mayBeFalse = mayBeTrue || !isFalse, mayBeFalse || isFalse
		default:
			return true, true
		}
	}
	return mayBeTrue, mayBeFalse
}

// strings returns what the value may print as.
func (v value) strings() (all []string) {
	for _, a := range v {
		if a.isPrimitive() {
			all = append(all, a.text)
		} else if !a.isMark() && !slices.Contains(all, pdk.Any) {
			all = append(all, pdk.Any)
		}
	}
	return all
}

// combine returns the strings that join makes of each pair.
func combine(left, right []string, join func(a, b string) string) (v value) {
	if len(left)*len(right) > 4*maxChoices {
		return anyText
	}
	for _, a := range left {
		for _, b := range right {
			v = union(v, text(join(a, b)))
		}
	}
	return v
}

// maxText bounds a string that is built up.
const maxText = 1 << 12

func concat(a, b string) string {
	if len(a)+len(b) > maxText {
		return pdk.Any
	}
	if strings.HasSuffix(a, pdk.Any) {
		b = strings.TrimPrefix(b, pdk.Any)
	}
	return acts.FoldWildcards(a + b)
}

// A cell holds all that a variable or a member ever holds.
type cell struct {
	value value
	// growths counts the passes in which it grew, of which grownIn is the last.
	growths, grownIn int
}

// maxGrowths is when a cell is taken to grow for ever, as in `s = s + "x"`.
const maxGrowths = 5

func (in *interpreter) add(c *cell, v value) {
	in.spend(len(v) * (1 + len(c.value)/8))
	if c.growths >= maxGrowths {
		v = slices.Clone(v)
		for i, a := range v {
			if !slices.Contains(c.value, a) {
				v[i] = a.widened()
			}
		}
	}
	grown := union(c.value, v)
	if len(grown) == len(c.value) {
		return
	}
	if c.grownIn != in.pass {
		c.growths, c.grownIn = c.growths+1, in.pass
	}
	c.value = grown
	in.changes++
}

// raise sets a flag that, like a cell, only ever admits more.
func (in *interpreter) raise(flag *bool) {
	if !*flag {
		*flag = true
		in.changes++
	}
}
