package toolchains

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func init() {
	handle(namedTasks, "gradle", "ninja", "rake")
	handle(cmake, "cmake")
	handle(bundle, "bundle")
}

// namedTasks is for a build tool whose operands name the project's tasks.
func namedTasks(c *pdk.Call) {
	for _, operand := range c.Operands {
		if !checkOverride(c, operand) {
			checkTaskName(c, operand)
		}
	}
	toolOnFiles(c)
}

// cmakeVariables name no file or program.
var cmakeVariables = []string{"CMAKE_BUILD_TYPE", "CMAKE_EXPORT_COMPILE_COMMANDS", "CMAKE_CXX_STANDARD", "BUILD_TESTING", "BUILD_SHARED_LIBS"}

func cmake(c *pdk.Call) {
	for _, definition := range c.Values("-D") {
		checkDefinition(c, definition, cmakeVariables)
	}
	targets := c.Values("--target")
	if c.Has("--build") {
		// --target takes several, and what follows "--" goes to make.
		targets = append(targets, c.Operands...)
		if c.Separated {
			c.NotUnderstood("the arguments for the native build tool")
		}
	}
	for _, target := range targets {
		checkTaskName(c, target)
	}
	toolOnFiles(c)
}

func checkDefinition(c *pdk.Call, definition string, harmless []string) {
	if name, _, _ := strings.Cut(definition, "="); !slices.Contains(harmless, name) {
		c.NotUnderstood("the setting " + name)
	}
}

func bundle(c *pdk.Call) {
	if c.Verb == "exec" {
		addTask(c, "runs with the project's gems")
	}
}
