package expand

import (
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// Pattern returns a word as a pattern of case or [[ ]], in which quoted text stands for itself. It has a hole if it cannot be told.
func (ex *Expander) Pattern(w *syntax.Word) string {
	var glob strings.Builder
	for _, part := range w.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			glob.WriteString(literal.Value)
			continue
		}
		texts := ex.Text(&syntax.Word{Parts: []syntax.WordPart{part}})
		if len(texts) != 1 {
			return pdk.Any
		}
		switch part.(type) {
		case *syntax.SglQuoted, *syntax.DblQuoted:
			glob.WriteString(pattern.QuoteMeta(texts[0], 0))
		default:
			glob.WriteString(texts[0])
		}
	}
	return glob.String()
}
