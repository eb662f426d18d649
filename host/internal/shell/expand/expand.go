// Package expand turns words into values, and carries out assignments and arithmetic.
// A word goes through brace.go, and then part by part through literal.go, parameter.go with transform.go,
// or arithmetic.go. That yields pieces (piece.go), of which split.go and glob.go make fields.
package expand

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/budget"
	"cchost/host/internal/shell/files"
	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/parse"
	"cchost/host/internal/shell/record"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
)

// An Expander expands words in the current state.
type Expander struct {
	Budget *budget.Meter
	Holes  *value.Holes
	Scope  *state.Scope
	State  *state.Tracker
	Record *record.Recorder
	Files  *files.View
	Result *steps.Analysis
	Shell  Shell
}

// Shell runs the commands that are inside a word.
type Shell interface {
	Substitute(*syntax.CmdSubst) []string
	ProcessSubstitution(*syntax.ProcSubst) (path string, texts []string)
	JudgeCode(code string)
}

// Words returns the argument lists that the words may become.
func (ex *Expander) Words(site syntax.Node, words []*syntax.Word) value.Set {
	args := value.Set{make(value.List, 0, len(words))}
	for _, w := range words {
		if text, ok := plainText(w); ok && len(args) == 1 {
			ex.Budget.Spend(1)
			args[0] = append(args[0], value.Field{Text: text})
			continue
		}
		fields := ex.Word(w)
		if len(args) == 1 && len(fields) == 1 {
			ex.Budget.Spend(len(fields[0]))
			args[0] = append(args[0], fields[0]...)
		} else {
			args = ex.Holes.Concat(site, args, fields)
		}
	}
	return args
}

// Word expands, splits and globs one word.
func (ex *Expander) Word(w *syntax.Word) value.Set {
	if text, ok := plainText(w); ok {
		return value.Scalar(text)
	}
	variants, ok := ex.braces(w)
	if !ok {
		return value.AnyNumberOf(ex.Holes.AnyText(w, ex.Text(w)...))
	}
	result := value.Unset
	for _, variant := range variants {
		var fields value.Set
		for _, way := range ex.expand(w, variant.Parts, place{}) {
			// zsh expands braces last, in each field.
			if ex.Scope.IsZsh() && len(variants) > 1 && (expansion{way}).maySplit() {
				ex.Record.Unknown(w, "braces next to a list")
			}
			if ex.Scope.IsZsh() && mayMakeSequence(variant, way) {
				ex.Record.Unknown(w, "braces around text that zsh may take for a sequence")
			}
			if !ex.Scope.IsZsh() && mayStopSplitting(variant) && slices.ContainsFunc(way, ex.hasSeparator) {
				ex.Record.Unknown(w, "whether bash splits a word that has a lone $ or $!; put it in double quotes")
			}
			fields = fields.Union(ex.fields(w, way))
		}
		result = ex.Holes.Extend(w, result, ex.Holes.Bound(w, fields))
	}
	return result
}

// Text expands a word where nothing is split or globbed.
func (ex *Expander) Text(w *syntax.Word) []string { return ex.textAt(w, place{}) }

func (ex *Expander) textAt(w *syntax.Word, at place) []string {
	if w == nil {
		return []string{""}
	}
	return ex.joined(w, ex.expand(w, w.Parts, at))
}

// joined returns the text of each way in which a word may come out.
func (ex *Expander) joined(site syntax.Node, e expansion) (texts []string) {
	for _, way := range e {
		texts = value.AddTexts(texts, ex.joinPieces(site, way))
	}
	return texts
}

func (ex *Expander) joinPieces(site any, way []piece) string {
	var b strings.Builder
	for _, p := range way {
		if p.Count != value.One || p.starts && !ex.State.HasDefaultIFS() {
			return ex.Holes.AnyText(site, expansion{way}.texts()...)
		}
		if p.starts {
			b.WriteByte(' ')
		}
		b.WriteString(p.Text)
	}
	ex.Budget.Spend(b.Len() / 8)
	return b.String()
}

func (ex *Expander) expand(site syntax.Node, parts []syntax.WordPart, at place) expansion {
	defer ex.Budget.Descend().Ascend()
	if at.quoted && !ex.Scope.IsZsh() && parse.ChangesWithoutQuotes(parts) {
		ex.Reevaluation(site, "quotes inside quotes, which bash removes before it expands", strings.ReplaceAll(ex.Scope.Script.Source(site), `"`, ""))
	}
	result := expansion{nil}
	if hasAdjacentLiterals(parts) { // the parser sets a lone "$" apart
		parts = joinLiterals(parts)
	}
	for i, part := range parts {
		var next expansion
		if lit, ok := part.(*syntax.Lit); ok {
			if i > 0 {
				ex.checkTextAfter(site, parts[i-1], lit.Value)
				expandsAtStart := ex.Scope.IsZsh() && !at.quoted && match.AnyPrefix(lit.Value, "=", "~")
				if expandsAtStart && result.mayEndAtWordStart(at) {
					ex.Record.Unknown(site, "what zsh makes of a word that may start with "+lit.Value[:1])
				}
			}
			next = ex.literal(site, lit.Value, at, i == 0, i == len(parts)-1)
		} else {
			if i > 0 {
				ex.checkTextAfter(site, parts[i-1], "$")
			}
			next = ex.part(part, at)
		}
		result = ex.product(site, result, next)
	}
	return result
}

