package toolchains

import (
	"slices"
	"strings"

	"cchost/checkers/internal/settings"
	"cchost/pdk"
)

func uv(c *pdk.Call) {
	switch c.Verb {
	case "run":
		uvRun(c)
	case "tool run":
		runDownload(c)
	case "pip compile":
		uvCompile(c)
	}
	addFolderWrites(c, "UV_CACHE_DIR")
	// To answer, it starts the interpreter that it finds, or that a file names.
	if c.Does(pdk.Query) && !strings.HasPrefix(c.Verb, "tool ") {
		files := []string{".venv", "pyvenv.cfg", "bin/python", ".python-version", ".python-versions"}
		if group, _, _ := strings.Cut(c.Verb, " "); group == "pip" || group == "python" || c.Has("--outdated") { // these two name indexes and its cache
			files = append(files, "uv.toml", "pyproject.toml")
		}
		obeys(c, files...)
	}
	// --python takes a version, or the path of a program to run.
	for _, version := range c.Values("--python") {
		if strings.Trim(strings.TrimPrefix(version, "python"), "0123456789.") != "" {
			c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("python"), Data: []string{version}, Phrase: "runs the interpreter " + version})
		}
	}
}

// uvCompile builds the packages that its input names, so that input has to be the project's.
func uvCompile(c *pdk.Call) {
	for _, source := range c.Operands {
		if pdk.IsStdin(source) || strings.Contains(source, ":") {
			c.NotUnderstood("the requirements in " + source)
		}
	}
	toolOnFiles(c)
}

func uvRun(c *pdk.Call) {
	if len(c.Operands) == 0 {
		return
	}
	switch target := c.Operands[0]; {
	case isRemoteModule(target):
		addDownload(c, target, nil)
	case slices.Contains(c.Values("--with"), target):
		addDownload(c, target, nil)
		addTool(c, c.Operands...)
	case c.Has("--module"):
		addTool(c, slices.Concat([]string{"python", "-m"}, c.Operands)...)
	case c.Has("--script"), target == "-", strings.HasSuffix(target, ".py"):
		addTool(c, slices.Concat([]string{"python"}, c.Operands)...)
	case isEntryPoint(c, target):
		addTool(c, slices.Concat([]string{virtualTools + "/" + target}, c.Operands[1:])...)
	default:
		addTool(c, c.Operands...)
	}
}

func poetry(c *pdk.Call) {
	if c.Verb == "run" {
		addTask(c, "runs in the project's environment")
		runsAsIs(c, c.Operands...)
	}
	// It loads the project's plugins, and starts the interpreter that it finds.
	if c.Does(pdk.Query) {
		obeys(c, ".poetry", ".venv", "poetry.toml")
	} else {
		obeys(c, ".poetry")
	}
	if c.Verb == "search" {
		settings.Above(c, settings.PicksServer, "pyproject.toml")
	}
}

func pipx(c *pdk.Call) {
	if c.Verb == "run" {
		runDownload(c)
	}
}

func coverage(c *pdk.Call) {
	addImportPaths(c)
	switch {
	case c.Verb != "run" || len(c.Operands) == 0:
		toolOnFiles(c)
	case c.Has("--module"):
		addRun(c, slices.Concat([]string{"python", "-m"}, c.Operands)...)
	default:
		addRun(c, slices.Concat([]string{"python", "--"}, c.Operands)...)
	}
}

// sessions is for tox and nox, whose environments are named like targets.
func sessions(c *pdk.Call) {
	named := len(c.Operands) - c.AfterDashes
	for _, list := range slices.Concat(c.Values("-e", "-m"), c.Operands[:named]) {
		for name := range strings.SplitSeq(list, ",") {
			if c.Has("-e") {
				c.AddEquivalent(c.Request.Program, "-e", name)
			}
			if checkTaskName(c, name); name == "ALL" {
				c.NotUnderstood("which environments there are")
			}
		}
	}
	if c.Has("-e") && len(c.Flags)+len(c.Operands) > 1 {
		c.Amounts(c.Verb, c.Operands...)
	}
	forward(c, c.Operands)
}
