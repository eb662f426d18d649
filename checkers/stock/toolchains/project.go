package toolchains

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// handle registers h for the programs, followed by what holds for every toolchain.
func handle(h pdk.Handler, programs ...string) {
	for _, program := range programs {
		pdk.Handle(program, func(c *pdk.Call) {
			h(c)
			runsCodeIn(c, ".")
			checkPaths(c)
		})
	}
}

// runsCodeIn adds paths to the call's tasks.
func runsCodeIn(c *pdk.Call, paths ...string) {
	for i := range c.Effects {
		if e := &c.Effects[i]; e.Kind == pdk.Task {
			e.Paths = slices.Concat(e.Paths, paths)
		}
	}
}

// checkPaths doubts every path that the program would not take as it stands,
// since it could pass for a file of the project.
func checkPaths(c *pdk.Call) {
	check := func(path string, mayBeInline bool) {
		expanded := strings.HasPrefix(path, "~") || strings.HasPrefix(path, "$")
		// Options for code also take URLs, settings and lists: --import data:..., --config '{...}'.
		inline := mayBeInline && (strings.ContainsAny(path, ":={") || strings.Contains(path, ",/") || strings.Contains(path, ",."))
		if expanded || inline {
			c.NotUnderstood("what " + path + " refers to")
		}
	}
	check(c.Dir, false)
	for _, e := range c.Effects {
		for _, path := range e.Paths {
			check(path, e.Kind == pdk.Exec)
		}
	}
}

func has(c *pdk.Call, kind pdk.Kind) bool {
	return slices.ContainsFunc(c.Effects, func(e pdk.Effect) bool { return e.Kind == kind })
}

func addTask(c *pdk.Call, phrase string) {
	c.Add(pdk.Effect{Kind: pdk.Task, Danger: pdk.Low, Phrase: phrase})
}

func addRun(c *pdk.Call, args ...string) {
	c.Add(pdk.Effect{Kind: pdk.Run, Command: &pdk.Command{Args: args}})
}

// addDownload records that a package is fetched and run, if the condition holds.
func addDownload(c *pdk.Call, what string, when *pdk.Condition) {
	c.Add(pdk.Effect{
		Kind: pdk.Exec, ID: c.ID("download"), Danger: pdk.High, Data: []string{what}, When: when,
		Phrase: "downloads and runs " + what,
		Hint:   "Add it to the project's dependencies first.",
	})
}

// settingsDepth is how many folders, from the working one up, obeys looks in.
const settingsDepth = 4

// obeys is for a read that runs code when one of the named settings files is
// about, as `yarn --version` runs whatever .yarnrc names as yarn. A task is
// judged by its folder already.
func obeys(c *pdk.Call, names ...string) {
	if has(c, pdk.Task) || has(c, pdk.System) {
		return
	}
	c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{"."}, Quiet: true, Phrase: "takes its settings from"})
	for _, name := range names {
		for level := range settingsDepth {
			path := strings.Repeat("../", level) + name
			c.Add(pdk.Effect{
				Kind: pdk.Task, ID: c.ID("settings"), Danger: pdk.Low, Phrase: "may run code that " + name + " names",
				When: &pdk.Condition{Test: pdk.Exists, Arg: path},
			})
		}
	}
}

// outsidePaths picks the arguments, or values of --name=value, that may lead
// out of the working folder.
func outsidePaths(args []string) []string {
	var paths []string
	for _, arg := range args {
		if _, value, ok := strings.Cut(arg, "="); ok && mayLeadOutside(value) {
			paths = append(paths, value)
		} else if mayLeadOutside(arg) {
			paths = append(paths, arg)
		}
	}
	return paths
}

func mayLeadOutside(arg string) bool {
	startsUnknown := pdk.Prefix(arg) == "" && !pdk.Within(arg, pdk.PlainWord)
	return startsUnknown || strings.HasPrefix(arg, "/") || slices.Contains(strings.Split(arg, "/"), "..")
}

// handOver records the arguments of a program of the project. What it does
// with them is its own affair, unless they point it at files elsewhere.
func handOver(c *pdk.Call, args []string) {
	if paths := outsidePaths(args); paths != nil {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: paths, Phrase: "is pointed at"})
	}
}

// forward records the arguments of a task that passes them to some tool, for
// which a file elsewhere may be settings or a plugin.
func forward(c *pdk.Call, args []string) {
	handOver(c, args)
	runsCodeIn(c, outsidePaths(args)...)
}

// Tasks that as a rule act beyond the project have a shipping word anywhere in
// their name, or start with an installing one: build:release only builds.
var (
	shippingWords   = []string{"deploy", "publish", "push", "destroy", "upload"}
	installingWords = []string{"release", "install", "uninstall"}
)

func isFarReaching(name string) bool {
	words := nameWords(name)
	if len(words) == 0 || words[0] == "test" {
		return false
	}
	return slices.Contains(installingWords, words[0]) ||
		slices.ContainsFunc(words, func(word string) bool { return slices.Contains(shippingWords, word) })
}

// nameWords splits db:push, docker-push and bootPublish into words in lower case.
func nameWords(name string) []string {
	var spaced []byte
	for _, b := range []byte(name) {
		switch {
		case strings.IndexByte(":-_./", b) >= 0:
			spaced = append(spaced, ' ')
		case 'A' <= b && b <= 'Z':
			spaced = append(spaced, ' ', b-'A'+'a')
		default:
			spaced = append(spaced, b)
		}
	}
	return strings.Fields(string(spaced))
}

// checkTaskName keeps `make install` and `npm run deploy:prod` from passing for a build.
func checkTaskName(c *pdk.Call, name string) {
	if !pdk.Within(name, pdk.Digits) {
		c.NotUnderstood("which task " + name + " is")
	} else if slices.Contains(databaseWipers, strings.ReplaceAll(name, "-", ":")) {
		c.Add(pdk.Effect{Kind: pdk.Service, ID: c.ID("far-reaching"), Danger: pdk.High, Phrase: "runs " + name + ", which by its name empties a database"})
	} else if isFarReaching(name) {
		c.Add(pdk.Effect{
			Kind: pdk.Service, ID: c.ID("far-reaching"), Danger: pdk.Medium,
			Phrase: "runs " + name + ", which by its name acts beyond the project",
		})
	}
}

var databaseWipers = []string{"db:drop", "db:drop:all", "db:reset", "db:purge", "db:wipe", "db:truncate_all", "db:migrate:reset"}

func firstWord(name string) string {
	if i := strings.IndexAny(name, ":-_./"); i >= 0 {
		return name[:i]
	}
	return name
}

// checkValues is for parsers that do not take an option as another's value:
// to npm, `--tag --registry=URL` is two options.
func checkValues(c *pdk.Call) {
	for _, f := range slices.Concat(c.Outer, c.Flags) {
		value := f.Value()
		if (strings.HasPrefix(value, "-") || pdk.MayBeOption(value)) && value != "-1" && slices.Contains(c.Request.Args, value) {
			c.NotUnderstood("whether " + value + " is an option or the value of " + f.Names[0])
		}
	}
}
