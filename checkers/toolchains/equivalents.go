package toolchains

import (
	"path"
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// maxTargets bounds the equivalents of one call. A rule on any further target still sees the call itself.
const maxTargets = 200

// runsTargets records that each target would also run alone. shortName gives a target's more general name.
func runsTargets(c *pdk.Call, verb string, operands []string, shortName func(string) string) {
	var settings, targets []string
	for _, operand := range operands {
		if strings.Contains(pdk.Prefix(operand), "=") {
			settings = append(settings, operand)
		} else {
			targets = append(targets, operand)
		}
	}
	for _, v := range c.Request.Env { // to a build, a variable is a setting too
		settings = append(settings, v.Name+"="+v.Value)
	}
	if len(targets) > maxTargets {
		targets = append(targets[:maxTargets:maxTargets], pdk.Token)
	}
	for _, target := range targets {
		c.Amounts(verb, slices.Concat([]string{target}, settings)...)
		c.AddEquivalent(slices.Concat([]string{c.Request.Program}, strings.Fields(verb), []string{target})...)
		if shortName != nil {
			c.Amounts(verb, slices.Concat([]string{shortName(target)}, settings)...)
		}
	}
}

// packageScript is the name that every runner's way to run a script of package.json has in common. No program has it.
func packageScript(name string) string {
	return "package-script:" + strings.ReplaceAll(name, "/", "%2F")
}

// runsPackageScript records the script with its arguments, and once more with the runner's own options.
func runsPackageScript(c *pdk.Call, name string, args ...string) {
	script := slices.Concat([]string{packageScript(name)}, slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--" }))
	c.AddEquivalent(script...)
	followPackageScript(c, name, args)
	script = slices.Clip(script)
	for _, f := range slices.Concat(c.Outer, c.Flags) {
		switch {
		case f.Is("--run"):
		case len(f.Values) > 0 && f.Is("--workspace", "--filter"):
			script = append(script, "--workspace", f.Value())
		case f.Is("--workspaces", "--recursive"):
			script = append(script, "--workspaces")
		default:
			script = slices.Concat(script, f.Names[len(f.Names)-1:], f.Values)
		}
	}
	for _, arg := range c.Request.Args { // the options that the spec lacks
		name, _, _ := strings.Cut(arg, "=")
		isListed := slices.ContainsFunc(slices.Concat(c.Outer, c.Flags), func(f pdk.Flag) bool { return f.Is(name) })
		isOption := strings.HasPrefix(arg, "-") && arg != "--"
		if isOption && !isListed && !slices.Contains(script, arg) {
			script = append(script, arg)
		}
	}
	c.AddEquivalent(script...)
}

// runsAsIs records that a runner only starts the tool, so that a rule on the one holds for the other.
// With options of its own it does more, and a rule that has them means something narrower.
func runsAsIs(c *pdk.Call, args ...string) {
	if len(args) > 0 && len(c.Outer) == 0 && c.Only("--yes", "--no-install", "--module", "--script") {
		c.AddEquivalent(args...)
	}
}

// addTool has a tool judged that the call starts as it is.
func addTool(c *pdk.Call, args ...string) {
	addRun(c, args...)
	runsAsIs(c, args...)
}

// runsModule records the files that `python -m` may run, and the tool of that name.
func runsModule(c *pdk.Call, module string, args []string) {
	folders, _ := c.Getenv("PYTHONPATH")
	for _, folder := range slices.Concat([]string{"."}, strings.FieldsFunc(folders, func(r rune) bool { return r == ':' })) {
		file := folder + "/" + strings.ReplaceAll(module, ".", "/")
		mayRunFile(c, file+".py", args)
		mayRunFile(c, file+"/__main__.py", args)
	}
	if !strings.Contains(module, ".") {
		c.AddEquivalent(slices.Concat([]string{module}, args)...)
	}
}

// runsEntryPoint records the other names of a script: the files that an interpreter
// finds for a path without an extension, and the tool whose package it is in.
func runsEntryPoint(c *pdk.Call, file string, args []string) {
	extension := path.Ext(file)
	if strings.Contains(file, "node_modules/") && extension != "" {
		c.AddEquivalent(slices.Concat([]string{strings.TrimSuffix(path.Base(file), extension)}, args)...)
	}
	if extension != "" && extension != "." {
		return
	}
	var endings []string
	switch {
	case c.Request.Program == "python":
		endings = []string{"/__main__.py"}
	case is.OneOf(c.Request.Program, "node tsx bun"):
		endings = []string{".js", ".ts", "/index.js", "/index.ts"}
	}
	for _, ending := range endings {
		mayRunFile(c, pdk.Join(".", file)+ending, args)
	}
}

// railsEquivalents minds that rails hands its tasks to rake, and that -e is short for its variable.
func railsEquivalents(c *pdk.Call) {
	args := c.Request.Args
	if len(args) > 0 && strings.Contains(args[0], ":") {
		c.AddEquivalent(slices.Concat([]string{"rake"}, args)...)
		for _, task := range args[:min(len(args), maxTargets)] {
			if !strings.HasPrefix(task, "-") && !strings.Contains(task, "=") {
				c.AddEquivalent("rake", task)
				c.AddEquivalent("rails", task)
			}
		}
	}
	if environment, ok := c.Getenv("RAILS_ENV"); ok {
		c.AddEquivalent(slices.Concat([]string{"rails"}, args, []string{"-e", environment})...)
	}
}

// corepack runs a package manager, which it may download first.
func corepack(c *pdk.Call) {
	if c.Verb != "" || len(c.Request.Args) == 0 {
		return
	}
	name, version, _ := strings.Cut(c.Request.Args[0], "@")
	if !is.OneOf(name, "npm npx pnpm pnpx yarn yarnpkg") {
		c.DoubtVerb(c.Request.Args[0])
		return
	}
	if version != "" {
		c.NotUnderstood("the version " + version + " of " + name)
	}
	c.Add(pdk.Effect{Kind: pdk.Task, Danger: pdk.Low, Paths: []string{"."}, Phrase: "runs the package manager that the project names"})
	addTool(c, slices.Concat([]string{name}, c.Request.Args[1:])...)
}
