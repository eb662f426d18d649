package sandbox

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

// maxTableEntries bounds all of a module's tables together. An entry takes eight bytes.
const maxTableEntries = 1 << 20

var errTables = errors.New("its tables are malformed or too large")

// capTables gives each table of a module a maximum. Tables are memory too, and
// wazero's limit does not cover them: one table.grow could take 32 GB.
func capTables(wasm []byte) ([]byte, error) {
	const headerSize, tableSection = 8, 4
	for at := headerSize; at < len(wasm); {
		size, n := binary.Uvarint(wasm[at+1:])
		start := at + 1 + n
		if n <= 0 || size > uint64(len(wasm)-start) {
			return nil, errors.New("its module is malformed")
		}
		end := start + int(size)
		if wasm[at] == tableSection {
			tables, err := withMaximums(wasm[start:end])
			if err != nil {
				return nil, err
			}
			head := slices.Concat(wasm[:at+1], binary.AppendUvarint(nil, uint64(len(tables))), tables)
			wasm, end = append(head, wasm[end:]...), len(head)
		}
		at = end
	}
	return wasm, nil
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
