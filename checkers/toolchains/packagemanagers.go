package toolchains

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/settings"
	"cchost/pdk"
	"cchost/pdk/taskname"
)

// corepackSettings can name the server from which pnpm or yarn itself is fetched.
const corepackSettings = ".corepack.env"

func npm(c *pdk.Call) {
	switch c.Verb {
	case "run":
		runScript(c)
	case "test", "start", "stop", "restart":
		forward(c, c.Operands)
		runsPackageScript(c, c.Verb, c.Operands...)
	case "exec":
		runPackage(c)
	case "init":
		createFromTemplate(c)
	}
	packageManager(c)
	if asksRegistry(c) {
		settings.Above(c, settings.PicksServer, ".npmrc")
	}
}

func pnpm(c *pdk.Call) {
	switch c.Verb {
	case "":
		runScriptOrProgram(c)
	case "run":
		runScript(c)
		if len(c.Operands) == 0 {
			addTask(c, "may install the project's packages before it lists the scripts")
		}
	case "exec":
		addTask(c, "runs with the project's tools")
		runsAsIs(c, c.Operands...)
	case "multi":
		if len(c.Operands) > 0 {
			c.AddEquivalent(packageScript(c.Operands[min(len(c.Operands)-1, slices.Index(c.Operands, "run")+1)]), "--workspaces")
		}
	case "dlx":
		runDownload(c)
	case "create":
		createFromTemplate(c)
	}
	if c.Has("-F", "--filter-prod", "-r", "-w") {
		checkOtherPackage(c)
	}
	mayBeRead := !c.Does(pdk.Task) && !c.Does(pdk.System)
	packageManager(c)
	// The last four can name another pnpmfile, which even --version loads, or a package that brings one.
	obeys(c, corepackSettings, ".pnpmfile.cjs", ".pnpmfile.mjs", ".npmrc", "pnpm-workspace.yaml", "package.yaml", "package.json5")
	if mayBeRead {
		settings.Key(c, settings.RunsCode, "package.json", "configDependencies")
	}
}

func yarn(c *pdk.Call) {
	switch c.Verb {
	case "", "run":
		if c.Verb == "" && len(c.Operands) == 0 && !c.Has("-h", "-v") {
			c.Add(pdk.Effect{Kind: pdk.System, ID: c.ID("install"), Danger: pdk.Low, Replay: pdk.Safe, Phrase: "installs packages"})
		}
		runScriptOrProgram(c)
	case "exec":
		yarnExec(c)
	case "workspaces run", "workspaces foreach":
		if len(c.Operands) > 0 {
			addRun(c, slices.Concat([]string{"yarn"}, c.Operands)...)
			script := slices.DeleteFunc(slices.Clone(c.Operands), func(word string) bool { return word == "run" })
			followTasks(c, "package-json", script).Options = []string{"--workspaces"}
		}
		checkOtherPackage(c)
	case "workspace":
		if len(c.Operands) > 0 {
			addRun(c, slices.Concat([]string{"yarn"}, c.Operands[1:])...)
		}
		if script := slices.DeleteFunc(slices.Clone(c.Operands), func(word string) bool { return word == "run" }); len(script) > 1 {
			runsPackageScript(c, script[1], slices.Concat(script[2:], []string{"--workspace", script[0]})...)
		}
		checkOtherPackage(c)
	case "dlx":
		runDownload(c)
	case "create":
		createFromTemplate(c)
	}
	packageManager(c)
	obeys(c, corepackSettings, ".yarnrc", ".yarnrc.yml", ".pnp.js")
	if asksRegistry(c) {
		settings.Above(c, settings.PicksServer, ".npmrc")
	}
}

// yarnExec covers both readings: yarn 1 runs a program, later versions shell text.
func yarnExec(c *pdk.Call) {
	addTask(c, "runs with the project's tools")
	if len(c.Operands) > 0 {
		addTool(c, c.Operands...)
		c.Add(pdk.Effect{Kind: pdk.Run, Command: &pdk.Command{Shell: "sh", Script: strings.Join(c.Operands, " ")}})
	}
}

