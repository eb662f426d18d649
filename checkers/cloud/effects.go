package cloud

import (
	"strings"

	"cchost/pdk"
)

func addSecret(c *pdk.Call, phrase string) {
	c.Add(pdk.Effect{Kind: pdk.Secret, ID: c.ID("reveal"), Danger: pdk.High, Phrase: phrase})
}

func addInspect(c *pdk.Call, phrase string) {
	c.Add(pdk.Effect{Kind: pdk.Inspect, Danger: pdk.Low, Phrase: phrase})
}

// onlyQueries replaces the verb's effect, for arguments that are known to make it harmless.
func onlyQueries(c *pdk.Call, replaced pdk.Kind) {
	for i, e := range c.Effects {
		if e.ID == c.ID() && e.Kind == replaced {
			c.Effects[i] = pdk.Effect{Kind: pdk.Query, ID: e.ID}
		}
	}
}

// addEndpoint records that requests go to a server that the command picks. That
// is a high danger where they carry a token that the server could use again.
func addEndpoint(c *pdk.Call, address string, danger pdk.Danger) {
	c.Add(pdk.Effect{
		Kind: pdk.Send, ID: c.ID("endpoint"), Danger: danger, Data: []string{address},
		Phrase: "sends its requests, with their credentials, to a server that the command picks",
	})
}

// addEndpointVariables looks for variables whose names start with prefix.
func addEndpointVariables(c *pdk.Call, prefix string, danger pdk.Danger) {
	for _, v := range c.Request.Env {
		if strings.HasPrefix(v.Name, prefix) {
			addEndpoint(c, v.Value, danger)
		}
	}
}

// addLoadedFile records a file that the client puts in place of a value. Errors quote it.
func addLoadedFile(c *pdk.Call, path string) {
	if strings.HasPrefix(path, "~") || strings.Contains(path, "$") {
		c.NotUnderstood("what " + path + " refers to")
	}
	if rest, ok := strings.CutPrefix(path, "$HOME/"); ok {
		path = "~/" + rest
	}
	c.Add(pdk.Effect{Kind: pdk.Read, ID: c.ID("file"), Paths: []string{pdk.Untilde(path)}})
}
