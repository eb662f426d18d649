package search

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// withoutEquals returns what ugrep makes of the values in -e=VALUE and -f=VALUE.
func withoutEquals(values []string) (bare []string) {
	for _, value := range values {
		if rest, found := strings.CutPrefix(value, "="); found {
			bare = append(bare, rest)
		}
	}
	return bare
}

// mayNegateGlob reports whether a glob may start with ! or ^, which turns its option round.
func mayNegateGlob(c *pdk.Call) bool {
	return c.Has("--exclude-from") || slices.ContainsFunc(c.Values("--include", "--exclude", "--exclude-dir"), func(glob string) bool {
		return strings.IndexAny(glob, "!^") == 0 || pdk.MayBeOption(glob)
	})
}

// readAsUgrep covers the arguments that ugrep takes apart in its own way.
func readAsUgrep(c *pdk.Call) {
	if files := withoutEquals(c.Values("-f")); files != nil {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: files})
	}
	if slices.Contains(c.Request.Args, "--group-separator") {
		c.NotUnderstood("whether the next word is the value of --group-separator; write it with =")
	}
}
