package analysis

import (
	"strings"
	"unicode/utf8"
)

// ambiguity returns what V8 may read otherwise than the parser does, or "". The source's literals are blanked.
func ambiguity(source string) string {
	switch {
	case strings.Contains(source, "<!--") || hasClosingComment(source): // a comment in a script, operators in a module
		return "what may be an HTML comment"
	case strings.ContainsFunc(source, func(r rune) bool { return r == 0 || r == utf8.RuneError }):
		return "bytes that are not text"
	}
	// Outside a module await is a name, so that a slash after it divides, and a line end ends the statement.
	for _, rest := range strings.Split(source, "await")[1:] {
		if rest = strings.TrimLeft(rest, " "); rest != "" && !isNameByte(rest[0]) && !strings.ContainsAny(rest[:1], "(.,") {
			return "what follows await"
		}
	}
	return ""
}

// hasClosingComment reports a "-->" that may have only blanks and comments before it in its line.
func hasClosingComment(source string) bool {
	parts := strings.Split(source, "-->")
	for _, before := range parts[:len(parts)-1] {
		if before = strings.TrimRight(before, " \t"); before == "" || !isNameByte(before[len(before)-1]) {
			return true
		}
	}
	return false
}

// mayCloseTypeArguments reports a ">" that TypeScript could take for the end of `f<T>`. Node tries
// that reading if V8 refuses the text, and `f<T>(x)` is then a call and no comparison.
func mayCloseTypeArguments(source string) bool {
	for i := range len(source) {
		if source[i] != '>' || i > 0 && source[i-1] == '=' {
			continue
		}
		rest := strings.TrimLeft(source[i+1:], " \t")
		if rest != "" && !isNameByte(rest[0]) && !strings.Contains(`=>-+['"`, rest[:1]) {
			return true
		}
	}
	return false
}

func isNameByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '_' || b == '$'
}

// checkSpelling accepts only names in ASCII. One with an escape is another spelling of some name.
func (in *interpreter) checkSpelling(name []byte) {
	for _, b := range name {
		if b == '\\' {
			in.lose("spells a name with an escape")
		} else if !isNameByte(b) {
			in.doubt("the name " + string(name))
		}
	}
}

// blankInside hides the text of a literal, which is a slice of the source, from the tests of this file.
func (in *interpreter) blankInside(inside []byte) {
	if offset, ok := in.offsetOf(inside); ok {
		for i, b := range inside {
			if b != 0 { // a shell may drop it
				in.bare[offset+i] = '_'
			}
		}
	}
}
