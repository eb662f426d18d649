package shell

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"cchost/pdk"
)

// assign gives a variable a plain value, as name=value does.
func (in *interp) assign(site syntax.Node, name string, v value) {
	old := in.lookup(name)
	if old.array { // bash keeps the other elements
		v = v.union(value{{{in.opaque(name, old.value.union(v).texts()...), oneOrMore}}})
	}
	in.store(site, name, v, old.array)
}

// store checks and makes any change to a variable's value.
func (in *interp) store(site syntax.Node, name string, v value, array bool) {
	changed := in.lookup(name)
	// `read _` and SECONDS=0 are harmless, and the shell overwrites both.
	overwritten := name == "_" || name == "SECONDS" && !array && len(v) == 1 && slices.Equal(v.texts(), []string{"0"})
	if in.tracing || consulted[name] || strings.HasPrefix(name, "LC_") {
		in.show(site, v.texts()...)
	}
	switch {
	case !syntax.ValidName(name):
		in.unknown(site, "the variable name "+name)
		return
	case in.steers(name) && !overwritten:
		in.evaluates(site, "what setting "+name+" does to the shell", v.texts()...)
		if name == cwd {
			return
		}
	case (numeric[name] || changed.integer) && slices.ContainsFunc(v.texts(), func(text string) bool { return !isInteger(text) }):
		in.evaluates(site, "setting "+name+" to something other than a number", v.texts()...)
	case isLocale(name) && slices.ContainsFunc(v.texts(), func(text string) bool { return !isPlainLocale(text) }):
		in.unknown(site, "a locale that changes how the shell reads bytes")
	case changed.readonly: // bash may go on, and skip a loop's body or the other names of a read
		in.unknown(site, "what follows setting the read-only variable "+name)
		in.jump(aborts)
		v = v.union(changed.value)
	}
	if overwritten {
		return
	}
	if changed.keyed {
		v, array = in.pooled(name, v), true
	}
	changed.value, changed.array = in.bounded(name, v), array
	changed.exported = changed.exported || in.mayReachPrograms(name, v)
	if !changed.exported && strings.Contains(name, "_") {
		put(&in.unexported, name, true)
	}
	in.st = in.st.with(name, changed)
}

// ownVariables returns the plain variables that are named after a program, as PULUMI_BACKEND_URL is. The user's environment may export them.
func (in *interp) ownVariables(program string) (env []pdk.Variable) {
	prefix := strings.ToUpper(strings.ReplaceAll(program, "-", "_")) + "_"
	in.spend(len(in.unexported) / 8)
	for name := range in.unexported {
		if binding := in.st.binding(name); strings.HasPrefix(name, prefix) && binding != nil && !binding.exported {
			env = append(env, pdk.Variable{Name: name, Value: in.merged(name, in.firstElements(binding.value))})
		}
	}
	slices.SortFunc(env, func(a, b pdk.Variable) int { return strings.Compare(a.Name, b.Name) })
	return env
}

// mayReachPrograms reports whether an assignment matters if the user's environment
// exports the name: programs obey it, or could print a secret under a name that hides it.
func (in *interp) mayReachPrograms(name string, v value) bool {
	if obeyed[name] || slices.ContainsFunc(obeyedPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
		return true
	}
	_, secret := in.HoldsSecret(v.texts()...)
	return secret && !pdk.SecretName(name)
}

// isInteger reports whether evaluating text leaves it as it is.
func isInteger(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	if !pdk.Known(digits) { // with more digits behind it, a hole could be the 0 of an octal number
		return isDigits(digits) && utf8.RuneCountInString(digits) == 1
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return err == nil && strconv.FormatInt(n, 10) == text
}

// assignment carries out name=value in any of its forms.
func (in *interp) assignment(a *syntax.Assign) { in.assignValue(a, in.assigned(a)) }

// assigned expands the right side of an assignment.
func (in *interp) assigned(a *syntax.Assign) value {
	if a.Array == nil {
		return scalar(in.assignedText(a.Value)...)
	}
	in.notPOSIX(a)
	if slices.ContainsFunc(a.Array.Elems, hasIndex) {
		return in.keyedElements(a)
	}
	elements := unset
	for _, element := range a.Array.Elems {
		if element.Value != nil {
			elements = in.concat(a, elements, in.word(element.Value))
		}
	}
	return elements
}

func hasIndex(element *syntax.ArrayElem) bool { return element.Index != nil }

func (in *interp) assignValue(a *syntax.Assign, v value) {
	name := a.Name.Value
	old := in.lookup(name)
	if a.Append {
		in.notPOSIX(a)
	}
	if a.Array != nil && !old.keyed && slices.ContainsFunc(a.Array.Elems, hasIndex) {
		in.unknown(a, "an array with explicit indexes")
	}
	switch {
	case a.Index != nil && old.keyed && !a.Append:
		in.notPOSIX(a)
		in.store(a, name, old.value.union(v).union(scalar(in.key(a, a.Index)...)), true)
	case a.Index != nil:
		in.notPOSIX(a)
		in.arithmetic(a, a.Index)
		in.jump(aborts)
		in.store(a, name, value{{{in.opaque(a, old.value.union(v).texts()...), anyNumber}}}, true)
	case a.Array != nil && a.Append:
		in.store(a, name, in.concat(a, in.mayBeUnset(old.value), v), true)
	case a.Array != nil:
		in.store(a, name, v, true)
	case a.Append && old.integer: // it adds
		in.assign(a, name, old.value.union(v))
		in.assign(a, name, in.widen(a, old.value.union(v)))
	case a.Append:
		in.assign(a, name, scalar(in.concatTexts(a, in.firstElements(old.value), v.texts())...))
	default:
		in.assign(a, name, v)
	}
}

// mayBeUnset spells out that an inherited variable need not exist.
func (in *interp) mayBeUnset(v value) value {
	for _, l := range v {
		if len(l) == 1 && pdk.MayBeEmpty(l[0].text) && l[0].text != "" {
			return v.union(unset)
		}
	}
	return v
}

// firstElements returns what $name may be.
func (in *interp) firstElements(v value) []string {
	var texts []string
	for _, l := range v {
		sure := slices.IndexFunc(l, func(f field) bool { return f.count != anyNumber })
		if sure < 0 {
			texts = addText(texts, "")
			sure = len(l) - 1
		}
		texts = addText(texts, l[:sure+1].texts()...)
	}
	return texts
}

// environment returns the variables that the script has set for the programs that it runs.
func (in *interp) environment() []pdk.Variable {
	var env []pdk.Variable
	bindings := 0
	for s := in.st.latestExport(); s != nil; s = s.lastExport {
		if bindings++; in.st.binding(s.name) != s {
			continue
		}
		v, initial := s.variable, in.initial(s.name)
		// GOPATH=$(go env GOPATH) changes nothing.
		text, single := v.value.single()
		if same := single && in.isToolchain(text) && in.OriginOfText(text[1:]).Label == "$"+s.name; !same && !initial.value.covers(v.value) {
			env = append(env, pdk.Variable{Name: s.name, Value: in.merged(s.name, in.firstElements(v.value))})
		}
	}
	in.spend(bindings / 4)
	slices.Reverse(env)
	return env
}
