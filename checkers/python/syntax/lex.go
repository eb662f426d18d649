package syntax

import (
	"strings"
	"unicode/utf8"

	"cchost/pdk"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	symbolToken // an operator, a delimiter or a keyword
	numberToken
	stringToken
	bytesToken
	formatStart // then come stringTokens and fields in braces
	formatEnd
	newlineToken
	indentToken
	dedentToken
)

type token struct {
	kind tokenKind
	line int
	text string
}

// maxDepth bounds the nesting of brackets, blocks and operators.
const maxDepth = 200

type lexer struct {
	source  string
	at      int
	line    int
	tokens  []token
	indents []int
	// brackets counts those that are open, with the braces of f-strings.
	brackets int
	// After err there is no tree. After doubt there is one, which may not be what runs.
	err, doubt *Error
}

func (l *lexer) fail(what string) {
	if l.err == nil {
		l.err = &Error{Line: l.line, What: what, TooDeep: l.brackets > maxDepth}
	}
	l.at = len(l.source)
}

func (l *lexer) suspect(what string) {
	if l.doubt == nil {
		l.doubt = &Error{Line: l.line, What: what}
	}
}

func (l *lexer) emit(kind tokenKind, text string) {
	l.tokens = append(l.tokens, token{kind, l.line, text})
}

// peek returns a byte ahead, or 0 past the end.
func (l *lexer) peek(ahead int) byte {
	if l.at+ahead < len(l.source) {
		return l.source[l.at+ahead]
	}
	return 0
}

func (l *lexer) rest() string { return l.source[l.at:] }

func lex(source string) *lexer {
	source = strings.ReplaceAll(strings.TrimPrefix(source, "\uFEFF"), "\r\n", "\n")
	l := &lexer{source: source, line: 1, indents: []int{0}, tokens: make([]token, 0, min(len(source)/2+8, 1024))}
	if strings.Contains(source, "\r") {
		l.suspect("a carriage return")
		l.source = strings.ReplaceAll(source, "\r", "\n")
	}
	if strings.Contains(source, "\x00") || !utf8.ValidString(source) {
		l.fail("a byte that is no text")
	}
	for l.at < len(l.source) {
		l.logicalLine()
	}
	for range l.indents[1:] {
		l.emit(dedentToken, "")
	}
	l.emit(endToken, "")
	return l
}

func (l *lexer) logicalLine() {
	column := l.indentation()
	if l.peek(0) == '#' {
		l.comment()
	}
	switch l.peek(0) {
	case '\\': // versions differ on the indentation of what follows
		l.fail("a backslash at the start of a line")
	case '\n', 0:
	default:
		l.indent(column)
		for l.skipBlanks(); l.peek(0) != '\n' && l.peek(0) != 0; l.skipBlanks() {
			l.token()
		}
		l.emit(newlineToken, "")
	}
	if l.peek(0) == '\n' {
		l.at++
		l.line++
	}
}

func (l *lexer) indentation() (column int) {
	for ; ; l.at++ {
		switch l.peek(0) {
		case ' ':
			column++
		case '\t':
			column += 8 - column%8
		case '\f':
			column = 0
		default:
			return column
		}
	}
}

func (l *lexer) indent(column int) {
	if column > l.indents[len(l.indents)-1] {
		l.indents = append(l.indents, column)
		l.emit(indentToken, "")
	}
	for column < l.indents[len(l.indents)-1] {
		l.indents = l.indents[:len(l.indents)-1]
		l.emit(dedentToken, "")
	}
	if column != l.indents[len(l.indents)-1] {
		l.fail("uneven indentation")
	}
}

// skipBlanks stops at a token, or at the end of the logical line.
func (l *lexer) skipBlanks() {
	for {
		switch c := l.peek(0); {
		case c == ' ', c == '\t', c == '\f':
			l.at++
		case c == '#':
			l.comment()
		case c == '\\' && l.peek(1) == '\n':
			l.at += 2
			l.line++
		case c == '\n' && l.brackets > 0:
			l.at++
			l.line++
		default:
			return
		}
	}
}

func (l *lexer) comment() {
	text, _, _ := strings.Cut(l.rest(), "\n")
	mayDeclare := l.line <= 2
	if !pdk.Within(text, pdk.PlainWord) || mayDeclare && !pdk.Known(text) {
		l.suspect(unknownText)
	}
	if mayDeclare && declaresOtherEncoding(text) {
		l.suspect("an encoding declaration")
	}
	l.at += len(text)
}

