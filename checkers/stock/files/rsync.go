package files

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func rsync(c *pdk.Call) {
	if len(c.Operands) == 0 {
		return
	}
	last := len(c.Operands) - 1
	if last == 0 || c.Understood() && c.Has("-n", "--list-only") {
		if slices.ContainsFunc(c.Operands, mayBeRemote) {
			c.Add(pdk.Effect{Kind: pdk.Send, Danger: pdk.Low, Data: c.Operands, Phrase: "compares files with another machine's"})
		}
		c.Add(pdk.Effect{Kind: pdk.List, Paths: c.Operands})
		return
	}
	target := c.Operands[last]
	deletes := c.Has("--delete", "--delete-excluded")
	if deletes && mayBeRemote(target) {
		c.Add(pdk.Effect{Kind: pdk.Service, ID: c.ID("delete"), Danger: pdk.High, Phrase: "deletes files on another machine"})
	}
	tree := rsyncFilter(c)
	for _, source := range c.Operands[:last] {
		if mayBeRemote(source) {
			c.Add(pdk.Effect{Kind: pdk.Send, Danger: pdk.Low, Data: []string{source}, Phrase: "copies files from another machine"})
		}
		isLocal := !isRemote(source)
		if isLocal {
			c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{source}, Tree: tree})
		}
		if isLocal && c.Has("--remove-source-files") {
			remove(c, []string{source}, tree)
		}
		if isLocal && mayBeRemote(target) {
			c.Add(pdk.Effect{Kind: pdk.Send, Danger: pdk.Medium, Paths: []string{source}, Tree: tree, Data: []string{target}})
		}
		if !isRemote(target) {
			receive(c, source, target, tree, deletes)
		}
	}
}

func isRemote(name string) bool {
	host, _, _ := strings.Cut(name, "/")
	return strings.Contains(host, ":")
}

func rsyncFilter(c *pdk.Call) *pdk.Filter {
	if !c.Has("-a", "-r", "-d") {
		return nil
	}
	excludes := c.Values("--exclude")
	// An earlier inclusion wins, and "!" clears the list.
	mayInclude := func(rule string) bool { return rule == "!" || strings.HasPrefix(rule, "+ ") || !pdk.Known(rule) }
	if c.Has("--include", "--include-from", "--exclude-from", "-f") || slices.ContainsFunc(excludes, mayInclude) {
		excludes = nil
	}
	filter := report.Excluding(excludes)
	filter.Follow = c.Has("-L", "-k", "--copy-unsafe-links")
	return filter
}

// receive reports what copying one source does to a local target.
func receive(c *pdk.Call, source, target string, tree *pdk.Filter, deletes bool) {
	name := source
	if isRemote(source) {
		_, name, _ = strings.Cut(source, ":")
	}
	// A source that ends in a slash is mirrored onto the target itself.
	mirror := target
	if _, base, _ := splitPath(name); name == "" || strings.HasSuffix(name, "/") || is.OneOf(base, ". ..") {
		name = contentsOf(name)
	} else {
		mirror = target + "/" + base
	}
	if isRemote(source) {
		report.Write(c, "", target, mirror)
	} else {
		place(c, pdk.Copy, []string{name}, target, tree)
	}
	if deletes {
		remove(c, []string{mirror}, &pdk.Filter{})
	}
}
