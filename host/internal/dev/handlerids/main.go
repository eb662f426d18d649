// Handlerids lists the effect ids that the bundled checkers' handlers can give, so that rules
// can be checked against them. It reads each pdk.Handlers table, and writes specs/ids.toml beside it.
package main

//go:generate go run .

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cchost/pdk"
	"cchost/pdk/pack"
)

const checkersDir = "../../../../checkers"

const header = `# Generated from the handlers by "make generate". Do not edit.
format = 2

[ids]
`

func main() {
	log.SetFlags(0)
	files, err := generate(checkersDir)
	for name, text := range files {
		err = cmp.Or(err, os.WriteFile(name, []byte(text), 0o644))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// generate returns the text of each file, by its path.
func generate(dir string) (map[string]string, error) {
	code, err := load(dir)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for folder, table := range code.tables {
		checker := folder
		if !exists(filepath.Join(folder, pack.ManifestFile)) {
			checker = filepath.Dir(folder) // of which it is a family
		}
		src, err := pack.Read(checker)
		if err != nil {
			return nil, err
		}
		var lines []string
		for _, element := range table.Elts {
			entry := element.(*ast.KeyValueExpr)
			program := constant.StringVal(code.info.Types[entry.Key].Value)
			ids, err := code.idsOf(program, entry.Value, src.Specs[program])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", program, err)
			}
			if len(ids) > 0 {
				lines = append(lines, fmt.Sprintf("%q = %q\n", program, strings.Join(ids, " ")))
			}
		}
		slices.Sort(lines)
		if name := filepath.Join(folder, "specs", "ids.toml"); len(lines) > 0 || exists(name) {
			files[name] = header + strings.Join(lines, "")
		}
	}
	return files, nil
}

// idsOf returns the ids that a handler can give, as the key "ids" of a spec has them.
func (c *code) idsOf(program string, handler ast.Expr, verbs map[string]*pdk.VerbSpec) ([]string, error) {
	if verbs == nil {
		return nil, errors.New("it has a handler and no spec")
	}
	if verbs[""].Rules != nil {
		return nil, nil // its verbs are not listed, so a rule can name any id
	}
	ids, verbsWith := map[string]bool{}, map[string][]string{}
	for verb := range verbs {
		found, err := c.trace(program, verb, handler)
		if err != nil {
			return nil, err
		}
		maps.Copy(ids, found.whole)
		for ending := range found.endings {
			verbsWith[ending] = append(verbsWith[ending], verb)
		}
	}
	for ending, having := range verbsWith {
		if len(having) == len(verbs) && len(verbs) > 1 {
			having = []string{"VERB"}
		}
		for _, verb := range having {
			ids[strings.Join(append(strings.Fields(verb), ending), ".")] = true
		}
	}
	return slices.Sorted(maps.Keys(ids)), nil
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
