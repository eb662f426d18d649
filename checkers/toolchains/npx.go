package toolchains

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func npx(c *pdk.Call) {
	checkValues(c)
	runPackage(c)
}

// toolOfPackage names the program of the usual packages that are not called after it.
func toolOfPackage(name string) string {
	switch name {
	case "typescript":
		return "tsc"
	case "@biomejs/biome":
		return "biome"
	case "@playwright/test":
		return "playwright"
	case "markdownlint-cli":
		return "markdownlint"
	}
	return name
}

// runPackage is for npx and its like: they run the project's copy of a tool,
// and download one if it has none.
func runPackage(c *pdk.Call) {
	addTask(c, "runs with the project's tools")
	mayDownload := !c.Has("--no-install") || c.Has("--yes")
	if mayDownload {
		for _, spec := range c.Values("--package") {
			addDownload(c, spec, unlessInstalled(spec))
		}
	}
	if len(c.Operands) == 0 {
		if !c.Has("--call") {
			c.NotUnderstood("it without a command")
		}
		return
	}
	if mayDownload && !c.Has("--package") {
		addDownload(c, c.Operands[0], unlessInstalled(c.Operands[0]))
	}
	runTool(c)
	if c.Has("--workspace", "--workspaces") {
		checkOtherPackage(c)
	}
}

// unlessInstalled returns nil where the project's copy may not be the one
// meant: for a version, a scope, a URL or a name that is not known.
func unlessInstalled(spec string) *pdk.Condition {
	spec = toolOfPackage(spec)
	if strings.ContainsAny(spec, "@/:") || !pdk.Known(spec) {
		return nil
	}
	return &pdk.Condition{Test: pdk.Installed, Arg: spec, Not: true}
}

// runDownload is for `pnpm dlx` and uvx, which never use the project's copy.
func runDownload(c *pdk.Call) {
	if len(c.Operands) == 0 {
		c.NotUnderstood("it without a command")
		return
	}
	addDownload(c, c.Operands[0], nil)
	runTool(c)
}

// runTool has the package's program judged too, for what it would do with the arguments.
func runTool(c *pdk.Call) {
	name := c.Operands[0]
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	addTool(c, slices.Concat([]string{toolOfPackage(name)}, c.Operands[1:])...)
}

// createFromTemplate is for `npm create NAME`, which runs the package create-NAME.
func createFromTemplate(c *pdk.Call) {
	if len(c.Operands) > 0 {
		addDownload(c, "the template "+c.Operands[0], nil)
	} else if !c.Does(pdk.System) {
		c.NotUnderstood("it without a template")
	}
}
