package analysis

import (
	"slices"
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/pdk"
)

var wholeEnvironment = atom{kind: variableKind, text: pdk.Any}

// assignedVariables holds what the program stores in process.env.
func (in *interpreter) assignedVariables() *object {
	return in.objectAt(site{role: "environment"}, plainClass)
}

func (in *interpreter) environmentVariable(name string) value {
	isComputed := func(v pdk.Variable) bool { return v.Name == name && !pdk.Within(v.Value, pdk.PlainWord) }
	switch {
	case slices.ContainsFunc(in.env, isComputed) && !in.Script: // as in DEBUG=$TOKEN
		in.Add(name, pdk.Effect{Kind: pdk.Inspect, Danger: pdk.Low, Phrase: "can show the variable " + name + ", whose value is not known"})
	case name == "HOME":
		return text(acts.Home)
	case !acts.Known(name):
		in.doubt("a variable that is not known")
		name = pdk.Any
	case name != strings.ToUpper(name) && !strings.Contains(name, "_"): // it may be an inherited method
		in.doubt("the variable " + name)
	case pdk.PublicName(name):
		return union(anyText, undefined)
	}
	return union(anyText, undefined, in.mark(variableKind, name))
}

func (in *interpreter) mark(k kind, name string) value {
	in.raise(&in.marked)
	return value{{kind: k, text: name}}
}

// marks returns the variables and files whose contents are somewhere in the values.
func (in *interpreter) marks(values ...value) (marks value) {
	if !in.marked {
		return nil
	}
	for _, a := range in.reachable(union(nil, values...)) {
		if a.isMark() {
			marks = union(marks, value{a})
		} else if a.kind == nativeKind && (a.text == "process.env" || a.text == "process") {
			marks = union(marks, value{wholeEnvironment})
		}
	}
	return marks
}

// show is for a value that is printed.
func (in *interpreter) show(v value) {
	if all := in.reachable(v); all.may(atom.isCode) {
		in.refuseCode(all)
		in.raise(&in.marked) // process.env is one
	}
	for _, mark := range in.marks(v) {
		if mark.kind == variableKind {
			in.Reveal(mark.text)
		} else {
			in.Read(mark.text)
		}
	}
}
