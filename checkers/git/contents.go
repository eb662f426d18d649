package main

import (
	"path"
	"slices"
	"strings"

	"cchost/pdk"
)

var (
	// patchFlags make a diff show lines, whatever else is given.
	patchFlags = []string{
		"--patch", "--unified", "--patch-with-raw", "--patch-with-stat", "--binary", "--check", "--function-context",
		"--word-diff", "--word-diff-regex", "--color-words", "-c", "--cc", "--dd", "--diff-merges", "--remerge-diff", "-L",
	}
	// summaryFlags replace the patch of the verbs that show one by default.
	summaryFlags = []string{
		"--stat", "--compact-summary", "--numstat", "--shortstat", "--dirstat", "--summary", "--raw",
		"--name-only", "--name-status", "--no-patch", "--quiet",
	}
)

func showsPatchByDefault(c *pdk.Call) bool { return c.Has(patchFlags...) || !c.Has(summaryFlags...) }

// showPatches serves the verbs that show lines only when asked to.
func showPatches(c *pdk.Call) {
	if c.Has(patchFlags...) {
		showContents(c)
	}
}

func log(c *pdk.Call) {
	showPatches(c)
	printCommits(c)
}

func show(c *pdk.Call) {
	if showsPatchByDefault(c) {
		showContents(c)
		return
	}
	// A stored file is printed whole, even under --stat.
	before, _ := splitAtDashes(c)
	for _, arg := range before {
		if file, ok := storedPath(arg); ok {
			readTracked(c, []string{file}, false)
		} else if !pdk.Within(arg, pdk.RefName) {
			readTracked(c, []string{arg}, false)
		}
	}
	if c.Has("--no-patch") {
		printCommits(c)
	}
}

func catFile(c *pdk.Call) {
	if !c.Has("-e", "-t", "-s", "--batch-check") {
		showContents(c)
	}
}

func status(c *pdk.Call) {
	if c.Has("--verbose") {
		showContents(c)
	}
}

func formatPatch(c *pdk.Call) {
	showContents(c)
	if !c.Has("--stdout", "--output") {
		c.Add(pdk.Effect{Kind: pdk.Write, Paths: []string{pdk.Join(c.Value("--output-directory"), pdk.Number+"-"+pdk.Token+".patch")}})
	}
}

// showContents reports the files that the operands, and any -L of a log, name.
func showContents(c *pdk.Call) {
	before, after := splitAtDashes(c)
	names := slices.Concat(namedFiles(before), after)
	if c.Verb != "blame" {
		for _, lines := range c.Values("-L") {
			names = append(names, lines[strings.LastIndexByte(lines, ':')+1:])
		}
	}
	readTracked(c, names, false)
}

// namedFiles returns the files that operands may name where revisions can stand
// too. Only git can tell "main" from a file, and taking it for one does no harm.
func namedFiles(operands []string) []string {
	var names []string
	for _, arg := range operands {
		if file, ok := storedPath(arg); ok && !parsePathspec(arg).exclude {
			names = append(names, file)
		}
		if !isComputedRevision(arg) && (strings.HasPrefix(arg, ":") || !isObjectPath(arg)) {
			names = append(names, arg)
		}
	}
	return names
}

// isObjectPath reports whether arg is surely a revision and a path, not a path with a colon in it.
func isObjectPath(arg string) bool {
	file, ok := storedPath(arg)
	revision := strings.TrimSuffix(arg, ":"+file)
	return ok && pdk.Within(revision, pdk.RefName) && !strings.HasPrefix(revision, "/") && !strings.Contains(revision, "../")
}

// readTracked reports a read of tracked files. It is not recursive: what lies
// on disk, an ignored .env above all, says little about what git has stored.
// "." is always among the paths, so that another folder's history is a wide read.
func readTracked(c *pdk.Call, pathspecs []string, quiet bool) {
	paths := []string{"."}
	for _, spec := range included(pathspecs) {
		if spec.pattern != "" && !slices.Contains(paths, spec.pattern) {
			paths = append(paths, spec.pattern)
		}
		// Policy can judge "*.pem" by its spelling, but ".en?" only by what it matches.
		name := path.Base(spec.pattern)
		if _, plain := spec.ending(); !plain && strings.ContainsAny(name, wildcards) && strings.Trim(name, "*") != "" {
			c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{spec.root()}, Tree: &pdk.Filter{Include: []string{name}}, Quiet: quiet})
		}
	}
	c.Add(pdk.Effect{Kind: pdk.Read, Paths: paths, Quiet: quiet})
}
