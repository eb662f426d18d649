package toolchains

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
	"cchost/pdk/taskname"
)

func python(c *pdk.Call) {
	args := c.Request.Args
	if len(args) == 1 && slices.Contains([]string{"-V", "-VV", "--version", "-h", "--help"}, args[0]) {
		return
	}
	addImportPaths(c)
	mode, switches, rest := pythonOptions(c, args)
	for _, letter := range switches {
		if letter == 'i' {
			addRunsInput(c)
		} else if !strings.ContainsRune("bBdEIOPqsSuvx", letter) {
			c.NotUnderstood("the option -" + string(letter))
		}
	}
	switch {
	case mode == 0 && (len(rest) == 0 || rest[0] == "-"):
		code := &pdk.Code{Language: "python", FromStdin: true, Args: rest[min(1, len(rest)):]}
		pythonText(c, switches, pdk.Effect{Kind: pdk.Exec, ID: c.ID("input"), Phrase: "runs its input as code", Code: code})
	case mode == 0:
		runFile(c, rest)
	case len(rest) == 0:
		c.NotUnderstood("-" + string(mode) + " without a value")
	case mode == 'c':
		code := &pdk.Code{Language: "python", Text: rest[0], Args: rest[1:]}
		pythonText(c, switches, pdk.Effect{Kind: pdk.Exec, Data: rest[:1:1], Code: code})
	default:
		pythonModule(c, rest[0], rest[1:])
	}
}

// pythonText records code that the command itself holds, which may be proved harmless.
func pythonText(c *pdk.Call, switches string, carrier pdk.Effect) {
	if c.Add(carrier); !strings.ContainsAny(switches, "IP") {
		importsFromFolder(c)
	}
}

// pythonOptions reads the interpreter's own options. It returns 'c', 'm' or, for a script, 0;
// the letters of the options without a value; and the arguments from the code, module or script on.
func pythonOptions(c *pdk.Call, args []string) (mode rune, switches string, rest []string) {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		option := args[0]
		args = args[1:]
		if option == "--" {
			break
		}
		if option[1] == '-' {
			c.DoubtFlag(option)
			continue
		}
		at := strings.IndexAny(option, "cmWX")
		if at < 0 {
			switches += option[1:]
			continue
		}
		switches += option[1:at]
		if attached := option[at+1:]; attached != "" {
			args = slices.Concat([]string{attached}, args)
		}
		if letter := rune(option[at]); letter == 'c' || letter == 'm' {
			return letter, switches, args
		}
		if len(args) > 0 {
			checkPythonSetting(c, args[0])
			args = args[1:]
		}
	}
	if len(args) > 0 && pdk.MayBeOption(args[0]) {
		c.NotUnderstood(args[0] + ", which could be an option")
	}
	return 0, switches, args
}

// checkPythonSetting reads a value of -W or -X. A dotted warning category is
// imported, and "name=value" can name a folder or a module.
func checkPythonSetting(c *pdk.Call, value string) {
	if !pdk.Known(value) || strings.ContainsAny(value, ".=") {
		c.NotUnderstood("the setting " + value)
	}
}

// addImportPaths records PYTHONPATH, whose folders can replace any module.
// Django imports the module that it is told has its settings.
func addImportPaths(c *pdk.Call) {
	module, _ := c.Getenv("DJANGO_SETTINGS_MODULE")
	for _, module := range append(c.Values("--settings"), module) {
		words := taskname.Split(module)
		isForDevelopment := pdk.Known(module) && words.Has("settings") && !words.Has("prod production")
		if module != "" && !isForDevelopment {
			c.NotUnderstood("the settings " + module)
		}
	}
	if value, _ := c.Getenv("PYTHONPATH"); value != "" {
		folders := slices.DeleteFunc(strings.Split(value, ":"), func(folder string) bool { return folder == "" })
		c.Add(pdk.Effect{Kind: pdk.Task, ID: c.ID("path"), Danger: pdk.Low, Paths: folders, Phrase: "imports modules from the search path"})
	}
}

