package main

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// declareDiscard tells the host what the call throws away, so that it can look whether that is anything.
func declareDiscard(c *pdk.Call) {
	if !c.Understood() || !hasPlainSettings(c) || c.Has("--recurse-submodules", "--pathspec-from-file") {
		return
	}
	for i := range c.Effects {
		e := &c.Effects[i]
		if e.Kind != pdk.Repository {
			continue
		}
		if discard := discardOf(c, strings.TrimPrefix(e.ID, c.Request.Program+".")); discard != nil {
			if e.Git == nil {
				e.Git = &pdk.Git{}
			}
			e.Git.Discard = discard
		}
	}
}

// hasPlainSettings reports whether nothing outside the verb changes how git reads pathspecs and ignores files.
func hasPlainSettings(c *pdk.Call) bool {
	isPlain := func(flag pdk.Flag) bool {
		return slices.Contains(flag.Names, "-C") || slices.Contains(flag.Names, "--no-pager")
	}
	return len(c.Request.Env) == 0 && !slices.ContainsFunc(c.Outer, func(flag pdk.Flag) bool { return !isPlain(flag) })
}

// discardOf takes an effect's id without the program's name.
func discardOf(c *pdk.Call, id string) *pdk.Discard {
	before, after := splitAtDashes(c)
	switch id {
	case "restore.discard":
		discard := &pdk.Discard{What: pdk.Edits, Names: c.Operands, Source: c.Value("--source"), Staged: c.Has("--staged")}
		if discard.Staged && discard.Source == "" {
			discard.Source = "HEAD"
		}
		return discard
	case "checkout.discard":
		discard := &pdk.Discard{What: pdk.Edits, Names: c.Operands}
		mayNameSource := len(before) > 1 || len(before) == 1 && c.Separated
		if mayNameSource && !c.Has("--ours", "--theirs") {
			discard.Source, discard.Staged = before[0], true
		}
		if len(after) > 0 {
			discard.Names = after
		} else if c.Has("--patch") {
			return nil
		}
		return discard
	case "checkout.force", "switch.force", "reset.hard":
		if len(c.Operands) > 1 || len(after) > 0 || c.Has("--orphan", "--track") {
			return nil
		}
		return &pdk.Discard{What: pdk.Edits, Source: append(before, "HEAD")[0], Staged: true, Resets: c.Verb == "reset"}
	case "rm", "rm.force":
		return &pdk.Discard{What: pdk.Edits, Names: c.Operands, Source: "HEAD", Staged: true, Removes: true}
	case "clean":
		if c.Has("--exclude") { // it can also bring back what is ignored
			return nil
		}
		return &pdk.Discard{What: pdk.NewFiles, Names: c.Operands, Ignored: c.Has("-x", "-X")}
	case "apply":
		if c.Has("--reverse") && !c.Has("--cached") {
			return &pdk.Discard{What: pdk.PipedDiff}
		}
	case "branch.delete.force":
		if !c.Has("--remotes", "--all") {
			return &pdk.Discard{What: pdk.Branches, Names: c.Operands}
		}
	case "stash.drop":
		return &pdk.Discard{What: pdk.Stashes, Names: []string{stashNamed(c.Operands)}}
	case "stash.clear":
		return &pdk.Discard{What: pdk.Stashes}
	case "worktree.remove", "worktree.remove.force":
		return &pdk.Discard{What: pdk.WorkTree, Names: c.Operands}
	case c.Verb:
		return discardInPassing(c)
	}
	return nil
}

// discardInPassing is for the verbs that spare uncommitted changes, but not everything else.
func discardInPassing(c *pdk.Call) *pdk.Discard {
	revisions, paths := splitAtDashes(c)
	merges := slices.Contains([]string{"merge", "cherry-pick", "revert", "rebase"}, c.Verb)
	switches := c.Verb == "switch" || c.Verb == "checkout" && len(revisions) == 1 || c.Verb == "reset" && c.Has("--keep")
	switch {
	case merges && c.Has("--abort", "--skip"):
		return &pdk.Discard{What: pdk.Resolutions}
	case (merges || switches) && len(revisions) > 0 && len(paths) == 0:
		return &pdk.Discard{What: pdk.IgnoredFiles, Names: revisions, Staged: switches}
	}
	return nil
}

// stashNamed minds that a bare number counts stashes.
func stashNamed(operands []string) string {
	switch {
	case len(operands) == 0:
		return "refs/stash"
	case strings.Trim(operands[0], "0123456789") == "":
		return "refs/stash@{" + operands[0] + "}"
	}
	return operands[0]
}
