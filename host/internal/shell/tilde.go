package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// tildes expands unquoted text that has a "~", or a "=" that zsh may replace with a program's path.
func (in *interp) tildes(site syntax.Node, text string, at place, first, last bool) expansion {
	name, _, hasEquals := strings.Cut(text, "=")
	name, _, _ = strings.Cut(name, "[")
	if in.dialect == zsh && at.assigned && (strings.Contains(text, `\:~`) || strings.Contains(text, `\:=`)) {
		in.unknown(site, "what zsh makes of a ~ or = after a quoted colon")
	}
	result := expansion{nil}
	for start := 0; start < len(text); {
		end := start + 1
		for end < len(text) && !mayStartTilde(text, end) {
			end++
		}
		segment := text[start:end]
		next := expansion{in.unquoted(segment, at)}
		if start > 0 || first {
			expanded := in.tilde(site, segment, at, last || end < len(text))
			switch {
			case expanded == nil:
			case start == 0, at.assigned && text[start-1] == ':':
				next = expanded
			case at.assigned && !at.operand: // after a later "="
			case !first || at.operand || hasEquals && syntax.ValidName(strings.TrimSuffix(name, "+")):
				// bash expands it in an argument that looks like an assignment.
				next = append(next, expanded...)
			}
		}
		result, start = in.product(site, result, next), end
	}
	return result
}

func mayStartTilde(text string, i int) bool {
	afterSeparator := text[i-1] == ':' || text[i-1] == '=' && text[i] == '~'
	return afterSeparator && (text[i] == '~' || text[i] == '=') && (i < 2 || text[i-2] != '\\')
}

// tilde returns nil if the segment does not start with something that expands.
func (in *interp) tilde(site syntax.Node, segment string, at place, complete bool) expansion {
	if segment[0] == '=' && in.dialect == zsh && (len(segment) > 1 || !complete) {
		in.jump(aborts)
		if complete && strings.HasPrefix(segment, "==") && !strings.ContainsAny(segment, `/\*?[`) { // a banner; no program has such a name
			return nil
		}
		in.unknown(site, "a word that starts with =, which zsh replaces with a program's path")
		return quotedText(in.opaque(site), segment[1:])
	}
	if segment[0] != '~' {
		return nil
	}
	rest := segment[1:]
	plain := rest == "" && complete || strings.HasPrefix(rest, "/") || at.assigned && strings.HasPrefix(rest, ":")
	homes := in.firstElements(in.get("HOME"))
	if !plain || slices.Contains(homes, "") {
		// Another user's home, a folder of the stack, or in zsh a variable.
		in.jump(aborts)
		in.unknown(site, "which folder this ~ names")
		return quotedText(in.opaque(site))
	}
	return in.product(site, quotedText(homes...), expansion{in.unquoted(rest, at)})
}
