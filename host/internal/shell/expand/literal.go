package expand

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
)

// escapedInQuotes are the characters that a backslash quotes inside double quotes.
const escapedInQuotes = "$`\\\""

// literal removes the backslashes of plain text, and expands its tildes.
func (ex *Expander) literal(site syntax.Node, text string, at place, first, last bool) expansion {
	if ex.Scope.IsZsh() && hasZshExpansion(text) {
		ex.Record.Unknown(site, "an expansion that only zsh has")
	}
	if at.operand && strings.ContainsAny(text, `{}\'`) {
		ex.Record.Unknown(site, "braces, quotes or backslashes inside ${...}")
	}
	// Outside ${...} these would not parse. A glob's qualifier can run code.
	if unquotedOperand := at.operand && !at.quoted; unquotedOperand && ex.Scope.IsZsh() && mayBeZshPattern(text) {
		ex.Record.Unknown(site, "what zsh takes for a pattern inside ${...}; put it in double quotes")
	}
	if at.heredoc {
		return quotedText(unescape(text, "$`\\"))
	}
	if at.quoted {
		return quotedText(unescape(text, escapedInQuotes))
	}
	if strings.ContainsAny(text, "~=") {
		return ex.tildes(site, text, at, first, last)
	}
	return expansion{ex.unquoted(text, at)}
}

func mayBeZshPattern(text string) bool {
	return strings.ContainsAny(text, "()|") || strings.Contains(text, "<") && strings.Contains(text, "-")
}

// checkTextAfter refuses text that zsh takes for part of the expansion before it.
func (ex *Expander) checkTextAfter(site syntax.Node, before syntax.WordPart, text string) {
	p, ok := before.(*syntax.ParamExp)
	if isBare := ok && p.Short; !ex.Scope.IsZsh() || !isBare || text == "" {
		return
	}
	name := p.Param.Value
	subscript := text[0] == '['
	modifier := len(text) > 1 && text[0] == ':' && strings.IndexByte("aAcefFghlPqQrsStuwWx&", text[1]) >= 0
	length := name == "#" && strings.IndexByte(" \t\n,.;)", text[0]) < 0
	longerName := value.IsDigits(name) && value.IsDigits(text[:1]) || text[0] > '~'
	if subscript || modifier || length || longerName {
		ex.Record.Unknown(site, "what zsh makes of $"+name+text[:1]+"; write ${"+name+"}")
	}
}

func hasZshExpansion(text string) bool {
	for i := 0; i+1 < len(text); i++ {
		if next := text[i+1]; text[i] == '\\' {
			i++
		} else if text[i] == '$' && (match.OneOf(next, '=', '~', '^', '+') || next > '~') {
			return true
		}
	}
	return false
}

func (ex *Expander) unquoted(text string, at place) []piece {
	plain := piece{globs: true, splits: at.operand && !ex.Scope.IsZsh()}
	var way []piece
	for {
		before, after, escaped := strings.Cut(text, `\`)
		plain.Text = before
		way = append(way, plain)
		if !escaped {
			return way
		}
		if after == "" { // at the very end, bash keeps it and zsh leaves empty text
			last := piece{quoted: true}
			if !ex.Scope.IsZsh() {
				last.Text = `\`
			}
			return append(way, last)
		}
		size := len(string([]rune(after[:min(4, len(after))])[0]))
		way, text = append(way, piece{Field: value.Field{Text: after[:size]}, quoted: true}), after[size:]
	}
}

// tildes expands unquoted text that has a "~", or a "=" that zsh may replace with a program's path.
func (ex *Expander) tildes(site syntax.Node, text string, at place, first, last bool) expansion {
	name, _, hasEquals := strings.Cut(text, "=")
	name, _, _ = strings.Cut(name, "[")
	looksAssigned := hasEquals && syntax.ValidName(strings.TrimSuffix(name, "+"))
	if ex.Scope.IsZsh() && at.assigned && match.AnySubstring(text, `\:~`, `\:=`) {
		ex.Record.Unknown(site, "what zsh makes of a ~ or = after a quoted colon")
	}
	result := expansion{nil}
	for start := 0; start < len(text); {
		end := start + 1
		for end < len(text) && !mayStartTilde(text, end) {
			end++
		}
		segment := text[start:end]
		next := expansion{ex.unquoted(segment, at)}
		if start > 0 || first {
			expanded := ex.tilde(site, segment, at, last || end < len(text))
			switch {
			case expanded == nil:
			case start == 0, at.assigned && text[start-1] == ':':
				next = expanded
			case at.assigned && !at.operand: // after a later "="
			case !first, at.operand, looksAssigned: // bash expands it in such an argument too
				next = append(next, expanded...)
			}
		}
		result, start = ex.product(site, result, next), end
	}
	return result
}

func mayStartTilde(text string, i int) bool {
	escaped := i >= 2 && text[i-2] == '\\'
	return !escaped && match.OneOf(text[i-1:i+1], ":~", ":=", "=~")
}

// tilde returns nil if the segment does not start with something that expands.
func (ex *Expander) tilde(site syntax.Node, segment string, at place, complete bool) expansion {
	if segment[0] == '=' && ex.Scope.IsZsh() && (len(segment) > 1 || !complete) {
		ex.State.Jump(state.Abort)
		if complete && strings.HasPrefix(segment, "==") && !strings.ContainsAny(segment, `/\*?[`) { // a banner; no program has such a name
			return nil
		}
		ex.Record.Unknown(site, "a word that starts with =, which zsh replaces with a program's path")
		return quotedText(ex.Holes.AnyText(site), segment[1:])
	}
	if segment[0] != '~' {
		return nil
	}
	rest := segment[1:]
	alone := rest == "" && complete || at.assigned && strings.HasPrefix(rest, ":")
	plain := alone || strings.HasPrefix(rest, "/")
	homes := ex.State.Get("HOME").FirstElements()
	if !plain || slices.Contains(homes, "") {
		// Another user's home, a folder of the stack, or in zsh a variable.
		ex.State.Jump(state.Abort)
		ex.Record.Unknown(site, "which folder this ~ names")
		return quotedText(ex.Holes.AnyText(site))
	}
	return ex.product(site, quotedText(homes...), expansion{ex.unquoted(rest, at)})
}

// unescape removes each backslash that precedes one of the special characters.
func unescape(text, special string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(special, text[i+1]) >= 0 {
			i++
		}
		b.WriteByte(text[i])
	}
	return b.String()
}

// dollarEscape decodes what follows a backslash in $'...', if all shells make the same ASCII of it.
func dollarEscape(text string) (char byte, size int) {
	if i := strings.IndexByte(`abeEfnrtv\'"`, text[0]); i >= 0 {
		return "\a\b\x1b\x1b\f\n\r\t\v\\'\""[i], 1
	}
	start, base, alphabet := 0, 8, "01234567"
	if text[0] == 'x' {
		start, base, alphabet = 1, 16, "0123456789abcdefABCDEF"
	}
	digits := text[start:min(3, len(text))]
	digits = digits[:len(digits)-len(strings.TrimLeft(digits, alphabet))]
	code, err := strconv.ParseUint(digits, base, 8)
	if err != nil || code <= 1 || code > '~' { // bash ends the text at 0, and uses 1 and 127 as marks of its own
		return 0, 0
	}
	return byte(code), start + len(digits)
}
