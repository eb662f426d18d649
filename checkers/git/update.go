package main

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// declareUpdate tells the host what the call does to the repository, where that is less than anything.
func declareUpdate(c *pdk.Call) {
	at := slices.IndexFunc(c.Effects, func(e pdk.Effect) bool { return e.Kind == pdk.Repository })
	if at < 0 || !c.Understood() {
		return
	}
	if update := updateOf(c); update != nil {
		c.Effects[at].Git = &pdk.Git{Update: update}
	}
}

func updateOf(c *pdk.Call) *pdk.Update {
	switch c.Verb {
	case "add":
		return &pdk.Update{Stages: stagedPaths(c, true), StagesNew: !c.Has("--update"), Unstores: c.Has("--intent-to-add")}
	case "commit":
		return &pdk.Update{Stages: stagedPaths(c, c.Has("--all", "--patch", "--interactive")), Commits: true, Moves: c.Has("--amend")}
	case "stash", "stash push", "stash create":
		return &pdk.Update{Stages: []string{wholeTree}, StagesNew: c.Has("--include-untracked", "--all"), Commits: true}
	case "checkout", "switch":
		return switched(c)
	case "branch":
		if c.Has("--move", "-M", "--set-upstream-to", "--unset-upstream") {
			return nil
		}
		return &pdk.Update{Moves: len(c.Operands) > 1 || c.Has("--force", "-C", "--delete", "-D")}
	case "tag":
		return &pdk.Update{Moves: len(c.Operands) > 1 || c.Has("--force", "--delete")}
	case "rebase":
		update := &pdk.Update{Commits: true, Moves: true}
		if len(c.Operands) > 1 || c.Has("--root") && len(c.Operands) > 0 {
			update.Branch = c.Operands[len(c.Operands)-1]
		} else if c.Has("--continue", "--abort", "--skip") {
			update.Branch = pdk.Name
		}
		return update
	case "fetch", "remote update", "remote prune", "restore", "mv", "stash drop", "worktree add", "lfs fetch", "lfs pull":
		return &pdk.Update{Moves: true, Unstores: c.Has("--staged")}
	case "rm", "stash pop":
		return &pdk.Update{Moves: true, Unstores: true}
	case "pull", "merge", "reset", "cherry-pick", "revert", "am", "apply":
		if c.Has("--set-upstream") {
			return nil
		}
		return &pdk.Update{Commits: true, Moves: true, Unstores: c.Verb == "reset" || c.Verb == "apply" || c.Has("--autostash")}
	case "merge-tree", "worktree prune", "worktree lock", "worktree remove", "notes add", "clean", "gc":
		return &pdk.Update{}
	}
	return nil
}

func stagedPaths(c *pdk.Call, allByDefault bool) []string {
	switch {
	case c.Has("--pathspec-from-file"):
		return []string{pdk.Any}
	case len(c.Operands) == 0 && allByDefault:
		return []string{wholeTree}
	}
	return c.Operands
}

// switched reads a checkout or a switch.
func switched(c *pdk.Call) *pdk.Update {
	before, after := splitAtDashes(c)
	created := c.Value("-b", "-B", "--create", "--force-create", "--orphan")
	namesEarlierBranch := len(before) > 0 && (before[0] == "-" || strings.Contains(before[0], "@"))
	switch {
	case c.Has("--track") && created == "", namesEarlierBranch:
		return nil
	case created != "":
		return &pdk.Update{Branch: created, Moves: len(c.Operands) > 0 || c.Has("-B", "--force-create", "--orphan")}
	case c.Verb == "switch" && len(c.Operands) > 0 && !c.Has("--detach"):
		return &pdk.Update{Branch: c.Operands[0], Moves: true}
	case len(before) != 1, len(after) > 0, c.Has("--patch", "--detach", "--pathspec-from-file"), before[0] == "HEAD", !hasRevisionSyntax(before[0]):
		return &pdk.Update{Moves: true}
	}
	return &pdk.Update{Branch: before[0], Moves: true}
}
