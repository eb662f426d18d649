package pdk

import (
	"slices"
	"strings"
)

// Amounts records that the call does all or a part of what the program would do with
// another verb or other operands, and the same flags. See [Reply.Equivalents].
func (c *Call) Amounts(verb string, operands ...string) {
	c.AddEquivalent(slices.Concat([]string{c.Request.Program}, spell(c.Outer), strings.Fields(verb), spell(c.Flags), operands)...)
}

// AddEquivalent records a command line that does all or a part of what the call does.
func (c *Call) AddEquivalent(args ...string) {
	if !slices.ContainsFunc(c.Equivalents, func(known []string) bool { return slices.Equal(known, args) }) {
		c.Equivalents = append(c.Equivalents, args)
	}
}

// spell returns arguments that give the flags.
func spell(flags []Flag) (args []string) {
	for _, f := range flags {
		if name := f.Names[len(f.Names)-1]; len(f.Values) == 1 && len(name) > len("-x") {
			args = append(args, name+"="+f.Value())
		} else {
			args = slices.Concat(args, []string{name}, f.Values)
		}
	}
	return args
}
