package main

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// selectingFlags choose and order commits, and add nothing to what is printed of each.
var selectingFlags = []string{
	"-NUM", "--max-count", "--skip", "--since", "--until", "--author", "--committer", "--grep", "--all-match",
	"--invert-grep", "--regexp-ignore-case", "--extended-regexp", "--fixed-strings", "--merges", "--no-merges",
	"--min-parents", "--max-parents", "--first-parent", "--not", "--all", "--branches", "--tags", "--remotes",
	"--ancestry-path", "--full-history", "--date-order", "--topo-order", "--reverse", "--no-walk", "--follow",
	"--diff-filter", "-S", "-G", "--no-patch", "--no-color", "--abbrev", "--abbrev-commit",
}

var commitFormats = map[string]string{
	"%H": pdk.Token, "%h": pdk.Token, "%T": pdk.Token, "%t": pdk.Token, "%as": pdk.Token, "%cs": pdk.Token,
	"%at": pdk.Number, "%ct": pdk.Number,
}

var refFormats = map[string]string{
	"%(refname)": pdk.Name, "%(refname:short)": pdk.Name, "%(objectname)": pdk.Token, "%(objectname:short)": pdk.Token,
}

func printLines(c *pdk.Call, text string, many bool) {
	if text != "" {
		c.Prints = &pdk.Output{Kind: pdk.Line, Text: text, Many: many}
	}
}

func selectsAnd(c *pdk.Call, flags ...string) bool {
	return c.Only(slices.Concat(flags, selectingFlags)...)
}

func mayPrintManyCommits(c *pdk.Call) bool { return c.Value("-NUM", "--max-count") != "1" }

func printCommits(c *pdk.Call) {
	// `git show` prints the message of a tag, and the whole of a stored file.
	mayShowOtherObject := c.Verb == "show" && slices.ContainsFunc(c.Operands, isNotHead)
	if !c.Has("--format", "--pretty") || !selectsAnd(c, "--format", "--pretty") || mayShowOtherObject {
		return
	}
	format := strings.TrimPrefix(strings.TrimPrefix(c.Value("--format", "--pretty"), "tformat:"), "format:")
	printLines(c, commitFormats[format], mayPrintManyCommits(c))
}

func isNotHead(arg string) bool { return strings.TrimRight(arg, "~^0123456789") != "HEAD" }

func revList(c *pdk.Call) {
	switch {
	case selectsAnd(c):
		printLines(c, pdk.Token, mayPrintManyCommits(c))
	case selectsAnd(c, "--count", "--left-only", "--right-only"):
		if c.Has("--count") {
			printLines(c, pdk.Number, false)
		}
	}
}

func describe(c *pdk.Call) {
	// Of a stored file it prints "revision:path".
	if len(c.Operands) > 1 || slices.ContainsFunc(c.Operands, isNotOneRevision) {
		c.Prints = nil
	}
}

func revParse(c *pdk.Call) {
	if len(c.Operands) == 0 {
		switch {
		case len(c.Flags) != 1:
		case c.Has("--show-toplevel"):
			c.Prints = &pdk.Output{Kind: pdk.RepositoryRoot}
		case c.Has("--is-inside-work-tree", "--is-inside-git-dir", "--is-bare-repository", "--is-shallow-repository"):
			printLines(c, pdk.Token, false)
		}
		return
	}
	// What is not a revision is echoed. And the hash of "HEAD:.env" must not pass for a commit's.
	if c.Separated || slices.ContainsFunc(c.Operands, isNotOneRevision) {
		return
	}
	many := len(c.Operands) > 1
	switch {
	case !c.Only("--verify", "--quiet", "--short", "--abbrev-ref", "--symbolic-full-name"):
	case c.Has("--abbrev-ref", "--symbolic-full-name"):
		printLines(c, pdk.Name, many)
	case c.Has("--verify", "--short") || !slices.ContainsFunc(c.Operands, mayBeEchoedPath):
		printLines(c, pdk.Token, many)
	default:
		printLines(c, pdk.Name, many)
	}
}

func mayBeEchoedPath(arg string) bool {
	return strings.Contains(arg, "/") || !pdk.Within(arg, pdk.PlainWord)
}

func isNotOneRevision(arg string) bool {
	return isRange(arg) || !hasRevisionSyntax(arg) || !pdk.Within(arg, pdk.RefName)
}

// printRefs serves for-each-ref and the listing forms of branch and tag.
func printRefs(c *pdk.Call) {
	selecting := []string{
		"--format", "--list", "--all", "--remotes", "--sort", "--count", "--exclude", "--ignore-case", "--no-color",
		"--contains", "--no-contains", "--merged", "--no-merged", "--points-at",
	}
	if !c.Only(selecting...) {
		return
	}
	text := refFormats[c.Value("--format")]
	if c.Verb == "tag" && !c.Has("--format") {
		text = pdk.Name
	}
	printLines(c, text, c.Value("--count") != "1")
}

func lsFiles(c *pdk.Call) {
	specs := included(c.Operands)
	plain := c.Only("-z", "--cached", "--deleted", "--modified", "--others", "--ignored", "--exclude", "--exclude-standard",
		"--deduplicate", "--error-unmatch", "--recurse-submodules")
	if !plain || slices.ContainsFunc(specs, func(p pathspec) bool { return p.magic || !pdk.Known(p.pattern) }) {
		return
	}
	roots, include := reach(specs)
	// An --exclude of "!name" brings an ignored file back.
	skipsIgnored := c.Has("--exclude-standard") && !c.Has("--exclude")
	listsIgnored := c.Has("--ignored") || c.Has("--others") && !skipsIgnored
	printPaths(c, roots, &pdk.Filter{Include: include, SkipIgnored: !listsIgnored, Tracked: !listsIgnored})
}

// printChangedFiles describes `git diff --name-only`. Its paths start at the top
// of the work tree, so from a subfolder they lead to other files than the
// pathspecs do. All that is certain is their base names, and that they lead down.
func printChangedFiles(c *pdk.Call) {
	if !c.Has("--name-only") {
		return
	}
	before, after := splitAtDashes(c)
	plain := c.Only("--name-only", "-z", "--cached", "--merge-base", "--diff-filter", "--relative", "--no-renames",
		"--find-renames", "--no-color", "--no-ext-diff", "--ignore-submodules")
	comparesPlainFiles := len(c.Operands) >= 2 && slices.ContainsFunc(c.Operands, mayLeaveFolder)
	if !plain || comparesPlainFiles || slices.ContainsFunc(before, isObjectPath) {
		return
	}
	filter := &pdk.Filter{SkipIgnored: true, Tracked: true}
	if c.Separated {
		_, filter.Include = reach(included(after))
	}
	printPaths(c, []string{"."}, filter)
}

func printPaths(c *pdk.Call, roots []string, filter *pdk.Filter) {
	// After -C, the paths would be used in another folder than they start from.
	if c.Dir != "" {
		return
	}
	filter.Partial = true
	c.Prints = &pdk.Output{Kind: pdk.PathList, Paths: roots, Filter: filter, Bare: true}
	if c.Has("-z") {
		c.Prints.Split = pdk.Nul
	}
}
