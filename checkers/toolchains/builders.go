package toolchains

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/is"
	"cchost/checkers/internal/settings"
	"cchost/pdk"
)

// namedTasks is for a build tool whose operands name the project's tasks.
func namedTasks(c *pdk.Call) {
	for _, operand := range c.Operands {
		if !checkOverride(c, operand) {
			checkTaskName(c, operand)
		}
	}
	runsTargets(c, c.Verb, c.Operands, withoutArguments)
	toolOnFiles(c)
}

// withoutArguments is for rake's task[a,b].
func withoutArguments(task string) string {
	name, _, _ := strings.Cut(task, "[")
	return name
}

// compiler reads more arguments from @file, even where a value is due.
func compiler(c *pdk.Call) {
	for _, f := range c.Flags {
		if value := f.Value(); strings.HasPrefix(value, "@") || pdk.MayBeOption(value) {
			c.NotUnderstood("what " + value + " expands to")
		} else if f.Is("-l*") && has.Part(value, "_library", "_framework", "/", "=") { // clang's -lto_library loads code
			c.DoubtFlag("-l" + value)
		}
	}
	toolOnFiles(c)
}

// clangTidy hands what follows "--" to the compiler, where -fplugin= loads code.
func clangTidy(c *pdk.Call) {
	at := len(c.Operands) - c.AfterDashes
	for _, option := range c.Operands[at:] {
		isPlain := len(option) > 2 && is.OneOf(option[:2], "-I -D -U -W") || strings.HasPrefix(option, "-std=")
		if !isPlain || strings.Contains(option, ",") || !pdk.Known(option) {
			c.NotUnderstood("the compiler option " + option)
		} else if folder, ok := strings.CutPrefix(option, "-I"); ok {
			runsCodeIn(c, folder)
		}
	}
	if c.Operands = c.Operands[:at]; at > 0 {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: c.Operands})
		if c.Has("-fix", "-fix-errors") {
			c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("fix"), Paths: c.Operands})
		}
	}
	compiler(c)
}

// cmakeVariables name no file or program.
const cmakeVariables = "CMAKE_BUILD_TYPE CMAKE_OSX_ARCHITECTURES CMAKE_OSX_DEPLOYMENT_TARGET CMAKE_POLICY_VERSION_MINIMUM CMAKE_INSTALL_PREFIX"

func cmake(c *pdk.Call) {
	for _, definition := range c.Values("-D") {
		checkSetting(c, definition, cmakeVariables)
	}
	targets := c.Values("--target")
	if c.Has("--build") {
		// --target takes several, and what follows "--" goes to make.
		native := c.Operands[len(c.Operands)-c.AfterDashes:]
		targets = append(targets, c.Operands[:len(c.Operands)-c.AfterDashes]...)
		if slices.ContainsFunc(native, func(arg string) bool { return !is.Digits(strings.TrimPrefix(arg, "-j")) }) {
			c.NotUnderstood("the arguments for the native build tool")
			checkSubcommands(c, native)
		}
		// To cmake, "--build --preset x" has no folder.
		if folder := c.Value("--build"); strings.HasPrefix(folder, "-") && folder != "--preset" || pdk.MayBeOption(folder) {
			c.DoubtFlag(folder)
		}
	}
	for _, target := range targets {
		c.AddEquivalent("cmake", "--build", c.Value("--build"), "--target", target)
		if !is.OneOf(target, "release debug") || c.Value("--build") != "--preset" {
			checkTaskName(c, target)
		}
	}
	toolOnFiles(c)
}

// buf fetches the locked modules even to list files.
func buf(c *pdk.Call) {
	if c.Does(pdk.Query) {
		settings.Above(c, settings.PicksServer, "buf.lock", "buf.work.yaml")
	}
}

func swift(c *pdk.Call) {
	if c.Verb == "run" {
		runProgram(c, c.Operands)
	}
}

// adb joins the words after `shell` into text for the device's shell.
func adb(c *pdk.Call) {
	if strings.HasPrefix(c.Verb, "shell ") {
		for _, operand := range c.Operands {
			checkPasted(c, operand)
		}
	}
}

func bundle(c *pdk.Call) {
	if c.Verb == "exec" {
		addTask(c, "runs with the project's gems")
		runsAsIs(c, c.Operands...)
	}
	obeys(c, ".bundle/config") // it can name a folder of gems, from which even --version loads Bundler
}

func composer(c *pdk.Call) {
	switch {
	case len(c.Operands) == 0:
	case c.Verb == "config":
		group, _, _ := strings.Cut(c.Operands[0], ".")
		if len(c.Operands) == 1 && is.OneOf(group, "github-oauth gitlab-oauth gitlab-token bitbucket-oauth forgejo-token http-basic bearer custom-headers") {
			c.Add(pdk.Effect{Kind: pdk.Secret, ID: c.ID("list"), Danger: pdk.High, Phrase: "prints a stored credential"})
		}
	case c.Verb == "run-script":
		runNamed(c, c.Operands[0], c.Operands[1:])
		c.Amounts("", c.Operands...)
	case c.Verb == "exec":
		// It pastes the first word into shell text.
		checkPasted(c, c.Operands[0])
		addTool(c, c.Operands...)
	case c.Verb == "":
		// Any other word may be short for one of its own commands.
		if name := c.Operands[0]; !is.OneOf(firstWord(name), scriptWords+" analyse analyze phpstan psalm phpunit phpcs cs pint") || is.OneOf(name, "gen clean") {
			c.DoubtVerb(name)
		}
		runNamed(c, c.Operands[0], c.Operands[1:])
	}
}

// framework is for a tool whose verbs a project can add to. Of one that the
// spec lacks, the name may still show a danger.
func framework(c *pdk.Call) {
	addImportPaths(c)
	// Rails runs several tasks in a row, as in `rails db:create db:drop`.
	if c.Verb == "" || strings.HasPrefix(c.Verb, "db:") {
		for _, operand := range c.Operands {
			checkTaskName(c, operand)
		}
	}
	if c.Verb == "" && len(c.Operands) > 0 {
		c.DoubtVerb(c.Operands[0])
	}
	if c.Request.Program == "rails" {
		railsEquivalents(c)
	}
	if c.Verb == "test" && c.Request.Program == "django-admin" {
		checkTestNames(c, c.Operands)
	}
	toolOnFiles(c)
}
