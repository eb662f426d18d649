package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// subscript returns "@" or "*" for an expansion of all elements.
func subscript(p *syntax.ParamExp) string {
	text := ""
	if w, ok := p.Index.(*syntax.Word); ok {
		text = w.Lit()
	} else if p.Index == nil && p.Param != nil {
		text = p.Param.Value
	}
	if text == "@" || text == "*" {
		return text
	}
	return ""
}

func isListExpansion(part syntax.WordPart) bool {
	p, ok := part.(*syntax.ParamExp)
	return ok && subscript(p) == "@"
}

func (in *interp) parameter(p *syntax.ParamExp, at place) expansion {
	if p.Param == nil || p.Flags != nil || p.NestedParam != nil || p.Width || p.IsSet || len(p.Modifiers) > 0 {
		in.unknown(p, "this expansion")
		in.substitutionsIn(p)
		return pieces(piece{splits: true}, in.opaque(p))
	}
	name := p.Param.Value
	if in.strict {
		in.jumps[exits] = in.join(in.jumps[exits], in.st)
	}
	v, all := in.elements(p)
	indirect := p.Excl
	if target, ok := in.target(p, v, all); ok {
		v, indirect = target, false
	}
	if in.tracing && !p.Length && (p.Exp == nil || p.Exp.Op != syntax.AlternateUnset && p.Exp.Op != syntax.AlternateUnsetOrNull) {
		in.show(p, v.texts()...)
	}
	if edits := p.Repl != nil || p.Exp != nil && p.Exp.Op > syntax.AssignUnsetOrNull; edits && in.dialect == zsh && all == "*" && at.quoted {
		v = scalar(in.spread(p, v, all, at).texts()...) // zsh joins the elements first
	}
	switch {
	case p.Excl && all != "" && p.Index != nil && p.Exp == nil && p.Repl == nil && p.Slice == nil && in.dialect == bash:
		v = in.keysOf(p, v)
	case in.mirrorsArguments(name):
		in.unknown(p, "what $"+name+" holds", in.get(positionals).texts()...)
		in.substitutionsIn(p)
		v = scalar(in.opaque(p))
	case indirect:
		in.evaluates(p, "an indirect expansion", slices.Concat(v.texts(), in.indirect(v))...)
		in.substitutionsIn(p)
		v = scalar(in.opaque(p))
	case p.Length:
		v, all = scalar(in.derive(p, pdk.Digits, in.notPlainSecrets(v.texts())...)), ""
	case p.Slice != nil:
		v = in.slice(p, v, all != "")
	case p.Repl != nil:
		v = in.replace(p, v, at)
	case p.Exp == nil:
	case p.Exp.Op <= syntax.AssignUnsetOrNull:
		return in.withDefault(p, v, all, at)
	default:
		v = in.transform(p, v, at)
	}
	return in.spread(p, v, all, at)
}

// target returns what ${!name} holds, if name surely holds the name of a plain variable.
func (in *interp) target(p *syntax.ParamExp, names value, all string) (v value, ok bool) {
	assigns := p.Exp != nil && (p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull)
	if !p.Excl || in.dialect != bash || p.Index != nil || p.Names != 0 || all != "" || assigns || !syntax.ValidName(p.Param.Value) {
		return nil, false
	}
	for _, l := range names {
		if len(l) != 1 || !syntax.ValidName(l[0].text) || in.mirrorsArguments(l[0].text) {
			return nil, false
		}
		v = v.union(in.element(in.get(l[0].text), 0))
	}
	return in.bounded(p, v), true
}

// indirect returns the values of the variables that v may name.
func (in *interp) indirect(v value) []string {
	var texts []string
	for _, name := range v.texts() {
		if syntax.ValidName(name) {
			texts = append(texts, in.get(name).texts()...)
		}
	}
	return texts
}

// notPlainSecrets drops the texts that are a whole inherited variable. That one
// is set, or how long it is, tells nothing; the same of a part of it could.
func (in *interp) notPlainSecrets(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return in.OriginOfText(text).Inherited })
}

// elements returns what the parameter holds, and "@" or "*" if that is a list.
// Otherwise each alternative has one field, or none if it is unset.
func (in *interp) elements(p *syntax.ParamExp) (v value, all string) {
	name, all := p.Param.Value, subscript(p)
	if p.Index != nil {
		in.notPOSIX(p)
	}
	switch name {
	case "@", "*":
		return in.get(positionals), all
	case "#":
		if args := in.get(positionals); len(args) == 1 && args[0].exact() {
			return scalar(strconv.Itoa(len(args[0]))), ""
		}
		return scalar(in.derive(p, pdk.Digits)), ""
	case "?", "$":
		return scalar(in.derive(p, pdk.Digits)), ""
	case "!":
		return scalar(in.derive(p, pdk.Digits)).union(unset), ""
	case "-":
		return scalar(in.opaque(p)), ""
	}
	if n, err := strconv.Atoi(name); err == nil {
		if n == 0 {
			return in.dollarZero(p), ""
		}
		return in.element(in.get(positionals), n-1), ""
	}
	held := in.lookup(name)
	switch {
	case all != "":
		if in.dialect == zsh { // there, "${unset[@]}" is one empty field
			return in.mayBeUnset(held.value).union(emptyIfUnset(in.mayBeUnset(held.value))), all
		}
		return in.mayBeUnset(held.value), all
	case p.Index != nil && held.keyed:
		in.key(p, p.Index)
		if in.dialect == zsh { // where it is a plain variable after all, that takes a character
			return scalar(in.opaque(p, held.value.texts()...)), ""
		}
		return scalar(held.value.texts()...).union(unset), ""
	case p.Index != nil:
		indexes := in.arithmetic(p, p.Index)
		if n, err := strconv.Atoi(indexes[0]); in.dialect == bash && len(indexes) == 1 && err == nil && n >= 0 {
			return in.element(held.value, n), ""
		}
		in.jump(aborts)
		if in.dialect == zsh { // it takes a character of a plain variable
			return scalar(in.opaque(p, held.value.texts()...)), ""
		}
		return in.bounded(p, scalar(held.value.texts()...).union(unset)), ""
	case held.array && in.dialect == zsh:
		return held.value, "*"
	}
	return in.element(held.value, 0), ""
}

