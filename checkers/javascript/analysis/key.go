package analysis

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// A key names a member. It may have holes.
type key string

const (
	anyKey   = key(pdk.Any)
	anyIndex = key("0" + pdk.Any)
)

func keysOf(v value) (keys []key) {
	for _, a := range v {
		k := anyKey
		switch {
		case a.isMark():
			continue
		case a.kind == scalarKind && !acts.Known(a.text):
			k = anyIndex
		case a.isPrimitive():
			k = key(a.text)
		}
		if !slices.Contains(keys, k) {
			keys = append(keys, k)
		}
	}
	return keys
}

func (k key) isKnown() bool { return acts.Known(string(k)) }

// isIndex reports a key that a scalar could be, or that is otherwise no identifier. Nothing is inherited under one.
func (k key) isIndex() bool {
	isPunctuation := func(r rune) bool { return r < 0x80 && !isNameByte(byte(r)) }
	return k == "" || '0' <= k[0] && k[0] <= '9' || strings.ContainsFunc(string(k), isPunctuation) ||
		is.OneOf(string(k), "undefined null true false NaN Infinity")
}

// isReflective reports a name that leads from a value to the machinery of the language.
func (k key) isReflective() bool {
	return strings.HasPrefix(string(k), "__") || is.OneOf(string(k), "constructor prototype caller callee arguments")
}

// isHook reports a name under which the language itself looks for a method to call.
func (k key) isHook() bool {
	return is.OneOf(string(k), "toString valueOf toJSON toLocaleString toISOString join exec then next return throw")
}

func (in *interpreter) propertyKeys(name *js.PropertyName) []key {
	switch {
	case name == nil:
		in.doubt("an expression of this kind")
		return []key{anyKey}
	case name.IsComputed():
		return in.computedKeys(name.Computed)
	case name.Literal.TokenType == js.IdentifierToken:
		return in.nameKeys(name.Literal.Data)
	}
	return keysOf(in.literal(&name.Literal))
}

func (in *interpreter) nameKeys(name []byte) []key {
	in.at(name)
	in.checkSpelling(name)
	return []key{key(name)}
}

func (in *interpreter) computedKeys(expression js.IExpr) []key {
	v := in.eval(expression)
	in.refuseCode(v)
	return keysOf(v)
}
