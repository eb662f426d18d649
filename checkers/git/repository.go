package main

import (
	"path"
	"slices"

	"cchost/pdk"
)

// openRepository accounts for which repository git obeys: its configuration can
// name programs that even `git status` runs.
func openRepository(c *pdk.Call) {
	if c.Verb == "version" || c.Verb == "" && !c.Has("--help") {
		return
	}
	gitDir, hasGitDir := location(c, "--git-dir", "GIT_DIR")
	workTree, hasWorkTree := location(c, "--work-tree", "GIT_WORK_TREE")
	for _, e := range c.Effects {
		if e.Git == nil {
			continue
		}
		if e.Git.GitDir, e.Git.WorkTree = gitDir, workTree; e.Git.Contents != nil {
			rereadPathspecs(c, e.Git.Contents)
		}
	}
	if hasGitDir || hasWorkTree {
		relocate(c)
	}
	if hasWorkTree {
		readAlsoUnder(c, workTree)
	}
	if !hasGitDir {
		obey(c, ".", true)
		return
	}
	// The host finds a repository as git does, from a folder of its work tree.
	// It would miss one that is not named .git.
	folder, name := path.Split(trimSlashes(gitDir))
	if name != ".git" {
		obey(c, gitDir, false)
		readAlsoUnder(c, gitDir)
		return
	}
	obey(c, pdk.Join(".", folder), true)
	readAlsoUnder(c, pdk.Join(".", folder))
}

// location returns the folder that an option, or else a variable, names.
func location(c *pdk.Call, option, variable string) (string, bool) {
	if values := globalValues(c, option); len(values) > 0 {
		return values[len(values)-1], true
	}
	return c.Getenv(variable)
}

func obey(c *pdk.Call, folder string, onlyIfForeign bool) {
	e := pdk.Effect{
		Kind: pdk.Exec, ID: c.Request.Program + ".foreign-repository", Paths: []string{folder},
		Phrase: "obeys a configuration that can run code, in the repository at",
	}
	if onlyIfForeign {
		e.When = &pdk.Condition{Test: pdk.ForeignRepository, Arg: folder}
		doubtOtherRemotes(c, folder)
	} else { // with a path in the project it would pass for the project's own script
		e.Paths, e.Data, e.Phrase = nil, []string{folder}, e.Phrase+" "+folder
	}
	c.Add(e)
}

// doubtOtherRemotes covers a query from another repository than the project's, whose remotes can be any host.
func doubtOtherRemotes(c *pdk.Call, folder string) {
	staysLocal := c.Has("--get-url") || c.Verb == "remote show" && c.Has("-n")
	if c.Does(pdk.Query) && !staysLocal {
		c.Add(pdk.Effect{
			Kind: pdk.Fetch, ID: c.ID("url"), Phrase: "contacts a host that another repository than the project's names",
			When: &pdk.Condition{Test: pdk.OtherRepository, Arg: folder},
		})
	}
}

// relocate withdraws what holds only for the repository that git finds by itself.
func relocate(c *pdk.Call) {
	if c.Prints != nil && c.Prints.Kind != pdk.Line {
		c.Prints = nil
	}
	// A repository that is not there makes `git diff` compare plain folders.
	for i := range c.Effects {
		if e := &c.Effects[i]; e.When != nil && e.When.Not {
			e.When = nil
		}
	}
	if c.Does(pdk.Repository) {
		c.Add(setUp(c, "relocated", "changes a repository or work tree of its choice"))
	}
}

// readAlsoUnder repeats each read with folder as the start of its relative paths.
func readAlsoUnder(c *pdk.Call, folder string) {
	for _, e := range slices.Clone(c.Effects) {
		if e.Kind != pdk.Read || len(e.Paths) == 0 {
			continue
		}
		e.Paths = slices.Clone(e.Paths)
		if e.Git != nil {
			e.Git = &pdk.Git{} // the first effect has what is stored
		}
		for i, name := range e.Paths {
			e.Paths[i] = pdk.Join(folder, name)
		}
		c.Add(e)
	}
}
