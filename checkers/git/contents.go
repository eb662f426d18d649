package main

import (
	"path"
	"slices"
	"strings"

	"cchost/checkers/internal/has"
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

// namePatched reports whether lines are asked for, and if so the files that are named.
func namePatched(c *pdk.Call) bool {
	showsLines := c.Has(patchFlags...)
	if showsLines {
		readNamed(c)
	}
	return showsLines
}

// showPatches serves the logs, which show lines only when asked to.
func showPatches(c *pdk.Call) { showDiffs(c, logged(c), namePatched(c)) }

func log(c *pdk.Call) {
	showPatches(c)
	printCommits(c)
}

func show(c *pdk.Call) {
	showsLines := showsPatchByDefault(c)
	if showDiffs(c, logged(c), showsLines); showsLines {
		readNamed(c)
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
	showBlobs(c, slices.DeleteFunc(slices.Clone(before), isNoBlob))
	if c.Has("--no-patch") {
		printCommits(c)
	}
}

// isNoBlob reports whether a revision is a commit by its syntax, or one that another command prints.
// A number that the shell counts up could be the start of any hash.
func isNoBlob(arg string) bool {
	if strings.Contains(arg, ":") {
		return false
	}
	isCounted := strings.ContainsFunc(arg, func(r rune) bool { return pdk.IsHole(r) && pdk.Hole(r).Shape() == pdk.Digits })
	return arg == "HEAD" || has.Part(arg, "~", "@{") || isComputedRevision(arg) && !isCounted
}

func catFile(c *pdk.Call) {
	switch {
	case c.Has("--batch-all-objects") && c.Has("--batch"):
		readStored(c, &pdk.Contents{View: pdk.Patches, AllRefs: true})
	case !c.Has("-e", "-t", "-s", "--batch-check"):
		readNamed(c)
		showBlobs(c, c.Operands[max(0, len(c.Operands)-1):])
	}
}

// status shows what is staged, and with a second -v the rest too, whatever its pathspecs.
func status(c *pdk.Call) {
	verbosity := len(c.Values("--verbose"))
	if verbosity == 0 {
		return
	}
	readNamed(c)
	readStored(c, &pdk.Contents{View: pdk.Changes, Staged: true})
	if verbosity > 1 {
		readStored(c, &pdk.Contents{View: pdk.Changes})
	}
}

// commit prints a status when it is a dry run, or when it finds nothing to commit.
func commit(c *pdk.Call) {
	showHunks(c)
	verbosity := len(c.Values("--verbose"))
	if verbosity == 0 {
		return
	}
	base := "HEAD"
	if c.Has("--amend") {
		base = "HEAD^"
	}
	onlyStaged := verbosity == 1 && len(c.Operands) == 0 && !c.Has("--all", "--pathspec-from-file")
	readStored(c, &pdk.Contents{View: pdk.Changes, Staged: true, Partial: !c.Has("--dry-run")})
	readStored(c, &pdk.Contents{View: pdk.Changes, Revisions: []string{base}, Staged: onlyStaged, Partial: !c.Has("--dry-run")})
}

func formatPatch(c *pdk.Call) {
	readNamed(c)
	if len(c.Operands) > 0 || c.Has("-NUM", "--root") {
		showDiffs(c, formatted(c), true)
	}
	if !c.Has("--stdout", "--output") {
		c.Add(pdk.Effect{Kind: pdk.Write, Paths: []string{pdk.Join(c.Value("--output-directory"), pdk.Number+"-"+pdk.Token+".patch")}})
	}
}

// formatted returns the commits of format-patch, for which one revision means those since then, unless they are counted.
func formatted(c *pdk.Call) *pdk.Contents {
	contents := logged(c)
	before, _ := splitAtDashes(c)
	if len(before) == 0 || c.Has("-NUM", "--root") || strings.Contains(before[0], "..") {
		return contents
	}
	contents.Revisions, contents.Operands = []string{before[0] + "..HEAD"}, nil
	// Here it takes the repository to tell whether that is one revision.
	if len(before) > 1 || isRange(before[0]) || c.Has(reachingFlags...) {
		contents.Revisions = []string{anyRevision}
	}
	return contents
}

// readNamed reports the files that the operands, and any -L of a log, name.
func readNamed(c *pdk.Call) {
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
	isFilePath := strings.HasPrefix(revision, "/") || strings.Contains(revision, "../")
	return ok && pdk.Within(revision, pdk.RefName) && !isFilePath
}

// readTracked reports a read of tracked files by their names. It is not recursive: what lies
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
			c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{spec.root()}, Tree: &pdk.Filter{Include: []string{name}}, Quiet: quiet, AsData: true})
		}
	}
	c.Add(pdk.Effect{Kind: pdk.Read, Paths: paths, Quiet: quiet, AsData: true, Git: &pdk.Git{}})
}
