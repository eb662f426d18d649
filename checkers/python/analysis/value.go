package analysis

import (
	"slices"

	"cchost/checkers/python/syntax"
	"cchost/pdk"
)

// A value is all that an expression can be. The empty one belongs to code that is never reached.
type value []atom

// An atom is one thing that a value can be.
type atom struct {
	sort     sort
	text     string
	box      *box
	function *function
}

type sort uint8

const (
	dataSort     sort = iota // any value that has escaped, or that a pure function has made
	textSort                 // the str in text, which may have holes
	pathSort                 // the pathlib.Path whose str is text
	literalSort              // an int, a bool or None, whose str is text
	nameSort                 // the module, member or builtin with the dotted name in text
	boxSort                  // a tuple, list, set, dict or iterator
	functionSort             // one that the code defines
	classSort                // what type(x) returns
	environSort              // os.environ, or a copy
	secretSort               // the value of the variable named in text
)

var (
	data = value{{sort: dataSort}}
	none = literal("None")
)

func text(s string) value    { return value{{sort: textSort, text: s}} }
func literal(s string) value { return value{{sort: literalSort, text: s}} }
func named(s string) value   { return value{{sort: nameSort, text: s}} }

// isPlain reports whether data can stand for the atom with no more ado.
func (x atom) isPlain() bool { return x.sort <= literalSort }

func (v value) isPlain() bool {
	return !slices.ContainsFunc(v, func(x atom) bool { return !x.isPlain() })
}

// withoutNone is for a place where None would be an error.
func withoutNone(v value) value {
	return slices.DeleteFunc(slices.Clone(v), func(x atom) bool { return x == none[0] })
}

// known returns the text of a value that is one atom of the sort, without holes.
func (v value) known(of sort) (string, bool) {
	if len(v) == 1 && v[0].sort == of && pdk.Known(v[0].text) {
		return v[0].text, true
	}
	return "", false
}

const (
	// maxAtoms is how many things a value tells apart. The rest become data.
	maxAtoms = 64
	// precisePasses is how often the code is walked before a text that keeps changing becomes data.
	precisePasses = 5
)

// join returns what either value can be. It changes neither.
func (a *analyzer) join(v, w value) value {
	if len(v) == 0 {
		return w
	}
	v = slices.Clip(v)
	a.work += len(w)
	for _, x := range w {
		if len(v) >= maxAtoms && !slices.Contains(v, x) {
			a.escape(value{x})
			x = data[0]
		}
		if !slices.Contains(v, x) {
			v = append(v, x)
		}
	}
	return v
}

// each joins what a function makes of each atom.
func (a *analyzer) each(v value, f func(atom) value) (result value) {
	for _, x := range v {
		result = a.join(result, f(x))
	}
	return result
}

// grow adds to a value that lasts from one pass to the next.
func (a *analyzer) grow(cell *value, v value) {
	if a.pass > precisePasses {
		v = a.each(v, func(x atom) value {
			if x.isPlain() && !slices.Contains(*cell, x) {
				return data
			}
			return value{x}
		})
	}
	if grown := a.join(*cell, v); len(grown) > len(*cell) {
		// Joining can make the cell's own box escape, which adds to the cell.
		*cell, a.changed = a.join(grown, *cell), true
	}
}

// raise sets a flag that lasts from one pass to the next, and reports whether that is new.
func (a *analyzer) raise(flag *bool) bool {
	isNew := !*flag
	*flag, a.changed = true, a.changed || isNew
	return isNew
}

// escape gives up following a value, which any data may then be or hold. The proof rests on this:
// only what does no harm, whoever calls it or its listed methods, may escape. It returns data.
func (a *analyzer) escape(v value) value {
	for _, x := range v {
		switch x.sort {
		case boxSort:
			a.escapeBox(x.box)
		case functionSort:
			if a.raise(&x.function.escaped) {
				a.escaped = append(a.escaped, x.function)
			}
		case nameSort:
			a.escapeName(x.text)
		case classSort: // that of a path or a file has effects
			a.unproved("a class as a value")
		default:
			a.look(value{x})
		}
	}
	return data
}

func (a *analyzer) escapeName(name string) {
	if pure[name] {
		return
	}
	a.unproved(name + " as a value")
	if _, isFollowed := routines[name]; isFollowed { // it may be called with anything
		a.callNamed(name, &call{isOpen: true})
	}
}

// look is for a value that is turned into text or measured, but neither kept nor called. It returns data.
func (a *analyzer) look(v value) value {
	if !v.isPlain() {
		a.lookInto(v, map[*box]bool{})
	}
	return data
}

func (a *analyzer) lookInto(v value, seen map[*box]bool) {
	a.work += len(v)
	for _, x := range v {
		switch {
		case x.sort == boxSort && !seen[x.box]:
			seen[x.box] = true
			a.lookInto(x.box.items, seen)
			a.lookInto(x.box.values, seen)
		case x.sort == nameSort && !pure[x.text] && !exhibits[x.text]:
			a.unproved(x.text + " as a value")
		case x.sort == environSort, x.sort == secretSort:
			a.reveal(x)
		}
	}
}

// A site is a place in the code that makes boxes. They are not told apart.
type site struct {
	node *syntax.Node
	role string
	size int // of a row
}
