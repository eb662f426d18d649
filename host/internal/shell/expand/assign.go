package expand

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/parse"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/pdk"
)

// Assign gives a variable a plain value, as name=value does.
func (ex *Expander) Assign(site syntax.Node, name string, v value.Set) {
	old := ex.State.Lookup(name)
	if old.Array { // bash keeps the other elements
		v = v.Union(value.OneOrMoreOf(ex.Holes.AnyText(name, old.Value.Union(v).Texts()...)))
	}
	ex.Store(site, name, v, old.Array)
}

// Store checks and makes any change to a variable's value.
func (ex *Expander) Store(site syntax.Node, name string, v value.Set, array bool) {
	changed := ex.State.Lookup(name)
	// `read _` and SECONDS=0 are harmless, and the shell overwrites both.
	resetsClock := name == "SECONDS" && !array && len(v) == 1 && slices.Equal(v.Texts(), []string{"0"})
	overwritten := name == "_" || resetsClock
	if ex.State.Tracing || state.IsConsulted(name) {
		ex.Record.Disclosure(site, v.Texts()...)
	}
	switch {
	case !syntax.ValidName(name):
		ex.Record.Unknown(site, "the variable name "+name)
		return
	case ex.State.SteersShell(name) && !overwritten:
		ex.Reevaluation(site, "what setting "+name+" does to the shell", v.Texts()...)
		if name == state.DirKey {
			return
		}
	case (state.IsNumeric(name) || changed.Integer) && !match.All(v.Texts(), isInteger):
		ex.Reevaluation(site, "setting "+name+" to something other than a number", v.Texts()...)
	case match.OneOf(name, "LC_ALL", "LC_CTYPE", "LANG") && !match.All(v.Texts(), isPlainLocale):
		ex.Record.Unknown(site, "a locale that changes how the shell reads bytes")
	case changed.Readonly: // bash may go on, and skip a loop's body or the other names of a read
		ex.Record.Unknown(site, "what follows setting the read-only variable "+name)
		ex.State.Jump(state.Abort)
		v = v.Union(changed.Value)
	}
	if overwritten {
		return
	}
	if changed.Associative {
		v, array = ex.Pool(name, v), true
	}
	changed.Value, changed.Array = ex.Holes.Bound(name, v), array
	changed.Exported = changed.Exported || ex.State.MayReachPrograms(name, v)
	if !changed.Exported && strings.Contains(name, "_") {
		if ex.State.Unexported == nil {
			ex.State.Unexported = map[string]bool{}
		}
		ex.State.Unexported[name] = true
	}
	ex.State.Bind(name, changed)
}

