package sandbox

import (
	"errors"
	"slices"

	"cchost/host/internal/wasm"
)

// maxTableEntries bounds all of a module's tables together. An entry takes eight bytes.
const maxTableEntries = 1 << 20

var errTables = errors.New("its tables are malformed or too large")

// emptyLoop makes wazero look at the deadline, which it does only in loops.
var emptyLoop = []byte{wasm.OpLoop, wasm.NoResult, wasm.OpEnd}

// confine closes two gaps in wazero's limits. Tables are memory too: one table.grow could take
// 32 GB. And recursion, or a row of calls or bulk operations, can take hours without a loop.
func confine(m wasm.Module, deadline bool) error {
	if err := limitTables(m); err != nil || !deadline {
		return err
	}
	return m.InsertChecks(emptyLoop, wasm.Slow)
}

func limitTables(m wasm.Module) error {
	const funcref, externref, hasMaximum = 0x70, 0x6f, 1
	count, r := m.Entries(wasm.TableSection)
	tables := wasm.Number(count)
	for range count {
		kind, flags, least, most := r.Next(), r.Next(), r.Number(), maxTableEntries/count
		if flags == hasMaximum {
			most = min(most, r.Number())
		}
		isPlain := slices.Contains([]byte{funcref, externref}, kind) && flags <= hasMaximum
		if !isPlain || least > most {
			return errTables
		}
		tables = append(append(tables, kind, hasMaximum), slices.Concat(wasm.Number(least), wasm.Number(most))...)
	}
	if r.Err() != nil || len(r.Rest) > 0 {
		return errTables
	}
	m[wasm.TableSection] = tables
	return nil
}
