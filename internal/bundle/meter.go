package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// fuel is how many loop passes one call may make: about two seconds' worth.
const fuel = 500_000_000

// The sections and instructions that metering touches.
const (
	importSection, globalSection, exportSection, codeSection, dataSection = 2, 6, 7, 10, 11

	opUnreachable, opLoop, opIf, opEnd, opGlobalGet, opGlobalSet = 0x00, 0x03, 0x04, 0x0b, 0x23, 0x24
	opConst, opIsZero, opSub                                     = 0x41, 0x45, 0x6b
	typeI32, noResult                                            = 0x7f, 0x40
)

// meter makes a module from Go's compiler count its loop passes, and trap when a
// call has used up its fuel. The runtime's own deadline leaves the guest at every
// pass, which makes it several times slower.
func meter(wasm []byte) (metered []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("metering: %v", cause)
		}
	}()
	module := &reader{wasm}
	metered = slices.Clone(module.take(8))
	var imports uint64
	var m *meterer
	for len(module.rest) > 0 {
		id := module.take(1)[0]
		section := module.sized()
		r := &reader{section}
		switch id {
		case importSection:
			imports = r.number() // Go imports only functions
		case globalSection:
			count := r.number()
			m = newMeterer(count)
			section = slices.Concat(binary.AppendUvarint(nil, count+1), r.rest, []byte{typeI32, 1}, m.full, []byte{opEnd})
		case exportSection:
			for range r.number() {
				if _, kind, index := r.sized(), r.take(1)[0], r.number(); kind == 0 {
					m.exported[index-imports] = true
				}
			}
		case codeSection:
			count := r.number()
			section = binary.AppendUvarint(nil, count)
			for i := range count {
				section = appendSized(section, m.function(r.sized(), m.exported[i]))
			}
		case dataSection:
			section = joinSegments(r)
		}
		metered = appendSized(append(metered, id), section)
	}
	if m == nil {
		return nil, errors.New("metering: the module has no globals, so Go did not build it")
	}
	return metered, nil
}

// joinSegments makes one data segment of the tens of thousands that Go emits,
// each of which would cost the host time to load, and memory to keep.
func joinSegments(r *reader) []byte {
	var image []byte
	for range r.number() {
		kind, op, offset, end := r.number(), r.take(1)[0], r.number(), r.take(1)[0]
		if kind != 0 || op != opConst || end != opEnd {
			panic("a data segment is not at a fixed address")
		}
		segment := r.sized()
		image = append(image, make([]byte, max(0, int(offset)+len(segment)-len(image)))...)
		copy(image[offset:], segment)
	}
	return appendSized([]byte{1, 0, opConst, 0, opEnd}, image)
}

type meterer struct {
	exported map[uint64]bool
	// full pushes the fuel of one call, refuel stores it, and burn uses one unit.
	full, refuel, burn []byte
}

func newMeterer(global uint64) *meterer {
	get, set := binary.AppendUvarint([]byte{opGlobalGet}, global), binary.AppendUvarint([]byte{opGlobalSet}, global)
	// At this size the signed and the unsigned encoding are the same.
	full := binary.AppendUvarint([]byte{opConst}, fuel)
	return &meterer{
		exported: map[uint64]bool{},
		full:     full,
		refuel:   slices.Concat(full, set),
		burn:     slices.Concat(get, []byte{opConst, 1, opSub}, set, get, []byte{opIsZero, opIf, noResult, opUnreachable, opEnd}),
	}
}

func (m *meterer) function(body []byte, exported bool) (out []byte) {
	r := &reader{body}
	flush := func() { out, body = append(out, body[:len(body)-len(r.rest)]...), r.rest }
	for range r.number() { // the locals
		r.number()
		r.take(1)
	}
	if flush(); exported {
		out = append(out, m.refuel...)
	}
	for len(r.rest) > 0 {
		if r.instruction() == opLoop {
			flush()
			out = append(out, m.burn...)
		}
	}
	flush()
	return out
}

// A reader panics on what is cut off or not known.
type reader struct{ rest []byte }

func (r *reader) take(n uint64) (taken []byte) {
	taken, r.rest = r.rest[:n:len(r.rest)], r.rest[n:]
	return taken
}

// number also skips a signed number correctly.
func (r *reader) number() (n uint64) {
	for shift := 0; ; shift += 7 {
		b := r.take(1)[0]
		if n |= uint64(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}

func (r *reader) sized() []byte { return r.take(r.number()) }

func appendSized(to, data []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(data))), data...)
}

// instruction skips one, and returns its opcode.
func (r *reader) instruction() byte {
	op, numbers := r.take(1)[0], uint64(0)
	switch {
	case op <= 0x01, op == 0x05, op == 0x0b, op == 0x0f, op == 0x1a, op == 0x1b, 0x45 <= op && op <= 0xc4:
	case op <= 0x04, op == 0x0c, op == 0x0d, op == 0x10, 0x20 <= op && op <= 0x24, 0x3f <= op && op <= 0x42:
		numbers = 1
	case op == 0x11, 0x28 <= op && op <= 0x3e: // call_indirect, loads and stores
		numbers = 2
	case op == 0x0e: // br_table
		numbers = r.number() + 1
	case op == 0x43:
		r.take(4)
	case op == 0x44:
		r.take(8)
	case op == 0xfc: // saturating conversions, memory.copy and memory.fill
		var known bool
		sub := r.number()
		if numbers, known = map[uint64]uint64{10: 2, 11: 1}[sub]; !known && sub > 7 {
			panic(fmt.Sprintf("instruction 0xfc %d is not known", sub))
		}
	default:
		panic(fmt.Sprintf("instruction %#x is not known", op))
	}
	for range numbers {
		r.number()
	}
	return op
}