// isInteger reports whether evaluating text leaves it as it is.
func isInteger(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	if !pdk.Known(digits) { // with more digits behind it, a hole could be the 0 of an octal number
		return value.IsDigits(digits) && utf8.RuneCountInString(digits) == 1
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return err == nil && strconv.FormatInt(n, 10) == text
}

// Assignment carries out name=value in any of its forms.
func (ex *Expander) Assignment(a *syntax.Assign) { ex.AssignValue(a, ex.RightSide(a)) }

// RightSide expands the right side of an assignment.
func (ex *Expander) RightSide(a *syntax.Assign) value.Set {
	if a.Array == nil {
		return value.Scalar(ex.textAt(a.Value, place{assigned: true})...)
	}
	ex.Record.NotPOSIX(a)
	if slices.ContainsFunc(a.Array.Elems, hasIndex) {
		return ex.associativeElements(a)
	}
	elements := value.Unset
	for _, element := range a.Array.Elems {
		if element.Value != nil {
			elements = ex.Holes.Concat(a, elements, ex.Word(element.Value))
		}
	}
	return elements
}

func hasIndex(element *syntax.ArrayElem) bool { return element.Index != nil }

// AssignValue is Assignment for a right side that is already expanded.
func (ex *Expander) AssignValue(a *syntax.Assign, v value.Set) {
	name := a.Name.Value
	old := ex.State.Lookup(name)
	if a.Append {
		ex.Record.NotPOSIX(a)
	}
	if a.Array != nil && !old.Associative && slices.ContainsFunc(a.Array.Elems, hasIndex) {
		ex.Record.Unknown(a, "an array with explicit indexes")
	}
	switch {
	case a.Index != nil && old.Associative && !a.Append:
		ex.Record.NotPOSIX(a)
		ex.Store(a, name, old.Value.Union(v).Union(value.Scalar(ex.key(a, a.Index)...)), true)
	case a.Index != nil:
		ex.Record.NotPOSIX(a)
		ex.arithmetic(a, a.Index)
		ex.State.Jump(state.Abort)
		ex.Store(a, name, value.AnyNumberOf(ex.Holes.AnyText(a, old.Value.Union(v).Texts()...)), true)
	case a.Array != nil && a.Append:
		ex.Store(a, name, ex.Holes.Concat(a, old.Value.OrUnset(), v), true)
	case a.Array != nil:
		ex.Store(a, name, v, true)
	case a.Append && old.Integer: // it adds
		ex.Assign(a, name, old.Value.Union(v))
		ex.Assign(a, name, ex.Holes.Widen(a, old.Value.Union(v)))
	case a.Append:
		ex.Assign(a, name, value.Scalar(ex.Holes.ConcatTexts(a, old.Value.FirstElements(), v.Texts())...))
	default:
		ex.Assign(a, name, v)
	}
}

// isPlainLocale rules out encodings such as GBK, in which a quote or backslash can be the second half of a character.
func isPlainLocale(locale string) bool {
	lower := strings.ToLower(locale)
	isUTF8 := strings.HasSuffix(lower, "utf-8") || strings.HasSuffix(lower, "utf8")
	mayBeMultibyte := strings.ContainsAny(locale, ".@") || match.AnyPrefix(lower, "zh", "ja", "ko")
	isName := pdk.Known(locale) && !strings.Contains(locale, "/")
	return isName && (isUTF8 || !mayBeMultibyte)
}

// Pool makes v the value of an associative array: one pool of its keys and values, in any order and number.
func (ex *Expander) Pool(name string, v value.Set) value.Set {
	var texts []string
	var pool value.Set
	for _, text := range v.Texts() {
		switch origin := ex.Holes.OriginOfText(text); {
		case origin.Inherited: // apart, so that the rest stays known
			pool = pool.Add(value.List{{Text: text, Count: value.AnyNumber}})
		case origin.OneOf != nil && ex.Files.Members(text) != nil:
			texts = append(texts, origin.OneOf...)
		default:
			texts = append(texts, text)
		}
	}
	if texts == nil {
		return pool.Add(nil)
	}
	return pool.Add(value.List{{Text: ex.Holes.OneOf(name, texts), Count: value.AnyNumber}})
}

// key expands a subscript of what may be an associative array. The bash of macOS has none, and takes
// the key for a sum: it evaluates the variables that the key names, and those that they name in turn.
func (ex *Expander) key(site syntax.Node, index syntax.ArithmExpr) []string {
	w, ok := index.(*syntax.Word)
	if !ok {
		ex.Record.Unknown(site, "this key; quote it")
		return ex.arithmetic(site, index)
	}
	keys := ex.Text(w)
	evaluated := slices.Clone(keys)
	for _, name := range ex.State.Names() {
		if state.IsVariable(name) && name != state.DirKey {
			evaluated = append(evaluated, ex.State.Get(name).Texts()...)
		}
	}
	if slices.ContainsFunc(evaluated, ex.mayEvaluateToCode) || strings.ContainsAny(ex.Scope.Script.Source(w), `'\`) && ex.Scope.IsZsh() {
		ex.Reevaluation(site, "a key that a shell may evaluate", keys...)
	}
	ex.State.Jump(state.Abort)
	return keys
}

func (ex *Expander) mayEvaluateToCode(text string) bool {
	members := ex.Files.Members(text)
	if members == nil {
		origin := ex.Holes.OriginOfText(text)
		return !value.IsDigits(text) && (!origin.Inherited || origin.Secret)
	}
	return slices.ContainsFunc(members, func(member string) bool {
		words := strings.FieldsFunc(member, func(r rune) bool { return strings.ContainsRune(" ./-", r) })
		return strings.Contains(member, "--") || slices.ContainsFunc(words, func(word string) bool {
			return !syntax.ValidName("_"+word) || ex.State.SteersShell(word) || state.HoldsScriptText(word)
		})
	})
}

// associativeElements expands the right side of name=([key]=value ...).
func (ex *Expander) associativeElements(a *syntax.Assign) value.Set {
	var texts []string
	for _, element := range a.Array.Elems {
		if element.Index == nil || element.Value == nil || strings.ContainsAny(parse.Skeleton(element.Value.Parts), "{*?[~") {
			ex.Record.Unknown(a, "this element of an array")
		}
		if element.Index != nil {
			texts = append(texts, ex.key(a, element.Index)...)
		}
		if element.Value != nil {
			texts = slices.Concat(texts, ex.textAt(element.Value, place{assigned: true}), ex.Word(element.Value).Texts())
		}
	}
	return ex.Pool(a.Name.Value, value.Scalar(texts...))
}

// keysOf returns what ${!name[@]} may be.
func (ex *Expander) keysOf(p *syntax.ParamExp, v value.Set) value.Set {
	indexes := value.AnyNumberOf(ex.Holes.Derive(p, pdk.Digits))
	if ex.State.Lookup(p.Param.Value).Associative {
		return v.Union(indexes)
	}
	return indexes
}
