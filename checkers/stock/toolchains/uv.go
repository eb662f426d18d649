package toolchains

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func init() {
	handle(uv, "uv")
	handle(poetry, "poetry")
}

func uv(c *pdk.Call) {
	switch c.Verb {
	case "run":
		uvRun(c)
	case "tool run":
		runDownload(c)
	}
	// To answer, it starts the interpreter that it finds.
	if has(c, pdk.Query) && !strings.HasPrefix(c.Verb, "tool ") {
		obeys(c, ".venv")
	}
	// --python takes a version, or the path of a program to run.
	for _, version := range c.Values("--python") {
		if strings.Trim(strings.TrimPrefix(version, "python"), "0123456789.") != "" {
			c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("python"), Data: []string{version}, Phrase: "runs the interpreter " + version})
		}
	}
}

func uvRun(c *pdk.Call) {
	if len(c.Operands) == 0 {
		return
	}
	switch target := c.Operands[0]; {
	case isRemoteModule(target), slices.Contains(c.Values("--with"), target):
		addDownload(c, target, nil)
	case c.Has("--module"):
		addRun(c, slices.Concat([]string{"python", "-m"}, c.Operands)...)
	case c.Has("--script"), target == "-", strings.HasSuffix(target, ".py"):
		addRun(c, slices.Concat([]string{"python"}, c.Operands)...)
	default:
		addRun(c, c.Operands...)
	}
}

func poetry(c *pdk.Call) {
	if c.Verb == "run" {
		addTask(c, "runs in the project's environment")
	}
}
