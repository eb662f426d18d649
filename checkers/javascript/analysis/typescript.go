package analysis

import (
	"bytes"
	"errors"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"cchost/checkers/internal/is"
)

// maxReparsed bounds the bytes that are parsed while types are erased.
const maxReparsed = 1 << 20

// parseWithoutTypes reads the TypeScript that commands commonly have, for the search for dangers alone.
// It blanks the type at which the parser stops, and tries again.
func parseWithoutTypes(source []byte) (*js.AST, error) {
	for parsed := 0; ; parsed += len(source) {
		program, err := js.Parse(parse.NewInputBytes(source), js.Options{})
		var stop *parse.Error
		if !errors.As(err, &stop) || parsed > maxReparsed {
			return program, err
		}
		start, end := typeAt(string(source), offsetOfError(source, stop))
		if end <= start || len(bytes.TrimSpace(source[start:end])) == 0 {
			return nil, err
		}
		blank(source[start:end])
	}
}

// eraseTypeArguments blanks those of a call such as `f<T>(x)`, which the parser would take for comparisons.
func eraseTypeArguments(source []byte) (erased bool) {
	text := string(source)
	for i := 1; i < len(text); i++ {
		if text[i] != '<' || !isNameByte(text[i-1]) {
			continue
		}
		if end := skipBrackets(text, i); end > 0 && strings.HasPrefix(text[end:], "(") && is.MadeOf(text[i:end], "_ ,.[]|<>{}:;?") {
			blank(source[i:end])
			erased = true
		}
	}
	return erased
}

func blank(text []byte) {
	for i, b := range text {
		if b != '\n' {
			text[i] = ' '
		}
	}
}

func offsetOfError(source []byte, e *parse.Error) (offset int) {
	for range e.Line - 1 {
		offset += bytes.IndexByte(source[offset:], '\n') + 1
	}
	column := 1
	for i := range string(source[offset:]) {
		if column == e.Column {
			return offset + i
		}
		column++
	}
	return len(source)
}

// typeAt returns the range of the TypeScript at which JavaScript ends. It is empty if there is none.
func typeAt(text string, at int) (start, end int) {
	before, word := strings.TrimRight(text[:at], " "), text[at:skipName(text, at)]
	previous := len(before)
	for previous > 0 && isNameByte(before[previous-1]) {
		previous--
	}
	switch rest := text[at:]; {
	case strings.HasPrefix(rest, ":"):
		return len(strings.TrimSuffix(before, "?")), skipType(text, at+1)
	case strings.HasPrefix(rest, "?:"):
		return at, skipType(text, at+2)
	case strings.HasPrefix(rest, "!"):
		return at, at + 1
	case strings.HasPrefix(rest, "<"):
		return at, skipBrackets(text, at)
	case word == "as" || word == "satisfies":
		return at, skipType(text, at+len(word))
	case before[previous:] == "interface":
		return previous, skipBrackets(text, skipBlanks(text, skipType(text, at)))
	case before[previous:] == "type":
		if equals := skipBlanks(text, skipType(text, at)); strings.HasPrefix(text[equals:], "=") {
			return previous, skipType(text, equals+1)
		}
		return previous, at // in an import
	}
	return 0, 0
}

// skipType returns where the type that starts at i ends, or 0.
func skipType(text string, i int) int {
	for {
		start := skipBlanks(text, i)
		if i = skipName(text, start); is.OneOf(text[start:i], "typeof keyof readonly") {
			continue
		}
		if i == start {
			i = skipBrackets(text, start)
		}
		for i > 0 && i < len(text) && (text[i] == '<' || text[i] == '[') {
			i = skipBrackets(text, i)
		}
		if i == 0 {
			return 0
		}
		switch next := skipBlanks(text, i); {
		case strings.HasPrefix(text[next:], "||"), strings.HasPrefix(text[next:], "&&"):
			return i
		case strings.HasPrefix(text[next:], "|"), strings.HasPrefix(text[next:], "&"), strings.HasPrefix(text[i:], "."):
			i = next + 1
		case text[start] == '(' && strings.HasPrefix(text[next:], "=>"):
			i = next + 2
		default:
			return i
		}
	}
}

// maxType bounds the brackets of one type.
const maxType = 1 << 10

// skipBrackets returns the end of the brackets or the string at i, or 0. It gives up at what could hide a bracket.
func skipBrackets(text string, i int) int {
	for depth, limit := 0, min(len(text), i+maxType); i < limit; i++ {
		switch b := text[i]; {
		case b == '\'' || b == '"':
			length := strings.IndexAny(text[i+1:limit], "'\"\\")
			if i += 1 + length; length < 0 || text[i] != b {
				return 0
			}
		case strings.IndexByte("([{<", b) >= 0:
			depth++
		case depth == 0 || b == '/' || b == '`':
			return 0
		case strings.IndexByte(")]}>", b) >= 0 && text[i-1:i+1] != "=>":
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return 0
}

func skipBlanks(text string, i int) int {
	return len(text) - len(strings.TrimLeft(text[i:], " \t\r\n"))
}

func skipName(text string, i int) int {
	for i < len(text) && isNameByte(text[i]) {
		i++
	}
	return i
}
