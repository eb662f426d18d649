package analysis

import (
	"cchost/checkers/internal/is"
)

// acceptOptions doubts all but the listed options. Others can make a read write, or name code to call.
func (in *interpreter) acceptOptions(options value, listed string) {
	for _, a := range options {
		if a.isPrimitive() {
			continue
		}
		isLiteral := a.isObject() && a.object.class == plainClass && len(a.object.any.value) == 0
		if !isLiteral {
			in.doubt("options that are not known")
			continue
		}
		for _, f := range a.object.fields {
			if !is.OneOf(f.name, listed) {
				in.doubt("the option " + f.name)
			}
		}
	}
}

// option returns the values of an option, which is undefined if it is not given.
func (in *interpreter) option(options value, name key) (v value) {
	for _, a := range options {
		switch {
		case a.isObject() && a.object.find(string(name)) != nil:
			v = union(v, in.memberOf(a, name))
		case a.isObject() || a.isPrimitive():
			v = union(v, undefined)
		case !a.isCode() && !a.isMark():
			v = union(v, data)
		}
	}
	return v
}
