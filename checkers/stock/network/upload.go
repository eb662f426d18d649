package network

import "cchost/pdk"

// upload records that a file, or for "-" standard input, goes to the network.
func upload(c *pdk.Call, file string, tree *pdk.Filter) {
	send := pdk.Effect{Kind: pdk.Send, ID: c.ID("upload"), Danger: pdk.Medium, Phrase: "uploads its standard input"}
	if file != "-" {
		send.Phrase, send.Paths, send.Tree = "uploads", []string{file}, tree
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: send.Paths, Tree: tree})
	}
	c.Add(send)
}
