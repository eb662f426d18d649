package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// An associative array is kept as one pool of its keys and values, in any order and number.

func (in *interp) pooled(name string, v value) value {
	var texts []string
	var pool value
	for _, text := range v.texts() {
		switch origin := in.OriginOfText(text); {
		case origin.Inherited: // apart, so that the rest stays known
			pool = pool.add(list{{text, anyNumber}})
		case origin.OneOf != nil && in.members(text) != nil:
			texts = append(texts, origin.OneOf...)
		default:
			texts = append(texts, text)
		}
	}
	if texts == nil {
		return pool.add(nil)
	}
	return pool.add(list{{in.oneOf(name, texts), anyNumber}})
}

// key expands a subscript of what may be an associative array. The bash of macOS has none, and takes
// the key for a sum: it evaluates the variables that the key names, and those that they name in turn.
func (in *interp) key(site syntax.Node, index syntax.ArithmExpr) []string {
	w, ok := index.(*syntax.Word)
	if !ok {
		in.unknown(site, "this key; quote it")
		return in.arithmetic(site, index)
	}
	keys := in.text(w)
	evaluated := slices.Clone(keys)
	for _, name := range in.names() {
		if isVariable(name) && name != cwd {
			evaluated = append(evaluated, in.get(name).texts()...)
		}
	}
	if slices.ContainsFunc(evaluated, in.mayEvaluateToCode) || strings.ContainsAny(in.script.source(w), `'\`) && in.dialect == zsh {
		in.evaluates(site, "a key that a shell may evaluate", keys...)
	}
	in.jump(aborts)
	return keys
}

func (in *interp) mayEvaluateToCode(text string) bool {
	members := in.members(text)
	if members == nil {
		origin := in.OriginOfText(text)
		return !isDigits(text) && (!origin.Inherited || origin.Secret)
	}
	return slices.ContainsFunc(members, func(member string) bool {
		words := strings.FieldsFunc(member, func(r rune) bool { return strings.ContainsRune(" ./-", r) })
		return strings.Contains(member, "--") || slices.ContainsFunc(words, func(word string) bool {
			return !syntax.ValidName("_"+word) || in.steers(word) || scriptMade[word] || word == "OLDPWD"
		})
	})
}

// keyedElements expands the right side of name=([key]=value ...).
func (in *interp) keyedElements(a *syntax.Assign) value {
	var texts []string
	for _, element := range a.Array.Elems {
		if element.Index == nil || element.Value == nil || strings.ContainsAny(outlineOf(element.Value.Parts), "{*?[~") {
			in.unknown(a, "this element of an array")
		}
		if element.Index != nil {
			texts = append(texts, in.key(a, element.Index)...)
		}
		if element.Value != nil {
			texts = slices.Concat(texts, in.assignedText(element.Value), in.word(element.Value).texts())
		}
	}
	return in.pooled(a.Name.Value, scalar(texts...))
}

// keysOf returns what ${!name[@]} may be.
func (in *interp) keysOf(p *syntax.ParamExp, v value) value {
	indexes := value{{{in.derive(p, pdk.Digits), anyNumber}}}
	if in.lookup(p.Param.Value).keyed {
		return v.union(indexes)
	}
	return indexes
}
