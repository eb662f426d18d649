// Package pack turns a checker's folder into the package that the host loads.
//
// The folder holds checker.toml, specs/*.toml and, if the checker has code, a
// Go main package. The package is a folder with package.json, the compiled
// specs and module.wasm. Guests never link this package: none parses TOML.
package pack

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"cchost/pdk"
)

// Format is the version of manifests, specs and packages.
const Format = 1

// The files of a package.
const (
	IndexFile  = "package.json"
	ModuleFile = "module.wasm"
)

// Manifest is checker.toml.
type Manifest struct {
	Format  int    `json:"format"`
	Name    string `json:"name"`
	Version string `json:"version"`
	Summary string `json:"summary"`
}

// Package is package.json: all that the host reads until a program is used.
type Package struct {
	Manifest
	ABI int `json:"abi"`
	// Module is the digest of module.wasm, or "" for a checker that is only
	// specs, which the stock module runs.
	Module string `json:"module,omitempty"`
	// Programs is keyed by command name, aliases included.
	Programs map[string]Program `json:"programs"`
}

// Program is a command that a checker speaks for.
type Program struct {
	// Name is the program's main name, which starts its effect ids.
	Name string `json:"name"`
	// Spec is the digest of the compiled spec.
	Spec string `json:"spec"`
	// Stdin says that the checker wants the literal standard input.
	Stdin bool `json:"stdin,omitempty"`
	// IDs lists the effect ids that the checker's code adds to those of the spec,
	// without the program's name. A last part of "*" stands for any.
	IDs []string `json:"ids,omitempty"`
}

// SpecFile returns where a package keeps the program's compiled spec: a JSON
// object that is the module's Extism configuration.
func (p Program) SpecFile() string { return p.Name + ".spec.json" }

// Digest identifies content.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Source is a checker's folder, read and compiled.
type Source struct {
	Package
	// Specs holds each program's verbs, by main name and path.
	Specs map[string]map[string]*pdk.VerbSpec
}

// Read compiles the manifest and the specs in dir.
func Read(dir string) (*Source, error) {
	src := &Source{Package: Package{ABI: pdk.ABI, Programs: map[string]Program{}}, Specs: map[string]map[string]*pdk.VerbSpec{}}
	manifest := filepath.Join(dir, "checker.toml")
	if err := decode(manifest, &src.Manifest, &src.Format); err != nil {
		return nil, err
	}
	if src.Name == "" || src.Version == "" {
		return nil, fmt.Errorf("%s: name and version are required", manifest)
	}
	entries, err := os.ReadDir(filepath.Join(dir, "specs"))
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".toml" {
			continue
		}
		path := filepath.Join(dir, "specs", entry.Name())
		var file specFile
		if err := decode(path, &file, &file.Format); err != nil {
			return nil, err
		}
		for name, table := range file.Programs {
			if err := src.add(name, &table); err != nil {
				return nil, fmt.Errorf("%s: %s: %w", path, name, err)
			}
		}
	}
	return src, nil
}

func (s *Source) add(name string, table *programTable) error {
	verbs, err := table.compile(name)
	if err != nil {
		return err
	}
	s.Specs[name] = verbs
	program := Program{Name: name, Spec: Digest(s.compiled(name)), Stdin: table.Stdin, IDs: expandIDs(table.IDs, verbs)}
	for _, command := range append(strings.Fields(table.Aliases), name) {
		if _, twice := s.Programs[command]; twice {
			return fmt.Errorf("%s is defined twice", command)
		}
		if strings.ContainsAny(command, `/\ `) {
			return fmt.Errorf("%q is not a command name", command)
		}
		s.Programs[command] = program
	}
	return nil
}

// expandIDs repeats an id such as "VERB.host" for every verb, the
// program itself included, and "compose.VERB.stdin" for every verb beneath compose.
func expandIDs(list string, verbs map[string]*pdk.VerbSpec) (ids []string) {
	for id := range strings.FieldsSeq(list) {
		group, last, forEach := strings.Cut(id, "VERB.")
		if !forEach {
			ids = append(ids, id)
			continue
		}
		for _, path := range slices.Sorted(maps.Keys(verbs)) {
			if full := strings.Join(append(strings.Fields(path), last), "."); strings.HasPrefix(full, group) {
				ids = append(ids, full)
			}
		}
	}
	return ids
}

func (s *Source) compiled(program string) []byte {
	config := map[string]json.RawMessage{}
	for path, verb := range s.Specs[program] {
		// Through a generic value, which sorts keys: digests must be reproducible.
		var generic any
		_ = json.Unmarshal(pdk.Marshal(verb), &generic)
		config[pdk.ConfigKey(path)], _ = json.Marshal(generic)
	}
	data, _ := json.Marshal(config)
	return data
}

// Check runs a command through the specs, and through the handlers linked into
// this process. It is for a checker's unit tests.
func (s *Source) Check(req pdk.Request) pdk.Reply {
	req.ABI, req.Program = pdk.ABI, s.Programs[req.Program].Name
	return pdk.Check(&req, func(verb string) *pdk.VerbSpec { return s.Specs[req.Program][verb] })
}

// Build writes the package of the checker in dir to the folder out.
// Each rewrite is applied to its module.
func Build(dir, out string, rewrites ...func(wasm []byte) ([]byte, error)) error {
	src, err := Read(dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(dir, "main.go")); err == nil {
		if src.Module, err = buildModule(dir, filepath.Join(out, ModuleFile), rewrites); err != nil {
			return err
		}
	}
	for name := range src.Specs {
		if err := os.WriteFile(filepath.Join(out, src.Programs[name].SpecFile()), src.compiled(name), 0o644); err != nil {
			return err
		}
	}
	index, err := json.Marshal(src.Package)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(out, IndexFile), index, 0o644)
}

func buildModule(dir, out string, rewrites []func([]byte) ([]byte, error)) (digest string, err error) {
	if out, err = filepath.Abs(out); err != nil {
		return "", err
	}
	cmd := exec.Command("go", "build", "-buildmode=c-shared", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", out, ".")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if text, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", dir, err, text)
	}
	module, err := os.ReadFile(out)
	for _, rewrite := range rewrites {
		if err == nil {
			module, err = rewrite(module)
		}
	}
	if err != nil {
		return "", err
	}
	return Digest(module), os.WriteFile(out, module, 0o644)
}

func decode(path string, v any, format *int) error {
	meta, err := toml.DecodeFile(path, v)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return err
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	case *format != Format:
		return fmt.Errorf("%s: format must be %d", path, Format)
	case len(meta.Undecoded()) > 0:
		return fmt.Errorf("%s: unknown key %s", path, meta.Undecoded()[0])
	}
	return nil
}
