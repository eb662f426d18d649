package expand

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/value"
	"cchost/pdk"
)

// A piece is part of a word after expansion, before splitting and globbing.
type piece struct {
	value.Field
	// quoted makes a field even of empty text. splits and globs say what still happens to the text.
	quoted, splits, globs bool
	// starts says that the piece begins a new field, as the elements of "$@" do.
	starts bool
}

// isListPart reports whether the piece is one of several fields, or stands for several.
func (p piece) isListPart() bool { return p.starts || p.Count != value.One }

// An expansion is the set of ways in which a word may come out.
type expansion [][]piece

// place is where a word part stands.
type place struct {
	quoted, heredoc bool
	// operand is the word of ${name:-word}, and assigned the right side of name=value.
	operand, assigned bool
}

func piecesLike(template piece, texts ...string) expansion {
	e := make(expansion, len(texts))
	for i, text := range texts {
		template.Text = text
		e[i] = []piece{template}
	}
	return e
}

func quotedText(texts ...string) expansion { return piecesLike(piece{quoted: true}, texts...) }

func (e expansion) texts() []string {
	var texts []string
	for _, way := range e {
		for _, p := range way {
			texts = append(texts, p.Text)
		}
	}
	return texts
}

func (e expansion) mayBeEmpty() bool {
	return slices.ContainsFunc(e, func(way []piece) bool {
		return !slices.ContainsFunc(way, func(p piece) bool { return p.Count != value.AnyNumber && !pdk.MayBeEmpty(p.Text) })
	})
}

// mayEndInSeparator reports whether a path may start after the text, as it does in name=path:path.
func (e expansion) mayEndInSeparator(at place) bool {
	return slices.ContainsFunc(e, func(way []piece) bool {
		text := strings.Join(expansion{way}.texts(), "")
		last, _ := utf8.DecodeLastRuneInString(text)
		inValue := at.assigned || strings.Contains(text, "=")
		return match.OneOf(last, ':', '=') || inValue && !pdk.Within(string(last), pdk.PlainWord)
	})
}

// mayEndAtWordStart reports whether text that follows may be the start of a field or of a path.
func (e expansion) mayEndAtWordStart(at place) bool {
	return e.mayBeEmpty() || e.maySplit() || e.mayEndInSeparator(at)
}

func (e expansion) maySplit() bool {
	return slices.ContainsFunc(e, func(way []piece) bool {
		return slices.ContainsFunc(way, func(p piece) bool { return p.splits || p.isListPart() })
	})
}

// anyFields is an expansion to any number of any fields, or to any one if it is surely one.
func (ex *Expander) anyFields(site any, from expansion) expansion {
	p := piece{Field: value.Field{Text: ex.Holes.AnyText(site, from.texts()...)}, quoted: true}
	for _, way := range from {
		if len(way) == 0 || slices.ContainsFunc(way, func(p piece) bool { return !p.quoted || p.isListPart() }) {
			p.quoted, p.splits, p.globs = false, true, true
		}
	}
	return expansion{{p}}
}

func (ex *Expander) product(site any, a, b expansion) expansion {
	if len(a)*len(b) > value.MaxAlternatives {
		b = ex.anyFields(site, b)
	}
	if len(a) == 1 && len(b) == 1 {
		ex.Budget.Spend(1)
		return expansion{append(a[0], b[0]...)}
	}
	var both expansion
	for _, first := range a {
		for _, second := range b {
			ex.Budget.Spend(1 + len(first))
			both = append(both, slices.Concat(first, second))
		}
	}
	return both
}
