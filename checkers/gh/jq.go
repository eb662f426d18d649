package main

import (
	"cchost/pdk"
	"cchost/pdk/jq"
)

// checkJQ judges a --jq program. gh's jq cannot write or run anything, but it
// sees the environment, and with it GH_TOKEN.
func checkJQ(c *pdk.Call, program string) {
	reach := jq.Scan(program)
	if reach.Secret {
		c.Add(pdk.Effect{
			Kind: pdk.Secret, ID: c.ID("jq", "env"), Danger: pdk.High,
			Phrase: "can print the credentials in its environment", Hint: "Name one variable, as in env.USER.",
		})
	}
	if reach.Private != "" {
		c.ShowVariable(reach.Private)
	}
	if reach.Unsure || reach.Modules {
		c.NotUnderstood("the --jq program")
	}
}
