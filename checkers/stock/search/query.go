package search

import (
	"slices"

	"cchost/pdk"
	"cchost/pdk/widen"
)

// A query is a search of file contents.
type query struct {
	// paths are the files and folders searched, and tree is nil unless it goes down into them.
	paths []string
	tree  *pdk.Filter
	// stdin says that standard input may be searched, and implied that paths were not given.
	stdin, implied bool
	match          []string
	quiet          bool
}

// newQuery splits the operands of a program like grep into its patterns and paths.
func newQuery(c *pdk.Call, tree *pdk.Filter) (q query, patterns []string) {
	patterns, paths := c.Values("--regexp"), c.Operands
	if !c.Has("--regexp", "--file", "--files") && len(paths) > 0 {
		patterns, paths = paths[:1], paths[1:]
	}
	q = query{tree: tree, stdin: len(paths) == 0 || slices.Contains(paths, "-")}
	if q.paths = paths; q.stdin {
		q.paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return name == "-" })
	}
	if len(paths) == 0 && tree != nil {
		q.paths, q.implied = []string{"."}, true
	}
	return q, patterns
}

func (q *query) report(c *pdk.Call) {
	if q.quiet && q.match == nil {
		q.match = []string{pdk.Any} // whether a file matches tells something of it
	}
	if q.stdin {
		c.Add(pdk.Effect{Kind: pdk.Read, Match: q.match, Quiet: q.quiet})
	}
	if len(q.paths) > 0 {
		matchesOnly := !c.Has("-A", "-B", "-C", "-NUM", "--after", "--before", "--context") && !slices.ContainsFunc(q.match, widen.SpansLines)
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: q.paths, Tree: q.tree, Match: q.match, Quiet: q.quiet, MatchesOnly: matchesOnly})
	}
}

// printNames says that the output is the names of some of the files searched.
func (q *query) printNames(c *pdk.Call) {
	if len(q.paths) == 0 {
		return
	}
	c.Prints = &pdk.Output{Kind: pdk.PathList, Paths: q.paths, Bare: q.implied}
	if q.tree != nil {
		filter := *q.tree
		filter.FilesOnly, filter.Partial = true, !c.Has("--files")
		c.Prints.Filter = &filter
	}
	if c.Has("--null") {
		c.Prints.Split = pdk.Nul
	}
}

// searchesOne reports whether there is one input, whose count is printed without a name.
func (q *query) searchesOne() bool {
	return len(q.paths) == 0 || len(q.paths) == 1 && !q.stdin
}

func (q *query) searchesFiles() bool { return !q.stdin || q.implied }
