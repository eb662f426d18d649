package main

import (
	"slices"
	"strconv"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/pdk"
	"cchost/pdk/widen"
)

// anyRevision stands for all that the repository has stored.
const anyRevision = pdk.Name

// wholeTree is the pathspec of every file, from any folder.
const wholeTree = ":/"

// selected returns a view of what the operands select.
func selected(c *pdk.Call, view pdk.View) *pdk.Contents {
	contents := &pdk.Contents{View: view, Submodules: c.Value("--submodule") == "diff"}
	if before, after := splitAtDashes(c); c.Separated {
		contents.Revisions, contents.Pathspecs = slices.Clip(before), slices.Clip(after)
	} else {
		contents.Operands = before
	}
	return contents
}

// readStored reports a read of stored files that the command does not name.
func readStored(c *pdk.Call, contents *pdk.Contents) { search(c, contents, nil, false) }

// search is readStored for files that must have a line that matches.
func search(c *pdk.Call, contents *pdk.Contents, match []string, matchesOnly bool) {
	c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{"."}, Match: match, MatchesOnly: matchesOnly, AsData: true, Git: &pdk.Git{Contents: contents}})
}

var (
	// filteringFlags leave commits out of a log, or change which come first.
	filteringFlags = []string{
		"--skip", "--since", "--until", "--since-as-filter", "--max-age", "--min-age", "--author", "--committer", "--grep", "--grep-reflog",
		"--remove-empty", "--merges", "--min-parents", "--max-parents", "--no-min-parents", "--no-max-parents", "--first-parent", "--exclude",
		"--exclude-hidden", "--single-worktree", "--cherry-pick", "--cherry", "--left-only", "--right-only", "--simplify-by-decoration",
		"--ancestry-path", "--branches", "--tags", "--remotes", "--glob", "--find-object", "--ignore-if-in-upstream",
	}
	// reorderingFlags only change which commits come first.
	reorderingFlags = []string{
		"--date-order", "--author-date-order", "--topo-order", "--graph", "--full-history", "--show-pulls", "--simplify-merges", "--sparse",
		"-S", "-G", "--diff-filter", "--do-walk",
	}
	// reachingFlags bring in commits that the revisions do not lead to.
	reachingFlags = []string{
		"--not", "--reflog", "--alternate-refs", "--bisect", "--walk-reflogs", "--merge", "--boundary", "--exclude-first-parent-only",
		"--interdiff", "--range-diff", "--remerge-diff",
	}
)

// logged returns the commits that the operands and flags of a log select.
func logged(c *pdk.Call) *pdk.Contents {
	contents := selected(c, pdk.Patches)
	contents.AllRefs = c.Has("--all", "--branches", "--tags", "--remotes", "--glob")
	contents.NoWalk = (c.Verb == "show" || c.Has("--no-walk")) && !c.Has("--do-walk", "-NUM", "--max-count")
	contents.Partial = c.Has(filteringFlags...) || c.Has("--diff-filter")
	if c.Has("-NUM", "--max-count") {
		limit, err := strconv.Atoi(c.Value("-NUM", "--max-count"))
		contents.Limit, contents.Partial = max(0, limit), contents.Partial || err != nil || c.Has(reorderingFlags...)
	}
	switch {
	case c.Has("--no-merges") && !c.Has("--max-parents", "--no-max-parents"), c.Verb == "format-patch":
		contents.Merges = pdk.SkipMerges
	case c.Has("-m", "--first-parent", "--diff-merges", "--dd"):
		contents.Merges = pdk.EachParent
	}
	walksReflog := strings.HasPrefix(c.Verb, "reflog") || c.Verb == "stash list"
	if walksReflog || c.Has(reachingFlags...) || c.Value("--diff-merges") == "remerge" {
		contents.Revisions = append(contents.Revisions, anyRevision)
	}
	return contents
}

// showDiffs reports the stored files that a diff or log shows lines of, or searches.
func showDiffs(c *pdk.Call, contents *pdk.Contents, showsLines bool) {
	if !showsLines && !c.Has(searchFlags...) {
		return
	}
	if c.Has("--follow", "--full-diff", "-L") && showsLines { // other files are shown than the pathspecs select
		contents.Pathspecs, contents.Partial = []string{wholeTree}, true
		contents.Operands = slices.DeleteFunc(slices.Clone(contents.Operands), func(arg string) bool { return parsePathspec(arg).exclude })
	}
	if c.Has("--find-copies-harder") || len(c.Values("--find-copies")) > 1 { // a copy's source need not have changed
		sources := *contents
		sources.Revisions = append(slices.Clip(sources.Revisions), anyRevision)
		readStored(c, &sources)
	}
	contents.Partial = contents.Partial || c.Has("--diff-filter")
	search(c, contents, searchedLines(c, showsLines), !showsLines)
}

