package pdk

import "encoding/binary"

// The few calls into Extism's kernel that a checker needs. Data moves eight
// bytes at a time, padded, because the host's one-byte calls are far slower.

//go:wasmimport extism:host/env input_length
func inputLength() uint64

//go:wasmimport extism:host/env input_load_u64
func inputLoad(offset uint64) uint64

//go:wasmimport extism:host/env length
func blockLength(block uint64) uint64

//go:wasmimport extism:host/env load_u64
func blockLoad(address uint64) uint64

//go:wasmimport extism:host/env store_u64
func blockStore(address, value uint64)

//go:wasmimport extism:host/env alloc
func alloc(size uint64) uint64

//go:wasmimport extism:host/env output_set
func outputSet(block, size uint64)

//go:wasmimport extism:host/env error_set
func errorSet(block uint64)

//go:wasmimport extism:host/env config_get
func configGet(key uint64) uint64

func load(start, size uint64, word func(uint64) uint64) []byte {
	data := make([]byte, size+8)
	for i := uint64(0); i < size; i += 8 {
		binary.LittleEndian.PutUint64(data[i:], word(start+i))
	}
	return data[:size]
}

// store copies data into a new block, padded with blanks.
func store(data []byte) (block, size uint64) {
	for len(data)%8 != 0 {
		data = append(data, ' ')
	}
	size = uint64(len(data))
	block = alloc(size)
	for i := uint64(0); i < size; i += 8 {
		blockStore(block+i, binary.LittleEndian.Uint64(data[i:]))
	}
	return block, size
}

func input() []byte { return load(0, inputLength(), inputLoad) }

func output(json []byte) { outputSet(store(json)) }

func fail(err error) int32 {
	block, _ := store([]byte(err.Error()))
	errorSet(block)
	return 1
}

func config(key string) []byte {
	block, _ := store([]byte(key))
	value := configGet(block)
	return load(value, blockLength(value), blockLoad)
}
