package wasm

import "errors"

// The instructions that get added, or looked for.
const (
	OpUnreachable = 0x00
	OpLoop        = 0x03
	OpIf          = 0x04
	OpEnd         = 0x0b
	OpCall        = 0x10
	OpLocalGet    = 0x20
	OpGlobalGet   = 0x23
	OpGlobalSet   = 0x24
	OpConst       = 0x41
	OpIsZero      = 0x45
	OpSub         = 0x6b

	// NoResult is the type of a block that takes and leaves nothing.
	NoResult = 0x40
)

// A Cost says how an instruction can make a function take long.
type Cost int

// The costs.
const (
	Quick Cost = iota
	// Repeats is the start of a loop.
	Repeats
	// Slow is a call, or an operation on much memory.
	Slow
)

// maxLocals bounds the local variables of all functions together. Five bytes
// can declare four billion, for each of which the compiler takes memory.
const maxLocals = 1 << 20

var errLocals = errors.New("its functions have too many local variables")

// InsertChecks puts check at the start of each function, and after each instruction of that cost.
func (m Module) InsertChecks(check []byte, after Cost) error {
	count, functions := m.Entries(CodeSection)
	out, room := Number(count), uint64(maxLocals)
	for len(functions.Rest) > 0 {
		uncopied := functions.Sized()
		code := Reader{Rest: uncopied}
		for range code.Count() {
			locals := code.Number()
			if locals > room {
				return errLocals
			}
			room -= locals
			code.ValueType()
		}
		var checked []byte
		for cost := after; len(code.Rest) > 0; cost = code.Instruction() {
			if cost == after {
				checked = append(checked, uncopied[:len(uncopied)-len(code.Rest)]...)
				checked, uncopied = append(checked, check...), code.Rest
			}
		}
		if err := code.Err(); err != nil {
			return err
		}
		out = AppendSized(out, append(checked, uncopied...))
	}
	m[CodeSection] = out
	return functions.Err()
}
