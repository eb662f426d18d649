package analysis

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"cchost/checkers/internal/acts"
	"cchost/pdk"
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

// unquote returns the string that the inside of a literal stands for. Where that is in doubt, it is any text.
func unquote(inside []byte) string {
	s := string(inside)
	if strings.ContainsFunc(s, acts.IsWildcard) || strings.Contains(s, "\r") {
		return pdk.Any
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(s, `\`)
		if !found && out.Len() == 0 {
			return s
		}
		if out.WriteString(before); !found {
			return out.String()
		}
		decoded, length := unescape(rest)
		if length == 0 {
			return pdk.Any
		}
		out.WriteString(decoded)
		s = rest[length:]
	}
}

// unescape decodes what follows a backslash. The length is 0 for octal escapes, surrogates and the like.
func unescape(s string) (decoded string, length int) {
	if s == "" || s[0] >= utf8.RuneSelf || '0' <= s[0] && s[0] <= '9' {
		return "", 0
	}
	if i := strings.IndexByte("ntrbfv", s[0]); i >= 0 {
		return "\n\t\r\b\f\v"[i : i+1], 1
	}
	switch s[0] {
	case '\n':
		return "", 1
	case 'x':
		length = len("x00")
	case 'u':
		length = len("u0000")
	default:
		return s[:1], 1
	}
	code, err := strconv.ParseUint(s[1:min(length, len(s))], 16, 16)
	if err != nil || length > len(s) || !utf8.ValidRune(rune(code)) {
		return "", 0
	}
	return string(rune(code)), length
}

// number returns a numeric literal's value. Only small whole numbers print as they are written.
func number(literal []byte) value {
	if n, err := strconv.ParseUint(string(literal), 10, 32); err == nil && strconv.FormatUint(n, 10) == string(literal) {
		return scalar(string(literal))
	}
	return anyScalar
}
