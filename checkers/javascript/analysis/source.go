package analysis

import (
	"strings"
	"unicode/utf8"
)

// ambiguity returns what V8 may read otherwise than the parser does, or "".
func ambiguity(source string) string {
	switch {
	case strings.Contains(source, "<!--") || strings.Contains(source, "-->"): // a comment in a script, operators in a module
		return "what may be an HTML comment"
	case strings.ContainsFunc(source, func(r rune) bool { return r == 0 || r == utf8.RuneError }):
		return "bytes that are not text"
	}
	// Outside a module await is a name, so that a slash after it divides, and a line end ends the statement.
	for _, rest := range strings.Split(source, "await")[1:] {
		if rest = strings.TrimLeft(rest, " "); rest != "" && !isNameByte(rest[0]) && rest[0] != '(' {
			return "what follows await"
		}
	}
	return ""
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

// isPlainName is false for a name with an escape, which is another spelling of some name.
func isPlainName(name []byte) bool {
	for _, b := range name {
		if !isNameByte(b) {
			return false
		}
	}
	return true
}
