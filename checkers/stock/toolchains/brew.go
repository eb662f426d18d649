package toolchains

import (
	"strings"

	"cchost/pdk"
)

func init() {
	handle(brew, "brew")
}

// brew doubts a formula given as a path, a URL or a tap's: even `brew info`
// would fetch it and run it as Ruby.
func brew(c *pdk.Call) {
	for _, name := range c.Operands {
		isFile := strings.HasSuffix(name, ".rb") || strings.HasSuffix(name, ".json") || strings.HasSuffix(name, ".tar.gz")
		isPattern := c.Verb == "search" && strings.HasPrefix(name, "/") && strings.HasSuffix(name, "/")
		if !isPattern && (isFile || strings.Contains(name, "/") || !pdk.Within(name, pdk.PlainWord)) {
			c.NotUnderstood("where the formula " + name + " comes from")
		}
	}
	// `brew --prefix` is a command of its own, but only as the first word.
	if c.Verb == "" && len(c.Operands) > 0 && len(c.Flags) > 0 && c.Request.Args[0] != "--prefix" && c.Request.Args[0] != "--cellar" {
		c.NotUnderstood("the subcommand " + c.Operands[0])
	}
}