func emptyIfUnset(v value) value {
	if v.has(nil) {
		return emptyText
	}
	return nil
}

func (in *interp) dollarZero(site syntax.Node) value {
	if v := in.get(scriptName); in.dialect != zsh && !v.has(nil) {
		return v
	}
	return scalar(in.opaque(site, in.get(scriptName).texts()...))
}

// element returns what may stand at an index.
func (in *interp) element(v value, index int) value {
	var found value
	for _, l := range v {
		// least is the lowest index that the next field can have.
		least, shifted := 0, false
		for _, f := range l {
			if shifted = shifted || f.count != one; least == index || shifted && least < index {
				found = found.add(list{{text: f.text}})
			}
			if f.count != anyNumber {
				least++
			}
		}
		if least <= index {
			found = found.add(nil)
		}
	}
	return found
}

// spread turns a parameter's value into pieces.
func (in *interp) spread(site syntax.Node, v value, all string, at place) expansion {
	unquotedInBash := !at.quoted && in.dialect != zsh
	template := piece{quoted: at.quoted, splits: unquotedInBash, globs: unquotedInBash}
	var result expansion
	for _, l := range v {
		in.spend(4 * len(l))
		var way []piece
		for i, f := range l {
			template.field, template.starts = f, i > 0
			way = append(way, template)
		}
		switch {
		case all == "*" && at.quoted, at.heredoc:
			way = quotedText(in.joinPieces(site, way))[0]
		case len(l) == 0 && all == "":
			way = []piece{{quoted: at.quoted}}
		case len(l) > 1 && !at.quoted && !in.hasDefaultIFS():
			way = in.anything(site, expansion{way})[0]
		}
		result = append(result, way)
	}
	return result
}

// withDefault handles ${name:-word} and its kin.
func (in *interp) withDefault(p *syntax.ParamExp, v value, all string, at place) expansion {
	op := p.Exp.Op
	orNull := op == syntax.DefaultUnsetOrNull || op == syntax.AlternateUnsetOrNull || op == syntax.ErrorUnsetOrNull || op == syntax.AssignUnsetOrNull
	var present, absent value
	for _, l := range v {
		joined := strings.Join(l.texts(), "")
		surelyAbsent := len(l) == 0 || orNull && joined == "" && len(l) == 1 && l.exact()
		if !surelyAbsent || all != "" { // shells differ on whether a list with nothing in it is set, or null
			present = append(present, l)
		}
		if surelyAbsent || pdk.MayBeEmpty(joined) && (orNull || joined != "") || !slices.ContainsFunc(l, func(f field) bool { return f.count != anyNumber }) {
			absent = append(absent, l)
		}
	}
	operand := expansion{{{quoted: at.quoted}}}
	if w := p.Exp.Word; w != nil {
		at.operand = true
		operand = in.product(p, operand, in.expand(w, w.Parts, at))
	}
	var result expansion
	if op == syntax.AlternateUnset || op == syntax.AlternateUnsetOrNull {
		if _, secret := in.HoldsSecret(in.notPlainSecrets(v.texts())...); secret {
			in.show(p, v.texts()...)
		}
		if len(present) > 0 {
			result = operand
		}
		if len(absent) > 0 {
			result = append(result, []piece{{quoted: at.quoted}})
		}
		return in.orNoField(result, all, p)
	}
	result = in.spread(p, present, all, at)
	switch {
	case len(absent) == 0:
	case op == syntax.ErrorUnsetOrNull && in.supposing() && len(present) == 0:
		return in.spread(p, in.guarded(p), all, at)
	case op == syntax.ErrorUnset || op == syntax.ErrorUnsetOrNull:
		in.show(p, operand.texts()...)
		in.jump(aborts)
		if len(present) == 0 {
			result = in.spread(p, v, all, at)
		}
	case op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull:
		if p.Index != nil {
			in.unknown(p, "assigning to an element inside ${...}")
		}
		var assigned value
		for _, way := range operand {
			assigned = assigned.union(scalar(in.joinPieces(p, way)))
		}
		// The expansion may happen in a child, so the old value stays possible.
		in.assign(p, p.Param.Value, assigned.union(v))
		result = append(result, in.spread(p, assigned, "", at)...)
	default:
		result = in.orNoField(append(result, operand...), all, p)
	}
	return result
}

// orNoField adds that a quoted expansion that involves "$@" may make no field at all.
func (in *interp) orNoField(e expansion, all string, p *syntax.ParamExp) expansion {
	if all == "@" || p.Exp.Word != nil && strings.Contains(in.script.source(p.Exp.Word), "@") {
		if e.mayBeEmpty() {
			return append(e, nil)
		}
	}
	return e
}
