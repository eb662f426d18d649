package analysis

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2/js"

	"cchost/checkers/internal/acts"
	"cchost/pdk"
)

// unquote returns the string that the inside of a literal stands for. Where that is in doubt, it is any text.
func unquote(inside []byte) string {
	s := strings.ReplaceAll(string(inside), "\r\n", "\n")
	if strings.ContainsFunc(s, acts.IsWildcard) || strings.ContainsAny(s, "\r\uFFFD") {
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

func (in *interpreter) literal(e *js.LiteralExpr) value {
	in.at(e.Data)
	switch {
	case e.TokenType == js.StringToken:
		return in.quoted(e.Data[1 : len(e.Data)-1])
	case js.IsNumeric(e.TokenType):
		return number(e.Data)
	case e.TokenType == js.RegExpToken:
		in.blankInside(e.Data[1:])
		return data
	case e.TokenType == js.TrueToken || e.TokenType == js.FalseToken || e.TokenType == js.NullToken:
		return scalar(string(e.Data))
	case e.TokenType == js.ImportToken:
		return native("import")
	}
	if in.doubt(string(e.Data)); e.TokenType == js.ThisToken && in.scope.lookup("this") == nil {
		return native("globalThis")
	}
	return foreign
}

func (in *interpreter) quoted(inside []byte) value {
	in.blankInside(inside)
	return text(unquote(inside))
}

func (in *interpreter) template(e *js.TemplateExpr) value {
	v := text("")
	for _, part := range e.List {
		v = in.concat(v, in.quoted(part.Value[1:len(part.Value)-len("${")]))
		if inserted := in.eval(part.Expr); e.Tag == nil {
			v = in.concat(v, inserted)
		} else {
			v = in.concat(v, asOneWord(inserted))
		}
	}
	v = in.concat(v, in.quoted(e.Tail[1:len(e.Tail)-1]))
	if e.Tag == nil {
		return v
	}
	in.doubt("a tagged template")
	in.at(e.Tail)
	return in.tagged(in.follow(e.Tag), v)
}

func (in *interpreter) array(e *js.ArrayExpr) value {
	var items arguments
	for _, element := range e.List {
		in.addArgument(&items, in.eval(element.Value), element.Spread)
	}
	array := in.tuple(site{node: e}, items.list...)
	in.store(array[0].object, anyIndex, items.rest)
	return array
}

func (in *interpreter) objectLiteral(e *js.ObjectExpr) value {
	o := in.objectAt(site{node: e}, plainClass)
	for _, property := range e.List {
		if method, ok := property.Value.(*js.MethodDecl); ok {
			property.Name = &method.Name.PropertyName
		}
		switch item := in.eval(property.Value); {
		case property.Spread:
			in.copyMembers(o.value(), item)
		case property.Name == nil || property.Init != nil:
			in.doubt("an expression of this kind")
		default:
			for _, k := range in.propertyKeys(property.Name) {
				if property.Name.IsComputed() {
					in.store(o, k, item)
				} else {
					in.define(o, k, item)
				}
			}
		}
	}
	return o.value()
}
