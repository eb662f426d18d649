package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// escapedInQuotes are the characters that a backslash quotes inside double quotes.
const escapedInQuotes = "$`\\\""

// literal removes the backslashes of plain text, and expands its tildes.
func (in *interp) literal(site syntax.Node, text string, at place, first, last bool) expansion {
	if in.dialect == zsh && hasZshExpansion(text) {
		in.unknown(site, "an expansion that only zsh has")
	}
	if at.operand && strings.ContainsAny(text, `{}\'`) {
		in.unknown(site, "braces, quotes or backslashes inside ${...}")
	}
	// Outside ${...} these would not parse. A glob's qualifier can run code.
	if at.operand && !at.quoted && in.dialect == zsh && (strings.ContainsAny(text, "()|") || strings.Contains(text, "<") && strings.Contains(text, "-")) {
		in.unknown(site, "what zsh takes for a pattern inside ${...}; put it in double quotes")
	}
	if at.heredoc {
		return quotedText(unescape(text, "$`\\"))
	}
	if at.quoted {
		return quotedText(unescape(text, escapedInQuotes))
	}
	if strings.ContainsAny(text, "~=") {
		return in.tildes(site, text, at, first, last)
	}
	return expansion{in.unquoted(text, at)}
}

// checkAfter refuses text that zsh takes for part of the expansion before it.
func (in *interp) checkAfter(site syntax.Node, before syntax.WordPart, text string) {
	p, ok := before.(*syntax.ParamExp)
	if in.dialect != zsh || !ok || !p.Short || text == "" {
		return
	}
	name := p.Param.Value
	subscript := text[0] == '['
	modifier := len(text) > 1 && text[0] == ':' && strings.IndexByte("aAcefFghlPqQrsStuwWx&", text[1]) >= 0
	longerName := name == "#" && strings.IndexByte(" \t\n,.;)", text[0]) < 0 || isDigits(name) && isDigits(text[:1]) || text[0] > '~'
	if subscript || modifier || longerName {
		in.unknown(site, "what zsh makes of $"+name+text[:1]+"; write ${"+name+"}")
	}
}

func hasZshExpansion(text string) bool {
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if text[i] == '$' && i+1 < len(text) && (strings.IndexByte("=~^+", text[i+1]) >= 0 || text[i+1] > '~') {
			return true
		}
	}
	return false
}

func (in *interp) unquoted(text string, at place) []piece {
	plain := piece{globs: true, splits: at.operand && in.dialect != zsh}
	var way []piece
	for {
		before, after, escaped := strings.Cut(text, `\`)
		plain.text = before
		way = append(way, plain)
		if !escaped {
			return way
		}
		if after == "" { // at the very end, bash keeps it and zsh leaves empty text
			last := piece{quoted: true}
			if in.dialect != zsh {
				last.text = `\`
			}
			return append(way, last)
		}
		size := len(string([]rune(after[:min(4, len(after))])[0]))
		way, text = append(way, piece{field: field{text: after[:size]}, quoted: true}), after[size:]
	}
}
