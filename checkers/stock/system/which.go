package system

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// which prints a path made of the user's text, which counts as a plain name.
func which(c *pdk.Call) {
	isOdd := func(name string) bool { return !pdk.Known(name) || strings.ContainsAny(name, "/ \t\n*?[") }
	if c.Only("-a") && !c.Separated && !slices.ContainsFunc(c.Operands, isOdd) {
		c.Prints = &pdk.Output{Kind: pdk.Line, Text: "/" + pdk.Name, Many: len(c.Flags) > 0 || len(c.Operands) > 1}
	}
}
