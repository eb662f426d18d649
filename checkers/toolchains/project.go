package toolchains

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/is"
	"cchost/checkers/internal/settings"
	"cchost/pdk"
	"cchost/pdk/taskname"
)

// toolchain follows a handler with what holds for every toolchain.
func toolchain(handler pdk.Handler) pdk.Handler {
	return func(c *pdk.Call) {
		handler(c)
		checkInstall(c)
		addToolFolder(c)
		acceptPlainVariables(c)
		addRewrites(c)
		runsCodeIn(c, ".")
		checkPaths(c)
	}
}

// specAlone is for a toolchain that needs no more than that.
func specAlone(*pdk.Call) {}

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
		expanded := has.Prefix(path, "~", "$")
		// Options for code also take URLs, settings and lists: --import data:..., --config '{...}'.
		inline := mayBeInline && has.Part(path, ":", "=", "{", ",/", ",.")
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

// obeys is for a read that runs code when one of the named settings files is
// about, as `yarn --version` runs whatever .yarnrc names as yarn. A task is
// judged by its folder already.
func obeys(c *pdk.Call, names ...string) {
	if !c.Does(pdk.Task) && !c.Does(pdk.System) {
		settings.Above(c, settings.RunsCode, names...)
	}
}

// addFolderWrites records the variables that name a folder for caches or build output.
func addFolderWrites(c *pdk.Call, variables ...string) {
	for _, name := range variables {
		if folder, ok := c.Getenv(name); ok {
			c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("cache"), Paths: []string{folder}, Phrase: "keeps its cache in"})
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
	return startsUnknown || strings.HasPrefix(arg, "/") || strings.Contains("/"+arg+"/", "/../")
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

// runProgram records the arguments of a program that the project builds.
func runProgram(c *pdk.Call, args []string) {
	handOver(c, args)
	checkSubcommands(c, args)
}

// runNamed records a script or target and its arguments.
func runNamed(c *pdk.Call, name string, args []string) {
	checkTaskName(c, name)
	forward(c, args)
	if words := taskname.Split(name); !words.OnlyChecks() && !words.StartsWith("build") {
		checkSubcommands(c, args)
	}
}

// isSwitch reports a value that can name no program and no file of note.
func isSwitch(value string) bool {
	return is.OneOf(strings.ToLower(value), "true false on off yes no") || value != "" && strings.Trim(value, "0123456789") == ""
}

// checkSetting reads NAME=VALUE for a build, where a value may be a program, as in -Djvm=./tool.
// The harmless names only pick what to build or test.
func checkSetting(c *pdk.Call, setting, harmless string) {
	name, value, _ := strings.Cut(setting, "=")
	name, _, _ = strings.Cut(name, ":") // CMake's type
	words := taskname.Split(name)
	turnsOff := words.Has("skip") || is.OneOf(strings.ToLower(value), "false off no 0")
	switch {
	case is.OneOf(name, harmless):
	case !pdk.Known(name), value != "" && !isSwitch(value), words.Has("ssl insecure jvm debug executable"), words.Ships() && !turnsOff:
		c.NotUnderstood("the setting " + name)
	}
}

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
		isOptionLike := strings.HasPrefix(value, "-") && value != "-1" || pdk.MayBeOption(value)
		if isOptionLike && slices.Contains(c.Request.Args, value) {
			c.NotUnderstood("whether " + value + " is an option or the value of " + f.Names[0])
		}
	}
}
