package pdk

import (
	"github.com/mailru/easyjson/jlexer"
	"github.com/mailru/easyjson/jwriter"
)

// Marshal returns the JSON of a [Request], a [Reply] or a [VerbSpec].
func Marshal(v interface{ MarshalEasyJSON(w *jwriter.Writer) }) []byte {
	w := jwriter.Writer{NoEscapeHTML: true}
	v.MarshalEasyJSON(&w)
	return w.Buffer.BuildBytes()
}

// Unmarshal is the reverse of [Marshal]. A field that it does not know is an
// error, since ignoring one could turn a danger into a read.
func Unmarshal(data []byte, v interface{ UnmarshalEasyJSON(l *jlexer.Lexer) }) error {
	l := jlexer.Lexer{Data: data}
	v.UnmarshalEasyJSON(&l)
	return l.Error()
}

// ConfigKey is the Extism configuration key of a compiled verb: its path, and
// from one to eight blanks, since a guest hands over eight bytes at a time.
func ConfigKey(verb string) string { return verb + "        "[len(verb)%8:] }
