package files

import (
	"strings"

	"cchost/pdk"
)

func remove(c *pdk.Call, paths []string, tree *pdk.Filter) {
	c.Add(pdk.Effect{Kind: pdk.Delete, ID: c.ID("delete"), Danger: pdk.Low, Paths: paths, Tree: tree})
}

// mayBeRemote reports whether name could be of the form host:path.
func mayBeRemote(name string) bool {
	host, _, _ := strings.Cut(name, "/")
	return strings.ContainsFunc(host, func(r rune) bool {
		return r == ':' || pdk.IsHole(r) && pdk.Hole(r).Shape() == pdk.AnyText
	})
}
