package shell

import (
	"strconv"
	"strings"
)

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

// decodeEscapes decodes the escapes of printf that all shells agree on.
func decodeEscapes(text string) (string, bool) {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		b.WriteString(before)
		if !found {
			return b.String(), true
		}
		switch {
		case after == "":
			return "", false
		case after[0] == '0' && (len(after) == 1 || after[1] < '0' || after[1] > '7'):
			b.WriteByte(0)
		case strings.IndexByte(`abfnrtv\`, after[0]) >= 0:
			char, _, _, _ := strconv.UnquoteChar(`\`+after[:1], 0)
			b.WriteRune(char)
		default:
			return "", false
		}
		text = after[1:]
	}
}

// decodeDollarQuoted decodes $'...', as long as it yields only ASCII from escapes, and no NUL.
func decodeDollarQuoted(text string) (string, bool) {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		b.WriteString(before)
		if !found {
			return b.String(), true
		}
		char, size := dollarEscape(after)
		if char == 0 || char > '~' || char == 1 { // bash uses 1 and 127 as marks of its own
			return "", false
		}
		b.WriteByte(char)
		text = after[size:]
	}
}

// dollarEscape decodes what follows a backslash in $'...'. It returns 0 where shells may differ.
func dollarEscape(text string) (char byte, size int) {
	if text == "" {
		return 0, 0
	}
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
	if err != nil {
		return 0, 0
	}
	return byte(code), start + len(digits)
}
