package network

import (
	"strings"

	"cchost/pdk"
)

// upload records that a file, or for "-" standard input, goes to the network.
func upload(c *pdk.Call, file string, tree *pdk.Filter) {
	send := pdk.Effect{Kind: pdk.Send, ID: c.ID("upload"), Danger: pdk.Medium, Phrase: "uploads its standard input"}
	if file != "-" {
		send.Phrase, send.Paths, send.Tree = "uploads", []string{file}, tree
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: send.Paths, Tree: tree})
	}
	c.Add(send)
}

// mail attaches a file with -a or with -A, depending on whose it is.
func mail(c *pdk.Call) {
	upload(c, "-", nil)
	for _, file := range c.Values("-a", "-A") {
		upload(c, file, nil)
	}
}

func rclone(c *pdk.Call) {
	switch {
	case c.Verb == "rcat":
		upload(c, "-", nil)
	case len(c.Operands) != 2 || strings.Contains(c.Operands[0], ":"):
	case strings.Contains(c.Operands[1], ":") && !c.Has("--exclude", "--include"):
		upload(c, c.Operands[0], &pdk.Filter{})
	default:
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: c.Operands[:1], Tree: &pdk.Filter{}})
	}
}
