package pack

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// models holds what the key like can name: each program and verb of a checker,
// by a command such as "docker container ls". A model writes the keys that it
// has over those of a table, and leaves the rest.
type models map[string]func(*verbTable) error

// add takes in a file of specs.
func (m models) add(data []byte) error {
	var file struct{ Program map[string]toml.Primitive }
	meta, err := toml.Decode(string(data), &file)
	if err != nil {
		return err
	}
	for name, keys := range file.Program {
		var program struct{ Verbs map[string]toml.Primitive }
		if err := meta.PrimitiveDecode(keys, &program); err != nil {
			return err
		}
		m[name] = func(table *verbTable) error { return meta.PrimitiveDecode(keys, table) }
		for verb, keys := range program.Verbs {
			m[commandOf(name, verb)] = func(table *verbTable) error { return meta.PrimitiveDecode(keys, table) }
		}
	}
	return nil
}

// commandOf turns the program docker and the verb "container ls|list" into "docker container ls".
func commandOf(program, verb string) string {
	for word := range strings.FieldsSeq(verb) {
		first, _, _ := strings.Cut(word, "|")
		program += " " + first
	}
	return program
}

// fill gives a program and its verbs the keys of those that they are like.
func (m models) fill(name string, program *programTable) (err error) {
	if program.verbTable, err = m.resolve(name); err != nil {
		return err
	}
	for _, verb := range slices.Sorted(maps.Keys(program.Verbs)) {
		if program.Verbs[verb], err = m.resolve(commandOf(name, verb)); err != nil {
			return fmt.Errorf("verb %q: %w", verb, err)
		}
	}
	return nil
}

// resolve returns the whole table of a command. via lists those that led to it.
func (m models) resolve(command string, via ...string) (table verbTable, err error) {
	writeKeys, exists := m[command]
	if !exists {
		return table, fmt.Errorf("like: this checker has no table for %q; write a program and the first spelling of its verb", command)
	}
	if slices.Contains(via, command) {
		return table, fmt.Errorf("like: %q leads back to itself", command)
	}
	if err = writeKeys(&table); err != nil || table.Like == "" {
		return table, err
	}
	if table, err = m.resolve(table.Like, append(via, command)...); err == nil {
		err = writeKeys(&table)
	}
	table.Like = ""
	return table, err
}
