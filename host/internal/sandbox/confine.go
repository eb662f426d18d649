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

var errMalformed = errors.New("its module is malformed")

// confine closes two gaps in wazero's limits. Tables are memory too: one
// table.grow could take 32 GB. And the deadline is looked at only in loops.
func confine(wasm []byte, deadline bool) ([]byte, error) {
	const headerSize, tableSection, codeSection = 8, 4, 10
	out := slices.Grow(slices.Clone(wasm[:min(headerSize, len(wasm))]), len(wasm))
	for rest := wasm[len(out):]; len(rest) > 0; {
		id := rest[0]
		section, after, ok := cutSized(rest[1:])
		var err error
		switch {
		case !ok:
			err = errMalformed
		case id == tableSection:
			section, err = withMaximums(section)
		case id == codeSection && deadline:
			section, err = withDeadlineChecks(section)
		}
		if err != nil {
			return nil, err
		}
		out, rest = append(binary.AppendUvarint(append(out, id), uint64(len(section))), section...), after
	}
	return out, nil
}

func cutSized(data []byte) (content, rest []byte, ok bool) {
	size, n := binary.Uvarint(data)
	if n <= 0 || size > uint64(len(data)-n) {
		return nil, nil, false
	}
	return data[n : n+int(size)], data[n+int(size):], true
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
