package config

import (
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// maxDropped is how many of a table's last lines are given up in search of a part that parses.
const maxDropped = 20

// salvage returns what can still be read of the restrictions in a file that has a mistake,
// so that the mistake does not turn a denial into a question.
func salvage(data []byte) *File {
	kept := &File{Format: Format}
	for _, table := range tablesOf(string(data)) {
		var part struct {
			Ask, Deny []Rule
		}
		for end := len(table); end > max(0, len(table)-maxDropped); end-- {
			part.Ask, part.Deny = nil, nil
			if _, err := toml.Decode(strings.Join(table[:end], ""), &part); err == nil {
				break
			}
		}
		isInvalid := func(r Rule) bool { return r.Validate(nil) != nil }
		kept.Ask = append(kept.Ask, slices.DeleteFunc(part.Ask, isInvalid)...)
		kept.Deny = append(kept.Deny, slices.DeleteFunc(part.Deny, isInvalid)...)
	}
	if stated := profileLine().FindSubmatch(data); stated != nil {
		kept.Profile = string(stated[1])
	}
	return kept
}

// tablesOf cuts a file's lines at each table's header, and before it at each key.
func tablesOf(source string) (tables [][]string) {
	inTable := false
	for line := range strings.Lines(source) {
		isHeader := headerLine().MatchString(line)
		inTable = inTable || isHeader
		isTopKey := !inTable && keyLine().MatchString(line)
		if isHeader || isTopKey || tables == nil {
			tables = append(tables, nil)
		}
		tables[len(tables)-1] = append(tables[len(tables)-1], line)
	}
	return tables
}
