// Package pack turns a checker's folder into the package that the host loads.
//
// The folder holds checker.toml, specs/*.toml and, if the checker has code, a
// Go main package or a recipe for a module. The package is a folder or zip file with package.json, the compiled
// specs and module.wasm. Guests never link this package: none parses TOML.
package pack

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"cchost/pdk"
)

// Format is the newest version of manifests, specs and packages. A checker whose
// manifest has an older one is written for the ABI of that number.
const Format = pdk.ABI

// ManifestFile marks a checker's folder.
const ManifestFile = "checker.toml"

// The files of a package.
const (
	IndexFile  = "package.json"
	ModuleFile = "module.wasm"
)

// Manifest is the part of checker.toml that goes into the package.
type Manifest struct {
	Format  int    `json:"format"`
	Name    string `json:"name"`
	Version string `json:"version"`
	Summary string `json:"summary"`
	// Asks is all that an installed checker may ask the host.
	Asks []Ask `json:"asks,omitempty"`
}

// manifestFile is checker.toml.
type manifestFile struct {
	Manifest
	// Programs lists commands that have no spec: the module alone reads their arguments.
	Programs []string
	// Languages lists those whose code the module judges.
	Languages []string
	Module    Recipe
	// Families lists folders beneath the checker's own that have specs and cases too.
	Families []string
	// Variables holds lists that the key env of any spec can name, as @NAME.
	Variables map[string]string
}

// A Recipe says how a module that is not written in Go comes about.
type Recipe struct {
	// Build is shell text, run in the checker's folder. It may be empty.
	Build string
	// File is the module that it leaves.
	File string
}

// Package is package.json: all that the host reads until a program is used.
type Package struct {
	Manifest
	ABI int `json:"abi"`
	// Module is the digest of module.wasm, or "" for a checker that is only
	// specs, which the stock module runs.
	Module string `json:"module,omitempty"`
	// Programs is keyed by command name, aliases included. A language is among them, under its [LanguageKey].
	Programs map[string]Program `json:"programs"`
}

// languagePrefix has a slash, which no command's name has.
const languagePrefix = "language/"

// LanguageKey returns the name under which a language is claimed, granted and taken over, as a program is.
func LanguageKey(language string) string { return languagePrefix + language }

// LanguageOf is the reverse of [LanguageKey]. It returns "" for a command.
func LanguageOf(key string) string {
	if language, ok := strings.CutPrefix(key, languagePrefix); ok {
		return language
	}
	return ""
}

// Program is a command that a checker speaks for.
type Program struct {
	// Name is the program's main name, which starts its effect ids.
	Name string `json:"name"`
	// Spec is the digest of the compiled spec.
	Spec string `json:"spec"`
	// Variant is the alias itself, if it has a compiled spec of its own.
	Variant string `json:"variant,omitempty"`
	// Stdin says that the checker wants the literal standard input.
	Stdin bool `json:"stdin,omitempty"`
	// Handler says that the spec is not whole without the module's code.
	Handler bool `json:"handler,omitempty"`
	// IDs lists the effect ids that the checker's code adds to those of the spec,
	// without the program's name. A last part of "*" stands for any.
	IDs []string `json:"ids,omitempty"`
}

// SpecFile returns where a package keeps the program's compiled spec: a JSON
// object that is the module's Extism configuration.
func (p Program) SpecFile() string { return cmp.Or(p.Variant, p.Name) + ".spec.json" }

// Digest identifies content.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Source is a checker's folder, read and compiled.
type Source struct {
	Package
	// Specs holds each program's verbs, by main name and path.
	Specs  map[string]map[string]*pdk.VerbSpec
	Recipe Recipe
	// HasCode is false for a checker that is only specs.
	HasCode bool
	// Files holds the manifest and the specs as they were read, by relative path.
	Files map[string][]byte

	variants map[string]map[string]*pdk.VerbSpec
}

// Read compiles the manifest and the specs in dir.
func Read(dir string) (*Source, error) {
	files := map[string][]byte{}
	for _, name := range append(Glob(dir, "specs/*.toml"), ManifestFile) {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		files[name] = data
	}
	_, noGo := os.Stat(filepath.Join(dir, "main.go"))
	src, err := compileFiles(files, noGo == nil)
	if err != nil {
		return nil, fmt.Errorf("%s%c%w", dir, filepath.Separator, err)
	}
	return src, nil
}

// Glob returns the files that match a pattern such as "cases/*.txt", in the folder
// of a checker and in those of its families, as paths from dir.
func Glob(dir, pattern string) (names []string) {
	var manifest manifestFile
	_, _ = toml.DecodeFile(filepath.Join(dir, ManifestFile), &manifest) // Read reports a mistake
	for _, folder := range append([]string{"."}, manifest.Families...) {
		matches, _ := fs.Glob(os.DirFS(dir), path.Join(folder, pattern))
		names = append(names, matches...)
	}
	return names
}

// Compile is like [Read], for files in memory.
func Compile(files map[string][]byte) (*Source, error) { return compileFiles(files, false) }

