package main

import "cchost/pdk"

// filterFlags make branch and tag list, and turn their operands into patterns.
var filterFlags = []string{"--list", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at"}

func branch(c *pdk.Call) {
	switch {
	case c.Has("-D") || c.Has("--delete") && c.Has("--force"):
		e := change(c, "delete.force", pdk.High, "deletes a branch even if its commits are merged nowhere")
		e.Hint = "`git branch -d` deletes only a merged branch."
		c.Add(e)
	case c.Has("--delete"):
		e := change(c, "delete", pdk.Low, "deletes a merged branch")
		e.Replay = pdk.Unsafe
		replaceOwn(c, e)
	case c.Has("-M", "-C", "--force"):
		c.Add(change(c, "force", pdk.Medium, "replaces the branch if it exists"))
	case c.Has("--move", "--copy", "--set-upstream-to", "--unset-upstream", "--edit-description"):
	case c.Has("--show-current"):
		onlyLists(c)
		printLines(c, pdk.Name, false)
	case len(c.Operands) == 0 || c.Has(filterFlags...):
		onlyLists(c)
		printRefs(c)
	}
}

func tag(c *pdk.Call) {
	asksForList := len(c.Operands) == 0 || c.Has(filterFlags...) || c.Has("-n", "--verify")
	if asksForList && !c.Has("--delete") {
		onlyLists(c)
		printRefs(c)
	}
}

func symbolicRef(c *pdk.Call) {
	if len(c.Operands) == 1 && !c.Has("--delete") {
		onlyLists(c)
		printLines(c, pdk.Name, false)
	}
}

func gc(c *pdk.Call) {
	if when := c.Value("--prune"); when != "" && when != "never" {
		c.Add(change(c, "prune", pdk.High, "erases unreachable commits for good"))
	}
}

// repack erases what the old packs alone held, unless it is told to keep that.
func repack(c *pdk.Call) {
	keeps := c.Has("-A", "--cruft", "--keep-unreachable") && !c.Has("--cruft-expiration", "--unpack-unreachable")
	if c.Has("-d") && c.Has("-a", "-A", "--cruft") && !keeps {
		e := change(c, "prune", pdk.High, "erases unreachable commits for good")
		e.Hint = "`git gc` keeps the recent ones."
		c.Add(e)
	}
}

func replace(c *pdk.Call) {
	if c.Only("--list", "--format") && (c.Has("--list") || len(c.Operands) == 0) {
		onlyLists(c)
	}
}
