package pdk

import (
	"iter"
	"slices"
	"strings"
)

// An option is one entry of a flag list such as "-q|--quiet -n|--lines= --color[=] --arg==".
type option struct {
	names    []string
	values   int  // how many values it takes
	optional bool // it takes one value, and only if attached
	spec     *FlagSpec
}

// numberOption is how a spec spells options such as the -5 of `head -5`.
const numberOption = "-NUM"

func parseOption(entry string, spec *FlagSpec) *option {
	entry, optional := strings.CutSuffix(entry, "[=]")
	names := strings.TrimRight(entry, "=")
	return &option{names: strings.Split(names, "|"), values: len(entry) - len(names), optional: optional, spec: spec}
}

// OptionNames returns the spellings in one entry of a flag list.
func OptionNames(entry string) []string { return parseOption(entry, nil).names }

// maxRemembered bounds the names that a verb keeps the answer for, since any text can be asked about.
const maxRemembered = 1000

// option returns nil for a name that the verb does not list. A verb may list
// hundreds, of which few are ever used, so each is looked for when it first is.
func (v *VerbSpec) option(name string) *option {
	o, remembered := v.options[name]
	if remembered {
		return o
	}
	for list, spec := range v.lists {
		if o = findOption(list, name, spec); o != nil {
			break
		}
	}
	if v.options == nil {
		v.options = map[string]*option{}
	}
	if len(v.options) < maxRemembered && len(name) < 100 {
		v.options[strings.Clone(name)] = o
	}
	return o
}

// lists yields the flag lists, those that do something first.
func (v *VerbSpec) lists(yield func(string, *FlagSpec) bool) {
	for i := len(v.Special) - 1; i >= 0; i-- {
		if !yield(v.Special[i].Flags, &v.Special[i]) {
			return
		}
	}
	yield(v.Flags, nil)
}

func findOption(list, name string, spec *FlagSpec) *option {
	for entry := range entriesWith(list, name) {
		if o := parseOption(entry, spec); slices.Contains(o.names, name) {
			return o
		}
	}
	return nil
}

// entriesWith yields the entries of a flag list that have a spelling which starts with prefix.
func entriesWith(list, prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := 0; at < len(list) && prefix != ""; at++ {
			skipped := strings.Index(list[at:], prefix)
			if skipped < 0 {
				return
			}
			if at += skipped; at > 0 && list[at-1] > ' ' && list[at-1] != '|' {
				continue
			}
			start, end := at, at
			for start > 0 && list[start-1] > ' ' {
				start--
			}
			for end < len(list) && list[end] > ' ' {
				end++
			}
			if at = end; !yield(list[start:end]) {
				return
			}
		}
	}
}

// abbreviated returns the only option that name is a prefix of, if there is one.
func (v *VerbSpec) abbreviated(name string) (found *option) {
	for list, spec := range v.lists {
		for entry := range entriesWith(list, name) {
			o := parseOption(entry, spec)
			if !slices.ContainsFunc(o.names, func(full string) bool { return strings.HasPrefix(full, name) }) {
				continue
			} else if found != nil {
				return nil
			}
			found = o
		}
	}
	return found
}

// Is reports whether the flag has one of the given spellings.
func (f Flag) Is(names ...string) bool {
	return slices.ContainsFunc(f.Names, func(name string) bool { return slices.Contains(names, name) })
}

// Value returns the flag's last value, or "".
func (f Flag) Value() string {
	if len(f.Values) == 0 {
		return ""
	}
	return f.Values[len(f.Values)-1]
}

// Has reports whether one of the named flags was given.
func (p *Parsed) Has(names ...string) bool {
	return slices.ContainsFunc(p.Flags, func(f Flag) bool { return f.Is(names...) })
}

// Only reports whether no flag was given other than those named.
func (p *Parsed) Only(names ...string) bool {
	return !slices.ContainsFunc(p.Flags, func(f Flag) bool { return !f.Is(names...) })
}

// Values returns the value of each use of the named flags, in order.
func (p *Parsed) Values(names ...string) []string {
	var values []string
	for _, f := range p.Flags {
		if f.Is(names...) {
			values = append(values, f.Value())
		}
	}
	return values
}

// Value returns the value of the last use of the named flags, or "".
func (p *Parsed) Value(names ...string) string {
	return Flag{Values: p.Values(names...)}.Value()
}

// OperandsOr returns the operands, or the implied one if there are none.
func (p *Parsed) OperandsOr(implied string) []string {
	if len(p.Operands) == 0 {
		return []string{implied}
	}
	return p.Operands
}
