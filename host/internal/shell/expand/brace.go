package expand

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/parse"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// Braces that make more than maxBraceWords are an unknown value, and past maxExpansion they are refused.
const (
	maxBraceWords = 1024
	maxExpansion  = 1_000_000
)

var errHugeBraces = errors.New("its braces expand to more than the limit of a million words")

var (
	// Shells agree on these sequences only. {Z..a} yields a backquote.
	plainSequence  = text.Regexp(`^(\d{1,9}\.\.\d{1,9}|[a-z]\.\.[a-z]|[A-Z]\.\.[A-Z])$`)
	leftoverBraces = text.Regexp(`(?s)\{.*(,|\.\.).*\}`)
)

// braces returns the words that brace expansion makes of w. It fails where a shell may make others.
func (ex *Expander) braces(w *syntax.Word) (words []*syntax.Word, ok bool) {
	outline := parse.Skeleton(w.Parts)
	if ex.Scope.IsPOSIX() || !strings.Contains(outline, "{") || !leftoverBraces().MatchString(outline) {
		return []*syntax.Word{w}, true
	}
	// Expansion comes first in bash, so it can assemble a variable's name or a whole ${...}.
	if strings.ContainsAny(outline, `$\`) || match.AnySubstring(outline, "\x01{", "\x01,", "\x01}") {
		ex.Record.Unknown(w, "braces next to a $ or a backslash")
		return nil, false
	}
	split := &syntax.Word{Parts: slices.Clone(w.Parts)}
	ex.Budget.Spend(len(outline) * strings.Count(outline, "{") / 8)
	syntax.SplitBraces(split)
	if !plainBraces(split.Parts) {
		ex.Record.Unknown(w, "this brace expansion")
		return nil, false
	}
	if count := countWords(split.Parts); count > maxBraceWords {
		if count > maxExpansion {
			ex.Budget.Refuse(errHugeBraces)
		}
		return nil, false
	}
	for word, err := range expand.BracesSeq(nil, split) {
		if err != nil {
			return nil, false
		}
		word = &syntax.Word{Parts: joinLiterals(word.Parts)}
		if leftoverBraces().MatchString(parse.Skeleton(word.Parts)) {
			ex.Record.Unknown(w, "this brace expansion")
			return nil, false
		}
		if len(word.Parts) == 0 && ex.Scope.IsZsh() { // it keeps an empty word
			word.Parts = []syntax.WordPart{&syntax.SglQuoted{}}
		}
		words = append(words, word)
	}
	return words, true
}

func plainBraces(parts []syntax.WordPart) bool {
	for _, part := range parts {
		braces, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		if braces.Sequence && (len(braces.Elems) != 2 || !plainSequence().MatchString(braces.Elems[0].Lit()+".."+braces.Elems[1].Lit())) {
			return false
		}
		if slices.ContainsFunc(braces.Elems, func(w *syntax.Word) bool { return !plainBraces(w.Parts) }) {
			return false
		}
	}
	return true
}

// countWords returns how many words plain braces make, or some number above maxExpansion.
func countWords(parts []syntax.WordPart) int {
	total := 1
	for _, part := range parts {
		braces, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		count := 0
		if braces.Sequence {
			from, to := position(braces.Elems[0].Lit()), position(braces.Elems[1].Lit())
			count = max(from, to) - min(from, to) + 1
		} else {
			for _, choice := range braces.Elems {
				count += countWords(choice.Parts)
			}
		}
		total = min(total*min(count, maxExpansion+1), maxExpansion+1)
	}
	return total
}

// position reads one end of a sequence: a number or a letter.
func position(end string) int {
	if n, err := strconv.Atoi(end); err == nil {
		return n
	}
	return int(end[0])
}

func hasAdjacentLiterals(parts []syntax.WordPart) bool {
	previous := false
	for _, part := range parts {
		lit, ok := part.(*syntax.Lit)
		isSpare := ok && lit.Value == "" && len(parts) > 1
		if ok && previous || isSpare {
			return true
		}
		previous = ok
	}
	return false
}

func joinLiterals(parts []syntax.WordPart) []syntax.WordPart {
	var joined []syntax.WordPart
	text := ""
	flush := func() {
		if text != "" {
			joined, text = append(joined, &syntax.Lit{Value: text}), ""
		}
	}
	for _, part := range parts {
		if lit, ok := part.(*syntax.Lit); ok {
			text += lit.Value
		} else {
			flush()
			joined = append(joined, part)
		}
	}
	flush()
	return joined
}

// mayMakeSequence reports whether a word has unquoted braces that hold ".." once it is expanded.
func mayMakeSequence(w *syntax.Word, way []piece) bool {
	if _, rest, opens := strings.Cut(parse.Skeleton(w.Parts), "{"); !opens || !strings.Contains(rest, "}") || !strings.ContainsAny(rest, "\x00\x01") {
		return false
	}
	_, text, _ := strings.Cut(strings.Join(expansion{way}.texts(), ""), "{")
	text = text[:max(0, strings.LastIndexByte(text, '}'))]
	return strings.Contains(text, "..") || !pdk.Within(text, pdk.Digits)
}
