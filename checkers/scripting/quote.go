package main

import (
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// quoteLike reads what follows an operator such as Perl's qx or Ruby's %x.
func (l *lexer) quoteLike(operator string, start int) {
	opener := l.source[l.at]
	text := l.delimited(!is.OneOf(operator, "q qw w"))
	switch operator {
	case "q", "qq", "Q":
		l.emit(quoted, text, start)
	case "qw", "w", "W":
		for i, word := range strings.Fields(text) {
			if i > 0 {
				l.emit(mark, ",", start)
			}
			l.emit(quoted, word, start)
		}
	case "qx", "x":
		l.emit(command, text, start)
	case "s", "y", "tr":
		if closer(opener) == opener {
			l.at-- // the middle delimiter starts the second part too
		}
		if l.at < len(l.source) {
			l.delimited(false)
		}
		fallthrough
	default:
		l.emit(pattern, text, start)
	}
}

func closer(opener byte) byte {
	if i := strings.IndexByte("([{<", opener); i >= 0 {
		return ")]}>"[i]
	}
	return opener
}

// delimited reads from a delimiter to its partner.
func (l *lexer) delimited(inserts bool) string {
	opener, start, depth := l.source[l.at], l.at+1, 1
	for l.at++; l.at < len(l.source); l.at++ {
		switch rest := l.source[l.at:]; {
		case rest[0] == '\\':
			l.at++
		case inserts && l.language == ruby && strings.HasPrefix(rest, "#{"):
			l.skipPast("}")
			l.at--
		case rest[0] == closer(opener):
			if depth--; depth == 0 {
				l.at++
				return l.expand(l.source[start:l.at-1], inserts)
			}
		case rest[0] == opener:
			depth++
		}
	}
	l.at = len(l.source)
	return pdk.Any
}

var homes = strings.NewReplacer(
	"$ENV{HOME}", acts.Home, "$ENV{'HOME'}", acts.Home, "{$_SERVER['HOME']}", acts.Home,
	"#{Dir.home}", acts.Home, "#{ENV['HOME']}", acts.Home, `#{ENV["HOME"]}`, acts.Home,
)

// expand decodes a string's common escapes, and puts a hole for each value that it inserts.
func (l *lexer) expand(s string, inserts bool) string {
	if !inserts {
		return s
	}
	var out strings.Builder
	for s = homes.Replace(s); s != ""; {
		length := l.insertion(s)
		switch {
		case length > 0:
			out.WriteString(pdk.Any)
			l.inserted = append(l.inserted, strings.TrimPrefix(s[:length], "#"))
		case strings.HasPrefix(s, `\n`):
			out.WriteByte('\n')
			length = 2
		case s[0] == '\\' && len(s) > 1:
			out.WriteByte(s[1])
			length = 2
		default:
			out.WriteByte(s[0])
			length = 1
		}
		s = s[length:]
	}
	return out.String()
}

// insertion returns the length of the variable or expression with which s starts, if any.
func (l *lexer) insertion(s string) (length int) {
	braced := func() int { return max(strings.IndexByte(s, '}')+1, 2) }
	switch {
	case len(s) < 2:
	case l.language == ruby:
		if strings.HasPrefix(s, "#{") {
			return braced()
		}
	case strings.HasPrefix(s, "${") || strings.HasPrefix(s, "{$") || strings.HasPrefix(s, "$ENV{"):
		return braced()
	case s[0] == '$' && isNameByte(s[1]):
		for length = 1; length < len(s) && isNameByte(s[length]); length++ {
		}
	}
	return length
}

func (l *lexer) heredoc() bool {
	rest := strings.TrimLeft(l.source[l.at+2:min(l.at+80, len(l.source))], `<~-"'`)
	length := 0
	for length < len(rest) && ('A' <= rest[length] && rest[length] <= 'Z' || rest[length] == '_') {
		length++
	}
	if length == 0 {
		return false
	}
	l.heredocs = append(l.heredocs, len(l.tokens))
	l.emit(quoted, rest[:length], l.at)
	if l.skipPast(rest[:length]); l.at < len(l.source) && strings.IndexByte(`"'`, l.source[l.at]) >= 0 {
		l.at++
	}
	return true
}

func (l *lexer) readHeredocs() {
	for _, i := range l.heredocs {
		start, end := l.at, l.at
		for l.at < len(l.source) {
			end = l.at
			if l.skipPast("\n"); strings.Trim(l.source[end:l.at], " \t\r\n;,)") == l.tokens[i].text {
				break
			}
		}
		l.tokens[i].text = l.expand(l.source[start:end], true)
		l.tokens[i].inserted, l.inserted = l.inserted, nil
	}
	l.heredocs = nil
}
