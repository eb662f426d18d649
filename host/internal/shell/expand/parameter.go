package expand

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/parse"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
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

// hasForeignSyntax reports whether ${...} has a part that bash lacks.
func hasForeignSyntax(p *syntax.ParamExp) bool {
	return p.Flags != nil || p.NestedParam != nil || p.Width || p.IsSet || len(p.Modifiers) > 0
}

func operatorIs(p *syntax.ParamExp, operators ...syntax.ParExpOperator) bool {
	return p.Exp != nil && slices.Contains(operators, p.Exp.Op)
}

func isAlternate(p *syntax.ParamExp) bool {
	return operatorIs(p, syntax.AlternateUnset, syntax.AlternateUnsetOrNull)
}

func isAssigning(p *syntax.ParamExp) bool {
	return operatorIs(p, syntax.AssignUnset, syntax.AssignUnsetOrNull)
}

func (ex *Expander) parameter(p *syntax.ParamExp, at place) expansion {
	if p.Param == nil || hasForeignSyntax(p) {
		ex.Record.Unknown(p, "this expansion")
		ex.JudgeSubstitutions(p)
		return piecesLike(piece{splits: true}, ex.Holes.AnyText(p))
	}
	name := p.Param.Value
	if ex.State.Strict && !ex.State.Following {
		ex.State.Jump(state.Exit)
	}
	v, all := ex.elements(p)
	if ex.State.Following && p.Exp == nil {
		v = ex.asFolder(p, v)
	}
	indirect := p.Excl
	if target, ok := ex.indirectTarget(p, v, all); ok {
		v, indirect = target, false
	}
	if ex.State.Tracing && !p.Length && !isAlternate(p) {
		ex.Record.Disclosure(p, v.Texts()...)
	}
	edits := p.Repl != nil || p.Exp != nil && p.Exp.Op > syntax.AssignUnsetOrNull
	if joins := all == "*" && at.quoted; edits && joins && ex.Scope.IsZsh() {
		v = value.Scalar(ex.toPieces(p, v, all, at).texts()...) // zsh joins the elements first
	}
	wantsKeys := p.Excl && all != "" && p.Index != nil
	switch {
	case wantsKeys && !parse.HasOperator(p) && ex.Scope.IsBash():
		v = ex.keysOf(p, v)
	case ex.State.MirrorsArguments(name):
		ex.Record.Unknown(p, "what $"+name+" holds", ex.State.Get(state.ArgsKey).Texts()...)
		ex.JudgeSubstitutions(p)
		v = value.Scalar(ex.Holes.AnyText(p))
	case indirect:
		ex.Reevaluation(p, "an indirect expansion", slices.Concat(v.Texts(), ex.namedValues(v))...)
		ex.JudgeSubstitutions(p)
		v = value.Scalar(ex.Holes.AnyText(p))
	case p.Length:
		v, all = value.Scalar(ex.Holes.Derive(p, pdk.Digits, ex.Holes.WithoutInherited(v.Texts())...)), ""
	case p.Slice != nil:
		v = ex.slice(p, v, all != "")
	case p.Repl != nil:
		v = ex.replace(p, v, at)
	case p.Exp == nil:
	case p.Exp.Op <= syntax.AssignUnsetOrNull:
		return ex.withDefault(p, v, all, at)
	default:
		v = ex.transform(p, v, at)
	}
	return ex.toPieces(p, v, all, at)
}

// asFolder leaves out that a variable before a slash may be empty, if it has other values. A script most likely tests for that.
func (ex *Expander) asFolder(p *syntax.ParamExp, v value.Set) value.Set {
	text := ex.Scope.Script.Text
	if !match.AnyPrefix(text[min(int(p.End().Offset()), len(text)):], "/", `"/`) {
		return v
	}
	if folders := slices.DeleteFunc(slices.Clone(v), func(l value.List) bool { return len(l) == 0 || l.StartsWith("") }); len(folders) > 0 {
		return folders
	}
	return v
}

