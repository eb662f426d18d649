package main

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"cchost/pdk/pack"
)

// notes are one program's table in a checker's help/*.toml. docs/checking-specs.md describes the keys.
type notes struct {
	sources
	AskVerbs []string `toml:"ask_verbs"`
	Hidden   string
	Never    string
	NoValues bool `toml:"no_values"`
	Verbs    map[string]sources
	Absent   map[string]string
	Arity    map[string]string
}

type sources struct {
	Ask     []string
	Manuals []string
}

func readNotes(dir string, src *pack.Source) (map[string]notes, error) {
	all := map[string]notes{}
	for _, name := range pack.Glob(dir, "help/*.toml") {
		file := filepath.Join(dir, name)
		var tables map[string]notes
		meta, err := toml.DecodeFile(file, &tables)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		if unknown := meta.Undecoded(); len(unknown) > 0 {
			return nil, fmt.Errorf("%s: unknown key %s", file, unknown[0])
		}
		for name, table := range tables {
			if _, twice := all[name]; twice {
				return nil, fmt.Errorf("%s: %s has notes in another file too", file, name)
			}
			if src.Specs[name] == nil {
				return nil, fmt.Errorf("%s: this checker has no spec named %s", file, name)
			}
			all[name] = table
		}
	}
	return all, nil
}

// further returns the help that the notes add to a verb's own.
func (n notes) further(verb string) (all sources) {
	for _, entries := range slices.Sorted(maps.Keys(n.Verbs)) {
		if listed(entries, verb, "") {
			all.Ask, all.Manuals = append(all.Ask, n.Verbs[entries].Ask...), append(all.Manuals, n.Verbs[entries].Manuals...)
		}
	}
	return all
}

// reason returns why the notes expect a finding, or "".
func (n notes) reason(f finding) (first string) {
	reasons := map[kind]map[string]string{inventedFlag: n.Absent, inventedVerb: n.Absent, wrongArity: n.Arity}[f.Kind]
	for reason, entries := range reasons {
		if listed(entries, f.Verb, f.Flag) && (first == "" || reason < first) {
			first = reason
		}
	}
	return first
}

// listed reports whether an entry names the verb's flag, or with no flag the verb.
func listed(entries, verb, flag string) bool {
	for entry := range strings.FieldsSeq(entries) {
		verbs, flags, _ := strings.Cut(entry, ":")
		if entry[0] == '-' {
			verbs, flags = "*", entry
		}
		if (flags == "") == (flag == "") && matches(verbs, strings.ReplaceAll(verb, " ", ".")) && matches(flags, flag) {
			return true
		}
	}
	return false
}

func matches(pattern, s string) bool {
	ok, _ := path.Match(strings.ReplaceAll(pattern, "?", `\?`), s)
	return ok || pattern == s
}
