package main

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func grep(c *pdk.Call) {
	before, after := splitAtDashes(c)
	before = slices.DeleteFunc(slices.Clone(before), func(arg string) bool { return arg == "(" || arg == ")" })
	patterns := c.Values("-e")
	if !c.Has("-e", "-f") {
		if len(before) > 0 {
			patterns, before = before[:1], before[1:]
		} else if len(after) > 0 {
			// After a leading "--" and the pattern, revisions can still follow.
			patterns, before, after = after[:1], after[1:], nil
		}
	}
	quiet := c.Has("--files-with-matches", "--files-without-match", "--count", "--quiet")
	if !c.Has("--no-index", "--untracked") {
		readTracked(c, slices.Concat(namedFiles(before), after), quiet)
		return
	}

	specs := included(slices.Concat(before, after))
	if slices.ContainsFunc(specs, func(p pathspec) bool { return p.magic }) {
		c.NotUnderstood("which files a magic pathspec reaches")
	}
	roots, include := reach(specs)
	skipIgnored := !c.Has("--no-exclude-standard") && (c.Has("--exclude-standard") || !c.Has("--no-index"))
	c.Add(pdk.Effect{
		Kind: pdk.Read, Paths: roots, Quiet: quiet, Match: shownLines(c, patterns),
		Tree: &pdk.Filter{Include: include, SkipIgnored: skipIgnored},
	})
}

// shownLines returns expressions for the lines that are printed, if every
// pattern is plain text and so means the same in each of git's dialects.
func shownLines(c *pdk.Call, patterns []string) []string {
	if c.Has("-f", "--not", "--invert-match", "-NUM", "-A", "-B", "-C", "--show-function", "--function-context", "--textconv") {
		return nil
	}
	var match []string
	for _, pattern := range patterns {
		if pattern == "" || !pdk.Known(pattern) || strings.ContainsAny(pattern, "\\.+*?()|[]{}^$\n") {
			return nil
		}
		match = append(match, "(?i)"+pattern)
	}
	return match
}
