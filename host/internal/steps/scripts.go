package steps

import (
	"slices"

	"cchost/pdk"
)

// Scripts gives the text of the files that a call runs.
type Scripts interface {
	// Text reports false for a file that is absent, or that is not to be read.
	Text(dir, name string) (text string, ok bool)
}

// A Source is a place in a script.
type Source struct {
	// File is absolute. It is "" for text that the call itself feeds to an interpreter. Line is 0 if it is not known.
	File string
	Line int
	// Caller is the text of the call's own step that leads there.
	Caller string
}

// SourceOf returns where an effect of the step stands, or nil if that is in the call itself.
func (s *Step) SourceOf(e *pdk.Effect) *Source {
	if e.Source == nil {
		return s.Source
	}
	source := Source{Line: e.Source.Line, Caller: s.Text}
	if e.Source.File != "" {
		source.File = pdk.Join(s.Dir, e.Source.File)
	}
	if s.Source != nil {
		source.Caller = s.Source.Caller
	}
	return &source
}

// RunsInput reports whether an effect runs its step's standard input.
func RunsInput(e pdk.Effect) bool { return RunsCode(&e) && len(e.Data)+len(e.Paths) == 0 }

// MayRunScript reports whether the step may run text that its own words do not spell out.
func (s *Step) MayRunScript() bool {
	return !s.Remote && slices.ContainsFunc(s.Effects, func(e pdk.Effect) bool {
		isComputed := RunsCode(&e) && slices.ContainsFunc(e.Data, pdk.MayBeEmpty)
		return e.Code.IsStored() || RunsCode(&e) && e.Paths != nil || RunsInput(e) && s.IsFed() || isComputed
	})
}

// Anonymised keeps only the shapes of a text's holes, so that another analysis can use it.
func Anonymised(text string) string {
	return ReplaceHoles(text, func(h pdk.Hole) string {
		if h.Shape() >= pdk.FilePath {
			return pdk.Any
		}
		return string(rune(pdk.NewHole(h.Shape(), 0)))
	})
}