const unknownText = "text that the shell fills in"

// declaresOtherEncoding matters since in UTF-7, for one, a comment can hold a line end.
func declaresOtherEncoding(comment string) bool {
	for _, after := range strings.Split(comment, "coding")[1:] {
		if strings.HasPrefix(after, ":") || strings.HasPrefix(after, "=") {
			name, _, _ := strings.Cut(strings.TrimLeft(after[1:], " \t"), " ")
			if !strings.EqualFold(name, "utf-8") && !strings.EqualFold(name, "utf8") {
				return true
			}
		}
	}
	return false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameByte(c byte) bool {
	isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'
	return isLetter || isDigit(c) || c == '_' || c >= utf8.RuneSelf
}

func (l *lexer) token() {
	switch c := l.peek(0); {
	case isDigit(c), c == '.' && isDigit(l.peek(1)):
		l.number()
	case isNameByte(c):
		l.word()
	case c == '"', c == '\'':
		l.quoted("")
	default:
		l.symbol()
	}
}

func (l *lexer) word() {
	start, ascii := l.at, true
	for ; isNameByte(l.peek(0)); l.at++ {
		ascii = ascii && l.peek(0) < utf8.RuneSelf
	}
	word := l.source[start:l.at]
	isQuoted := l.peek(0) == '"' || l.peek(0) == '\''
	switch {
	case isQuoted && isStringPrefix(strings.ToLower(word)):
		l.quoted(strings.ToLower(word))
	case isKeyword(word):
		l.emit(symbolToken, word)
	case ascii:
		l.emit(nameToken, word)
	case utf8.RuneCountInString(word) == 1 && !pdk.Known(word) && pdk.Within(word, pdk.Digits):
		l.emit(numberToken, word)
	case pdk.Known(word): // Python takes it for its NFKC form
		l.suspect("a name that is not ASCII")
		l.emit(nameToken, word)
	default:
		l.suspect(unknownText)
		l.emit(nameToken, word)
	}
}

func isStringPrefix(word string) bool {
	switch word {
	case "r", "u", "b", "f", "br", "rb", "fr", "rf":
		return true
	}
	return false
}

func isKeyword(word string) bool {
	switch word {
	case "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del",
		"elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal",
		"not", "or", "pass", "raise", "return", "try", "while", "with", "yield":
		return true
	}
	return false
}

func (l *lexer) skipAny(set string) {
	for strings.IndexByte(set, l.peek(0)) >= 0 {
		l.at++
	}
}

// number stops where CPython does, which takes 1if x else 2, and 0x1for x.
func (l *lexer) number() {
	const digits = "0123456789_"
	start := l.at
	switch base := l.peek(1) | 0x20; {
	case l.peek(0) == '0' && base == 'x':
		l.at += 2
		l.skipAny(digits + "abcdefABCDEF")
	case l.peek(0) == '0' && (base == 'o' || base == 'b'):
		l.at += 2
		l.skipAny(digits)
	default:
		if l.skipAny(digits); l.peek(0) == '.' {
			l.at++
			l.skipAny(digits)
		}
		isSigned := l.peek(1) == '+' || l.peek(1) == '-'
		if l.peek(0)|0x20 == 'e' && (isDigit(l.peek(1)) || isSigned) {
			l.at += 2
			l.skipAny(digits)
		}
		if l.peek(0)|0x20 == 'j' {
			l.at++
		}
	}
	l.emit(numberToken, l.source[start:l.at])
}

func (l *lexer) symbol() {
	size := 1
	switch c := l.peek(0); c {
	case '(', '[', '{':
		if l.brackets++; l.brackets > maxDepth {
			l.fail("too many brackets")
			return
		}
	case ')', ']', '}':
		l.brackets--
	case ',', ';', '~':
	case '.':
		if strings.HasPrefix(l.rest(), "...") {
			size = 3
		}
	case '*', '/', '<', '>':
		if l.peek(1) == c {
			size++
		}
		if l.peek(size) == '=' {
			size++
		}
	case '+', '-', '%', '&', '|', '^', '@', '=', '!', ':':
		if l.peek(1) == '=' || c == '-' && l.peek(1) == '>' {
			size++
		}
	default:
		l.fail("a stray character")
		return
	}
	l.emit(symbolToken, l.rest()[:size])
	l.at += size
}
