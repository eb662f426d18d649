package pdk

import (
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

func (v *VerbSpec) option(name string) *option {
	if v.options == nil {
		v.options = map[string]*option{}
		v.index(v.Flags, nil)
		for i := range v.Special {
			v.index(v.Special[i].Flags, &v.Special[i])
		}
	}
	return v.options[name]
}

func (v *VerbSpec) index(list string, spec *FlagSpec) {
	for entry := range strings.FieldsSeq(list) {
		o := parseOption(entry, spec)
		for _, name := range o.names {
			v.options[name] = o
		}
	}
}

// abbreviated returns the only option that name is a prefix of, if there is one.
func (v *VerbSpec) abbreviated(name string) *option {
	var found *option
	for full, o := range v.options {
		if strings.HasPrefix(full, name) {
			if found != nil && found != o {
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
