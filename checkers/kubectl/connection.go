package main

import "cchost/pdk"

// checkConnection judges the flags that change where a request goes, or as whom.
func checkConnection(c *pdk.Call) {
	if c.Has("--server") && c.Verb != "config set-cluster" {
		c.Add(pdk.Effect{
			Kind: pdk.Send, ID: c.ID("server"), Danger: pdk.Medium, Data: c.Values("--server"),
			Phrase: "sends the cluster's credentials to a server that the command picks", Hint: "Pick a cluster with --context.",
		})
	}
	// Asking what another user may do uses none of that user's rights.
	if c.Has("--as", "--as-group", "--as-uid") && c.Verb != "auth can-i" && c.Verb != "auth whoami" {
		c.Add(pdk.Effect{Kind: pdk.Service, ID: c.ID("impersonate"), Danger: pdk.Medium, Phrase: "acts with the rights of another user"})
	}
}
