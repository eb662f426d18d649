// Package input tells what a command may get from its standard input.
package input

import (
	"strings"

	"cchost/host/internal/shell/budget"
	"cchost/host/internal/shell/files"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
)

// A Reader reads the standard input of Scope.
type Reader struct {
	Budget *budget.Meter
	Holes  *value.Holes
	Scope  *state.Scope
	Files  *files.View
}

// Remaining returns what is left of the standard input.
func (r *Reader) Remaining(site any) []string {
	if r.Scope.Stdin.Used == state.Unused {
		return r.Scope.Stdin.Texts
	}
	return []string{r.Holes.AnyText(site, r.Scope.Stdin.Texts...)}
}

// Split splits text at a separator. The last record is what follows the last
// separator, and is often empty. It fails if a hole may hide a separator.
func (r *Reader) Split(text, separator string) (records value.List, ok bool) {
	for record := range strings.SplitSeq(text, separator) {
		r.Budget.Spend(1)
		f := value.Field{Text: record}
		if origin := r.Holes.OriginOfText(record); origin.Item != "" && origin.Separator == separator {
			f = value.Field{Text: origin.Item, Count: value.OneOrMore}
		}
		if !r.Files.HolesLack(f.Text, separator) {
			return nil, false
		}
		records = append(records, f)
	}
	return records, true
}

// Take returns the records that the next reader may get. The
// unfinished ones are those that the input may end in, without a separator.
func (r *Reader) Take(site any, separator string, onlyNext bool) (finished, unfinished []string) {
	how := state.UsedLines
	if separator != "\n" {
		how = state.UsedFields
	}
	used := r.Scope.Stdin.Used
	defer r.Scope.Stdin.Consume(how)
	for _, text := range r.Scope.Stdin.Texts {
		records, ok := r.Split(text, separator)
		if !ok || used != state.Unused && used != how {
			anything := []string{r.Holes.AnyText(site, r.Scope.Stdin.Texts...)}
			return anything, anything
		}
		last := len(records) - 1
		unfinished = append(unfinished, records[last].Text)
		if records[last].Count == value.One {
			records = records[:last]
		}
		if onlyNext && used == state.Unused {
			records = records[:min(1, len(records))]
		}
		finished = append(finished, records.Texts()...)
	}
	if len(finished) > value.MaxAlternatives/2 {
		finished = []string{r.Holes.OneOf(site, finished)}
	}
	return value.AddTexts(nil, finished...), value.AddTexts(unfinished, "")
}
