package sandbox

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"

	"cchost/host/internal/wasm"
)

// Even with the machine code in its cache, wazero validates all of a module's WebAssembly, and
// keeps it in memory. That is most of the time that loading takes. So a bundled module is loaded
// as a hollow one, whose functions only trap, with the real machine code filed as the hollow one's.
// For data it has only a digest: the data goes from a file straight into each instance.
//
// Both modules get a start function, which does nothing in the real one. So a hollow module cannot be started
// unless the real machine code runs in its place, whatever the cause: wazero's interpreter, for one, ignores the cache.
//
// Each has a folder of its own: the hollow module, the data, wazero's cache, and a seal for each file in that.
const hollowFile, dataFile = "hollow.wasm", "data"

// precompiled returns nil unless the module is in the cache, and whole.
func (m *module) precompiled() *compiled {
	if !m.metered || m.cacheDir == "" {
		return nil
	}
	dir := m.cachedIn()
	hollow, err := os.ReadFile(path.Join(dir, hollowFile))
	if err != nil {
		return nil
	}
	c, err := m.compileIn(dir, hollow)
	if err != nil {
		removeCode(dir)
		return nil
	}
	whole := removeUnsealed(dir) // if wazero has not found the code, it has just compiled the traps
	if c.data, err = os.Open(path.Join(dir, dataFile)); err != nil || !whole {
		c.close()
		return nil
	}
	return c
}

// fill puts a hollow module's data in place of its digest.
func fill(memory []byte, data *os.File) error {
	want := [sha256.Size]byte(memory)
	size, _ := data.ReadAt(memory, 0)
	if sha256.Sum256(memory[:size]) != want {
		return errors.New("its data in the cache is damaged")
	}
	return nil
}

func (m *module) compileIn(dir string, code []byte) (*compiled, error) {
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return nil, err
	}
	c, err := m.compile(code, cache)
	if c.own = cache; err != nil {
		_ = cache.Close(context.Background())
	}
	return c, err
}

// precompile puts the module in the cache. It works aside, so that others see only whole files.
func (m *module) precompile(code wasm.Module) error {
	dir := m.cachedIn()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	aside, err := os.MkdirTemp(path.Dir(dir), "new")
	if err != nil {
		return err
	}
	defer os.RemoveAll(aside)
	full, hollow, data, err := split(code)
	if err != nil {
		return err
	}
	if _, err := m.addedFiles(aside, []byte(wasm.Header)); err != nil { // which adds the SDK's own module
		return err
	}
	var files []string
	for _, module := range [][]byte{hollow, full} {
		added, err := m.addedFiles(aside, module)
		if err != nil || len(added) != 1 {
			return errors.Join(err, errors.New("wazero has not cached the module as one file"))
		}
		files = append(files, added[0])
	}
	err = errors.Join(
		os.Rename(files[1], files[0]),
		os.WriteFile(path.Join(aside, hollowFile), hollow, 0o600),
		os.WriteFile(path.Join(aside, dataFile), data, 0o600))
	err = errors.Join(err, seal(dir, codeFiles(aside)))
	for _, name := range append(codeFiles(aside), path.Join(aside, dataFile), path.Join(aside, hollowFile)) {
		if to := dir + strings.TrimPrefix(name, aside); err == nil {
			err = errors.Join(os.MkdirAll(path.Dir(to), 0o700), os.Rename(name, to))
		}
	}
	return err
}

// addedFiles compiles a module, and returns what that has added to the cache in dir.
func (m *module) addedFiles(dir string, module []byte) ([]string, error) {
	before := codeFiles(dir)
	c, err := m.compileIn(dir, module)
	if err != nil {
		return nil, err
	}
	c.close()
	return slices.DeleteFunc(codeFiles(dir), func(name string) bool { return slices.Contains(before, name) }), nil
}

// split returns the module to take the machine code from, the hollow one, and the data.
func split(code wasm.Module) (full, hollow, data []byte, err error) {
	const takesAndReturnsNothing, trap = "\x60\x00\x00", "\x03\x00\x00\x0b"
	const oneSegmentAtZero = "\x01\x00\x41\x00\x0b"
	m := maps.Clone(code)
	imports, err := m.Imports()
	if err != nil || m[wasm.StartSection] != nil {
		return nil, nil, nil, errors.Join(err, errors.New("it cannot be given a start function"))
	}
	start := m.AddFunction(m.Add(wasm.TypeSection, []byte(takesAndReturnsNothing)), nil)
	m[wasm.StartSection] = wasm.Number(imports + start)
	if data, err = initialMemory(m); err != nil {
		return nil, nil, nil, err
	}
	digest := sha256.Sum256(data)
	m[wasm.DataSection] = wasm.AppendSized([]byte(oneSegmentAtZero), digest[:])
	full = m.Bytes()
	m[wasm.CodeSection] = append(wasm.Number(start+1), strings.Repeat(trap, int(start+1))...)
	return full, m.Bytes(), data, nil
}

// initialMemory joins the data segments, of which Go emits tens of thousands.
func initialMemory(m wasm.Module) (memory []byte, err error) {
	count, r := m.Entries(wasm.DataSection)
	for range count {
		kind, op, offset, end := r.Number(), r.Next(), r.Number(), r.Next()
		isFixed := kind == 0 && op == wasm.OpConst && end == wasm.OpEnd
		if !isFixed || offset > maxMemory {
			return nil, errors.New("a data segment is not at a fixed address")
		}
		segment := r.Sized()
		memory = append(memory, make([]byte, max(0, int(offset)+len(segment)-len(memory)))...)
		copy(memory[offset:], segment)
	}
	return memory, r.Err()
}
