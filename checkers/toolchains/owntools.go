package toolchains

import (
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// The folders in which a project's tools are installed.
const (
	nodeTools    = "node_modules/.bin"
	virtualTools = ".venv/bin"
)

// addToolFolder tells the host where a runner first looks for the program that it starts.
func addToolFolder(c *pdk.Call) {
	var folder string
	switch id := c.ID(); {
	case is.OneOf(id, "npx npm.exec bunx bun.x") && len(c.Operands) > 0 && unlessInstalled(c.Operands[0]) != nil && !c.Has("--package"),
		is.OneOf(id, "pnpm pnpm.exec yarn yarn.run yarn.exec bun bun.run"):
		folder = nodeTools
	case id == "uv.run" && usesProjectEnvironment(c):
		folder = virtualTools
	}
	for _, e := range c.Effects {
		if e.Command != nil {
			e.Command.Tools = folder
		}
	}
}

func usesProjectEnvironment(c *pdk.Call) bool {
	return !c.Has("--isolated", "--no-project", "--active", "--with", "--with-requirements", "--project", "--script")
}

// isEntryPoint reports a name under [project.scripts], which `uv run` installs before it runs it.
func isEntryPoint(c *pdk.Call, name string) bool {
	if !usesProjectEnvironment(c) || c.Has("--package") || !pdk.Known(name) || strings.ContainsAny(name, "/.") {
		return false
	}
	question := pdk.Question{Topic: pdk.Setting, Path: "pyproject.toml", Format: pdk.TOML, Key: []string{"project", "scripts", name}}
	return c.Ask(question).Status == pdk.Found
}
