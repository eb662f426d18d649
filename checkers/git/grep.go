package main

import (
	"slices"

	"cchost/pdk"
	"cchost/pdk/widen"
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
	matchesOnly := quiet || !c.Has("-NUM", "-A", "-B", "-C", "--show-function", "--function-context")
	if !c.Has("--no-index", "--untracked") {
		readTracked(c, slices.Concat(namedFiles(before), after), quiet)
		contents := &pdk.Contents{View: pdk.Files, Operands: before, Pathspecs: after, Staged: c.Has("--cached"), Submodules: c.Has("--recurse-submodules")}
		if contents.Partial = c.Has("--max-depth", "--no-recursive"); len(after) > 0 {
			contents.Revisions, contents.Operands = before, nil
		}
		search(c, contents, shownLines(c, patterns), matchesOnly)
		return
	}

	specs := included(slices.Concat(before, after))
	if slices.ContainsFunc(specs, func(p pathspec) bool { return p.magic }) {
		c.NotUnderstood("which files a magic pathspec reaches")
	}
	roots, include := reach(specs)
	skipIgnored := !c.Has("--no-exclude-standard") && (c.Has("--exclude-standard") || !c.Has("--no-index"))
	c.Add(pdk.Effect{
		Kind: pdk.Read, Paths: roots, Quiet: quiet, Match: shownLines(c, patterns), MatchesOnly: matchesOnly, AsData: true,
		Tree: &pdk.Filter{Include: include, SkipIgnored: skipIgnored, Tracked: skipIgnored},
	})
}

// shownLines returns expressions of which a file must match one for anything of it to be told.
func shownLines(c *pdk.Call, patterns []string) []string {
	if c.Has("-f", "--not", "--invert-match", "--textconv") {
		return nil
	}
	in := func(dialect widen.Dialect) []string { return widen.Patterns(patterns, dialect, c.Has("--ignore-case")) }
	for _, f := range slices.Backward(c.Flags) {
		switch {
		case f.Is("-E", "-P"):
			return in(widen.Extended)
		case f.Is("-F"):
			return in(widen.Fixed)
		case f.Is("-G"):
			return in(widen.Basic)
		}
	}
	if in(widen.Basic) == nil {
		return nil
	}
	// A setting can make the extended syntax the default.
	return slices.Compact(slices.Concat(in(widen.Basic), in(widen.Extended)))
}
