package toolchains

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// obeysToolchainFile is for rustup's proxies: the file can point them at any folder of programs.
func obeysToolchainFile(c *pdk.Call, others ...string) {
	obeys(c, append(others, "rust-toolchain.toml", "rust-toolchain")...)
}

// pickToolchain reads a first argument such as +nightly, and reports whether there is one.
func pickToolchain(c *pdk.Call) bool {
	args := c.Request.Args
	if len(args) == 0 || !strings.HasPrefix(args[0], "+") {
		return false
	}
	checkToolchainName(c, args[0][1:])
	c.Add(pdk.Effect{Kind: pdk.Task, ID: c.ID("toolchain"), Danger: pdk.Low, Phrase: "picks a toolchain"})
	addRun(c, slices.Concat([]string{c.Request.Program}, args[1:])...)
	return true
}

// checkToolchainName doubts a path, which rustup takes for a folder of programs.
func checkToolchainName(c *pdk.Call, name string) {
	if !isPlain(name) || strings.Contains(name, "/") || strings.HasPrefix(name, ".") {
		c.NotUnderstood("the toolchain " + name)
	}
}

func rustup(c *pdk.Call) {
	for _, name := range c.Values("--toolchain") {
		checkToolchainName(c, name)
	}
	if c.Verb == "run" && len(c.Operands) > 0 {
		checkToolchainName(c, c.Operands[0])
	}
	// These start the active rustc, to ask its version.
	if strings.HasPrefix(c.Verb, "show") || c.Verb == "check" || c.Has("--version") {
		obeysToolchainFile(c)
	}
}

func rustc(c *pdk.Call) {
	if pickToolchain(c) {
		return
	}
	for _, option := range c.Values("-C") {
		checkCodegen(c, option)
	}
	if c.Value("--print") == "sysroot" && len(c.Flags) == 1 && len(c.Operands) == 0 {
		c.Prints = &pdk.Output{Kind: pdk.Toolchain, Text: "SYSROOT"}
	}
	checkArgumentFiles(c)
	checkTarget(c)
	rustfmt(c)
}

// checkTarget doubts a target given as a file, which can name a linker.
func checkTarget(c *pdk.Call) {
	for _, target := range c.Values("--target") {
		if strings.HasSuffix(target, ".json") || !pdk.Within(target, pdk.PlainWord) {
			runsCodeIn(c, target)
		}
	}
}

func rustfmt(c *pdk.Call) {
	toolOnFiles(c)
	obeysToolchainFile(c)
}

func cargo(c *pdk.Call) {
	if pickToolchain(c) {
		return
	}
	for _, name := range []string{"RUSTFLAGS", "RUSTDOCFLAGS"} {
		flags, _ := c.Getenv(name)
		checkCompilerOptions(c, strings.Fields(flags))
	}
	if name, ok := c.Getenv("RUSTUP_TOOLCHAIN"); ok {
		checkToolchainName(c, name)
	}
	checkTarget(c)
	addFolderWrites(c, "CARGO_TARGET_DIR")
	switch c.Verb {
	case "":
		if len(c.Operands) > 0 { // an alias or a plugin
			checkSubcommands(c, c.Operands)
			c.DoubtVerb(c.Operands[0])
		}
	case "run":
		checkSubcommands(c, c.Values("--bin", "--package"))
		checkTaskName(c, programName(strings.TrimSuffix(c.Value("--manifest-path"), "Cargo.toml")))
		runProgram(c, c.Operands)
	case "xtask":
		runProgram(c, c.Operands)
	case "test", "bench", "nextest run", "nextest list", "miri test", "llvm-cov", "llvm-cov nextest":
		forward(c, c.Operands)
	case "clippy", "rustc", "rustdoc":
		checkCompilerOptions(c, c.Operands)
	case "fmt":
		if len(c.Operands) > 0 {
			addRun(c, slices.Concat([]string{"rustfmt"}, c.Operands)...)
		}
	case "clean":
		if folder, ok := c.Getenv("CARGO_TARGET_DIR"); ok {
			c.Add(pdk.Effect{Kind: pdk.Delete, Paths: []string{folder}, Tree: &pdk.Filter{}})
		}
	}
	if c.Verb != "" && c.Verb != "version" {
		// Cargo's settings can name a rustc, a credential helper, and an alias for any plugin.
		obeysToolchainFile(c, ".cargo/config.toml", ".cargo/config")
	} else {
		obeysToolchainFile(c)
	}
}

// checkCompilerOptions reads options that go to rustc, where -C linker= runs a program.
func checkCompilerOptions(c *pdk.Call, args []string) {
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		isLevel := len(arg) > 1 && is.OneOf(arg[:2], "-A -W -D -F") || is.OneOf(name, "--allow --warn --deny --forbid --cap-lints --cfg --no-deps")
		switch {
		case !pdk.Known(arg):
			c.NotUnderstood("the compiler option " + arg)
		case i > 0 && args[i-1] == "-C":
			checkCodegen(c, arg)
		case strings.HasPrefix(arg, "-C") && arg != "-C":
			checkCodegen(c, arg[2:])
		case !isLevel && arg != "-C" && strings.IndexAny(arg, "-@") == 0:
			c.NotUnderstood("the compiler option " + arg)
		}
	}
}

func checkCodegen(c *pdk.Call, option string) {
	name, _, _ := strings.Cut(option, "=")
	if !is.OneOf(name, "opt-level debuginfo debug-assertions overflow-checks target-cpu target-feature codegen-units lto panic strip instrument-coverage force-frame-pointers") {
		c.NotUnderstood("the compiler option -C " + name)
	}
}
