package search

import (
	"slices"
	"strings"

	"cchost/checkers/internal/report"
	"cchost/pdk"
	"cchost/pdk/widen"
)

// grepSelecting lists the options that choose lines or files, and leave what is printed of them alone.
var grepSelecting = []string{
	"-E", "-F", "-G", "-P", "-e", "-f", "-i", "--no-ignore-case", "-w", "-x", "-v", "-m", "-s", "-a", "-I", "-U",
	"--binary-files", "--line-buffered", "-h", "-r", "-R", "-d", "-D", "--include", "--exclude", "--exclude-dir",
}

func selectsAnd(c *pdk.Call, flags ...string) bool {
	return c.Only(slices.Concat(flags, grepSelecting)...)
}

func grepWith(option string) pdk.Handler {
	return func(c *pdk.Call) {
		args := slices.Concat([]string{"grep", option}, c.Request.Args)
		report.Run(c, pdk.Command{Args: args})
	}
}

// zgrep is `grep -Z` on BSD. Elsewhere it is one of several scripts, each with
// its own idea of which words are files.
func zgrep(c *pdk.Call) {
	grepWith("-Z")(c)
	for _, arg := range c.Request.Args {
		if arg != "" && arg[0] != '-' {
			c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{arg}, When: &pdk.Condition{Test: pdk.Exists, Arg: arg}})
		}
	}
}

// grep covers GNU's, BSD's, and the ugrep that Claude Code's shell runs under that name.
func grep(c *pdk.Call) {
	// To ugrep, -NUM is how deep to go, and -y prints every line. BSD's -Z decompresses.
	recurses := c.Has("-r", "-R", "-NUM") || slices.ContainsFunc(c.Values("-d"), func(action string) bool { return action != "read" && action != "skip" })
	tree := &pdk.Filter{Follow: c.Has("-R"), Prune: c.Values("--exclude-dir")}
	q, patterns := newQuery(c, tree)
	if !recurses {
		tree.Depth = 1 // ugrep searches the files of a folder that it is given
		if q.implied {
			q.paths, q.tree, q.implied = nil, nil, false
		}
	}
	tree.Include, tree.Exclude = grepNames(c, q.paths)
	if mayNegateGlob(c) {
		tree.Include, tree.Exclude, tree.Prune = nil, nil, nil
	}
	q.quiet = c.Has("-l", "-L", "-c", "-q")
	if !c.Has("-f", "-v", "-z", "-Z", "-y") {
		q.match = grepMatch(c, slices.Concat(patterns, withoutEquals(c.Values("-e"))))
	}
	q.report(c)
	readAsUgrep(c)

	switch {
	case c.Has("-l", "-L"):
		if selectsAnd(c, "-l", "-L", "-Z", "-n", "-H") && (!q.stdin || q.implied) {
			q.printNames(c)
		}
	case c.Has("-c"):
		if selectsAnd(c, "-c", "-o", "-n") && !recurses && q.searchesOne() {
			c.Prints = &pdk.Output{Kind: pdk.Line, Text: pdk.Number, Paths: q.paths}
		}
	case len(q.paths) == 0 && c.Only(grepSelecting...):
		c.Prints = &pdk.Output{Kind: pdk.InputLines}
	}
}

func grepMatch(c *pdk.Call, patterns []string) []string {
	switch isExtended := c.Has("-E", "-P"); {
	case !isExtended && !c.Has("-F"):
		return widen.Patterns(patterns, widen.Basic, c.Has("-i"))
	case c.Has("-G") || isExtended && c.Has("-F"):
		return nil
	case isExtended:
		return widen.Patterns(patterns, widen.Extended, c.Has("-i"))
	}
	return widen.Patterns(patterns, widen.Fixed, c.Has("-i"))
}

// grepNames reads --include and --exclude. The last that matches a file wins,
// and a file that none matches is searched unless the first is an --include.
func grepNames(c *pdk.Call, roots []string) (include, exclude []string) {
	restricts, first := false, true
	for _, f := range c.Flags {
		switch {
		case f.Is("--include"):
			restricts, exclude = restricts || first, nil
			include = append(include, grepInclude(f.Value(), roots))
		case f.Is("--exclude"):
			exclude = append(exclude, f.Value())
		case !f.Is("--exclude-from"):
			continue
		}
		first = false
	}
	if !restricts {
		return nil, exclude
	}
	return including(include), exclude
}

// grepInclude widens a glob for BSD, which also tries it on the whole path.
func grepInclude(glob string, roots []string) string {
	start := glob[:strings.IndexAny(glob+"*", `*?[\`)]
	mayStartPath := func(root string) bool {
		return !pdk.Known(root) || strings.HasPrefix(root+"/", start) || strings.HasPrefix(start, root+"/")
	}
	if strings.Contains(glob, "/") || slices.ContainsFunc(roots, mayStartPath) {
		return baseOfPathGlob(glob)
	}
	return glob
}
