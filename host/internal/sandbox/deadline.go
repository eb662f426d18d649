package sandbox

import (
	"encoding/binary"
	"errors"
)

// maxLocals bounds the local variables of all functions together. Five bytes
// can declare four billion, for each of which the compiler takes memory.
const maxLocals = 1 << 20

var errLocals = errors.New("its functions have too many local variables")

var errInstruction = errors.New("its module is malformed, or needs more than WebAssembly 2.0")

// withDeadlineChecks rewrites a code section. wazero looks at the deadline only in loops, but
// recursion, or a row of calls or bulk operations, can take hours without one. So an
// empty loop starts each function, and follows each such instruction.
func withDeadlineChecks(section []byte) ([]byte, error) {
	const emptyLoop = "\x03\x40\x0b"
	functions := codeReader{rest: section}
	out, room := binary.AppendUvarint(nil, functions.number()), uint64(maxLocals)
	for len(functions.rest) > 0 {
		body := functions.take(functions.number())
		code := codeReader{rest: body}
		for groups := code.number(); groups > 0 && !code.bad; groups-- {
			count := code.number()
			if count > room {
				return nil, errLocals
			}
			room -= count
			code.valueType()
		}
		var checked []byte
		for slow := true; len(code.rest) > 0; slow = code.instruction() {
			if slow {
				checked, body = append(append(checked, body[:len(body)-len(code.rest)]...), emptyLoop...), code.rest
			}
		}
		if functions.bad || code.bad {
			return nil, errInstruction
		}
		out = append(append(binary.AppendUvarint(out, uint64(len(checked)+len(body))), checked...), body...)
	}
	return out, nil
}

// A codeReader must split code exactly as wazero does, or a check could land inside an operand.
type codeReader struct {
	rest []byte
	bad  bool
}

func (r *codeReader) fail() { r.rest, r.bad = nil, true }

func (r *codeReader) take(n uint64) (taken []byte) {
	if n > uint64(len(r.rest)) {
		r.fail()
		return nil
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *codeReader) next() byte {
	if b := r.take(1); b != nil {
		return b[0]
	}
	return 0
}

// number also skips a signed number correctly.
func (r *codeReader) number() (n uint64) {
	for shift := 0; ; shift += 7 {
		b := r.next()
		if n |= uint64(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}

func (r *codeReader) skip(numbers uint64) {
	for ; numbers > 0 && !r.bad; numbers-- {
		r.number()
	}
}

// valueType also skips a block's type. It refuses typed references, which wazero reads as two numbers.
func (r *codeReader) valueType() {
	const reference, nullable = 0x64, 0x63
	before := len(r.rest)
	t := r.number()
	if size := before - len(r.rest); t == reference || t == nullable || size > 1 && t>>(7*size-1) != 0 { // or a padded negative number
		r.fail()
	}
}

// instruction skips one, and reports whether it may take long.
func (r *codeReader) instruction() (slow bool) {
	switch op := r.next(); {
	case op <= 0x01, op == 0x05, op == 0x0b, op == 0x0f, op == 0x1a, op == 0x1b, 0x45 <= op && op <= 0xc4, op == 0xd1:
	case op <= 0x04, op == 0xd0: // block, loop, if and ref.null
		r.valueType()
	case op == 0x0c, op == 0x0d, 0x20 <= op && op <= 0x26, 0x3f <= op && op <= 0x42, op == 0xd2:
		r.skip(1)
	case op == 0x0e: // br_table
		r.skip(r.number() + 1)
	case op == 0x10, op == 0x11: // call and call_indirect
		r.skip(uint64(op - 0x0f))
		return true
	case op == 0x1c: // select, with its type
		r.skip(1)
		r.valueType()
	case 0x28 <= op && op <= 0x3e: // loads and stores
		r.skip(2)
	case op == 0x43:
		r.take(4)
	case op == 0x44:
		r.take(8)
	case op == 0xfc:
		return r.bulk()
	case op == 0xfd:
		r.vector()
	default:
		r.fail()
	}
	return false
}

func (r *codeReader) bulk() (slow bool) {
	switch op := r.number(); op {
	case 0, 1, 2, 3, 4, 5, 6, 7: // saturating conversions
		return false
	case 8, 10, 12, 14: // init and copy
		r.skip(2)
	case 9, 11, 13, 15, 16, 17:
		r.skip(1)
	default:
		r.fail()
	}
	return true
}

// vector takes one byte for the operation. Like wazero, it leaves a second one to be read as nop.
func (r *codeReader) vector() {
	switch op := r.next(); {
	case op <= 11, op == 92, op == 93: // loads and stores
		r.skip(2)
	case op <= 13: // const and shuffle
		r.take(16)
	case 21 <= op && op <= 34: // a lane
		r.take(1)
	case 84 <= op && op <= 91: // a lane's loads and stores
		r.skip(2)
		r.take(1)
	}
}
