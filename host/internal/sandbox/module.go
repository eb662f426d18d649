package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	extism "github.com/extism/go-sdk"
	"github.com/tetratelabs/wazero"

	"cchost/host/internal/wasm"
	"cchost/pdk/pack"
)

// The caps on a checker.
const (
	maxMemory   = 256 << 20
	maxCallTime = 2 * time.Second
	maxReply    = 8 << 20
	wasmPage    = 64 << 10
)

const (
	// A call that has waited so long for a module's instance gets one of its own, up to maxSpares at once.
	patience  = 100 * time.Millisecond
	maxSpares = 3
	// maxKeptMemory is how large an instance may have grown and still be kept.
	maxKeptMemory = 32 << 20
)

// A module is compiled and started when first used. It keeps one instance, which serves one call at a time.
type module struct {
	digest string
	folder fs.FS
	*compiler
	// metered says that the module limits its own time.
	metered bool
	// scope keeps apart the memoised replies of instances that serve different projects.
	scope string

	mu       sync.Mutex
	compiled atomic.Pointer[compiled]
	// idle holds the instance, or nil in its place, while no call has it.
	idle   chan *instance
	spares chan struct{}
}

// A compiler is what the modules of a set share.
type compiler struct {
	cacheDir string
	// shared has a cache for each installed module, by digest, since each project has its own instance of one.
	shared sync.Map
	// spent is the time that loading modules has taken.
	spent atomic.Int64
	// closed keeps a decision that has outlived its deadline from loading more.
	closed atomic.Bool
}

func (c *compiler) module(digest string, folder fs.FS, metered bool, scope string) *module {
	m := &module{digest: digest, folder: folder, compiler: c, metered: metered, scope: scope, idle: make(chan *instance, 1), spares: make(chan struct{}, maxSpares)}
	m.idle <- nil
	return m
}

// compiled is a module's machine code.
type compiled struct {
	*extism.CompiledPlugin
	// own is a cache that serves this module alone, or nil.
	own wazero.CompilationCache
	// data is set for a hollow module.
	data    *os.File
	exports map[string]extism.FunctionDefinition
}

func (c *compiled) close() {
	_ = c.data.Close()
	if _ = c.Close(context.Background()); c.own != nil {
		_ = c.own.Close(context.Background())
	}
}

// load returns the module compiled, and leaves an instance of it idle.
func (m *module) load() (*compiled, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if c := m.compiled.Load(); c != nil {
		return c, nil
	} else if m.closed.Load() {
		return nil, errors.New("the checkers have been closed")
	}
	defer func(start time.Time) { m.spent.Add(int64(time.Since(start))) }(time.Now())
	c, first, err := started(m.precompiled(), nil)
	if first == nil {
		c, first, err = started(m.compileAnew())
		go debug.FreeOSMemory() // the compiler leaves much behind
	}
	if err != nil {
		return nil, err
	}
	c.exports = first.Module().ExportedFunctions()
	m.compiled.Store(c)
	(<-m.idle).close()
	m.idle <- first
	return c, nil
}

// started adds an instance to what was compiled, if anything was.
func started(c *compiled, err error) (*compiled, *instance, error) {
	if c == nil || err != nil {
		return nil, nil, err
	}
	first, err := newInstance(c)
	if err != nil {
		c.close()
	}
	return c, first, err
}

func (m *module) compileAnew() (*compiled, error) {
	file, err := fs.ReadFile(m.folder, pack.ModuleFile)
	if err != nil {
		return nil, err
	}
	if pack.Digest(file) != m.digest {
		return nil, errors.New("its module does not match its digest")
	}
	code, err := wasm.Parse(file)
	if err != nil {
		return nil, err
	}
	if err := confine(code, !m.metered); err != nil {
		return nil, err
	}
	if c := m.compileCached(code); c != nil {
		return c, nil
	}
	return m.compile(code.Bytes(), nil)
}

// compileCached returns nil if there is no cache, or it is of no use: its disk may be full, or machine code forbidden.
func (m *module) compileCached(code wasm.Module) *compiled {
	switch {
	case m.cacheDir == "":
	case !m.metered:
		if c, err := m.compileShared(code.Bytes()); err == nil {
			return c
		}
	case m.precompile(code) == nil:
		return m.precompiled()
	}
	return nil
}

func (m *module) compile(code []byte, cache wazero.CompilationCache) (*compiled, error) {
	manifest := extism.Manifest{
		Wasm: []extism.Wasm{extism.WasmData{Data: code}},
		// No room for variables turns them off, as no allowed hosts does HTTP.
		Memory: &extism.ManifestMemory{MaxPages: maxMemory / wasmPage, MaxVarBytes: 0},
	}
	if !m.metered {
		manifest.Timeout = uint64(maxCallTime.Milliseconds())
	}
	runtime := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false).WithCompilationCache(cache)
	plugin, err := extism.NewCompiledPlugin(context.Background(), manifest, extism.PluginConfig{RuntimeConfig: runtime, EnableWasi: true}, nil)
	return &compiled{CompiledPlugin: plugin}, err
}

func (m *module) exports(function string) (bool, error) {
	c, err := m.load()
	if err != nil {
		return false, err
	}
	_, exported := c.exports[function]
	return exported, nil
}

// take returns an instance, or nil in its place, and how to give it back. So a slow call does not hold up the others.
func (m *module) take() (*instance, func(*instance), error) {
	keep := func(i *instance) { m.idle <- i }
	select {
	case i := <-m.idle:
		return i, keep, nil
	default:
	}
	var spares chan struct{}
	for waited, tooLong := time.After(patience), time.After(2*maxCallTime); ; {
		select {
		case i := <-m.idle:
			return i, keep, nil
		case <-waited:
			spares = m.spares
		case spares <- struct{}{}:
			return nil, func(i *instance) { i.close(); <-m.spares }, nil
		case <-tooLong:
			return nil, nil, errors.New("it is busy with other calls")
		}
	}
}

// call runs an export, and hands its output to accept. After any failure the instance is thrown away.
func (m *module) call(function string, config map[string]string, input []byte, accept func([]byte) error) (err error) {
	c, err := m.load()
	if err != nil {
		return err
	}
	i, giveBack, err := m.take()
	if err != nil {
		return err
	}
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
		if err != nil || i.size() > maxKeptMemory {
			i.close()
			i = nil
		}
		giveBack(i)
	}()
	if i == nil {
		if i, err = newInstance(c); err != nil {
			m.compiled.CompareAndSwap(c, nil) // its files may have been damaged since, so the next call loads it anew
			return err
		}
	}
	output, err := i.call(function, config, input)
	if err != nil {
		return err
	}
	return accept(output)
}

// close waits for the calls under way.
func (m *module) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	(<-m.idle).close()
	for range maxSpares {
		m.spares <- struct{}{}
	}
	if c := m.compiled.Swap(nil); c != nil {
		c.close()
	}
	for range maxSpares {
		<-m.spares
	}
	m.idle <- nil
}