// indirectTarget returns what ${!name} holds, if name surely holds the name of a plain variable.
func (ex *Expander) indirectTarget(p *syntax.ParamExp, names value.Set, all string) (v value.Set, ok bool) {
	if !p.Excl || !ex.Scope.IsBash() || isAssigning(p) {
		return nil, false
	}
	if isList := p.Index != nil || p.Names != 0 || all != ""; isList || !syntax.ValidName(p.Param.Value) {
		return nil, false
	}
	for _, l := range names {
		if len(l) != 1 || !syntax.ValidName(l[0].Text) || ex.State.MirrorsArguments(l[0].Text) {
			return nil, false
		}
		v = v.Union(ex.State.Get(l[0].Text).Element(0))
	}
	return ex.Holes.Bound(p, v), true
}

// namedValues returns the values of the variables that v may name.
func (ex *Expander) namedValues(v value.Set) []string {
	var texts []string
	for _, name := range v.Texts() {
		if syntax.ValidName(name) {
			texts = append(texts, ex.State.Get(name).Texts()...)
		}
	}
	return texts
}

// elements returns what the parameter holds, and "@" or "*" if that is a list.
// Otherwise each alternative has one field, or none if it is unset.
func (ex *Expander) elements(p *syntax.ParamExp) (v value.Set, all string) {
	name, all := p.Param.Value, subscript(p)
	if p.Index != nil {
		ex.Record.NotPOSIX(p)
	}
	switch name {
	case "@", "*":
		return ex.State.Get(state.ArgsKey), all
	case "#":
		if args := ex.State.Get(state.ArgsKey); len(args) == 1 && args[0].Exact() {
			return value.Scalar(strconv.Itoa(len(args[0]))), ""
		}
		return value.Scalar(ex.Holes.Derive(p, pdk.Digits)), ""
	case "?", "$":
		return value.Scalar(ex.Holes.Derive(p, pdk.Digits)), ""
	case "!":
		return value.Scalar(ex.Holes.Derive(p, pdk.Digits)).Union(value.Unset), ""
	case "-":
		return value.Scalar(ex.Holes.AnyText(p)), ""
	}
	if n, err := strconv.Atoi(name); err == nil {
		if n == 0 {
			return ex.dollarZero(p), ""
		}
		return ex.State.Get(state.ArgsKey).Element(n - 1), ""
	}
	held := ex.State.Lookup(name)
	switch {
	case all != "":
		if v = held.Value.OrUnset(); ex.Scope.IsZsh() && v.MayBeUnset() { // there, "${unset[@]}" is one empty field
			v = v.Union(value.EmptyText)
		}
		return v, all
	case p.Index != nil && held.Associative:
		ex.key(p, p.Index)
		if ex.Scope.IsZsh() { // where it is a plain variable after all, that takes a character
			return value.Scalar(ex.Holes.AnyText(p, held.Value.Texts()...)), ""
		}
		return value.Scalar(held.Value.Texts()...).Union(value.Unset), ""
	case p.Index != nil:
		indexes := ex.arithmetic(p, p.Index)
		if n, known := onlyNumber(indexes); ex.Scope.IsBash() && known && n >= 0 {
			return held.Value.Element(n), ""
		}
		ex.State.Jump(state.Abort)
		if ex.Scope.IsZsh() { // it takes a character of a plain variable
			return value.Scalar(ex.Holes.AnyText(p, held.Value.Texts()...)), ""
		}
		return ex.Holes.Bound(p, value.Scalar(held.Value.Texts()...).Union(value.Unset)), ""
	case held.Array && ex.Scope.IsZsh():
		return held.Value, "*"
	}
	return held.Value.Element(0), ""
}

// onlyNumber returns the one number that the result of arithmetic can be.
func onlyNumber(texts []string) (n int, known bool) {
	n, err := strconv.Atoi(texts[0])
	return n, len(texts) == 1 && err == nil
}

func (ex *Expander) dollarZero(site syntax.Node) value.Set {
	if v := ex.State.Get(state.ScriptNameKey); !ex.Scope.IsZsh() && !v.MayBeUnset() {
		return v
	}
	return value.Scalar(ex.Holes.AnyText(site, ex.State.Get(state.ScriptNameKey).Texts()...))
}

// toPieces turns a parameter's value into pieces.
func (ex *Expander) toPieces(site syntax.Node, v value.Set, all string, at place) expansion {
	unquotedInBash := !at.quoted && !ex.Scope.IsZsh()
	template := piece{quoted: at.quoted, splits: unquotedInBash, globs: unquotedInBash}
	var result expansion
	for _, l := range v {
		ex.Budget.Spend(4 * len(l))
		var way []piece
		for i, f := range l {
			template.Field, template.starts = f, i > 0
			way = append(way, template)
		}
		switch {
		case all == "*" && at.quoted, at.heredoc:
			way = quotedText(ex.joinPieces(site, way))[0]
		case len(l) == 0 && all == "":
			way = []piece{{quoted: at.quoted}}
		case len(l) > 1 && !at.quoted && !ex.State.HasDefaultIFS():
			way = ex.anyFields(site, expansion{way})[0]
		}
		result = append(result, way)
	}
	return result
}

