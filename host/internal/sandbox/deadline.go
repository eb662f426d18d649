package sandbox

import (
	"encoding/binary"
	"errors"

	"cchost/host/internal/wasm"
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
	functions := wasm.Reader{Rest: section}
	out, room := binary.AppendUvarint(nil, functions.Number()), uint64(maxLocals)
	for len(functions.Rest) > 0 {
		body := functions.Sized()
		code := wasm.Reader{Rest: body}
		for groups := code.Number(); groups > 0 && !code.Bad; groups-- {
			count := code.Number()
			if count > room {
				return nil, errLocals
			}
			room -= count
			code.ValueType()
		}
		var checked []byte
		for slow := true; len(code.Rest) > 0; slow = code.Instruction() {
			if slow {
				checked, body = append(append(checked, body[:len(body)-len(code.Rest)]...), emptyLoop...), code.Rest
			}
		}
		if functions.Bad || code.Bad {
			return nil, errInstruction
		}
		out = append(append(binary.AppendUvarint(out, uint64(len(checked)+len(body))), checked...), body...)
	}
	return out, nil
}
