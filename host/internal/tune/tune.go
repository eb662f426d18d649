// Package tune rewrites the bundled modules, which Go's compiler builds, so that
// they limit their own time, and compile to less and quicker machine code.
package tune

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"slices"

	"cchost/host/internal/wasm"
)

// fuel is how many loop passes and recursive calls one call may make: about two seconds' worth.
const fuel = 200_000_000

// Metered marks a folder of checkers whose modules have all been through [Module].
// They run without the deadline that every other module gets, and several times faster.
type Metered struct{ fs.FS }

var errMalformed = errors.New("tuning: the module is cut off, or has an instruction that is not known")

// Module also makes a module count its loop passes and recursive calls, and trap when a call has used up its
// fuel. wazero's own deadline leaves the guest at every pass, which makes it several times slower.
func Module(module []byte) ([]byte, error) {
	t := tuner{exported: map[uint64]bool{}}
	return wasm.Rewrite(module, func(id byte, section []byte) (_ []byte, err error) {
		r := &wasm.Reader{Rest: section}
		switch {
		case id == wasm.ImportSection:
			t.imports = r.Number() // Go imports only functions
		case id == wasm.GlobalSection:
			t.gauge = r.Number()
			section = slices.Concat(binary.AppendUvarint(nil, t.gauge+1), r.Rest, []byte{typeI32, 1}, constant(fuel), []byte{opEnd})
		case id > wasm.GlobalSection && t.gauge == 0:
			err = errors.New("tuning: the module has no globals, so Go did not build it")
		case id == wasm.ExportSection:
			for range r.Number() {
				if _, kind, index := r.Sized(), r.Next(), r.Number(); kind == 0 {
					t.exported[index] = true
				}
			}
		case id == wasm.CodeSection:
			section, err = t.code(r)
		case id == wasm.DataSection:
			section, err = joinSegments(r)
		}
		if r.Bad {
			err = errMalformed
		}
		return section, err
	})
}

// joinSegments makes one data segment of the tens of thousands that Go emits,
// each of which would cost the host time to load, and memory to keep.
func joinSegments(r *wasm.Reader) ([]byte, error) {
	var image []byte
	for range r.Number() {
		kind, op, offset, end := r.Number(), r.Next(), r.Number(), r.Next()
		if kind != 0 || op != opConst || end != opEnd {
			return nil, errors.New("tuning: a data segment is not at a fixed address")
		}
		segment := r.Sized()
		image = append(image, make([]byte, max(0, int(offset)+len(segment)-len(image)))...)
		copy(image[offset:], segment)
	}
	return wasm.AppendSized([]byte(wasm.OneSegmentAtZero), image), nil
}

type tuner struct {
	// Functions are numbered after the imports. gauge is the global that holds the fuel.
	imports, gauge uint64
	exported       map[uint64]bool
}

// A body is a function's code, with one more local than it had.
type body struct {
	locals    []byte
	lastLocal uint64
	code      []instruction
	// function is nil for code that is left as it is.
	function *function
}

func readBody(r *wasm.Reader) (b body) {
	groups := r.Number()
	declared := r.Rest
	for range groups {
		b.lastLocal += r.Number()
		r.ValueType()
	}
	b.locals = slices.Concat(binary.AppendUvarint(nil, groups+1), declared[:len(declared)-len(r.Rest)], []byte{1, typeI32})
	b.lastLocal++ // after the one parameter of a Go function
	b.code = instructions(r)
	return b
}

func (t *tuner) code(r *wasm.Reader) ([]byte, error) {
	bodies, steady := make([]body, r.Number()), map[uint64]bool{}
	for i := range bodies {
		code, index := &wasm.Reader{Rest: r.Sized()}, t.imports+uint64(i)
		b := readBody(code)
		if code.Bad {
			return nil, errMalformed
		} else if !t.exported[index] {
			b.function = parseFunction(b.code)
		}
		bodies[i], steady[index] = b, b.function != nil && b.function.steady()
	}
	get, set := encode(opGlobalGet, t.gauge), encode(opGlobalSet, t.gauge)
	burn := slices.Concat(get, constant(1), encode(opSub), set, get, instruction{opIsZero, opIf, noResult, opUnreachable, opEnd})
	section, recurses := binary.AppendUvarint(nil, uint64(len(bodies))), recursive(bodies, t.imports)
	for i, b := range bodies {
		out := b.locals
		if b.function != nil {
			b.code = b.function.rewritten(b.lastLocal, func(callee uint64) bool { return steady[callee] })
		} else if t.exported[t.imports+uint64(i)] {
			out = slices.Concat(out, constant(fuel), set)
		}
		if recurses[i] {
			out = slices.Concat(out, burn)
		}
		for _, in := range b.code {
			if out = append(out, in...); in.op() == opLoop {
				out = append(out, burn...)
			}
		}
		section = wasm.AppendSized(section, out)
	}
	return section, nil
}