// withDefault handles ${name:-word} and its kin.
func (ex *Expander) withDefault(p *syntax.ParamExp, v value.Set, all string, at place) expansion {
	orNull := operatorIs(p, syntax.DefaultUnsetOrNull, syntax.AlternateUnsetOrNull, syntax.ErrorUnsetOrNull, syntax.AssignUnsetOrNull)
	var present, absent value.Set
	for _, l := range v {
		joined := strings.Join(l.Texts(), "")
		surelyAbsent := len(l) == 0 || orNull && len(l) == 1 && l.StartsWith("")
		// A script's default is for a variable that the user has most likely not set.
		if ex.State.Following && len(l) == 1 && ex.Holes.OriginOfText(l[0].Text).Inherited && !operatorIs(p, syntax.ErrorUnset, syntax.ErrorUnsetOrNull) {
			surelyAbsent = true
		}
		if !surelyAbsent || all != "" { // shells differ on whether a list with nothing in it is set, or null
			present = append(present, l)
		}
		// A hole that may be empty can also be a variable that is not set.
		mayBeAbsent := pdk.MayBeEmpty(joined) && (orNull || joined != "")
		if surelyAbsent || mayBeAbsent || l.MayBeEmpty() {
			absent = append(absent, l)
		}
	}
	operand := expansion{{{quoted: at.quoted}}}
	if w := p.Exp.Word; w != nil {
		at.operand = true
		operand = ex.product(p, operand, ex.expand(w, w.Parts, at))
	}
	var result expansion
	if isAlternate(p) {
		if _, secret := ex.Holes.HoldsSecret(ex.Holes.WithoutInherited(v.Texts())...); secret {
			ex.Record.Disclosure(p, v.Texts()...)
		}
		if len(present) > 0 {
			result = operand
		}
		if len(absent) > 0 {
			result = append(result, []piece{{quoted: at.quoted}})
		}
		return ex.orNoField(result, all, p)
	}
	result = ex.toPieces(p, present, all, at)
	switch {
	case len(absent) == 0:
	case p.Exp.Op == syntax.ErrorUnsetOrNull && ex.State.Supposing && len(present) == 0:
		return ex.toPieces(p, ex.guardedFolder(p), all, at)
	case operatorIs(p, syntax.ErrorUnset, syntax.ErrorUnsetOrNull):
		ex.Record.Disclosure(p, operand.texts()...)
		ex.State.Jump(state.Abort)
		if len(present) == 0 {
			result = ex.toPieces(p, v, all, at)
		}
	case isAssigning(p):
		if p.Index != nil {
			ex.Record.Unknown(p, "assigning to an element inside ${...}")
		}
		assigned := value.Scalar(ex.joined(p, operand)...)
		// The expansion may happen in a child, so the old value stays possible.
		if ex.State.Following {
			v = present
		}
		ex.Assign(p, p.Param.Value, assigned.Union(v))
		result = append(result, ex.toPieces(p, assigned, "", at)...)
	default:
		result = ex.orNoField(append(result, operand...), all, p)
	}
	return result
}

// orNoField adds that a quoted expansion that involves "$@" may make no field at all.
func (ex *Expander) orNoField(e expansion, all string, p *syntax.ParamExp) expansion {
	hasList := all == "@" || p.Exp.Word != nil && strings.Contains(ex.Scope.Script.Source(p.Exp.Word), "@")
	if hasList && e.mayBeEmpty() {
		return append(e, nil)
	}
	return e
}

// guardedFolder is the value of ${name:?} where name is empty. The shell would end, so whatever follows has a folder after all.
func (ex *Expander) guardedFolder(p *syntax.ParamExp) value.Set {
	folder := value.Scalar("/tmp/" + ex.Holes.FreshName(p))
	if syntax.ValidName(p.Param.Value) {
		ex.State.Set(p.Param.Value, folder)
	}
	return folder
}
