// Package sandbox runs checkers as WebAssembly, with nothing granted and everything capped.
package sandbox

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"cchost/host/internal/fuel"
	"cchost/pdk"
	"cchost/pdk/pack"
)

// stockName is the checker whose module runs those that have none.
const stockName = "stock"

const (
	memoEntries = 2048
	// maxMemoised keeps large replies out of the memo.
	maxMemoised = 8 << 10
)

// A Set is the checkers that an engine uses. It is safe for concurrent use.
type Set struct {
	checkers []*Checker
	programs map[string]*program
	// Installed checkers are opened only when used. granted has them by command.
	added   []func() opened
	granted map[string]func() opened
	stock   *module
	// missing, if set, fails for every command.
	missing *Checker
	memo    *lru.Cache[[sha256.Size]byte, *pdk.Reply]
	*compiler
}

// A Checker is one package.
type Checker struct {
	pack.Package
	// Installed is false for a checker that came with the set. Err says why an installed one cannot be used.
	Installed bool
	Err       error
	module    *module
}

// Digest identifies the module that runs the checker.
func (c *Checker) Digest() string { return c.module.digest }

type program struct {
	pack.Program
	checker *Checker
	// config returns the compiled spec, as the module's Extism configuration.
	config func() (map[string]string, error)
}

// Open reads the index of every package in the sources, and loads no module
// yet. Compiled modules are kept in cacheDir, if it is set and usable.
func Open(cacheDir string, sources ...fs.FS) (*Set, error) {
	s := &Set{programs: map[string]*program{}, compiler: &compiler{cacheDir: cacheDir}}
	s.memo, _ = lru.New[[sha256.Size]byte, *pdk.Reply](memoEntries)
	for _, source := range sources {
		_, metered := source.(fuel.Metered)
		indexes, _ := fs.Glob(source, "*/"+pack.IndexFile)
		for _, index := range indexes {
			folder, _ := fs.Sub(source, path.Dir(index))
			if err := s.add(folder, metered); err != nil {
				return nil, fmt.Errorf("checker %s: %w", path.Dir(index), err)
			}
		}
	}
	if len(s.checkers) == 0 {
		return nil, errors.New("there are no checkers: build cchost with `make build`, and run `cchost init`")
	}
	for _, c := range s.checkers {
		if c.module == nil {
			if c.module = s.stock; c.module == nil {
				return nil, fmt.Errorf("checker %s has only specs, and the stock checker that runs them is missing", c.Name)
			}
		}
	}
	return s, nil
}

// Missing stands in for checkers that cannot be had: every program fails, for that cause.
func Missing(cause error) *Set {
	s := &Set{compiler: &compiler{}}
	s.missing = &Checker{Package: pack.Package{Manifest: pack.Manifest{Name: "cchost"}}, Err: cause, module: s.module("", nil, false, "")}
	return s
}

func (s *Set) add(folder fs.FS, metered bool) error {
	index, err := fs.ReadFile(folder, pack.IndexFile)
	if err != nil {
		return err
	}
	c := &Checker{}
	if err := json.Unmarshal(index, &c.Package); err != nil {
		return err
	}
	if err := c.Loadable(); err != nil {
		return err
	}
	if c.Module != "" {
		c.module = s.module(c.Module, folder, metered, "")
		if c.Name == stockName && s.stock == nil {
			s.stock = c.module
		}
	}
	for command, p := range c.Programs {
		if other := s.programs[command]; other != nil {
			return fmt.Errorf("%s already speaks for %s", other.checker.Name, command)
		}
		s.programs[command] = newProgram(p, c, folder)
	}
	s.checkers = append(s.checkers, c)
	return nil
}

func newProgram(p pack.Program, c *Checker, folder fs.FS) *program {
	return &program{p, c, sync.OnceValues(func() (map[string]string, error) { return readSpec(folder, p) })}
}

func readSpec(folder fs.FS, p pack.Program) (map[string]string, error) {
	if p.Spec == "" {
		return nil, nil
	}
	data, err := fs.ReadFile(folder, p.SpecFile())
	if err != nil {
		return nil, err
	}
	if pack.Digest(data) != p.Spec {
		return nil, fmt.Errorf("%s does not match its digest", p.SpecFile())
	}
	// This is on the clock of a program's first call, and five times as quick as encoding/json.
	verbs := gjson.ParseBytes(data)
	if !verbs.IsObject() { // the guest checks the rest
		return nil, fmt.Errorf("%s is not a JSON object", p.SpecFile())
	}
	config := map[string]string{}
	for key, verb := range verbs.ForEach {
		config[key.Str] = verb.Raw
	}
	return config, nil
}

// Checkers lists the packages.
func (s *Set) Checkers() []*Checker {
	all := slices.Clone(s.checkers)
	for _, open := range s.added {
		all = append(all, open().checker)
	}
	return all
}

// Commands lists the names that have a checker.
func (s *Set) Commands() []string {
	commands := slices.AppendSeq(slices.Collect(maps.Keys(s.programs)), maps.Keys(s.granted))
	slices.Sort(commands)
	return slices.Compact(commands)
}

// CheckerOf returns the checker that speaks for a command, or nil.
func (s *Set) CheckerOf(command string) *Checker {
	if p := s.program(command); p != nil {
		return p.checker
	}
	return nil
}

// MainName returns the name that starts a command's effect ids, or "" if it has no checker.
func (s *Set) MainName(command string) string {
	if p := s.program(command); p != nil {
		return p.Name
	}
	return ""
}

// Warm compiles every module, side by side, and calls done after each.
func (s *Set) Warm(done func(*Checker)) error {
	defer s.pruneCache()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	var reporting sync.Mutex
	for _, c := range s.Checkers() {
		if c.Module == "" || c.Err != nil {
			continue
		}
		group.Go(func() error {
			if _, err := c.module.load(); err != nil {
				return fmt.Errorf("%s: %w", c.Name, err)
			}
			reporting.Lock()
			defer reporting.Unlock()
			done(c)
			return nil
		})
	}
	return group.Wait()
}

// Prepare starts to load the checkers of these commands.
func (s *Set) Prepare(commands ...string) {
	for _, command := range commands {
		if p := s.program(command); p != nil {
			go func() { _, _ = p.checker.module.load() }() // the first call that needs it meets any error again
		}
	}
}

// LoadingTime returns how long it has taken so far to load modules.
func (s *Set) LoadingTime() time.Duration { return time.Duration(s.spent.Load()) }

// Close frees the modules. None is loaded afterwards.
func (s *Set) Close() {
	s.closed.Store(true)
	for _, c := range s.checkers {
		c.module.close()
	}
	s.closeShared()
}
