package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"cchost/pdk"
)

// A quoting is how a string literal is written.
type quoting struct {
	quote              string
	raw, bytes, format bool
}

func (l *lexer) quoted(prefix string) {
	q := quoting{quote: l.rest()[:1], raw: strings.Contains(prefix, "r"), bytes: strings.Contains(prefix, "b"), format: strings.Contains(prefix, "f")}
	if l.peek(1) == l.peek(0) && l.peek(2) == l.peek(0) {
		q.quote = l.rest()[:3]
	}
	l.at += len(q.quote)
	switch {
	case q.format:
		l.emit(formatStart, "")
		for l.literal(q, stringToken); l.peek(0) == '{'; l.literal(q, stringToken) {
			l.field(q)
		}
		l.emit(formatEnd, "")
	case q.bytes:
		l.literal(q, bytesToken)
	default:
		l.literal(q, stringToken)
	}
	if !strings.HasPrefix(l.rest(), q.quote) {
		l.fail("a string without an end")
		return
	}
	l.at += len(q.quote)
}

// literal reads up to the closing quote, or to a field.
func (l *lexer) literal(q quoting, kind tokenKind) {
	var value strings.Builder
	line := l.line
	for l.at < len(l.source) && !strings.HasPrefix(l.rest(), q.quote) {
		c := l.peek(0)
		isBrace := q.format && (c == '{' || c == '}')
		if isBrace && l.peek(1) != c || c == '\n' && len(q.quote) == 1 {
			break
		}
		switch {
		case isBrace:
			value.WriteByte(c)
			l.at += 2
		case c == '\\':
			value.WriteString(l.escape(q))
		default:
			value.WriteString(l.plain())
		}
	}
	l.tokens = append(l.tokens, token{kind, line, value.String()})
}

// plain reads a character that stands for itself, and those after it that surely do.
func (l *lexer) plain() string {
	size := 1
	for strings.IndexByte("\x00\n\\'\"{}", l.peek(size)) < 0 {
		size++
	}
	text := l.rest()[:size]
	if text[0] == '\n' {
		l.line++
	}
	if !pdk.Within(text, pdk.PlainWord) { // a wider hole may hold a quote
		l.suspect(unknownText)
	}
	l.at += size
	return text
}

func (l *lexer) escape(q quoting) string {
	l.at++
	c := l.peek(0)
	if !pdk.Known(l.rest()[:min(len(l.rest()), 3)]) { // a hole may go on with the escape
		l.suspect(unknownText)
	}
	switch {
	case c == 0, q.format && (c == '{' || c == '}'):
		return `\`
	case c == '\n':
		l.line++
	}
	l.at++
	written := l.source[l.at-2 : l.at]
	if q.raw || q.bytes {
		return written
	}
	if i := strings.IndexByte(`\'"abfnrtv`, c); i >= 0 {
		return "\\'\"\a\b\f\n\r\t\v"[i : i+1]
	}
	switch c {
	case '\n':
		return ""
	case 'x':
		return l.codePoint(2, 16)
	case 'u':
		return l.codePoint(4, 16)
	case 'U':
		return l.codePoint(8, 16)
	case '0', '1', '2', '3', '4', '5', '6', '7':
		l.at--
		octal := l.rest()[:min(len(l.rest()), 3)]
		return l.codePoint(len(octal)-len(strings.TrimLeft(octal, "01234567")), 8)
	case 'N':
		name, _, closed := strings.Cut(l.rest(), "}")
		if !closed || strings.ContainsAny(name, "\\'\"\n") || !pdk.Known(name) {
			l.fail("a malformed escape")
			return ""
		}
		l.at += len(name) + 1
		return pdk.Any
	}
	return written
}

func (l *lexer) codePoint(digits, base int) string {
	text := l.rest()[:min(len(l.rest()), digits)]
	code, err := strconv.ParseUint(text, base, 31)
	if l.at += len(text); err != nil {
		l.fail("a malformed escape")
	}
	if r := rune(code); utf8.ValidRune(r) && !pdk.IsHole(r) {
		return string(r)
	}
	return pdk.Any
}

// field reads a replacement field of an f-string, with its braces.
func (l *lexer) field(q quoting) {
	opening := len(l.tokens)
	l.symbol()
	start, level := l.at, l.brackets
	for l.skipBlanks(); l.peek(0) != 0; l.skipBlanks() {
		endsValue := strings.IndexByte("}:", l.peek(0)) >= 0 || l.peek(0) == '!' && l.peek(1) != '='
		if endsValue && l.brackets == level {
			break
		}
		l.token()
	}
	if l.err != nil {
		return
	}
	if last := &l.tokens[len(l.tokens)-1]; last.kind == symbolToken && last.text == "=" {
		// In {x=} the text of the value is printed too. Versions differ on what they keep of it.
		label := l.source[start:l.at]
		if strings.ContainsAny(label, "#\\!:\n") {
			label = pdk.Any
		}
		l.tokens[opening].text = "{="
		last.kind, last.text = formatEnd, label
	}
	if l.peek(0) == '!' {
		l.symbol()
		l.word()
		l.skipBlanks()
	}
	if l.peek(0) == ':' {
		l.emit(symbolToken, ":")
		l.at++
		l.formatSpec(q)
	}
	if l.peek(0) != '}' {
		l.fail("a malformed field")
		return
	}
	l.symbol()
}

// formatSpec declines escapes, line ends and doubled braces, on which versions differ.
func (l *lexer) formatSpec(q quoting) {
	for {
		switch c := l.peek(0); {
		case c == '{' && l.peek(1) != '{':
			l.field(q)
		case strings.IndexByte("\x00\n\\{}", c) >= 0, c == q.quote[0]:
			return
		default:
			l.emit(stringToken, l.plain())
		}
	}
}

// strings parses adjacent literals, which make one.
func (p *parser) strings() *Node {
	n := p.node(String, "")
	var text strings.Builder
	for {
		switch p.peek().kind {
		case bytesToken:
			n.Kind = Bytes
			p.next()
		case stringToken:
			text.WriteString(p.next().text)
		case formatStart:
			n.Kind = FString
			p.next()
			p.formatParts(n, &text)
			p.expectKind(formatEnd)
		default:
			if n.Kind == FString {
				p.flush(n, &text)
			}
			n.Text = text.String()
			return n
		}
	}
}

// flush makes the text so far a part of an f-string.
func (p *parser) flush(n *Node, text *strings.Builder) {
	if text.Len() > 0 {
		n.Kids = append(n.Kids, p.node(String, text.String()))
		text.Reset()
	}
}

func (p *parser) formatParts(n *Node, text *strings.Builder) {
	for {
		if p.peek().kind == stringToken {
			text.WriteString(p.next().text)
			continue
		}
		isLabelled := p.accept("{=")
		if !isLabelled && !p.accept("{") {
			return
		}
		field := p.node(Field, "", p.yieldOrList(), nil)
		if isLabelled {
			text.WriteString(p.expectKind(formatEnd))
		}
		p.flush(n, text)
		if p.accept("!") {
			field.Text = p.expectKind(nameToken)
		}
		if p.accept(":") {
			field.Kids[1] = p.node(FString, "")
			p.formatParts(field.Kids[1], text)
			p.flush(field.Kids[1], text)
		} else if isLabelled && field.Text == "" {
			field.Text = "r"
		}
		p.expect("}")
		n.Kids = append(n.Kids, field)
	}
}
