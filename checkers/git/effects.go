package main

import (
	"slices"

	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// isOwn reports whether e is the change that the spec declares for the verb itself.
func isOwn(c *pdk.Call, e pdk.Effect) bool {
	switch e.Kind {
	case pdk.Repository, pdk.Service, pdk.Secret:
		return e.ID == c.ID()
	}
	return false
}

// replaceOwn puts e in the place of the verb's own change. The spec declares
// the change, so that a form which the code overlooks is not taken for a read.
func replaceOwn(c *pdk.Call, e pdk.Effect) {
	c.Effects = slices.DeleteFunc(c.Effects, func(e pdk.Effect) bool { return isOwn(c, e) })
	c.Add(e)
}

// onlyLists says that this form of a changing verb changes nothing.
func onlyLists(c *pdk.Call) {
	replaceOwn(c, pdk.Effect{Kind: pdk.List, ID: c.ID("list")})
}

// change returns a change to the repository whose id extends the verb's.
func change(c *pdk.Call, id string, danger pdk.Danger, phrase string) pdk.Effect {
	return pdk.Effect{Kind: pdk.Repository, ID: c.ID(id), Danger: danger, Phrase: phrase}
}

// setUp returns a change that is no task, though it loses nothing.
func setUp(c *pdk.Call, id, phrase string) pdk.Effect {
	e := change(c, id, pdk.Medium, phrase)
	e.Replay = pdk.Safe
	return e
}

// runScript has the host judge shell text that git would run, so that a danger in it is seen.
func runScript(c *pdk.Call, script string) {
	report.Run(c, pdk.Command{Shell: "sh", Script: script})
}

// runGit has the host judge the operands as arguments of git, after the given ones.
func runGit(c *pdk.Call, first ...string) {
	report.Run(c, pdk.Command{Args: slices.Concat([]string{"git"}, first, c.Operands)})
}