func bun(c *pdk.Call) {
	switch c.Verb {
	case "", "run":
		bunRun(c)
	case "test", "build":
		toolOnFiles(c)
	case "x":
		runPackage(c)
	case "create":
		createFromTemplate(c)
	}
	if c.Has("-F", "--workspaces") {
		checkOtherPackage(c)
	}
	checkBunVerb(c)
	packageManager(c)
	if asksRegistry(c) {
		settings.Above(c, settings.PicksServer, ".npmrc", "bunfig.toml")
		settings.Here(c, settings.PicksServer, strings.Fields(settings.BunEnvFiles)...)
	}
}

// bunVerbs are those that do more than run the project's code or print.
const bunVerbs = "x exec create c init install i ci add a remove r rm uninstall update upgrade link unlink patch patch-commit pm publish completions repl"

// checkBunVerb minds that Bun 1.3 takes the first word without a dash for its
// verb, even if that is an option's value: `bun --conditions publish test` publishes.
func checkBunVerb(c *pdk.Call) {
	for _, arg := range c.Request.Args {
		if strings.HasPrefix(arg, "-") {
			continue
		}
		isValue := slices.ContainsFunc(slices.Concat(c.Outer, c.Flags), func(f pdk.Flag) bool { return f.Value() == arg })
		mayBeVerb := is.OneOf(arg, bunVerbs) || !pdk.Within(arg, pdk.Digits) && !strings.Contains(arg, "/")
		if isValue && mayBeVerb {
			c.NotUnderstood("whether " + arg + " is a value or the verb")
		}
		return
	}
}

// asksRegistry reports a query that leaves the machine. Settings can pick the
// registry, and fill any variable into the token for it: _authToken=${GH_TOKEN}.
func asksRegistry(c *pdk.Call) bool {
	const local = "ls list explain why fund cache pkg get config workspaces versions bin"
	group, _, _ := strings.Cut(strings.TrimPrefix(c.Verb, "pm "), " ")
	return c.Does(pdk.Query) && !is.OneOf(group, local)
}

func bunRun(c *pdk.Call) {
	switch {
	case c.Has("-e", "-p"):
	case len(c.Operands) == 0 && len(c.Flags) > 0 && c.Only("-h", "-v", "--revision"):
	case len(c.Operands) == 0 && len(c.Flags) == 0:
	case c.Has("--parallel", "--sequential") && len(c.Operands) > 1:
		for _, name := range c.Operands { // each is a script
			checkTaskName(c, name)
			runsPackageScript(c, name)
		}
		runScriptOrProgram(c)
	case len(c.Operands) == 0 || c.Operands[0] == "-" || strings.ContainsAny(c.Operands[0], "./"):
		c.Drop(pdk.Task)
		runFile(c, c.Operands)
	default:
		runScriptOrProgram(c)
	}
}

// packageManager judges the verbs that npm, pnpm, yarn and bun share.
func packageManager(c *pdk.Call) {
	checkValues(c)
	followInstallHooks(c)
	// To npm and pnpm, a "true" after a switch is its value: `pnpm --stream true publish` publishes.
	mayFollowSwitch := len(c.Operands) > c.AfterDashes && len(c.Outer)+len(c.Flags) > 0
	if !c.Does(pdk.Query) && mayFollowSwitch && is.OneOf(c.Operands[0], "true false null always") {
		c.NotUnderstood("whether " + c.Operands[0] + " is the value of an option")
	}
	switch c.Verb {
	case "view", "info", "npm info", "pm view", "dist-tag ls", "owner ls":
		// Not just the first: npm takes a "true" after a switch as its value.
		for _, spec := range c.Operands {
			checkRegistryName(c, spec)
		}
	case "get", "config get":
		checkSettingNames(c)
	case "publish", "npm publish":
		runsPackageScript(c, "publish", c.Operands...)
	}
	if c.Dir != "" && c.Does(pdk.Query) {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{"package.json"}})
	}
}

// runScript is for a verb whose first operand can only name a script, and that lists them otherwise.
func runScript(c *pdk.Call) {
	if len(c.Operands) == 0 {
		c.Drop(pdk.Task)
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{"package.json"}})
		return
	}
	checkBuiltInScript(c)
	if name := c.Operands[0]; strings.HasPrefix(name, "/") || strings.Contains(name, "*") && !taskname.Split(name).OnlyChecks() {
		c.NotUnderstood("which scripts " + name + " matches")
	}
	runNamed(c, c.Operands[0], c.Operands[1:])
	if name := c.Operands[0]; c.Request.Program == "pnpm" && strings.HasPrefix(name, "/") { // an expression
		runsPackageScript(c, pdk.Any)
	} else {
		runsPackageScript(c, name, c.Operands[1:]...)
	}
}

