package main

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func diff(c *pdk.Call) {
	shows := showsPatchByDefault(c)
	searches := c.Has(searchFlags...)
	if c.Has("--no-index") {
		if shows || searches {
			readFolders(c, c.Operands, nil)
		}
		return
	}
	if showDiffs(c, compared(c), shows); shows {
		readNamed(c)
	}
	if (shows || searches) && len(c.Operands) >= 2 {
		impliedNoIndex(c, c.Operands[0], c.Operands[1])
	}
	printChangedFiles(c)
}

// impliedNoIndex covers the two cases in which git compares plain files and
// folders unasked: one of two paths is outside the work tree, or there is no
// repository at all.
func impliedNoIndex(c *pdk.Call, a, b string) {
	if len(c.Operands) == 2 && (mayLeaveFolder(a) || mayLeaveFolder(b)) {
		readFolders(c, []string{a}, ifExists(b))
		readFolders(c, []string{b}, ifExists(a))
		return
	}
	// An effect has one condition, so take the one more likely to rule it out.
	when := &pdk.Condition{Test: pdk.Exists, Arg: ".git", Not: true}
	if before, _ := splitAtDashes(c); len(before) > 0 {
		if isComputedRevision(a) {
			return
		}
		if c.Separated || strings.HasPrefix(a, "HEAD") || b == "." {
			when = ifExists(a)
		}
	}
	readFolders(c, slices.DeleteFunc([]string{a, b}, isComputedRevision), when)
}

// ifExists is the condition that one side of a comparison is there.
func ifExists(side string) *pdk.Condition {
	if side == "-" {
		return nil
	}
	return &pdk.Condition{Test: pdk.Exists, Arg: side}
}

func mayLeaveFolder(name string) bool {
	return strings.HasPrefix(name, "/") || strings.Contains("/"+name+"/", "/../") || !pdk.Within(name, pdk.RefName)
}

func readFolders(c *pdk.Call, operands []string, when *pdk.Condition) {
	paths := slices.DeleteFunc(slices.Clone(operands), func(name string) bool { return name == "-" })
	if len(paths) > 0 {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: paths, Tree: &pdk.Filter{}, When: when, AsData: true})
	}
	if slices.Contains(operands, "-") {
		c.Add(pdk.Effect{Kind: pdk.Read, AsData: true})
	}
}