func (ex *Expander) part(part syntax.WordPart, at place) expansion {
	switch p := part.(type) {
	case *syntax.SglQuoted:
		if at.quoted {
			ex.Record.Unknown(p, "single quotes inside a quoted ${...}")
		}
		if !p.Dollar {
			return quotedText(p.Value)
		}
		ex.Record.NotPOSIX(p)
		if text, ok := parse.Decode(p.Value, dollarEscape); ok {
			return quotedText(text)
		}
		return quotedText(ex.Holes.AnyText(p))
	case *syntax.DblQuoted:
		return ex.doubleQuoted(p, at)
	case *syntax.ParamExp:
		return ex.parameter(p, at)
	case *syntax.CmdSubst:
		return piecesLike(piece{quoted: at.quoted, splits: !at.quoted, globs: !at.quoted && !ex.Scope.IsZsh()}, ex.Shell.Substitute(p)...)
	case *syntax.ArithmExp:
		if p.Bracket {
			ex.Record.NotPOSIX(p)
		}
		return piecesLike(piece{quoted: at.quoted, splits: !at.quoted && !ex.Scope.IsZsh()}, ex.arithmetic(p, p.X)...)
	case *syntax.ProcSubst:
		path, _ := ex.Shell.ProcessSubstitution(p)
		return quotedText(path)
	}
	ex.Reevaluation(part, "this kind of pattern", ex.Scope.Script.Source(part))
	return quotedText(ex.Holes.AnyText(part))
}

func (ex *Expander) doubleQuoted(q *syntax.DblQuoted, at place) expansion {
	if len(q.Parts) == 0 {
		return quotedText("")
	}
	ex.Budget.Spend(len(ex.Scope.Script.Source(q)) / 64)
	if !ex.Scope.IsZsh() && slices.ContainsFunc(q.Parts, ex.Scope.Script.MayExposeBraces) {
		ex.Record.Unknown(q, "braces between nested quotes, which bash may expand")
	}
	inner := ex.expand(q, q.Parts, place{quoted: true})
	// Next to an empty "$@", shells differ on whether empty text makes a field.
	if len(q.Parts) > 1 && slices.ContainsFunc(q.Parts, isListExpansion) && inner.mayBeEmpty() {
		inner = append(inner, nil, []piece{{quoted: true}})
	}
	if at.heredoc { // only in an operand, where shells differ on whether the quotes stay
		return ex.anyFields(q, inner)
	}
	return inner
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
			if p.Value == "" || strings.ContainsAny(p.Value, `\{~*?[$`) || mayNameProgram(p.Value) {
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

// mayNameProgram reports whether text has a "=" where zsh may put a program's path.
func mayNameProgram(text string) bool { return text[0] == '=' || strings.Contains(text, ":=") }

// Heredoc returns what the body of a heredoc may be.
func (ex *Expander) Heredoc(redirect *syntax.Redirect) []string {
	if redirect.Hdoc == nil {
		return []string{""}
	}
	parts := redirect.Hdoc.Parts
	if redirect.Op == syntax.DashHdoc {
		parts = withoutLeadingTabs(parts)
	}
	if _, quoted := parse.HeredocDelimiter(ex.Scope.Script.Source(redirect.Word)); quoted {
		return []string{(&syntax.Word{Parts: parts}).Lit()}
	}
	return ex.joined(redirect, ex.expand(redirect, parts, place{quoted: true, heredoc: true}))
}

func withoutLeadingTabs(parts []syntax.WordPart) []syntax.WordPart {
	parts = slices.Clone(parts)
	for i, part := range parts {
		if lit, ok := part.(*syntax.Lit); ok {
			lines := strings.SplitAfter(lit.Value, "\n")
			for j := range lines {
				if i == 0 || j > 0 {
					lines[j] = strings.TrimLeft(lines[j], "\t")
				}
			}
			parts[i] = &syntax.Lit{Value: strings.Join(lines, "")}
		}
	}
	return parts
}

// JudgeSubstitutions judges the commands inside syntax that is not understood.
func (ex *Expander) JudgeSubstitutions(node syntax.Node) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CmdSubst:
			ex.Shell.Substitute(n)
		case *syntax.ProcSubst:
			ex.Shell.ProcessSubstitution(n)
		default:
			return true
		}
		return false
	})
}

// Reevaluation records that a shell may expand the texts once more, which is not understood.
func (ex *Expander) Reevaluation(site syntax.Node, what string, texts ...string) {
	ex.Record.Unknown(site, what, texts...)
	for _, text := range texts {
		ex.JudgeExpansion(text)
	}
}

// JudgeExpansion judges the commands that would run if a shell expanded the text.
func (ex *Expander) JudgeExpansion(text string) {
	if match.AnySubstring(text, "$(", "`") {
		ex.Shell.JudgeCode(`: "` + text + `"`)
	}
}
