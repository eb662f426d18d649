package main

import (
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

type kind uint8

const (
	mark    kind = iota // one byte of punctuation, or a line end
	word                // a name with its sigil and its qualifiers: $path, File::Path::rmtree, FileUtils.rm_rf
	quoted              // a string, with a hole for each part that is inserted
	command             // the same, between backticks
	pattern
)

type token struct {
	kind   kind
	text   string
	offset int
}

type lexer struct {
	language string
	source   string
	at       int
	tokens   []token
	// heredocs holds the tokens that get their text from the next lines. Until then it is their terminator.
	heredocs []int
}

func tokenize(language, source string) []token {
	l := lexer{language: language, source: source}
	for l.at < len(source) {
		l.next()
	}
	return l.tokens
}

func (l *lexer) emit(k kind, text string, offset int) {
	l.tokens = append(l.tokens, token{k, text, offset})
}

// skipPast moves beyond the next place where end stands, or to the end of the source.
func (l *lexer) skipPast(end string) {
	_, rest, _ := strings.Cut(l.source[l.at:], end)
	l.at = len(l.source) - len(rest)
}

func (l *lexer) next() {
	start, rest := l.at, l.source[l.at:]
	startsLine := start == 0 || l.source[start-1] == '\n'
	switch b := rest[0]; {
	case b == ' ' || b == '\t' || b == '\r':
		l.at++
	case b == '#' || l.language == php && strings.HasPrefix(rest, "//"):
		line, _, _ := strings.Cut(rest, "\n")
		l.at += len(line)
	case l.language == php && strings.HasPrefix(rest, "/*"):
		l.skipPast("*/")
	case l.language == php && strings.HasPrefix(rest, "?>"):
		l.skipPast("<?")
	case startsLine && l.language != php && len(rest) > 1 && b == '=' && isLetter(rest[1]):
		l.skipPast(map[string]string{perl: "\n=cut", ruby: "\n=end"}[l.language])
	case b == '\'' || b == '"':
		l.emit(quoted, l.delimited(b == '"'), start)
	case b == '`':
		l.emit(command, l.delimited(true), start)
	case b == '/' && l.language != php && l.expectsOperand():
		l.emit(pattern, l.delimited(false), start)
	case b == '%' && l.language == ruby && len(rest) > 2 && isLetter(rest[1]) && strings.IndexByte("([{|!", rest[2]) >= 0:
		l.at += 2
		l.quoteLike(rest[1:2], start)
	case strings.HasPrefix(rest, "<<") && l.heredoc():
	case isLetter(b) || b == '$' || b == '@' || b == '%' && l.language == perl && l.expectsOperand():
		l.word()
	default:
		l.at++
		if l.emit(mark, rest[:1], start); b == '\n' {
			l.readHeredocs()
		}
	}
}

func isLetter(b byte) bool   { return 'a' <= b|' ' && b|' ' <= 'z' || b == '_' }
func isNameByte(b byte) bool { return isLetter(b) || '0' <= b && b <= '9' }

// expectsOperand tells the start of a pattern from a division.
func (l *lexer) expectsOperand() bool {
	if len(l.tokens) == 0 {
		return true
	}
	last := l.tokens[len(l.tokens)-1]
	return last.kind == mark && !strings.ContainsAny(last.text, ")]}0123456789") ||
		last.kind == word && is.OneOf(last.text, "if unless while until and or not when split grep return print keys values each")
}

func (l *lexer) word() {
	start := l.at
	for l.at++; l.at < len(l.source); l.at++ {
		rest := l.source[l.at:]
		isQualifier := l.language == ruby && rest[0] == '.' && len(rest) > 1 && isLetter(rest[1])
		if strings.HasPrefix(rest, "::") {
			l.at++
		} else if !isNameByte(rest[0]) && !isQualifier {
			break
		}
	}
	text, rest := l.source[start:l.at], l.source[l.at:]
	switch {
	case text == "__END__" || text == "__DATA__":
		l.at = len(l.source)
	case text == "$" && rest != "" && strings.IndexByte("#'\"`/", rest[0]) >= 0: // a special variable
		l.at++
	case l.language == perl && is.OneOf(text, "q qq qw qx qr m s y tr") && rest != "" && strings.IndexByte(" \n,;=)}", rest[0]) < 0:
		l.quoteLike(text, start)
	default:
		l.emit(word, text, start)
	}
}

// quoteLike reads what follows an operator such as Perl's qx or Ruby's %x.
func (l *lexer) quoteLike(operator string, start int) {
	opener := l.source[l.at]
	text := l.delimited(!is.OneOf(operator, "q qw w"))
	switch operator {
	case "q", "qq", "Q":
		l.emit(quoted, text, start)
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

var homes = strings.NewReplacer("$ENV{HOME}", acts.Home, "$ENV{'HOME'}", acts.Home, "{$_SERVER['HOME']}", acts.Home,
	"#{Dir.home}", acts.Home, "#{ENV['HOME']}", acts.Home, `#{ENV["HOME"]}`, acts.Home)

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
	}
	l.heredocs = nil
}
