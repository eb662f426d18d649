// Programdoc writes docs/programs.md, the list of the bundled programs and their effect ids.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cchost/host/internal/finding"
	"cchost/pdk/pack"
)

//go:generate go run .

// Both are relative to this package's folder.
const (
	checkersDir = "../../../../checkers"
	docFile     = "../../../../docs/programs.md"
)

const introduction = `# Programs and effect ids

<!-- Generated from checkers/ by "make generate". Do not edit. -->

The bundled checkers know **%d programs**, not counting their %d aliases. Shell builtins come on top.

A [rule](configuration.md) can name any id below, and then also covers the ids beneath it: ` + "`git.push` covers `git.push.force`" + `.
` + "`cchost check COMMAND`" + ` shows what a command does. Ids are listed by their [kind of effect](checkers.md#effects-and-their-classes),
except that every danger is under *danger*. *By code* marks those that depend on the arguments' values. ` + "`VERB`" + ` stands for
each verb that can have that effect, ` + "`|`" + ` separates choices, and ` + "`*`" + ` is any text.

These ids belong to no checker: %s.

`

func main() {
	log.SetFlags(0)
	doc, err := generate(checkersDir)
	if err == nil {
		err = os.WriteFile(docFile, []byte(doc), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate(dir string) (string, error) {
	manifests, _ := filepath.Glob(filepath.Join(dir, "*", pack.ManifestFile))
	if len(manifests) == 0 {
		return "", fmt.Errorf("%s holds no checker", dir)
	}
	var index, body strings.Builder
	var programs, commands int
	index.WriteString("| Checker | Programs | Covers |\n|---|---|---|\n")
	for _, manifest := range manifests {
		src, err := pack.Read(filepath.Dir(manifest))
		if err != nil {
			return "", err
		}
		maps.DeleteFunc(src.Programs, func(key string, _ pack.Program) bool { return pack.LanguageOf(key) != "" })
		programs, commands = programs+len(src.Specs), commands+len(src.Programs)
		fmt.Fprintf(&index, "| [%s](#%[1]s) | %d | %s |\n", src.Name, len(src.Specs), src.Summary)
		writeChecker(&body, src)
	}
	return fmt.Sprintf(introduction, programs, commands-programs, code(finding.IDs)) + index.String() + body.String(), nil
}

func writeChecker(w *strings.Builder, src *pack.Source) {
	aliases := map[string][]string{}
	for _, command := range slices.Sorted(maps.Keys(src.Programs)) {
		if name := src.Programs[command].Name; name != command {
			aliases[name] = append(aliases[name], command)
		}
	}
	fmt.Fprintf(w, "\n## %s\n\n", src.Name)
	for _, name := range slices.Sorted(maps.Keys(src.Specs)) {
		fmt.Fprintf(w, "- **%s**", name)
		if aliases[name] != nil {
			fmt.Fprintf(w, " (also %s)", strings.Join(aliases[name], ", "))
		}
		groups := idsByGroup(src.Programs[name], src.Specs[name])
		separator := "\n  - "
		if len(groups) == 1 {
			separator = ", "
		}
		for _, group := range slices.Sorted(maps.Keys(groups)) {
			fmt.Fprintf(w, "%s%s: %s", separator, group, code(groups[group]))
		}
		w.WriteString("\n")
	}
}

func code(ids []string) string { return "`" + strings.Join(ids, "` `") + "`" }
