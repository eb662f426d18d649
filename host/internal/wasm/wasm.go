// Package wasm reads and rewrites WebAssembly modules, as far as limiting and caching them needs.
package wasm

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

// The sections, by id.
const (
	TypeSection = iota + 1
	ImportSection
	FunctionSection
	TableSection
	MemorySection
	GlobalSection
	ExportSection
	StartSection
	ElementSection
	CodeSection
	DataSection
	dataCountSection
)

// order is that in which a module must have its sections. Custom ones may come anywhere.
var order = []byte{
	TypeSection, ImportSection, FunctionSection, TableSection, MemorySection, GlobalSection,
	ExportSection, StartSection, ElementSection, dataCountSection, CodeSection, DataSection,
}

// Header is a module that has no sections.
const Header = "\x00asm\x01\x00\x00\x00"

// FunctionKind marks the import or export of a function.
const FunctionKind = 0

// ErrMalformed says that a module cannot be read.
var ErrMalformed = errors.New("its module is malformed, or needs more than WebAssembly 2.0")

// A Module has the content of each section, by id. Custom sections, which do not affect what runs, are left out.
type Module map[byte][]byte

// Parse splits a module into its sections.
func Parse(module []byte) (Module, error) {
	sections, isWasm := bytes.CutPrefix(module, []byte(Header))
	if !isWasm {
		return nil, errors.New("its module is not WebAssembly")
	}
	m, r, allowed := Module{}, Reader{Rest: sections}, order
	for len(r.Rest) > 0 {
		id, content := r.Next(), r.Sized()
		if at := slices.Index(allowed, id); at >= 0 {
			m[id], allowed = content, allowed[at+1:]
		} else if id != 0 {
			return nil, ErrMalformed
		}
	}
	return m, r.Err()
}

// Bytes puts the module together.
func (m Module) Bytes() []byte {
	out := []byte(Header)
	for _, id := range order {
		if content, present := m[id]; present {
			out = AppendSized(append(out, id), content)
		}
	}
	return out
}

// Entries returns how many entries a section has, and a reader that is at the first.
func (m Module) Entries(section byte) (count uint64, r *Reader) {
	content, present := m[section]
	if r = (&Reader{Rest: content}); present {
		count = r.Count()
	}
	return count, r
}

// Add puts an entry at the end of a section, and returns its place there.
func (m Module) Add(section byte, entry []byte) (index uint64) {
	index, r := m.Entries(section)
	m[section] = slices.Concat(Number(index+1), r.Rest, entry)
	return index
}

// Imports counts the imported functions, which are numbered before the module's own. It refuses any other import.
func (m Module) Imports() (uint64, error) {
	count, r := m.Entries(ImportSection)
	for range count {
		_, _ = r.Sized(), r.Sized() // the names of the module and the import
		if kind, _ := r.Next(), r.Number(); kind != FunctionKind {
			return 0, errors.New("its module imports something other than a function")
		}
	}
	return count, r.Err()
}

// AddFunction adds a function with no local variables, and returns its place among the module's own.
func (m Module) AddFunction(typeIndex uint64, code []byte) (index uint64) {
	m.Add(CodeSection, AppendSized(nil, slices.Concat([]byte{0}, code, []byte{OpEnd})))
	return m.Add(FunctionSection, Number(typeIndex))
}

// Number encodes a number that has no sign.
func Number(n uint64) []byte { return binary.AppendUvarint(nil, n) }

// AppendSized appends data after its length.
func AppendSized(to, data []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(data))), data...)
}
