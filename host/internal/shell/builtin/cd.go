package builtin

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/shell/files"
	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

func (c *call) cd() state.Outcome {
	options, ok := c.options("LP")
	if len(c.args) == 1 && c.args[0].Count == value.One && pdk.MayBeOption(c.args[0].Text) {
		ok = true // at worst it leads to a folder that is not known
	}
	extraIsError := c.Scope.IsBash() && c.args.Exact()
	if !ok || len(c.args) > 1 && !extraIsError {
		c.notUnderstood("this use of cd")
	}
	var targets []string
	switch {
	case len(c.args) == 0:
		targets = c.State.Get("HOME").FirstElements()
	case c.args[0].Text == "-":
		targets = c.previousDirs()
		c.Scope.Stdout.MarkIncomplete()
	default:
		if targets = c.args[:1].Texts(); c.args[0].Count == value.AnyNumber {
			targets = append(targets, c.State.Get("HOME").FirstElements()...)
		}
	}
	// In bash the last of -L and -P counts.
	result := c.changeDir(targets, strings.HasSuffix(options, "P") || c.Scope.IsZsh() && strings.Contains(options, "P"))
	if len(c.args) > 1 || !c.args.Exact() {
		result.Fail = c.State.Join(result.Fail, c.State.Current)
	}
	return result
}

// previousDirs returns where "cd -" may lead. zsh remembers that itself, whatever OLDPWD says.
func (c *call) previousDirs() []string {
	if !c.Scope.IsZsh() {
		return c.State.Get("OLDPWD").FirstElements()
	}
	last := c.State.Get(state.LastDirKey)
	if last.MayBeUnset() {
		return append(last.Texts(), c.Holes.AnyText(c.site))
	}
	return last.Texts()
}

func (c *call) changeDir(targets []string, physical bool) state.Outcome {
	entry, from := c.State.Current, c.State.Dir()
	var dirs []string
	mayFail := c.State.MayLoseFolders() || c.Scope.Remote
	for _, target := range targets {
		if strings.HasPrefix(target, "//") {
			c.notUnderstood("a folder that starts with //, which bash keeps in $PWD")
		}
		if c.mayLeadElsewhere(target) {
			c.Scope.Stdout.MarkIncomplete()
			dirs, mayFail = value.AddTexts(dirs, c.Holes.AnyText(c.site, target)), true
		}
		if pdk.MayBeOption(target) {
			continue
		}
		if c.Holes.IsToolchain(target) { // cd "" stays
			dirs = value.AddTexts(dirs, from)
		}
		for _, dir := range c.destinations(files.Join(from, target), physical) {
			dirs = value.AddTexts(dirs, dir)
			mayFail = mayFail || !pdk.Known(dir) || !c.Files.Disk.CanEnter(dir)
		}
		// bash checks the folders on the way, even those that ".." undoes.
		mayFail = mayFail || target == "" || !c.Files.Disk.CanEnter(files.Join(from, target))
	}
	c.State.Set("OLDPWD", value.Scalar(from))
	c.State.Set(state.LastDirKey, value.Scalar(from))
	c.State.Set(state.DirKey, c.Holes.Bound(state.DirKey, value.Scalar(dirs...)))
	result := state.Outcome{OK: c.State.Current}
	if c.State.Current = entry; mayFail && !c.State.Following {
		result.Fail = entry
	}
	return result
}

// mayLeadElsewhere reports whether a target may be an option, an entry of zsh's stack, or a name that is found in CDPATH.
func (c *call) mayLeadElsewhere(target string) bool {
	first, _, _ := strings.Cut(target, "/")
	searched := c.State.Start.CDPath && !slices.Contains([]string{"", ".", ".."}, first)
	inStack := c.Scope.IsZsh() && strings.HasPrefix(target, "+")
	return searched || inStack || pdk.MayBeOption(target)
}

// destinations returns what PWD may be after changing to dir. A shell takes
// ".." as text first, and follows links only if that fails.
func (c *call) destinations(dir string, physical bool) []string {
	if !pdk.Known(dir) {
		parts := strings.Split(dir, "/")
		up := slices.Index(parts, "..")
		if physical || up >= 0 && !c.isOwnFolder(parts[:up]) {
			return []string{c.Holes.AnyText(c.site, dir)}
		}
		if pdk.MayBeOption(dir) {
			return []string{dir}
		}
		return []string{path.Clean(dir)}
	}
	logical := path.Clean(dir)
	if c.Scope.Remote || !physical && !slices.Contains(strings.Split(dir, "/"), "..") {
		return []string{logical}
	}
	resolved := c.Files.Disk.Resolve(dir)
	switch {
	case resolved.PerProcess:
		return []string{c.Holes.AnyText(c.site)}
	case physical:
		return []string{resolved.Path}
	case c.Files.Disk.Resolve(logical).Path == resolved.Path:
		return []string{logical}
	}
	return []string{logical, resolved.Path}
}

// isOwnFolder reports whether the only holes in a path are names that mktemp made.
func (r *Runner) isOwnFolder(parts []string) bool {
	return !slices.ContainsFunc(steps.Holes(parts...), func(h pdk.Hole) bool { return !r.Holes.Origin(h).Fresh })
}

func (c *call) pushd() state.Outcome {
	c.Record.NotPOSIX(c.site)
	if dir, ok := c.args.Single(); !ok || !isPlainFolder(dir) {
		return c.notUnderstood("this use of pushd")
	}
	c.Scope.Stdout.MarkIncomplete()
	stack := c.Holes.Concat(state.DirStackKey, value.Scalar(c.State.Dir()), c.State.Get(state.DirStackKey))
	result := c.changeDir(c.args.Texts(), false)
	result.OK = result.OK.With(state.DirStackKey, state.Variable{Value: stack})
	return result
}

func isPlainFolder(dir string) bool {
	return !match.AnyPrefix(dir, "+", "-") && !pdk.MayBeEmpty(dir) && !pdk.MayBeOption(dir)
}

func (c *call) popd() state.Outcome {
	c.Record.NotPOSIX(c.site)
	if len(c.args) > 0 {
		return c.notUnderstood("this use of popd")
	}
	c.Scope.Stdout.MarkIncomplete()
	stacks := c.State.Get(state.DirStackKey)
	return c.State.Branches(len(stacks), func(i int) state.Outcome {
		stack := stacks[i]
		if len(stack) == 0 {
			return state.Outcome{Fail: c.State.Current}
		}
		result := c.changeDir(stack[:1].Texts(), false)
		if stack[0].Count == value.One {
			stack = stack[1:]
		}
		popped := state.Variable{Value: value.Set{stack}}
		// zsh drops the entry even if it cannot go there.
		return state.Outcome{OK: result.OK.With(state.DirStackKey, popped), Fail: c.State.Join(result.Fail, result.Fail.With(state.DirStackKey, popped))}
	})
}

func (c *call) pwd() state.Outcome {
	options, ok := c.options("LP")
	dir := c.State.Dir()
	if strings.Contains(options, "P") && pdk.Known(dir) && !c.Scope.Remote {
		dir = c.Files.Disk.Resolve(dir).Path
	} else if options != "" {
		ok = false
	}
	if !ok || len(c.args) > 0 || strings.Contains(options, "L") {
		return c.printsAnything()
	}
	c.State.Print(dir + "\n")
	return state.Outcome{OK: c.State.Current}
}
