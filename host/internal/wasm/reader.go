package wasm

// A Reader must split code exactly as wazero does, or a check could land inside an operand.
type Reader struct {
	Rest []byte
	bad  bool
}

// Err says whether something was cut off or not known.
func (r *Reader) Err() error {
	if r.bad {
		return ErrMalformed
	}
	return nil
}

func (r *Reader) fail() { r.Rest, r.bad = nil, true }

// Take returns the next n bytes.
func (r *Reader) Take(n uint64) (taken []byte) {
	if n > uint64(len(r.Rest)) {
		r.fail()
		return nil
	}
	taken, r.Rest = r.Rest[:n], r.Rest[n:]
	return taken
}

// Sized returns bytes that follow their count.
func (r *Reader) Sized() []byte { return r.Take(r.Number()) }

// Next returns one byte.
func (r *Reader) Next() byte {
	if b := r.Take(1); b != nil {
		return b[0]
	}
	return 0
}

// Number also skips a signed number correctly.
func (r *Reader) Number() (n uint64) {
	for shift := 0; ; shift += 7 {
		b := r.Next()
		if n |= uint64(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}

// Count returns the length of a list, each of whose entries takes a byte at least.
func (r *Reader) Count() uint64 {
	n := r.Number()
	if n > uint64(len(r.Rest)) {
		r.fail()
		return 0
	}
	return n
}

func (r *Reader) skip(numbers uint64) {
	for ; numbers > 0 && !r.bad; numbers-- {
		r.Number()
	}
}

// ValueType also skips a block's type. It refuses typed references, which wazero reads as two numbers.
func (r *Reader) ValueType() {
	const reference, nullable = 0x64, 0x63
	before := len(r.Rest)
	t := r.Number()
	size := before - len(r.Rest)
	isPaddedNegative := size > 1 && t>>(7*size-1) != 0
	if t == reference || t == nullable || isPaddedNegative {
		r.fail()
	}
}

// Instruction skips one.
func (r *Reader) Instruction() Cost {
	switch op := r.Next(); {
	case op <= 0x01, op == 0x05, op == 0x0b, op == 0x0f, op == 0x1a, op == 0x1b, 0x45 <= op && op <= 0xc4, op == 0xd1:
	case op == OpLoop:
		r.ValueType()
		return Repeats
	case op <= 0x04, op == 0xd0: // block, if and ref.null
		r.ValueType()
	case op == 0x0c, op == 0x0d, 0x20 <= op && op <= 0x26, 0x3f <= op && op <= 0x42, op == 0xd2:
		r.skip(1)
	case op == 0x0e: // br_table
		r.skip(r.Number() + 1)
	case op == 0x10, op == 0x11: // call and call_indirect
		r.skip(uint64(op - 0x0f))
		return Slow
	case op == 0x1c: // select, with its type
		r.skip(1)
		r.ValueType()
	case 0x28 <= op && op <= 0x3e: // loads and stores
		r.skip(2)
	case op == 0x43:
		r.Take(4)
	case op == 0x44:
		r.Take(8)
	case op == 0xfc:
		return r.bulk()
	case op == 0xfd:
		r.vector()
	default:
		r.fail()
	}
	return Quick
}

func (r *Reader) bulk() Cost {
	switch op := r.Number(); op {
	case 0, 1, 2, 3, 4, 5, 6, 7: // saturating conversions
		return Quick
	case 8, 10, 12, 14: // init and copy
		r.skip(2)
	case 9, 11, 13, 15, 16, 17:
		r.skip(1)
	default:
		r.fail()
	}
	return Slow
}

// vector takes one byte for the operation. Like wazero, it leaves a second one to be read as nop.
func (r *Reader) vector() {
	switch op := r.Next(); {
	case op <= 11, op == 92, op == 93: // loads and stores
		r.skip(2)
	case op <= 13: // const and shuffle
		r.Take(16)
	case 21 <= op && op <= 34: // a lane
		r.Take(1)
	case 84 <= op && op <= 91: // a lane's loads and stores
		r.skip(2)
		r.Take(1)
	}
}
