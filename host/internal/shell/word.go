package shell

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// A piece is part of a word after expansion, before splitting and globbing.
type piece struct {
	field
	// quoted makes a field even of empty text. splits and globs say what still happens to the text.
	quoted, splits, globs bool
	// starts says that the piece begins a new field, as the elements of "$@" do.
	starts bool
}

// An expansion is the set of ways in which a word may come out.
type expansion [][]piece

// place is where a word part stands.
type place struct {
	quoted, heredoc bool
	// operand is the word of ${name:-word}, and assigned the right side of name=value.
	operand, assigned bool
}

func pieces(template piece, texts ...string) expansion {
	e := make(expansion, len(texts))
	for i, text := range texts {
		template.text = text
		e[i] = []piece{template}
	}
	return e
}

func quotedText(texts ...string) expansion { return pieces(piece{quoted: true}, texts...) }

func (e expansion) texts() []string {
	var texts []string
	for _, way := range e {
		for _, p := range way {
			texts = append(texts, p.text)
		}
	}
	return texts
}

func (e expansion) mayBeEmpty() bool {
	return slices.ContainsFunc(e, func(way []piece) bool {
		return !slices.ContainsFunc(way, func(p piece) bool { return p.count != anyNumber && !pdk.MayBeEmpty(p.text) })
	})
}

// mayEndInSeparator reports whether a path may start after the text, as it does in name=path:path.
func (e expansion) mayEndInSeparator(at place) bool {
	return slices.ContainsFunc(e, func(way []piece) bool {
		text := strings.Join(expansion{way}.texts(), "")
		last, _ := utf8.DecodeLastRuneInString(text)
		return last == ':' || last == '=' || !pdk.Within(string(last), pdk.PlainWord) && (at.assigned || strings.Contains(text, "="))
	})
}

func (e expansion) maySplit() bool {
	return slices.ContainsFunc(e, func(way []piece) bool {
		return slices.ContainsFunc(way, func(p piece) bool { return p.starts || p.splits || p.count != one })
	})
}

// anything is an expansion to any number of any fields, or to any one if it is surely one.
func (in *interp) anything(site any, from expansion) expansion {
	p := piece{field: field{text: in.opaque(site, from.texts()...)}, quoted: true}
	for _, way := range from {
		if len(way) == 0 || slices.ContainsFunc(way, func(p piece) bool { return !p.quoted || p.starts || p.count != one }) {
			p.quoted, p.splits, p.globs = false, true, true
		}
	}
	return expansion{{p}}
}

func (in *interp) product(site any, a, b expansion) expansion {
	if len(a)*len(b) > maxAlternatives {
		b = in.anything(site, b)
	}
	if len(a) == 1 && len(b) == 1 {
		in.spend(1)
		return expansion{append(a[0], b[0]...)}
	}
	var both expansion
	for _, first := range a {
		for _, second := range b {
			in.spend(1 + len(first))
			both = append(both, slices.Concat(first, second))
		}
	}
	return both
}

// words returns the argument lists that the words may become.
func (in *interp) words(site syntax.Node, words []*syntax.Word) value {
	args := value{make(list, 0, len(words))}
	for _, w := range words {
		if text, ok := plainText(w); ok && len(args) == 1 {
			in.spend(1)
			args[0] = append(args[0], field{text: text})
			continue
		}
		fields := in.word(w)
		if len(args) == 1 && len(fields) == 1 {
			in.spend(len(fields[0]))
			args[0] = append(args[0], fields[0]...)
		} else {
			args = in.concat(site, args, fields)
		}
	}
	return args
}

// plainText returns the text of a word that no shell does anything to but remove its quotes.
func plainText(w *syntax.Word) (text string, ok bool) {
	const mostParts = 8 // joining is not linear
	if len(w.Parts) == 0 || len(w.Parts) > mostParts {
		return "", false
	}
	for _, part := range w.Parts {
		switch p := part.(type) {
		case *syntax.Lit:
			if p.Value == "" || p.Value[0] == '=' || strings.ContainsAny(p.Value, `\{~*?[$`) || strings.Contains(p.Value, ":=") {
				return "", false
			}
			text += p.Value
		case *syntax.SglQuoted:
			if p.Dollar {
				return "", false
			}
			text += p.Value
		case *syntax.DblQuoted:
			inner := (&syntax.Word{Parts: p.Parts}).Lit()
			if inner == "" && len(p.Parts) > 0 || strings.Contains(inner, "$") {
				return "", false
			}
			text += unescape(inner, escapedInQuotes)
		default:
			return "", false
		}
	}
	return text, true
}

