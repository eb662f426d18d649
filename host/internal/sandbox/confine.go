package sandbox

import (
	"bytes"
	"encoding/binary"
	"errors"

	"cchost/host/internal/wasm"
)

// maxTableEntries bounds all of a module's tables together. An entry takes eight bytes.
const maxTableEntries = 1 << 20

var errTables = errors.New("its tables are malformed or too large")

// confine closes two gaps in wazero's limits. Tables are memory too: one
// table.grow could take 32 GB. And the deadline is looked at only in loops.
func confine(module []byte, deadline bool) ([]byte, error) {
	return wasm.Rewrite(module, func(id byte, section []byte) ([]byte, error) {
		switch {
		case id == wasm.TableSection:
			return withMaximums(section)
		case id == wasm.CodeSection && deadline:
			return withDeadlineChecks(section)
		}
		return section, nil
	})
}

func withMaximums(section []byte) ([]byte, error) {
	const funcref, externref, hasMaximum = 0x70, 0x6f, 1
	in, valid := bytes.NewReader(section), true
	next := func() uint64 {
		n, err := binary.ReadUvarint(in)
		valid = valid && err == nil
		return n
	}
	count := next()
	out := binary.AppendUvarint(nil, count)
	for range count {
		kind, flags, least, most := next(), next(), next(), maxTableEntries/count
		if flags == hasMaximum {
			most = min(most, next())
		}
		if !valid || kind != funcref && kind != externref || flags > hasMaximum || least > most {
			return nil, errTables
		}
		out = binary.AppendUvarint(binary.AppendUvarint(append(out, byte(kind), hasMaximum), least), most)
	}
	if !valid || in.Len() > 0 {
		return nil, errTables
	}
	return out, nil
}
