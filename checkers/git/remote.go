package main

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
	"cchost/pdk/gitname"
)

// isNamedRemote reports whether arg is a name such as "origin", or "." for the
// repository itself, rather than an address that the command picks.
func isNamedRemote(arg string) bool {
	mayBeAddress := !pdk.Within(arg, pdk.PlainWord) || strings.ContainsAny(arg, ":/~") || strings.HasPrefix(arg, ".")
	return arg == "." || !mayBeAddress
}

// contact reports an effect of the given kind unless remote is a named one.
func contact(c *pdk.Call, kind pdk.Kind, remote string) {
	if isNamedRemote(remote) {
		return
	}
	c.Add(pdk.Effect{Kind: kind, ID: c.ID("url"), Data: []string{remote}})
	runHelper(c, remote)
}

var builtInSchemes = []string{"https", "http", "ssh", "git", "file"}

// runHelper covers addresses such as "ext::sh -c ...", which name a program.
func runHelper(c *pdk.Call, address string) {
	scheme, rest, _ := strings.Cut(address, ":")
	if strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "//") && !slices.Contains(builtInSchemes, scheme) {
		c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("helper"), Phrase: "runs the helper program that the address names", Data: []string{address}})
	}
}

func contactAll(c *pdk.Call) {
	for _, remote := range c.Operands {
		contact(c, pdk.Fetch, remote)
	}
}

func showAddresses(c *pdk.Call, remotes []string) {
	showSettings(c, &pdk.Settings{Addresses: true, Remotes: remotes, Includes: true})
}

// isVerbose also finds the -v of `git remote -v show`.
func isVerbose(c *pdk.Call) bool {
	return c.Has("--verbose") || slices.ContainsFunc(c.Outer, func(f pdk.Flag) bool { return f.Is("--verbose") })
}

func listRemotes(c *pdk.Call) {
	if isVerbose(c) {
		showAddresses(c, nil)
	}
}

func showRemotes(c *pdk.Call) {
	if contactAll(c); len(c.Operands) > 0 {
		showAddresses(c, c.Operands)
	} else {
		listRemotes(c)
	}
}

// lsRemote prints the address of the remote that it picks by itself.
func lsRemote(c *pdk.Call) {
	remotes := c.Operands[:min(1, len(c.Operands))]
	if len(remotes) > 0 {
		contact(c, pdk.Fetch, remotes[0])
	}
	if c.Has("--get-url") || len(remotes) == 0 && !c.Has("--quiet") {
		showAddresses(c, remotes)
	}
}

func lfsLocks(c *pdk.Call) {
	for _, remote := range c.Values("--remote") {
		contact(c, pdk.Fetch, remote)
	}
}

func fetch(c *pdk.Call) {
	count := min(1, len(c.Operands))
	if c.Has("--multiple") {
		count = len(c.Operands)
	}
	for _, remote := range c.Operands[:count] {
		contact(c, pdk.Fetch, remote)
		if !isNamedRemote(remote) {
			c.Add(setUp(c, "url", "takes commits from an address that is not a configured remote"))
		}
	}
	for _, refspec := range c.Operands[count:] {
		_, target, _ := strings.Cut(refspec, ":")
		isLocal := target != "" && !strings.HasPrefix(target, "refs/remotes/") || !pdk.Within(refspec, pdk.RefName)
		if isLocal && (c.Has("--force", "--prune") || strings.HasPrefix(refspec, "+")) {
			c.Add(change(c, "force", pdk.Medium, "overwrites or deletes local branches or tags"))
		}
	}
}

func push(c *pdk.Call) {
	declarePush(c)
	for _, remote := range slices.Concat(c.Values("--repo"), c.Operands[:min(1, len(c.Operands))]) {
		contact(c, pdk.Send, remote)
	}
	forces := func(refspec string) bool { return strings.HasPrefix(refspec, "+") }
	// A colon alone means every branch that both sides have.
	deletes := func(refspec string) bool { return len(refspec) > 1 && refspec[0] == ':' }
	if c.Has("--force", "--force-with-lease", "--mirror") || slices.ContainsFunc(c.Operands, forces) {
		c.Add(pdk.Effect{
			Kind: pdk.Service, ID: "git.push.force", Danger: pdk.High,
			Phrase: "overwrites remote history", Hint: "Push to a new branch, or merge and push without force.",
		})
	}
	if c.Has("--delete", "--prune") || slices.ContainsFunc(c.Operands, deletes) {
		c.Add(pdk.Effect{Kind: pdk.Service, ID: "git.push.delete", Danger: pdk.High, Phrase: "deletes remote branches or tags"})
	}
}

// declarePush has the host work out which branches of which remote are updated.
func declarePush(c *pdk.Call) {
	at := slices.IndexFunc(c.Effects, func(e pdk.Effect) bool { return e.Kind == pdk.Service })
	if at < 0 || c.Verb == "lfs push" {
		return
	}
	p := &pdk.Push{Words: []string{"git", "push"}, Remote: c.Value("--repo")}
	for _, f := range c.Flags {
		isSwitch := f.Value() == "" || f.Is("--force-with-lease")
		if name := f.Names[len(f.Names)-1]; isSwitch && c.Verb != "subtree push" && !f.Is("--repo", "--remote") {
			p.Words = append(p.Words, name)
		}
	}
	if len(c.Operands) > 0 {
		p.Remote, p.Refspecs = c.Operands[0], slices.Clone(c.Operands[1:])
	}
	for i, refspec := range p.Refspecs {
		if c.Has("--delete") {
			p.Refspecs[i] = ":" + refspec
		}
	}
	switch {
	case c.Has("--mirror"):
		p.Refspecs = append(p.Refspecs, "+refs/*:refs/*", ":"+pdk.Name)
	case c.Has("--all"):
		p.Refspecs = append(p.Refspecs, "refs/heads/*:refs/heads/*")
	case c.Verb == "send-pack" && len(p.Refspecs) == 0:
		p.Refspecs = []string{":"}
	}
	if c.Has("--tags") {
		p.Refspecs = append(p.Refspecs, "refs/tags/*:refs/tags/*")
	}
	if c.Has("--prune") { // it deletes what only the remote has
		p.Refspecs = append(p.Refspecs, ":"+pdk.Name)
	}
	c.Effects[at].Git = &pdk.Git{Push: p}
	isSteered := !c.Understood() || slices.ContainsFunc(globalValues(c, "-c"), steersPush) || len(globalValues(c, "--config-env")) > 0
	if isSteered {
		c.Equivalents = append(c.Equivalents, slices.Concat(p.Words, []string{pdk.Name, pdk.Name}))
	}
	// The host adds to these the branches that it works out.
	targets := []pdk.Target{}
	if pushesSubmodules := c.Has("--recurse-submodules") && !is.OneOf(c.Value("--recurse-submodules"), "no check"); isSteered || pushesSubmodules {
		targets = append(targets, pdk.Target{Kind: pdk.BranchTarget, Name: pdk.Any})
	}
	if c.Has("--tags", "--follow-tags") {
		targets = append(targets, pdk.Target{Kind: pdk.BranchTarget, Name: gitname.AllTags})
	}
	c.Effects[at].Targets = targets
}

func steersPush(setting string) bool {
	name, _, _ := strings.Cut(setting, "=")
	return !pdk.Known(name) || parseKey(name).in([]string{"push.", "remote.", "branch.", "url.", "include.", "includeif."})
}

func clone(c *pdk.Call) {
	if len(c.Operands) > 0 {
		runHelper(c, c.Operands[0])
	}
	for _, setting := range c.Values("--config") {
		applySetting(c, setting)
	}
}