// compileFiles returns errors that start with a file's name.
func compileFiles(files map[string][]byte, hasGo bool) (*Source, error) {
	var manifest manifestFile
	if err := decode(files[ManifestFile], &manifest, &manifest.Format); err != nil {
		return nil, fmt.Errorf("%s: %w", ManifestFile, err)
	}
	src := &Source{
		Package: Package{Manifest: manifest.Manifest, ABI: manifest.Format, Programs: map[string]Program{}},
		Specs:   map[string]map[string]*pdk.VerbSpec{}, Recipe: manifest.Module, HasCode: hasGo || manifest.Module.File != "", Files: files,
		variants: map[string]map[string]*pdk.VerbSpec{},
	}
	for _, family := range manifest.Families {
		isSpec := func(name string) bool { return path.Dir(name) == family+"/specs" }
		if !slices.ContainsFunc(slices.Collect(maps.Keys(files)), isSpec) {
			return nil, fmt.Errorf("%s: the family %q has no specs/*.toml", ManifestFile, family)
		}
	}
	for _, name := range manifest.Programs {
		src.Programs[name] = Program{Name: name, Stdin: true, IDs: []string{"*"}}
	}
	for _, language := range manifest.Languages {
		src.Programs[LanguageKey(language)] = Program{Name: LanguageKey(language), Stdin: true}
	}
	specFiles := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return name == ManifestFile })
	known := models{}
	for _, name := range specFiles {
		if err := known.add(files[name]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	moreIDs := map[string]string{}
	for _, name := range specFiles {
		var file specFile
		if err := decode(files[name], &file, &file.Format); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		maps.Copy(moreIDs, file.IDs)
		for program, table := range file.Programs {
			table.variables = manifest.Variables
			err := known.fill(program, &table)
			if err == nil {
				err = src.add(program, &table)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %s: %w", name, program, err)
			}
		}
	}
	for command, program := range src.Programs {
		program.IDs = slices.Concat(program.IDs, expandIDs(moreIDs[program.Name], src.Specs[program.Name]))
		src.Programs[command] = program
	}
	err := src.Validate()
	if len(manifest.Programs) > 0 && (!src.HasCode || hasGo && src.Recipe.File == "") {
		err = errors.New("programs is for a [module]; with the Go kit or with no code, each program needs a spec")
	} else if len(manifest.Languages) > 0 && !src.HasCode {
		err = errors.New("a language needs code to judge it")
	} else if src.Recipe.Build != "" && src.Recipe.File == "" {
		err = errors.New("[module] needs the file that its build leaves")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ManifestFile, err)
	}
	return src, nil
}

// Digest identifies the manifest and the specs, whatever their line ends. Unlike
// a package's, it does not depend on the version of cchost that compiles them.
func (s *Source) Digest() string { return DigestFiles(s.Files) }

// DigestFiles is [Source.Digest] for files that are not compiled yet.
func DigestFiles(files map[string][]byte) string {
	var listing []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		listing = fmt.Appendf(listing, "%s %q\n", Digest(bytes.ReplaceAll(files[name], []byte("\r\n"), []byte("\n"))), name)
	}
	return Digest(listing)
}

func (s *Source) add(name string, table *programTable) error {
	verbs, err := table.compile(name)
	if err != nil {
		return err
	}
	if err := s.fitsFormat(verbs); err != nil {
		return err
	}
	for _, target := range verbs[""].Targets {
		if q := target.Setting; q != nil {
			s.Asks = append(s.Asks, Ask("setting "+q.Path+" "+strings.Join(q.Key, ".")))
		}
	}
	s.Asks = slices.Compact(slices.Sorted(slices.Values(s.Asks))) // digests must be reproducible
	s.Specs[name] = verbs
	program := Program{Name: name, Spec: Digest(compiled(verbs)), Stdin: table.Stdin, Handler: table.Handler, IDs: expandIDs(table.IDs, verbs)}
	if table.Rules != nil {
		program.IDs = []string{"*"}
	}
	for _, command := range append(strings.Fields(table.Aliases), name) {
		if _, twice := s.Programs[command]; twice {
			return fmt.Errorf("%s is defined twice", command)
		}
		if !validCommand().MatchString(command) {
			return fmt.Errorf("%q is not a command name", command)
		}
		s.Programs[command] = program
	}
	for _, alias := range slices.Sorted(maps.Keys(table.Variants)) {
		if err := s.addVariant(name, alias, *table); err != nil {
			return fmt.Errorf("variant %s: %w", alias, err)
		}
	}
	return nil
}

func (s *Source) addVariant(name, alias string, table programTable) error {
	if !slices.Contains(strings.Fields(table.Aliases), alias) {
		return errors.New("it is not among the aliases")
	}
	tables := map[string]verbTable{}
	maps.Copy(tables, table.Verbs)
	maps.Copy(tables, table.Variants[alias])
	table.Verbs = tables
	verbs, err := table.compile(name)
	if err != nil {
		return err
	}
	if err := s.fitsFormat(verbs); err != nil {
		return err
	}
	program := s.Programs[alias]
	program.Variant, program.Spec = alias, Digest(compiled(verbs))
	s.Programs[alias], s.variants[alias] = program, verbs
	return nil
}

func (s *Source) verbsOf(p Program) map[string]*pdk.VerbSpec {
	if p.Variant != "" {
		return s.variants[p.Variant]
	}
	return s.Specs[p.Name]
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

func compiled(verbs map[string]*pdk.VerbSpec) []byte {
	config := map[string]json.RawMessage{}
	for path, verb := range verbs {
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
	program := s.Programs[req.Program]
	req.ABI, req.Program = pdk.ABI, cmp.Or(program.Name, req.Program)
	return pdk.Check(&req, func(verb string) *pdk.VerbSpec { return s.verbsOf(program)[verb] })
}

func decode(data []byte, v any, format *int) error {
	meta, err := toml.Decode(string(data), v)
	switch {
	case err != nil:
		return err
	case *format > Format:
		return fmt.Errorf("it has format %d, which needs a newer cchost", *format)
	case *format < pdk.OldestABI:
		return fmt.Errorf("format must be %d", Format)
	case len(meta.Undecoded()) > 0:
		return fmt.Errorf("unknown key %s", meta.Undecoded()[0])
	}
	return nil
}

// lazyRegexp compiles on first use, so that it adds nothing to the start of each command.
func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
