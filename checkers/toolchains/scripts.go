package toolchains

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// These say where the code of a script or a task is, for the checker of its language. See docs/code.md.

// codeInFile returns nil for an interpreter whose language has no checker.
func codeInFile(c *pdk.Call, file string, args []string) *pdk.Code {
	switch program := c.Request.Program; {
	case is.OneOf(program, "node bun deno tsx"):
		return &pdk.Code{Language: "javascript", Dialect: program, File: file, Args: args}
	case program == "python":
		return &pdk.Code{Language: "python", File: file, Args: args}
	case is.OneOf(program, "perl ruby php"):
		return &pdk.Code{Language: program, File: file, Args: args}
	}
	return nil
}

// mayRunFile records a file that an interpreter looks for by another name.
func mayRunFile(c *pdk.Call, file string, args []string) {
	c.AddEquivalent(slices.Concat([]string{file}, args)...)
	if code := codeInFile(c, file, args); code != nil {
		c.Add(pdk.Effect{Kind: pdk.Compute, Code: code})
	}
}

// followTasks records the tasks that a runner is asked for. Of its options, those that are named are passed on.
func followTasks(c *pdk.Call, language string, args []string, options ...string) *pdk.Code {
	code := &pdk.Code{Language: language, Dialect: c.Request.Program, Args: args, InFiles: true}
	for _, option := range options {
		for _, f := range slices.Concat(c.Outer, c.Flags) {
			if f.Is(option) {
				code.Options = append(code.Options, strings.Join(slices.Concat([]string{option}, f.Values), "="))
			}
		}
	}
	c.Add(pdk.Effect{Kind: pdk.Compute, Code: code})
	return code
}

func followPackageScript(c *pdk.Call, name string, args []string) {
	// The runner has verbs of its own for these, of which only the hooks are scripts.
	if c.Verb == "publish" || c.Verb == "npm publish" {
		if !c.Has("--ignore-scripts") {
			followTasks(c, "package-json", []string{"prepublishOnly", "pack", "prepare", "publish"}).Options = []string{"--each"}
		}
		return
	}
	words := slices.DeleteFunc(slices.Concat([]string{name}, args), func(arg string) bool { return arg == "--" })
	var options []string
	// Yarn's and Turbo's ways to name a package arrive as an argument.
	if at := len(words) - 2; at > 0 && words[at] == "--workspace" {
		words, options = words[:at], []string{"--workspace=" + words[at+1]}
	}
	if c.Request.Program == "turbo" && !c.Has("--filter") && options == nil {
		options = []string{"--workspaces"}
	}
	code := followTasks(c, "package-json", words,
		"--ignore-scripts", "--workspace", "--filter", "--filter-prod", "--workspaces", "--recursive", "--workspace-root", "--include-workspace-root")
	code.Options = append(code.Options, options...)
}

// followInstallHooks records the project's own scripts that an install of its packages runs.
func followInstallHooks(c *pdk.Call) {
	isInstall := is.OneOf(c.Verb, "install ci") || c.Verb == "" && c.Request.Program == "yarn" && c.Does(pdk.System)
	if isInstall && len(c.Operands) == 0 && !c.Has("--ignore-scripts", "--global", "--dry-run") {
		followTasks(c, "package-json", []string{"install", "prepare"}).Options = []string{"--each"}
	}
}

func withoutOptions(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.HasPrefix(word, "-") })
}

func followEachScript(c *pdk.Call, pattern string) {
	if words := slices.DeleteFunc(strings.Fields(pattern), func(word string) bool { return word == "--" }); len(words) > 0 {
		followTasks(c, "package-json", words)
	}
}

func npmRunAll(c *pdk.Call) {
	for _, pattern := range withoutOptions(c.Operands) {
		followEachScript(c, pattern)
	}
}

// concurrently takes an option's value for a command too, which at worst is one that is not known.
func concurrently(c *pdk.Call) {
	for _, text := range withoutOptions(c.Operands) {
		if runner, script, _ := strings.Cut(text, ":"); is.OneOf(runner, "npm pnpm yarn bun") {
			followEachScript(c, strings.Replace(script, "*", "**", 1))
		} else {
			c.Add(pdk.Effect{Kind: pdk.Run, Command: &pdk.Command{Shell: "sh", Script: text}})
		}
	}
}

func crossEnv(c *pdk.Call) {
	var command pdk.Command
	for command.Args = c.Operands; len(command.Args) > 0; command.Args = command.Args[1:] {
		name, value, isVariable := strings.Cut(command.Args[0], "=")
		if !isVariable {
			c.Add(pdk.Effect{Kind: pdk.Run, Command: &command})
			return
		}
		command.Env = append(command.Env, pdk.Variable{Name: name, Value: value})
	}
}
