package main

import (
	"strings"

	"cchost/checkers/internal/is"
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
	// inserted holds the source of each part that a string inserts.
	inserted []string
}

type lexer struct {
	language string
	source   string
	at       int
	tokens   []token
	// heredocs holds the tokens that get their text from the next lines. Until then it is their terminator.
	heredocs []int
	// inserted is for the token that is being read.
	inserted []string
}

func tokenize(language, source string) []token {
	l := lexer{language: language, source: source}
	for l.at < len(source) {
		l.next()
	}
	return l.tokens
}

func (l *lexer) emit(k kind, text string, offset int) {
	l.tokens = append(l.tokens, token{k, text, offset, l.inserted})
	l.inserted = nil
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
