package analysis

import (
	"path"
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
	"cchost/pdk/taskname"
)

// This file guesses from its name what a function of another library does. No guess earns an allow.

// ends returns the first and the last part of a dotted name.
func ends(name string) (module, method string) {
	module, _, _ = strings.Cut(name, ".")
	return module, name[strings.LastIndexByte(name, '.')+1:]
}

// callForeign is for a function that is known only by its dotted name. Its result is known as that name with "()".
func (a *analyzer) callForeign(name string, c *call) value {
	a.unproved(name)
	module, method := ends(name)
	if module == "argparse" && !a.declareOption(method, c) {
		return nil
	}
	a.findRequests(name, c)
	a.findServiceCalls(name)
	if !a.isScript {
		a.findFiles(module, method, c)
		a.findHiddenFiles(name, c)
		a.findGit(name, c)
	}
	if method == "system" && module == "ctypes" {
		a.runShell(&call{positional: c.positional, params: []string{"command"}})
	}
	if isOwn := module == inMemory || module == "sqlite3" && a.isScript; !isOwn {
		a.findStatements(method, c)
	}
	if c.forAll(a.escape); len(name) > maxNameLength {
		return data
	}
	return named(name + "()")
}

// findFiles looks for a path that is given to a function such as read_csv or savefig.
func (a *analyzer) findFiles(module, method string, c *call) {
	words := taskname.Split(method)
	isArchived := (module == "tarfile" || module == "zipfile") && words.StartsWith("add write")
	isExported := words.StartsWith("to write") && (module == "xml" || words.Has("csv excel html json parquet pickle"))
	var effect pdk.Effect
	switch {
	case words.Has("dotenv"): // it loads the secrets that the program needs
		return
	case isArchived, words.StartsWith("genfromtxt imread load loadtxt open read"):
		effect = reading
	case isExported, words.StartsWith("extractall imwrite save savefig savetxt savez"):
		effect = writing
	default:
		return
	}
	for _, x := range a.oneOrMany(c.at(0)) {
		if x.sort == pathSort || x.sort == textSort && looksLikePath(x.text) {
			a.touch(effect, x.text)
		}
	}
}

// findHiddenFiles takes a library to read any hidden file that it is given, unless that is to load the program's own settings.
func (a *analyzer) findHiddenFiles(name string, c *call) {
	if module, _ := ends(name); strings.Contains(name, "dotenv") || modules[module] {
		return
	}
	given := slices.Concat(c.positional...)
	for _, k := range c.keywords {
		if !strings.Contains(k.name, "env") {
			given = append(given, k.value...)
		}
	}
	for _, x := range given {
		_, rest := cutRoot(x.text)
		isName := x.sort == pathSort || x.sort == textSort && is.MadeOf(rest, "._-/")
		if isName && pdk.Known(rest) && strings.Contains("/"+path.Clean(rest), "/.") && strings.Trim(rest, "./") != "" {
			a.touch(reading, x.text)
		}
	}
}

// findGit judges GitPython's repo.git.push("-f") as the command that it runs, and takes any other push for one.
func (a *analyzer) findGit(name string, c *call) {
	switch module, method := ends(name); {
	case module != "git":
	case strings.HasSuffix(name, ".git."+method):
		words := slices.Concat([]value{text("git"), text(strings.ReplaceAll(method, "_", "-"))}, c.positional)
		for _, k := range c.keywords {
			flag := "--" + strings.ReplaceAll(k.name, "_", "-")
			if len(k.name) == 1 {
				flag = flag[1:]
			}
			words = append(words, text(flag))
		}
		a.runWords(c, words)
	case method == "push":
		a.runWords(c, []value{text("git"), text("push")})
	}
}

func looksLikePath(s string) bool {
	return strings.ContainsAny(s, "./") && !strings.ContainsAny(s, " \n:")
}

// services holds the client libraries of clouds, clusters and databases without SQL.
var services = strings.Fields(`azure boto3 docker elasticsearch firebase_admin github gitlab google.cloud kubernetes pymongo redis
	slack_sdk stripe supabase`)

func isService(name string) bool {
	return slices.ContainsFunc(services, func(module string) bool { return strings.HasPrefix(name, module+".") })
}

// findServiceCalls looks for a call that changes or destroys what a service holds.
func (a *analyzer) findServiceCalls(name string) {
	_, method := ends(name)
	words := taskname.Split(method)
	isOfModel := strings.Contains(name, ".objects.") // Django's
	wipesAll := words.StartsWith("flushall flushdb") || words.StartsWith("drop") && words.Has("all database collection")
	destroys := wipesAll || (isService(name) || isOfModel) && words.StartsWith("delete destroy drop prune purge terminate")
	changes := isService(name) && words.StartsWith("create insert invoke patch post publish put replace run send set start stop update upload")
	switch {
	case a.isScript && (!destroys || !isService(name)): // the rest is likelier to be a test's own data
	case destroys && !a.isScript:
		a.log.Add(name, pdk.Effect{Kind: pdk.Service, Danger: pdk.High, Phrase: "destroys data with " + method})
	case destroys, changes:
		a.log.Add(name, pdk.Effect{Kind: pdk.Service, Danger: pdk.Medium, Phrase: "changes a service with " + method})
	}
}
