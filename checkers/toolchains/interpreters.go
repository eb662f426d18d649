package toolchains

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

func addRunsInput(c *pdk.Call) {
	c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("input"), Phrase: "runs its input as code"})
}

func addInlineCode(c *pdk.Call, code string) {
	c.Add(pdk.Effect{Kind: pdk.Exec, Data: []string{code}})
}

// runFile records that args, a script and its arguments, are run. No script means standard input.
func runFile(c *pdk.Call, args []string) {
	if len(args) == 0 || pdk.IsStdin(args[0]) {
		addRunsInput(c)
		return
	}
	c.Add(pdk.Effect{Kind: pdk.Exec, Paths: args[:1:1], Code: codeInFile(c, args[0], args[1:])})
	handOver(c, args[1:])
	runsEntryPoint(c, args[0], args[1:])
	// A framework's entry point has verbs that a spec knows.
	switch name := args[0][strings.LastIndexByte(args[0], '/')+1:]; name {
	case "manage.py", "artisan", "rails", "rake", "phpunit":
		addTool(c, slices.Concat([]string{name}, args[1:])...)
	}
}

// checkSyntax is for a run that only parses. Its errors quote the files.
func checkSyntax(c *pdk.Call) {
	c.Add(pdk.Effect{Kind: pdk.Read, Paths: slices.DeleteFunc(slices.Clone(c.Operands), pdk.IsStdin)})
}

func node(c *pdk.Call) {
	if c.Has("--interactive") {
		addRunsInput(c)
	}
	switch {
	case printsOperand(c):
		addInlineCode(c, c.Operands[0])
	case c.Has("--eval", "-pe"):
	case c.Has("--print") && len(c.Operands) > 0: // Node takes it for a file, or for code
		addInlineCode(c, c.Operands[0])
	case c.Has("--run"):
		addTask(c, "runs the project's script")
		runNamed(c, c.Value("--run"), c.Operands)
		runsPackageScript(c, c.Value("--run"), c.Operands...)
	case c.Has("--test"):
		addTask(c, "runs the project's tests")
		toolOnFiles(c)
	case len(c.Operands) > 0 && c.Operands[0] == "inspect":
		c.NotUnderstood("the debugger")
	case c.Has("--check"):
		checkSyntax(c)
	default:
		runFile(c, c.Operands)
	}
}

func tsx(c *pdk.Call) {
	if !c.Has("--print") {
		node(c)
	}
}

func deno(c *pdk.Call) {
	switch c.Verb {
	case "x":
		runDownload(c)
	case "task":
		runScript(c)
	case "", "run":
		if len(c.Operands) > 0 && isRemoteModule(c.Operands[0]) {
			addDownload(c, c.Operands[0], nil)
		} else if len(c.Request.Args) != 1 || !c.Has("--version") {
			runFile(c, c.Operands)
		}
	default:
		if c.Does(pdk.Task) {
			denoTool(c)
		}
	}
}

func denoTool(c *pdk.Call) {
	toolOnFiles(c)
	if c.Verb == "fmt" && c.Has("--check") {
		showsDocuments(c, c.OperandsOr("."), true)
	}
	for _, module := range c.Operands {
		if c.Verb == "test" && isRemoteModule(module) {
			addDownload(c, module, nil)
		} else if strings.Contains(module, ":") {
			c.NotUnderstood("the module " + module)
		}
	}
}

func isRemoteModule(module string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(module), ":")
	return is.OneOf(scheme, "http https npm jsr")
}

// lineFilter is for perl and ruby, which with -n, -p or -i go through the files that follow the code.
func lineFilter(c *pdk.Call) {
	files := c.Operands
	switch {
	case c.Has("-e", "-E"):
	case c.Has("-c") && c.Request.Program == "ruby": // perl -c runs BEGIN blocks
		checkSyntax(c)
		return
	default:
		runFile(c, c.Operands)
		files = files[min(1, len(files)):]
	}
	if len(files) > 0 && c.Has("-n", "-p", "-a", "-F") {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: files})
		// Perl opens them with two-argument open, to which "command|" is a pipe.
		if slices.ContainsFunc(files, func(name string) bool { return strings.ContainsAny(name, "|<>") }) {
			c.NotUnderstood("a file name that may be a command")
		}
	}
	if len(files) > 0 && c.Has("-i") {
		c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("in-place"), Paths: files})
	}
}

func php(c *pdk.Call) {
	switch {
	case c.Has("-r", "-B", "-R", "-E", "-i", "-S"):
	case c.Has("-f"):
		handOver(c, c.Operands)
	case c.Has("-l"):
		checkSyntax(c)
	case c.Separated:
		// After "--" come the arguments of a script that is read from standard input.
		addRunsInput(c)
	default:
		runFile(c, c.Operands)
	}
}
