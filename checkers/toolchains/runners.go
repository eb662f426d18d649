package toolchains

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
	"cchost/pdk/taskname"
)

func makeCommand(c *pdk.Call) {
	for i := range c.Effects {
		if e := &c.Effects[i]; e.Kind == pdk.Exec && slices.ContainsFunc(e.Paths, pdk.IsStdin) {
			e.Paths = nil
		}
	}
	for _, operand := range c.Operands {
		if !checkOverride(c, operand) {
			checkTaskName(c, operand)
		}
	}
	for _, file := range c.Values("-f") {
		checkTaskName(c, programName(file))
	}
	runsCodeIn(c, outsidePaths(c.Operands)...)
	runsTargets(c, "", c.Operands, nil)
	if c.Does(pdk.Task) {
		followTasks(c, "makefile", c.Operands, "--file", "--eval", "--dry-run", "--question", "--always-make")
	}
}

func just(c *pdk.Call) {
	if !c.Does(pdk.Task) {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: append([]string{"."}, outsidePaths(c.Operands)...)})
		// After the path that --list or --show takes, options go on.
		for _, operand := range c.Operands {
			if strings.HasPrefix(operand, "-") || pdk.MayBeOption(operand) {
				c.DoubtFlag(operand)
			}
		}
		return
	}
	// Which words are recipes and which their arguments, only the justfile knows.
	for _, operand := range c.Operands {
		if !checkOverride(c, operand) {
			checkTaskName(c, operand)
			checkPasted(c, operand)
		}
	}
	for i := range min(len(c.Operands), maxTargets) {
		c.Amounts("", c.Operands[i:]...)
		c.AddEquivalent("just", c.Operands[i])
	}
	if !c.Has("--dry-run") {
		followTasks(c, "justfile", c.Operands, "--justfile", "--working-directory", "--no-deps")
	}
	forward(c, c.Operands)
}

// taskfiles tell Task from other programs of that name, such as Taskwarrior.
const taskfiles = "{T,t}askfile{,.dist}.{yml,yaml}"

func goTask(c *pdk.Call) {
	if !c.Does(pdk.Task) {
		return
	}
	c.Add(pdk.Effect{
		Kind: pdk.Unknown, Cause: pdk.UnknownProgram, Phrase: "the program task in a folder without a Taskfile",
		When: &pdk.Condition{Test: pdk.Matched, Arg: taskfiles, Not: true},
	})
	own, passed := c.Operands[:len(c.Operands)-c.AfterDashes], c.Operands[len(c.Operands)-c.AfterDashes:]
	for _, operand := range own {
		if !checkOverride(c, operand) {
			checkTaskName(c, operand)
		}
	}
	runsTargets(c, "", own, nil)
	forward(c, passed)
	if !c.Has("--dry", "--list", "--list-all", "--summary") {
		followTasks(c, "taskfile", slices.Concat(own, []string{"--"}, passed), "--taskfile")
	}
}

// selectors are variables that by custom only pick what to build or test.
const selectors = `TEST TESTS RUN FILTER PKG PKGS PACKAGE FILE FILES NAME MODULE SERVICE VERSION TARGET PROFILE MODE CONFIG
	GOOS GOARCH ARCH PLATFORM TAGS SPEC SEED PATTERN CRATE FEATURES BUILD_TYPE`

// checkOverride reports whether arg is NAME=VALUE. Recipes paste the value
// into shell text, where it may be the very command, as with CC=./tool.
func checkOverride(c *pdk.Call, arg string) bool {
	name, value, ok := strings.Cut(arg, "=")
	if !ok {
		return false
	}
	isSelector := is.OneOf(strings.ToUpper(name), selectors) && !strings.HasPrefix(value, "-")
	// DEPLOY=1 and TARGET=deploy say what a target's name would.
	ships := taskname.Split(arg).Ships() && !is.OneOf(value, "0 false no") && !taskname.Split(name).Has("test tests run filter spec pkg file files")
	isHarmless := isSwitch(value) || isSelector || arg == "RAILS_ENV=test"
	arePlain := isPlain(name) && isPlain(value)
	if !arePlain || !isHarmless || ships {
		c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("override"), Data: []string{arg}, Phrase: "pastes the value of " + name + " into its commands"})
	}
	return true
}

// checkPasted is for an argument that a recipe may paste, unquoted, into shell text.
func checkPasted(c *pdk.Call, arg string) {
	if !isPlain(arg) {
		c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("argument"), Data: []string{arg}, Phrase: "pastes an argument into its commands"})
	}
}

// isPlain reports whether a shell would take s as one word, unchanged.
func isPlain(s string) bool {
	return pdk.Within(s, pdk.PlainWord) && !strings.ContainsAny(s, " \t\n\r!\"#$&'()*;<>?[\\]`{|}~")
}

const miseSettings = `mise.toml .mise.toml mise.local.toml .mise.local.toml mise .mise .rtx.toml .rtx.local.toml
	.config/mise.toml .config/mise.local.toml .config/mise .config/miserc.toml .tool-versions .miserc.toml`

func mise(c *pdk.Call) {
	switch c.Verb {
	case "run", "tasks run":
		for i, operand := range c.Operands {
			if i == 0 || c.Operands[i-1] == ":::" {
				checkTaskName(c, operand)
				c.Amounts("run", c.Operands[i:]...)
			}
			// A pattern runs every task that it matches.
			if strings.ContainsAny(operand, "*?{") && i == 0 && !taskname.Split(operand).OnlyChecks() {
				c.NotUnderstood("which tasks " + operand + " matches")
			}
		}
		if len(c.Operands) > 0 && !taskname.Split(c.Operands[0]).OnlyChecks() {
			checkSubcommands(c, c.Operands[1:])
		}
		forward(c, c.Operands)
		if !c.Has("--dry-run") {
			followTasks(c, "mise", c.Operands, "--skip-deps")
		}
	case "": // a task's name will do for a verb
		if len(c.Operands) > 0 {
			followTasks(c, "mise", c.Operands)
			c.Amounts("run", c.Operands...)
		}
	case "exec":
		tools := len(c.Operands) - c.AfterDashes
		if tools > 0 {
			c.Add(pdk.Effect{Kind: pdk.System, ID: c.ID("install"), Danger: pdk.Low, Replay: pdk.Safe, Phrase: "may install " + c.Operands[0]})
		}
		if c.AfterDashes > 0 {
			addRun(c, c.Operands[tools:]...)
		}
	}
	// Its settings can run commands, and with CI set it does not ask whether they are trusted.
	if c.Does(pdk.Query) {
		obeys(c, strings.Fields(miseSettings)...)
	}
}

func turbo(c *pdk.Call) {
	checkValues(c)
	tasks := len(c.Operands) - c.AfterDashes
	for _, name := range c.Operands[:tasks] {
		checkTaskName(c, name[strings.IndexByte(name, '#')+1:]) // web#build
		if workspace, script, ok := strings.Cut(name, "#"); ok {
			runsPackageScript(c, script, slices.Concat(c.Operands[tasks:], []string{"--workspace", workspace})...)
		} else if c.Does(pdk.Task) {
			runsPackageScript(c, name, c.Operands[tasks:]...)
		}
	}
	forward(c, c.Operands[tasks:])
}

// environmentRunner is for `pixi run` and `pdm run`, which take a script or a program.
func environmentRunner(c *pdk.Call) {
	if c.Verb == "run" && len(c.Operands) > 0 {
		// A shell may read the words again, joined.
		for _, operand := range c.Operands {
			checkPasted(c, operand)
		}
		runScriptOrProgram(c)
	}
}
