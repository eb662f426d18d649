// The gh checker speaks for the GitHub and GitLab CLIs. The specs list the verbs; the
// code judges what depends on a value: a host, a method, a query, a jq program.
package main

import (
	"strings"

	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func init() {
	pdk.Register(pdk.Handlers{
		"gh":   check,
		"glab": checkGitLab,
	})
}

func main() {}

func check(c *pdk.Call) {
	switch c.Verb {
	case "api":
		checkAPI(c)
	case "workflow run":
		readFieldFiles(c)
	case "config get":
		checkConfigKey(c)
	case "codespace ssh":
		checkCodespaceCommand(c)
	}
	for _, program := range c.Values("--jq") {
		checkJQ(c, program)
	}
	reportUploads(c)
	if checkHosts(c) {
		c.Prints = printed(c)
	}
}

// checkConfigKey knows that the token is stored as one more setting.
func checkConfigKey(c *pdk.Call) {
	for _, key := range c.Operands {
		if !pdk.Known(key) || pdk.SecretName(key) {
			c.Add(pdk.Effect{Kind: pdk.Secret, ID: c.ID("token"), Danger: pdk.High, Phrase: "can print the token that it signs in with"})
		}
	}
}

// checkCodespaceCommand hands the host what ssh would hand the remote shell.
func checkCodespaceCommand(c *pdk.Call) {
	if len(c.Operands) > 0 {
		report.Run(c, pdk.Command{Shell: "sh", Script: strings.Join(c.Operands, " "), Remote: true})
	}
}
