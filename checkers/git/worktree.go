package main

import "cchost/pdk"

func add(c *pdk.Call) {
	showHunks(c)
	switch {
	case c.Has("--dry-run") && !c.Has("--patch", "--interactive", "--edit"):
		onlyLists(c)
	case c.Has("--force"):
		// Once an ignored secret is staged, any diff shows it.
		roots, include := reach(included(c.Operands))
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: roots, Tree: &pdk.Filter{Include: include}, AsData: true})
	}
}

func discard(c *pdk.Call, paths []string) pdk.Effect {
	e := change(c, "discard", pdk.High, "discards uncommitted changes")
	if len(paths) > 0 {
		e.Phrase, e.Paths = e.Phrase+" to", paths
	}
	e.Hint = "Save them first with `git stash`."
	return e
}

func checkout(c *pdk.Call) {
	showHunks(c)
	before, after := splitAtDashes(c)
	switch {
	case len(after) > 0:
		c.Add(discard(c, after))
	case c.Has("--ours", "--theirs", "--patch", "--pathspec-from-file"):
		c.Add(discard(c, before))
	case len(before) > 1:
		c.Add(discard(c, before[1:]))
	case len(before) == 0 || c.Separated || c.Has("-b", "-B", "--orphan", "--detach", "--track"):
	case before[0] == "-" || isComputedRevision(before[0]):
	default:
		// One operand is a branch or a file, and a pattern can only be files.
		e := discard(c, before)
		if spec := parsePathspec(before[0]); !spec.magic && !spec.isPattern() {
			e.When = &pdk.Condition{Test: pdk.Exists, Arg: before[0]}
		}
		c.Add(e)
	}
}

func restore(c *pdk.Call) {
	showHunks(c)
	if c.Has("--worktree") || !c.Has("--staged") {
		c.Add(discard(c, c.Operands))
	}
}

func rm(c *pdk.Call) {
	switch {
	case c.Has("--dry-run") && c.Understood():
		onlyLists(c)
	case c.Has("--cached") && c.Understood():
		replaceOwn(c, change(c, "cached", pdk.Low, "stops tracking files"))
	case c.Has("--force"):
		e := change(c, "force", pdk.High, "deletes files along with their uncommitted changes")
		e.Hint = "Without --force, git keeps a file that has any."
		c.Add(e)
	}
}

func mv(c *pdk.Call) {
	if c.Has("--dry-run") && !c.Has("--force") {
		onlyLists(c)
	} else if last := len(c.Operands) - 1; last > 0 {
		c.Add(pdk.Effect{Kind: pdk.Write, How: pdk.Move, From: c.Operands[:last], Paths: c.Operands[last:]})
	}
}

func apply(c *pdk.Call) {
	if len(c.Operands) == 0 {
		c.Add(pdk.Effect{Kind: pdk.Read, AsData: true})
	}
	// --reject and --3way can write even beside --check.
	if c.Has("--check", "--stat", "--numstat", "--summary") && !c.Has("--apply", "--reject", "--3way") {
		onlyLists(c)
	}
}

func readTree(c *pdk.Call) {
	if c.Has("--reset") && c.Has("-u") {
		c.Add(discard(c, nil))
	}
}

func submoduleForeach(c *pdk.Call) {
	command := &pdk.Command{Args: c.Operands, Dir: pdk.Any}
	switch len(c.Operands) {
	case 0:
		return
	case 1:
		command.Args, command.Shell, command.Script = nil, "sh", c.Operands[0]
	}
	c.Add(pdk.Effect{Kind: pdk.Run, Command: command})
}

func addWorktree(c *pdk.Call) {
	for i := range c.Effects {
		if e := &c.Effects[i]; e.Kind == pdk.Write {
			e.How = pdk.Checkout
		}
	}
}

func forEachRepository(c *pdk.Call) {
	c.Add(pdk.Effect{Kind: pdk.Run, Command: &pdk.Command{Args: append([]string{"git"}, c.Operands...), Dir: pdk.Any}})
}