// searchFlags tell what a file holds even when only names or commits are printed.
var searchFlags = []string{"-S", "-G", "-I"}

// searchedLines returns expressions of which a file must match one for anything of it to be told.
func searchedLines(c *pdk.Call, showsLines bool) []string {
	if showsLines && (!c.Has("-S", "-G") || c.Has("--pickaxe-all")) {
		return nil
	}
	var match []string
	for _, f := range c.Flags {
		if !f.Is(searchFlags...) {
			continue
		}
		dialect := widen.Extended
		if f.Is("-S") && !c.Has("--pickaxe-regex") {
			dialect = widen.Fixed
		}
		widened := widen.Patterns([]string{f.Value()}, dialect, c.Has("--regexp-ignore-case"))
		if widened == nil {
			return nil
		}
		match = append(match, widened...)
	}
	return match
}

// showHunks serves the verbs that ask about each change, or print what they would commit.
func showHunks(c *pdk.Call) {
	if asks := c.Has("--patch", "--interactive") || c.Verb == "add" && c.Has("--edit"); !asks {
		return
	}
	contents := selected(c, pdk.Changes)
	if source := c.Value("--source"); source != "" {
		contents.Revisions = append(contents.Revisions, source)
	}
	staged := *contents
	staged.Staged = true
	readStored(c, contents)
	if c.Verb != "add" {
		readStored(c, &staged)
	}
}

func showCurrentPatch(c *pdk.Call) {
	if c.Has("--show-current-patch") {
		readStored(c, &pdk.Contents{View: pdk.Patches, Revisions: []string{"REBASE_HEAD"}, NoWalk: true})
	}
}

// stashShow prints a patch when it is given any option of a diff but a summary's.
func stashShow(c *pdk.Call) {
	own := []string{"--include-untracked", "--no-include-untracked", "--only-untracked"}
	showStash(c, c.OperandsOr("0")[0], !c.Only(own...) && showsPatchByDefault(c))
}

func stashList(c *pdk.Call) {
	showPatches(c)
	if c.Only(patchFlags...) && len(c.Operands) == 0 {
		showStash(c, "0", c.Has(patchFlags...))
	}
}

func showStash(c *pdk.Call, stash string, showsLines bool) {
	if _, err := strconv.Atoi(stash); err == nil {
		stash = "stash@{" + stash + "}"
	}
	showDiffs(c, &pdk.Contents{View: pdk.Changes, Revisions: []string{stash + "^1", stash}}, showsLines)
	// A setting can ask for the untracked files too.
	untracked := &pdk.Contents{View: pdk.Files, Revisions: []string{stash + "^3"}, Pathspecs: []string{wholeTree}}
	if untracked.Partial = !c.Has("--include-untracked", "--only-untracked"); !c.Has("--no-include-untracked") || !untracked.Partial {
		showDiffs(c, untracked, showsLines)
	}
}

// diffTree shows one commit, or compares two.
func diffTree(c *pdk.Call) {
	showsLines := namePatched(c)
	commit := selected(c, pdk.Patches)
	commit.NoWalk, commit.Partial = true, len(commit.Revisions)+len(commit.Operands) > 1
	if c.Has("-m", "--first-parent", "--diff-merges", "--dd") {
		commit.Merges = pdk.EachParent
	}
	if c.Has(reachingFlags...) || c.Has("--all", "--branches", "--tags", "--remotes", "--glob") {
		commit.Revisions = append(commit.Revisions, anyRevision)
	}
	showDiffs(c, commit, showsLines)
	if commit.Partial || slices.ContainsFunc(c.Operands, isRange) {
		pair := selected(c, pdk.Changes)
		pair.MergeBase = c.Has("--merge-base")
		showDiffs(c, pair, showsLines)
	}
}

func isRange(arg string) bool {
	return strings.HasPrefix(arg, "^") || has.Part(arg, "..", "^@", "^!", "^-")
}

// compared returns what a diff compares.
func compared(c *pdk.Call) *pdk.Contents {
	contents := selected(c, pdk.Changes)
	contents.Staged, contents.MergeBase = c.Has("--cached"), c.Has("--merge-base")
	return contents
}

