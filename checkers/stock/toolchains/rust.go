package toolchains

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func init() {
	handle(cargo, "cargo")
	handle(rustTool, "rustc", "rustfmt")
}

// toolchainFiles can point rustup at any folder of programs.
var toolchainFiles = []string{"rust-toolchain.toml", "rust-toolchain"}

func rustTool(c *pdk.Call) {
	toolOnFiles(c)
	obeys(c, toolchainFiles...)
}

func cargo(c *pdk.Call) {
	switch c.Verb {
	case "+stable":
		if args := c.Request.Args; strings.HasPrefix(args[0], "+") {
			addRun(c, slices.Concat([]string{"cargo"}, args[1:])...)
		} else {
			c.NotUnderstood("a toolchain after other options")
		}
	case "run":
		handOver(c, c.Operands)
	case "test", "bench", "nextest run":
		forward(c, c.Operands)
	case "clippy":
		checkLintLevels(c)
	case "fmt":
		if len(c.Operands) > 0 {
			addRun(c, slices.Concat([]string{"rustfmt"}, c.Operands)...)
		}
	case "tree", "metadata", "info":
		// These start the rustc that cargo's settings name.
		obeys(c, slices.Concat(toolchainFiles, []string{".cargo/config.toml", ".cargo/config"})...)
		return
	}
	obeys(c, toolchainFiles...)
}

// checkLintLevels reads what follows `cargo clippy --`. It goes to rustc,
// where -C linker= runs a program.
func checkLintLevels(c *pdk.Call) {
	levels := []string{"-A", "-W", "-D", "-F", "--allow", "--warn", "--deny", "--forbid", "--no-deps"}
	for _, arg := range c.Operands {
		isLevel := slices.ContainsFunc(levels, func(level string) bool { return strings.HasPrefix(arg, level) })
		if !pdk.Known(arg) || !isLevel && strings.IndexAny(arg, "-@") == 0 {
			c.NotUnderstood("the compiler option " + arg)
		}
	}
}