func pythonModule(c *pdk.Call, module string, args []string) {
	switch module {
	case "json.tool":
		jsonTool(c, args)
		importsFromFolder(c)
	case "pip", "pytest", "mypy", "ruff", "black", "isort", "flake8", "pyright", "pylint", "coverage", "tox", "nox",
		"bandit", "twine", "alembic", "poetry", "pipx", "uv", "mkdocs", "yamllint", "vulture":
		addTool(c, slices.Concat([]string{module}, args)...)
		importsFromFolder(c, module)
	case "django":
		addTool(c, slices.Concat([]string{"django-admin"}, args)...)
	case "pre_commit":
		addTool(c, slices.Concat([]string{"pre-commit"}, args)...)
	case "build":
		addTask(c, "builds the project")
		for _, arg := range args {
			if !is.OneOf(arg, "-s --sdist -w --wheel -n --no-isolation -v --verbose .") {
				c.NotUnderstood("the argument " + arg)
			}
		}
	case "unittest":
		addTask(c, "runs the project's tests")
		forward(c, args)
		checkTestNames(c, args)
	case "py_compile", "compileall", "doctest":
		addTask(c, "compiles or tests the project's modules")
		forward(c, args)
	case "venv":
		c.Add(pdk.Effect{Kind: pdk.System, ID: c.ID("venv"), Danger: pdk.Low, Replay: pdk.Safe, Phrase: "creates a virtual environment"})
	default:
		runModule(c, module)
		if is.OneOf(module, "pdb cProfile profile trace runpy") { // these run the script that they are given
			for i, arg := range args {
				if strings.HasSuffix(arg, ".py") {
					c.AddEquivalent(slices.Concat([]string{pdk.Join(".", arg)}, args[i+1:])...)
				}
			}
		}
		runsModule(c, module, args)
		runProgram(c, args)
	}
}

// checkTestNames doubts a dotted name outside the tests: unittest imports and
// calls whatever it names, as in `python -m unittest os.abort`.
func checkTestNames(c *pdk.Call, args []string) {
	for _, arg := range args {
		isPath := arg == "." || strings.Contains(arg, "/") || strings.HasSuffix(arg, ".py")
		isName := strings.Contains(arg, ".") && !isPath
		if isName && !strings.Contains(strings.ToLower(arg), "test") {
			c.NotUnderstood("whether " + arg + " is a test")
		}
	}
}

// runModule tells the project's own package, which lies in the working folder, from an installed one.
func runModule(c *pdk.Call, module string) {
	top, _, _ := strings.Cut(module, ".")
	if !pdk.Known(module) || top == "" || strings.Contains(module, "/") {
		c.NotUnderstood("the module " + module)
		return
	}
	checkTaskName(c, module[strings.LastIndexByte(module, '.')+1:])
	if folders, _ := c.Getenv("PYTHONPATH"); folders != "" {
		first, _, _ := strings.Cut(folders, ":")
		top = pdk.Join(first, top)
	}
	c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("module"), Paths: []string{top}})
	c.Add(pdk.Effect{
		Kind: pdk.Exec, ID: c.ID("module"), Data: []string{module}, Phrase: "runs the installed module " + module,
		When: &pdk.Condition{Test: pdk.Exists, Arg: top + "/__init__.py", Not: true},
	})
}

// jsonTool reads the arguments of `python -m json.tool [infile [outfile]]`.
func jsonTool(c *pdk.Call, args []string) {
	switches := []string{"--sort-keys", "--no-ensure-ascii", "--json-lines", "--compact", "--tab", "--no-indent", "-h", "--help"}
	var files []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--indent":
			i++
		case slices.Contains(switches, arg), strings.HasPrefix(arg, "--indent="):
		case len(arg) > 1 && arg[0] == '-', pdk.MayBeOption(arg):
			c.DoubtFlag(arg)
		default:
			files = append(files, arg)
		}
	}
	read := pdk.Effect{Kind: pdk.Read, ID: c.ID("json"), AsData: true}
	if len(files) > 0 && files[0] != "-" {
		read.Paths = files[:1:1]
	}
	c.Add(read)
	if len(files) > 1 {
		c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("json"), Paths: files[1:]})
	}
}
