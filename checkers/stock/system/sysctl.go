package system

import (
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
