package system

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/pdk"
)

// sysctl writes when an operand assigns, with or without -w. On Linux a name is a path under /proc/sys.
func sysctl(c *pdk.Call) {
	for _, name := range c.Operands {
		switch {
		case strings.Contains(name, "="):
			c.Add(pdk.Effect{Kind: pdk.System, ID: c.ID("write"), Danger: pdk.Medium, Phrase: "changes a setting of the kernel"})
		case !pdk.Known(name) || has.Part(name, "/", "..", "procargs"):
			c.NotUnderstood("the setting " + name)
		}
	}
}

// which prints a path made of the user's text, which counts as a plain name.
func which(c *pdk.Call) {
	isOdd := func(name string) bool { return !pdk.Known(name) || strings.ContainsAny(name, "/ \t\n*?[") }
	if c.Only("-a") && !c.Separated && !slices.ContainsFunc(c.Operands, isOdd) {
		c.Prints = &pdk.Output{Kind: pdk.Line, Text: "/" + pdk.Name, Many: len(c.Flags) > 0 || len(c.Operands) > 1}
	}
}
