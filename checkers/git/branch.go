package main

import (
	"slices"

	"cchost/pdk"
)

// movingVerbs move the current branch. The host itself works out the branches of a push.
var movingVerbs = []string{"commit", "merge", "rebase", "cherry-pick", "revert", "am", "pull", "reset"}

// nameBranch names the branch that the call moves.
func nameBranch(c *pdk.Call) {
	if !slices.Contains(movingVerbs, c.Verb) || !c.Does(pdk.Repository) {
		return
	}
	_, hasGitDir := c.Getenv("GIT_DIR")
	if hasGitDir || len(globalValues(c, "--git-dir")) > 0 || !c.Understood() {
		c.Target(pdk.BranchTarget, pdk.Any)
	} else if update := updateOf(c); update != nil && update.Branch != "" {
		c.Target(pdk.BranchTarget, update.Branch)
	} else if answer := c.Ask(pdk.Question{Topic: pdk.CurrentBranch}); answer.Status != pdk.Absent {
		c.Target(pdk.BranchTarget, answer.Text)
	}
}
