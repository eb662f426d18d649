package shell

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"cchost/host/internal/steps"
	"cchost/pdk"
)

func splitPath(name string) []string { return strings.Split(name, "/") }

func (in *interp) cd(c *builtinCall) outcome {
	options, ok := c.options("LP")
	if len(c.args) == 1 && c.args[0].count == one && pdk.MayBeOption(c.args[0].text) {
		ok = true // at worst it leads to a folder that is not known
	}
	if !ok || len(c.args) > 1 && in.dialect != bash || !c.args.exact() && len(c.args) > 1 {
		c.notUnderstood("this use of cd")
	}
	var targets []string
	switch {
	case len(c.args) == 0:
		targets = in.firstElements(in.get("HOME"))
	case c.args[0].text == "-":
		targets = in.previousDirs(c)
		in.garble()
	default:
		if targets = c.args[:1].texts(); c.args[0].count == anyNumber {
			targets = append(targets, in.firstElements(in.get("HOME"))...)
		}
	}
	// In bash the last of -L and -P counts.
	result := in.changeDir(c, targets, strings.HasSuffix(options, "P") || in.dialect == zsh && strings.Contains(options, "P"))
	if len(c.args) > 1 || !c.args.exact() {
		result.fail = in.join(result.fail, in.st)
	}
	return result
}

// previousDirs returns where "cd -" may lead. zsh remembers that itself, whatever OLDPWD says.
func (in *interp) previousDirs(c *builtinCall) []string {
	if in.dialect != zsh {
		return in.firstElements(in.get("OLDPWD"))
	}
	last := in.get(lastDir)
	if last.has(nil) {
		return append(last.texts(), in.opaque(c.site))
	}
	return last.texts()
}

// mayLoseFolders reports whether a folder that exists now could be gone by then:
// through an earlier step, or through any that runs at the same time.
func (in *interp) mayLoseFolders() bool { return in.filesChanged || in.forks > 0 }

func (in *interp) changeDir(c *builtinCall, targets []string, physical bool) outcome {
	entry, from := in.st, in.dir()
	var dirs []string
	mayFail := in.mayLoseFolders() || in.remote
	for _, target := range targets {
		if strings.HasPrefix(target, "//") {
			c.notUnderstood("a folder that starts with //, which bash keeps in $PWD")
		}
		first, _, _ := strings.Cut(target, "/")
		if pdk.MayBeOption(target) || in.dialect == zsh && strings.HasPrefix(target, "+") || in.CDPath && first != "" && first != "." && first != ".." {
			in.garble()
			dirs, mayFail = addText(dirs, in.opaque(c.site, target)), true
		}
		if pdk.MayBeOption(target) {
			continue
		}
		if in.isToolchain(target) { // cd "" stays
			dirs = addText(dirs, from)
		}
		for _, dir := range in.destinations(c, joinDir(from, target), physical) {
			dirs = addText(dirs, dir)
			mayFail = mayFail || target == "" || !pdk.Known(dir) || !in.Files.Resolve(dir).IsDir() || unix.Access(dir, unix.X_OK) != nil
		}
		// bash checks the folders on the way, even those that ".." undoes.
		mayFail = mayFail || !in.Files.Resolve(joinDir(from, target)).IsDir() || unix.Access(joinDir(from, target), unix.X_OK) != nil
	}
	in.set("OLDPWD", scalar(from))
	in.set(lastDir, scalar(from))
	in.set(cwd, in.bounded(cwd, scalar(dirs...)))
	result := outcome{ok: in.st}
	if in.st = entry; mayFail {
		result.fail = entry
	}
	return result
}

// destinations returns what PWD may be after changing to dir. A shell takes
// ".." as text first, and follows links only if that fails.
func (in *interp) destinations(c *builtinCall, dir string, physical bool) []string {
	if !pdk.Known(dir) {
		parts := splitPath(dir)
		up := slices.Index(parts, "..")
		if physical || up >= 0 && !in.isOwnFolder(parts[:up]) {
			return []string{in.opaque(c.site, dir)}
		}
		if pdk.MayBeOption(dir) {
			return []string{dir}
		}
		return []string{path.Clean(dir)}
	}
	logical := path.Clean(dir)
	if in.remote || !physical && !slices.Contains(splitPath(dir), "..") {
		return []string{logical}
	}
	resolved := in.Files.Resolve(dir)
	switch {
	case resolved.PerProcess:
		return []string{in.opaque(c.site)}
	case physical:
		return []string{resolved.Path}
	case in.Files.Resolve(logical).Path == resolved.Path:
		return []string{logical}
	}
	return []string{logical, resolved.Path}
}

// isOwnFolder reports whether the only holes in a path are names that mktemp made.
func (in *interp) isOwnFolder(parts []string) bool {
	return !slices.ContainsFunc(steps.Holes(parts...), func(h pdk.Hole) bool { return !in.Origin(h).Fresh })
}

func (in *interp) pushd(c *builtinCall) outcome {
	in.notPOSIX(c.site)
	if len(c.args) != 1 || !c.args.exact() || strings.IndexAny(c.args[0].text, "+-") == 0 || pdk.MayBeEmpty(c.args[0].text) || pdk.MayBeOption(c.args[0].text) {
		return c.notUnderstood("this use of pushd")
	}
	in.garble()
	stack := in.concat(dirStack, scalar(in.dir()), in.get(dirStack))
	result := in.changeDir(c, c.args.texts(), false)
	result.ok = result.ok.with(dirStack, variable{value: stack})
	return result
}

func (in *interp) popd(c *builtinCall) outcome {
	in.notPOSIX(c.site)
	if len(c.args) > 0 {
		return c.notUnderstood("this use of popd")
	}
	in.garble()
	stacks := in.get(dirStack)
	return in.branches(len(stacks), func(i int) outcome {
		stack := stacks[i]
		if len(stack) == 0 {
			return outcome{fail: in.st}
		}
		result := in.changeDir(c, stack[:1].texts(), false)
		if stack[0].count == one {
			stack = stack[1:]
		}
		popped := variable{value: value{stack}}
		// zsh drops the entry even if it cannot go there.
		return outcome{result.ok.with(dirStack, popped), in.join(result.fail, result.fail.with(dirStack, popped))}
	})
}

func (in *interp) pwd(c *builtinCall) outcome {
	options, ok := c.options("LP")
	dir := in.dir()
	if strings.Contains(options, "P") && pdk.Known(dir) && !in.remote {
		dir = in.Files.Resolve(dir).Path
	} else if options != "" {
		ok = false
	}
	if !ok || len(c.args) > 0 || strings.Contains(options, "L") {
		return c.printsAnything()
	}
	in.print(dir + "\n")
	return outcome{ok: in.st}
}