func diffIndex(c *pdk.Call) { showDiffs(c, compared(c), namePatched(c)) }

// rangeDiff prints the lines of two series of patches where they differ.
func rangeDiff(c *pdk.Call) {
	readNamed(c)
	ranges, pathspecs := splitAtDashes(c)
	if len(ranges) > 2 && !isRange(ranges[0]) {
		ranges = []string{ranges[0] + ".." + ranges[1], ranges[0] + ".." + ranges[2]}
	}
	for _, commits := range ranges {
		readStored(c, &pdk.Contents{View: pdk.Patches, Revisions: []string{commits}, Pathspecs: pathspecs, Partial: true, Merges: pdk.EachParent})
	}
}

// mergeTree prints a diff only in its older form, which has three operands.
func mergeTree(c *pdk.Call) {
	readNamed(c)
	if len(c.Operands) == 3 {
		readStored(c, &pdk.Contents{View: pdk.Changes, Revisions: c.Operands[1:]})
	}
}

func archive(c *pdk.Call) {
	if readNamed(c); len(c.Operands) > 0 && !c.Has("--remote") {
		readStored(c, &pdk.Contents{View: pdk.Files, Revisions: c.Operands[:1], Pathspecs: c.Operands[1:]})
	} else if len(c.Operands) > 0 {
		c.Add(pdk.Effect{Kind: pdk.Inspect, Phrase: "shows the files of another repository"})
	}
}

// blame shows one file, which git also takes before the revision.
func blame(c *pdk.Call) {
	readNamed(c)
	for i, file := range c.Operands {
		others := slices.Delete(slices.Clone(c.Operands), i, i+1)
		isFile := !c.Separated || i == len(c.Operands)-c.AfterDashes
		if strings.HasPrefix(file, ":") {
			file = "./" + file
		}
		mayBeRevision := !c.Separated && len(c.Operands) != 1 && isComputedRevision(file)
		if isFile && !mayBeRevision {
			readStored(c, &pdk.Contents{View: pdk.Files, Revisions: others, Pathspecs: []string{file}})
		}
	}
}

// export serves the verbs that pack up history, with every file of its first commits.
func export(c *pdk.Call) {
	contents := selected(c, pdk.Patches)
	if c.Verb == "bundle create" {
		contents = &pdk.Contents{View: pdk.Patches, Revisions: c.Operands[min(1, len(c.Operands)):]}
	}
	contents.AllRefs, contents.Merges = c.Has("--all", "--branches", "--tags", "--remotes"), pdk.EachParent
	if contents.Partial = c.Has("--branches", "--tags", "--remotes"); !c.Has("--no-data", "--anonymize") {
		readStored(c, contents)
	}
}

func checkoutIndex(c *pdk.Call) {
	if c.Has("--prefix", "--temp", "--stage") { // the copies get other names
		readStored(c, &pdk.Contents{View: pdk.Files, Pathspecs: c.Operands, Staged: true, Partial: c.Has("--stdin")})
	}
}

func showBlobs(c *pdk.Call, revisions []string) {
	if len(revisions) > 0 {
		readStored(c, &pdk.Contents{View: pdk.Blobs, Revisions: revisions})
	}
}

func requestPull(c *pdk.Call) {
	if c.Has("-p") && len(c.Operands) > 0 {
		end := "HEAD"
		if len(c.Operands) > 2 {
			end, _, _ = strings.Cut(c.Operands[2], ":")
		}
		readStored(c, &pdk.Contents{View: pdk.Changes, Revisions: []string{c.Operands[0] + "..." + end}})
	}
}

// rereadPathspecs withdraws the pathspecs where an option changes their syntax.
func rereadPathspecs(c *pdk.Call, contents *pdk.Contents) {
	_, literal := c.Getenv("GIT_LITERAL_PATHSPECS")
	hasSyntax := func(arg string) bool { return strings.HasPrefix(arg, ":") || strings.ContainsAny(arg, wildcards) }
	isSyntaxOption := func(f pdk.Flag) bool { return f.Is("--literal-pathspecs", "--glob-pathspecs", "--noglob-pathspecs") }
	if (literal || slices.ContainsFunc(c.Outer, isSyntaxOption)) && slices.ContainsFunc(c.Operands, hasSyntax) {
		contents.Revisions = append(slices.Clip(contents.Revisions), anyRevision)
		contents.Operands, contents.Pathspecs = nil, []string{wholeTree}
	}
}
