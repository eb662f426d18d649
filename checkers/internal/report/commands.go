package report

import "cchost/pdk"

func Run(c *pdk.Call, command pdk.Command) {
	c.Add(pdk.Effect{Kind: pdk.Run, Command: &command})
}

// Shell runs shell text. A hole in it may hold shell syntax, which makes
// the text opaque code; the known parts still count for their dangers.
func Shell(c *pdk.Call, shell, script string, args ...string) {
	Run(c, pdk.Command{Shell: shell, Script: script, Args: args})
	if !pdk.Within(script, pdk.PlainWord) {
		c.Add(pdk.Effect{
			Kind: pdk.Exec, ID: c.ID("computed"), Data: []string{script},
			Phrase: "runs shell text that is not known in advance",
			Hint:   `Pass values as arguments: sh -c 'cat "$1"' sh FILE.`,
		})
	}
}

func EnvironmentDump(c *pdk.Call) {
	c.Add(pdk.Effect{
		Kind: pdk.Secret, ID: c.ID("dump"), Danger: pdk.High,
		Phrase: "prints every environment variable, credentials included",
		Hint:   "Print the one that you need: printenv NAME.",
	})
}