// checkBuiltInScript knows the one script that every package has.
func checkBuiltInScript(c *pdk.Call) {
	if c.Operands[0] == "env" && is.OneOf(c.Request.Program, "npm pnpm yarn") {
		c.Add(pdk.Effect{
			Kind: pdk.Secret, ID: c.Request.Program + ".run.env", Danger: pdk.High,
			Phrase: "prints the whole environment", Hint: "Print the one variable that you need.",
		})
	}
}

// scriptWords start the names of scripts, and of no common program.
const scriptWords = `build test tests lint format typecheck check dev preview coverage e2e generate codegen gen compile
	validate verify bench docs storybook clean fix smoke unit integration types`

// runScriptOrProgram is for `pnpm NAME` and its like, which run the program of
// that name if the project has no such script. Only the name can tell which.
func runScriptOrProgram(c *pdk.Call) {
	if len(c.Operands) == 0 {
		return
	}
	if !c.Does(pdk.Task) {
		addTask(c, "runs the project's script")
	}
	name := c.Operands[0]
	checkBuiltInScript(c)
	isScript := is.OneOf(name, "start t type-check") || strings.Contains(name, ":") || is.OneOf(firstWord(name), scriptWords)
	if isScript && !strings.ContainsAny(name, "/ *") {
		runNamed(c, name, c.Operands[1:])
	} else {
		checkTaskName(c, name)
		addTool(c, c.Operands...)
	}
	if is.OneOf(c.Request.Program, "pnpm yarn bun") {
		if c.Request.Program == "pnpm" && c.Verb == "" && is.OneOf(name, "t tst") {
			name = "test"
		}
		runsPackageScript(c, name, c.Operands[1:]...)
	}
}

// checkOtherPackage is for a command that runs in the folder of some package
// of the workspace, from which ".." leads to a place that cannot be told.
func checkOtherPackage(c *pdk.Call) {
	for _, arg := range outsidePaths(c.Operands) {
		if !strings.HasPrefix(arg, "/") {
			c.NotUnderstood("where " + arg + " leads from the package's folder")
		}
	}
}

// checkRegistryName tells a package's name from a URL, a repository or a
// folder, which `npm view` would fetch or read.
func checkRegistryName(c *pdk.Call, spec string) {
	if spec == "." {
		return
	}
	name := spec
	if scope, rest, ok := strings.Cut(spec, "/"); ok && strings.HasPrefix(scope, "@") {
		name = scope + rest
	}
	if strings.ContainsAny(name, ":/") || strings.HasPrefix(name, ".") || !pdk.Within(name, pdk.PlainWord) {
		c.Add(pdk.Effect{Kind: pdk.Fetch, Data: []string{spec}})
	}
}

// publicSettings cannot hold a credential.
const publicSettings = `registry prefix cache userconfig globalconfig loglevel ignore-scripts legacy-peer-deps save-exact save-prefix
	engine-strict package-lock fund audit strict-ssl script-shell store-dir node-linker shamefully-hoist npmRegistryServer nodeLinker cacheFolder`

func checkSettingNames(c *pdk.Call) {
	secret := func(key string) bool {
		return strings.Contains(strings.ToLower(key), "auth") || pdk.SecretName(key)
	}
	private := func(key string) bool {
		return !is.OneOf(key, publicSettings) && !strings.HasSuffix(key, ":registry")
	}
	switch {
	case slices.ContainsFunc(c.Operands, secret):
		c.Add(pdk.Effect{Kind: pdk.Secret, ID: c.ID("token"), Danger: pdk.High, Phrase: "prints a registry credential"})
	case len(c.Operands) == 0 || slices.ContainsFunc(c.Operands, private):
		c.Add(pdk.Effect{Kind: pdk.Inspect, Danger: pdk.Low, Phrase: "prints settings that may hold credentials"})
	}
}