// word expands, splits and globs one word.
func (in *interp) word(w *syntax.Word) value {
	if text, ok := plainText(w); ok {
		return scalar(text)
	}
	variants, ok := in.braces(w)
	if !ok {
		return value{{{in.opaque(w, in.text(w)...), anyNumber}}}
	}
	result := unset
	for _, variant := range variants {
		var fields value
		for _, way := range in.expand(w, variant.Parts, place{}) {
			// zsh expands braces last, in each field.
			if in.dialect == zsh && len(variants) > 1 && (expansion{way}).maySplit() {
				in.unknown(w, "braces next to a list")
			}
			if in.dialect == zsh && mayMakeSequence(variant, way) {
				in.unknown(w, "braces around text that zsh may take for a sequence")
			}
			if in.dialect != zsh && mayStopSplitting(variant) && slices.ContainsFunc(way, in.hasSeparator) {
				in.unknown(w, "whether bash splits a word that has a lone $ or $!; put it in double quotes")
			}
			fields = fields.union(in.fields(w, way))
		}
		result = in.extend(w, result, in.bounded(w, fields))
	}
	return result
}

// text expands a word where nothing is split or globbed.
func (in *interp) text(w *syntax.Word) []string { return in.textAt(w, place{}) }

func (in *interp) assignedText(w *syntax.Word) []string { return in.textAt(w, place{assigned: true}) }

func (in *interp) textAt(w *syntax.Word, at place) []string {
	if w == nil {
		return []string{""}
	}
	var texts []string
	for _, way := range in.expand(w, w.Parts, at) {
		texts = addText(texts, in.joinPieces(w, way))
	}
	return texts
}

func (in *interp) joinPieces(site any, way []piece) string {
	var b strings.Builder
	for _, p := range way {
		if p.count != one || p.starts && !in.hasDefaultIFS() {
			return in.opaque(site, expansion{way}.texts()...)
		}
		if p.starts {
			b.WriteByte(' ')
		}
		b.WriteString(p.text)
	}
	in.spend(b.Len() / 8)
	return b.String()
}

func (in *interp) expand(site syntax.Node, parts []syntax.WordPart, at place) expansion {
	defer in.descend().ascend()
	if at.quoted && in.dialect != zsh && changesWithoutQuotes(parts) {
		in.evaluates(site, "quotes inside quotes, which bash removes before it expands", strings.ReplaceAll(in.script.source(site), `"`, ""))
	}
	result := expansion{nil}
	if hasAdjacentLiterals(parts) { // the parser sets a lone "$" apart
		parts = joinLiterals(parts)
	}
	for i, part := range parts {
		var next expansion
		if lit, ok := part.(*syntax.Lit); ok {
			if i > 0 {
				in.checkAfter(site, parts[i-1], lit.Value)
				if in.dialect == zsh && !at.quoted && strings.IndexAny(lit.Value, "=~") == 0 && (result.mayBeEmpty() || result.maySplit() || result.mayEndInSeparator(at)) {
					in.unknown(site, "what zsh makes of a word that may start with "+lit.Value[:1])
				}
			}
			next = in.literal(site, lit.Value, at, i == 0, i == len(parts)-1)
		} else {
			if i > 0 {
				in.checkAfter(site, parts[i-1], "$")
			}
			next = in.part(part, at)
		}
		result = in.product(site, result, next)
	}
	return result
}

func (in *interp) part(part syntax.WordPart, at place) expansion {
	switch p := part.(type) {
	case *syntax.SglQuoted:
		if at.quoted {
			in.unknown(p, "single quotes inside a quoted ${...}")
		}
		if !p.Dollar {
			return quotedText(p.Value)
		}
		in.notPOSIX(p)
		if text, ok := decodeDollarQuoted(p.Value); ok {
			return quotedText(text)
		}
		return quotedText(in.opaque(p))
	case *syntax.DblQuoted:
		return in.doubleQuoted(p, at)
	case *syntax.ParamExp:
		return in.parameter(p, at)
	case *syntax.CmdSubst:
		return pieces(piece{quoted: at.quoted, splits: !at.quoted, globs: !at.quoted && in.dialect != zsh}, in.substitute(p)...)
	case *syntax.ArithmExp:
		if p.Bracket {
			in.notPOSIX(p)
		}
		return pieces(piece{quoted: at.quoted, splits: !at.quoted && in.dialect != zsh}, in.arithmetic(p, p.X)...)
	case *syntax.ProcSubst:
		path, _ := in.processSubstitution(p)
		return quotedText(path)
	}
	in.evaluates(part, "this kind of pattern", in.script.source(part))
	return quotedText(in.opaque(part))
}

func (in *interp) doubleQuoted(q *syntax.DblQuoted, at place) expansion {
	if len(q.Parts) == 0 {
		return quotedText("")
	}
	in.spend(len(in.script.source(q)) / 64)
	if in.dialect != zsh && slices.ContainsFunc(q.Parts, in.script.mayExposeBraces) {
		in.unknown(q, "braces between nested quotes, which bash may expand")
	}
	inner := in.expand(q, q.Parts, place{quoted: true})
	// Next to an empty "$@", shells differ on whether empty text makes a field.
	if len(q.Parts) > 1 && slices.ContainsFunc(q.Parts, isListExpansion) {
		if inner.mayBeEmpty() {
			inner = append(inner, nil, []piece{{quoted: true}})
		}
	}
	if at.heredoc { // only in an operand, where shells differ on whether the quotes stay
		return in.anything(q, inner)
	}
	return inner
}
