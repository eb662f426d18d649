// Package widen turns search patterns into the expressions of [pdk.Effect.Match].
package widen

import (
	"strings"

	"cchost/pdk"
)

// A Dialect is a syntax of search patterns.
type Dialect int

// The dialects.
const (
	Basic    Dialect = iota // POSIX, with GNU's \| \+ \?
	Extended                // POSIX, PCRE and Rust's
	Fixed
)

const (
	anything   = ".*"
	maxNesting = 32
	// acrossLines starts an expression that the host tries on a file as a whole.
	acrossLines = "(?ism)"
)

// SpansLines reports whether an expression is tried on a file as a whole.
func SpansLines(expression string) bool { return strings.HasPrefix(expression, acrossLines) }

// Patterns returns RE2 expressions that match every line that the patterns match,
// or nil if it cannot tell. Only literal text, groups and alternatives are kept.
// The rest, where the dialects differ, becomes ".*".
func Patterns(patterns []string, d Dialect, foldCase bool) []string {
	var widened []string
	for _, pattern := range patterns {
		if !pdk.Known(pattern) || strings.ContainsAny(pattern, "\r\n") {
			return nil
		}
		w, fold := widener{rest: pattern, dialect: d}, foldCase
		if d == Extended && w.accept("(?i)") {
			fold = true
		}
		expression := w.alternatives(0)
		if w.failed || w.rest != "" {
			return nil
		}
		if w.spansLines {
			expression = acrossLines + expression
		} else if fold {
			expression = "(?i)" + expression
		}
		widened = append(widened, expression)
	}
	return widened
}

type widener struct {
	rest    string
	dialect Dialect
	failed  bool
	// spansLines says that to ugrep a part of it may match a line end.
	spansLines bool
}

func (w *widener) accept(text string) (ok bool) {
	w.rest, ok = strings.CutPrefix(w.rest, text)
	return ok
}

// atOperator reports whether an operator comes next. In the basic dialect it has a backslash.
func (w *widener) atOperator(text string) bool {
	rest, escaped := strings.CutPrefix(w.rest, `\`)
	return w.dialect != Fixed && escaped == (w.dialect == Basic) && strings.HasPrefix(rest, text)
}

func (w *widener) operator(text string) bool {
	if !w.atOperator(text) {
		return false
	}
	w.accept(`\`)
	return w.accept(text)
}

func (w *widener) fail() string {
	w.failed, w.rest = true, ""
	return ""
}

func (w *widener) alternatives(depth int) string {
	out := make([]byte, 0, len(w.rest)+len(anything))
	for last := ""; w.rest != "" && !w.atOperator(")"); {
		atom := "|"
		if run := w.plainRun(); run != "" {
			atom = run
		} else if !w.operator("|") {
			atom = w.atom(depth)
			for w.repetition() {
				atom = anything
			}
		}
		if atom != anything || last != anything {
			out = append(out, atom...)
		}
		last = atom
	}
	return string(out)
}

// plainRun takes the letters and digits that come next, less the last, which a repetition may follow.
func (w *widener) plainRun() string {
	end := 0
	for end+1 < len(w.rest) && isAlphanumeric(w.rest[end]) && isAlphanumeric(w.rest[end+1]) {
		end++
	}
	run := w.rest[:end]
	w.rest = w.rest[end:]
	return run
}

func (w *widener) repetition() bool {
	if !w.operator("{") {
		return w.dialect != Fixed && w.accept("*") || w.operator("+") || w.operator("?")
	}
	w.rest = strings.TrimLeft(w.rest, "0123456789,")
	if !w.operator("}") {
		w.fail()
	}
	return true
}

func (w *widener) atom(depth int) string {
	switch {
	case w.dialect == Fixed:
		return w.literal()
	case w.operator("("):
		return w.group(depth + 1)
	case w.repetition(), w.accept("."), w.accept("^"), w.accept("$"):
		return anything
	case w.accept("["):
		return w.bracket()
	case !w.accept(`\`):
		return w.literal()
	case w.rest != "" && strings.IndexByte("bBdDsSwWt<>`'", w.rest[0]) >= 0:
		w.spansLines = w.spansLines || w.rest[0] == 'D' || w.rest[0] == 'W'
		w.rest = w.rest[1:]
		return anything
	case w.rest == "" || isAlphanumeric(w.rest[0]):
		return w.fail()
	}
	return w.literal()
}

func (w *widener) group(depth int) string {
	// Other forms of (? and (* set flags or look around.
	plain := w.dialect == Extended && w.accept("?:") || !strings.HasPrefix(w.rest, "?") && !strings.HasPrefix(w.rest, "*")
	if !plain || depth > maxNesting {
		return w.fail()
	}
	inner := w.alternatives(depth)
	if !w.operator(")") {
		return w.fail()
	}
	return "(?:" + inner + ")"
}

// bracket skips a set of characters, if every dialect ends it at the same place.
func (w *widener) bracket() string {
	w.accept("^")
	w.accept("]")
	for !w.accept("]") {
		switch {
		case w.accept("[:"):
			if w.rest = strings.TrimLeft(w.rest, "abcdefghijklmnopqrstuvwxyz"); !w.accept(":]") {
				return w.fail()
			}
		case w.rest == "", w.accept("["), w.accept(`\]`), w.accept(`\Q`), w.accept(`\c`):
			return w.fail()
		default:
			w.spansLines = w.spansLines || w.rest[0] == '\\' || w.rest[0] < ' '
			w.rest = w.rest[1:]
		}
	}
	return anything
}

func (w *widener) literal() string {
	char := w.rest[:1]
	w.rest = w.rest[1:]
	switch {
	case char[0] < ' ' || char[0] > '~':
		return anything
	case strings.Contains(`\.+*?()|[]{}^$`, char):
		return `\` + char
	}
	return char
}

func isAlphanumeric(b byte) bool { return b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z' }
