// Package fuel makes the bundled modules limit their own time. wazero's deadline
// leaves the guest at every loop pass, which makes it several times slower.
package fuel

import (
	"io/fs"
	"slices"

	"cchost/host/internal/wasm"
)

// perCall is how many loop passes and calls one call from the host may make: about two seconds' worth.
// As a constant in a module it has a sign, so its highest group of seven bits must be under 64.
const perCall = 400_000_000

// Metered marks a folder of checkers whose modules have all been through [Meter].
// They run without the deadline that every other module gets.
type Metered struct{ fs.FS }

// Meter makes a module burn fuel at the start of each function and of each pass of a loop, and trap when none is left.
// WebAssembly has no other way to go back, so this covers every cycle, whatever compiled the module.
func Meter(module []byte) ([]byte, error) { return meter(module, perCall) }

func meter(module []byte, amount uint64) ([]byte, error) {
	const typeI32, mutable = 0x7f, 1
	m, err := wasm.Parse(module)
	if err != nil {
		return nil, err
	}
	imports, err := m.Imports()
	if err != nil {
		return nil, err
	}
	full := instruction(wasm.OpConst, amount)
	gauge := m.Add(wasm.GlobalSection, slices.Concat([]byte{typeI32, mutable}, full, []byte{wasm.OpEnd}))
	get, set := instruction(wasm.OpGlobalGet, gauge), instruction(wasm.OpGlobalSet, gauge)
	trapIfEmpty := slices.Concat(get, []byte{wasm.OpIsZero, wasm.OpIf, wasm.NoResult, wasm.OpUnreachable, wasm.OpEnd})
	takeOne := slices.Concat(get, []byte{wasm.OpConst, 1, wasm.OpSub}, set)
	if err := m.InsertChecks(slices.Concat(trapIfEmpty, takeOne), wasm.Repeats); err != nil {
		return nil, err
	}
	if err := wrapExports(m, imports, slices.Concat(full, set)); err != nil {
		return nil, err
	}
	return m.Bytes(), nil
}

func instruction(op byte, operand uint64) []byte { return append([]byte{op}, wasm.Number(operand)...) }

// wrapExports replaces each exported function with a new one, which refills and then calls it.
// Nothing in the module can reach the new one, so no cycle refills.
func wrapExports(m wasm.Module, imports uint64, refill []byte) error {
	types, parameters := functionTypes(m), parameterCounts(m)
	count, r := m.Entries(wasm.ExportSection)
	exports := wasm.Number(count)
	for range count {
		name, kind, index := r.Sized(), r.Next(), r.Number()
		if kind == wasm.FunctionKind && index >= imports {
			typeIndex, found := types[index-imports]
			if !found {
				return wasm.ErrMalformed
			}
			code := slices.Clone(refill)
			for parameter := range parameters[typeIndex] {
				code = append(code, instruction(wasm.OpLocalGet, parameter)...)
			}
			index = imports + m.AddFunction(typeIndex, append(code, instruction(wasm.OpCall, index)...))
		}
		exports = slices.Concat(wasm.AppendSized(exports, name), []byte{kind}, wasm.Number(index))
	}
	m[wasm.ExportSection] = exports
	return r.Err()
}

// functionTypes returns the type of each of the module's own functions.
func functionTypes(m wasm.Module) map[uint64]uint64 {
	types := map[uint64]uint64{}
	count, r := m.Entries(wasm.FunctionSection)
	for function := range count {
		types[function] = r.Number()
	}
	return types
}

// parameterCounts returns how many parameters each type has.
func parameterCounts(m wasm.Module) map[uint64]uint64 {
	counts := map[uint64]uint64{}
	count, r := m.Entries(wasm.TypeSection)
	for typeIndex := range count {
		_, parameters, _ := r.Next(), r.Sized(), r.Sized() // each parameter and result is one byte
		counts[typeIndex] = uint64(len(parameters))
	}
	return counts
}
