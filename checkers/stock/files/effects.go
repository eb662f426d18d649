package files

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// read reports that the contents of paths are used. "-" is standard input.
func read(c *pdk.Call, paths []string, tree *pdk.Filter) {
	if slices.Contains(paths, "-") {
		c.Add(pdk.Effect{Kind: pdk.Read})
	}
	if files := withoutDash(paths); len(files) > 0 {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: files, Tree: tree})
	}
}

func write(c *pdk.Call, how pdk.WriteMode, paths ...string) {
	c.Add(pdk.Effect{Kind: pdk.Write, How: how, Danger: pdk.Low, Paths: paths})
}

// writeUnnamed reports writes to files that the arguments do not name.
func writeUnnamed(c *pdk.Call, id, phrase string) {
	c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID(id), Danger: pdk.Low, Phrase: phrase})
}

func remove(c *pdk.Call, paths []string, tree *pdk.Filter) {
	c.Add(pdk.Effect{Kind: pdk.Delete, ID: c.ID("delete"), Danger: pdk.Low, Paths: paths, Tree: tree})
}

func withoutDash(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return name == "-" })
}

// excluding returns the filter that exclusion patterns amount to. Those with a
// slash depend on where a file is, so they are not relied on.
func excluding(patterns []string) *pdk.Filter {
	names := slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return strings.Contains(pattern, "/") })
	return &pdk.Filter{Exclude: names, Prune: names}
}

// mayBeRemote reports whether name could be of the form host:path.
func mayBeRemote(name string) bool {
	host, _, _ := strings.Cut(name, "/")
	return strings.ContainsFunc(host, func(r rune) bool {
		return r == ':' || pdk.IsHole(r) && pdk.Hole(r).Shape() == pdk.AnyText
	})
}
