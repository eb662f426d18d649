// Package author is the workshop for checkers: it starts new ones, and tests them.
package author

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cchost/host/internal/shell/builtin"
	"cchost/pdk"
	"cchost/pdk/pack"
)

// Each language's folder is laid over "common" and, if it has a kit, "code". In names and contents,
// __NAME__, __PROGRAM__ and __HAS_CODE__ are replaced, and ".tmpl" keeps the go tool from taking a file for its own.
//
//go:embed all:templates
var templates embed.FS

// A kit is the folder of a language's sources in [pdk.Sources], and where a new checker gets them.
type kit struct{ from, to string }

var kits = map[string]kit{
	"spec":           {},
	"go":             {".", "kit/pdk"},
	"rust":           {"rust", "kit"},
	"assemblyscript": {"assemblyscript/assembly", "kit"},
}

// Languages lists what New accepts.
func Languages() []string { return slices.Sorted(maps.Keys(kits)) }

// New writes a small working checker for a program into dir, whose last part is the checker's name.
// The kit is copied in, so that the checker builds without cchost's source.
func New(dir, language, program string) error {
	kit, known := kits[language]
	name := filepath.Base(dir)
	if program == "" {
		program = strings.TrimSuffix(name, "-checker")
	}
	switch {
	case !known:
		return fmt.Errorf("there is no language %q; use one of %s", language, strings.Join(Languages(), ", "))
	case !pack.ValidName(name) || !pack.ValidName(strings.ReplaceAll(strings.ToLower(program), "_", "-")):
		return errors.New("a checker's name must be lower-case letters, digits and dashes, and its program a plain word")
	}
	if builtin.Exists(program) {
		return fmt.Errorf("%s is a shell builtin, which no checker is asked about; name the program with --program", program)
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s exists and is not empty", dir)
	}
	hasCode := strconv.FormatBool(kit.from != "")
	fill := strings.NewReplacer("__NAME__", name, "__PROGRAM__", program, "__HAS_CODE__", hasCode, ".tmpl", "").Replace
	err := copyFiles(templates, "templates/common", dir, fill)
	if kit.from != "" {
		err = errors.Join(err,
			copyFiles(templates, "templates/code", dir, fill),
			copyFiles(kitFiles{}, kit.from, filepath.Join(dir, kit.to), func(s string) string { return s }))
	}
	return errors.Join(err, copyFiles(templates, "templates/"+language, dir, fill))
}

// kitFiles is [pdk.Sources]. The Go kit is its top folder, so listings leave out
// the other kits, and the Go files that a checker does not need.
type kitFiles struct{}

func (kitFiles) Open(name string) (fs.File, error) { return pdk.Sources.Open(name) }

func (kitFiles) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := pdk.Sources.ReadDir(name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		_, otherKit := kits[e.Name()]
		return otherKit || e.Name() == "sources.go" || strings.HasSuffix(e.Name(), "_test.go")
	}), err
}

func copyFiles(from fs.FS, root, to string, fill func(string) string) error {
	return fs.WalkDir(from, root, func(name string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		data, err := fs.ReadFile(from, name)
		if err != nil {
			return err
		}
		return writeFile(filepath.Join(to, fill(strings.TrimPrefix(name, path.Clean(root)+"/"))), []byte(fill(string(data))))
	})
}

func writeFile(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o644)
}
