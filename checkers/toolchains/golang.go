package toolchains

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func goCommand(c *pdk.Call) {
	switch c.Verb {
	case "env":
		goEnv(c)
	case "run":
		goRun(c)
	case "list", "doc", "mod why":
		goQuery(c)
	case "tool":
		// Go's own tools are verbs, so this is one that go.mod names.
		if len(c.Operands) > 0 {
			addTask(c, "runs the project's tool")
			addTool(c, c.Operands...)
		}
	case "build", "test", "vet", "generate", "fix":
		runsCodeIn(c, packageFolders(c.Operands)...)
	}
	checkToolFlags(c)
	addCacheWrites(c)
}

func goLinter(c *pdk.Call) {
	runsCodeIn(c, packageFolders(c.Operands)...)
	addCacheWrites(c)
}

// gotestsum hands its operands to `go test`.
func gotestsum(c *pdk.Call) {
	addRun(c, slices.Concat([]string{"go", "test"}, c.Operands)...)
}

var (
	// goFolders hold public files only.
	goFolders = []string{"GOROOT", "GOMODCACHE", "GOPATH", "GOCACHE"}
	// goWords are single plain words.
	goWords = []string{"GOOS", "GOARCH", "GOHOSTOS", "GOHOSTARCH"}
	// goCredentials may hold a password, inside a URL or a command.
	goCredentials = []string{"GOPROXY", "GOAUTH", "GOSUMDB"}
)

func goEnv(c *pdk.Call) {
	if c.Has("-w", "-u") {
		return
	}
	private := func(name string) bool { return !pdk.Known(name) || slices.Contains(goCredentials, name) }
	if len(c.Operands) == 0 || slices.ContainsFunc(c.Operands, private) {
		c.Add(pdk.Effect{
			Kind: pdk.Inspect, ID: c.ID("proxy"), Danger: pdk.Low,
			Phrase: "prints Go's proxy settings", Hint: "Name the variables that you need.",
		})
	}
	if len(c.Operands) != 1 || len(c.Flags) > 0 {
		return
	}
	if name := c.Operands[0]; slices.Contains(goFolders, name) {
		c.Prints = &pdk.Output{Kind: pdk.Toolchain, Text: name}
	} else if slices.Contains(goWords, name) {
		c.Prints = &pdk.Output{Kind: pdk.Line, Text: pdk.Token}
	}
}

func goQuery(c *pdk.Call) {
	for _, operand := range c.Operands {
		// Go asks the host that a module's name starts with.
		if !pdk.Within(operand, pdk.PlainWord) && !isLocalPackage(operand) {
			c.NotUnderstood("which module " + operand + " is")
		}
	}
	folders := packageFolders(c.Operands)
	runsCodeIn(c, folders...)
	if folders != nil {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: folders})
	}
	if c.Verb == "list" && !c.Has("-m") {
		c.Add(pdk.Effect{
			Kind: pdk.Unknown, Cause: pdk.UnknownValue, Phrase: "the settings of the repository, in which it runs git",
			When: &pdk.Condition{Test: pdk.ForeignRepository, Arg: "."},
		})
	}
}

func goRun(c *pdk.Call) {
	if len(c.Operands) == 0 {
		return
	}
	// It takes one package, or all the leading .go files.
	count := 1
	for isGoFile(c.Operands[0]) && count < len(c.Operands) && isGoFile(c.Operands[count]) {
		count++
	}
	switch target := c.Operands[0]; {
	case isLocalPackage(target):
		runsCodeIn(c, packageFolders(c.Operands[:count])...)
		checkTaskName(c, programName(target))
		if folder, isMain := strings.CutSuffix(target, "main.go"); isMain {
			c.Amounts("run", slices.Concat([]string{pdk.Join(".", folder)}, c.Operands[count:])...)
		} else {
			c.Amounts("run", c.Operands...)
		}
	case strings.Contains(target, "@"):
		addDownload(c, target, nil)
	default:
		c.Add(pdk.Effect{Kind: pdk.Exec, Data: []string{target}, Phrase: "runs a package that may not be the project's"})
	}
	runProgram(c, c.Operands[count:])
}

// programName is migrate for ./cmd/migrate, cmd/migrate/main.go and migrate.go.
func programName(target string) string {
	target = strings.TrimRight(strings.TrimSuffix(pdk.Prefix(target), "main.go"), "/.")
	return target[strings.LastIndexByte(target, '/')+1:]
}

func isGoFile(arg string) bool { return strings.HasSuffix(arg, ".go") }

func isLocalPackage(arg string) bool {
	return isGoFile(arg) || strings.HasPrefix(arg, ".") || mayLeadOutside(arg)
}

// packageFolders leaves import paths out: go.mod decides what they mean.
func packageFolders(patterns []string) []string {
	var folders []string
	for _, pattern := range patterns {
		if isLocalPackage(pattern) {
			folders = append(folders, strings.TrimSuffix(pattern, "..."))
		}
	}
	return folders
}

// plainToolFlags are options of the compiler and the linker that name no file or program.
var plainToolFlags = []string{
	"-s", "-w", "-X", "-buildid", "-m", "-N", "-l", "-S", "-e", "-B", "-extldflags=-static",
}

// checkToolFlags looks into -ldflags and -gcflags, where -extld runs a program and -o writes.
func checkToolFlags(c *pdk.Call) {
	for _, value := range c.Values("-ldflags", "-gcflags") {
		if !pdk.Within(value, pdk.RefName) {
			c.NotUnderstood("the tool options " + value)
			continue
		}
		words := strings.Fields(strings.NewReplacer(`"`, " ", "'", " ").Replace(value))
		for i, word := range words {
			if i == 0 && word[0] != '-' {
				_, word, _ = strings.Cut(word, "=") // a pattern, as in all=-N
			}
			name, _, _ := strings.Cut(word, "=")
			// What looks like -X may be the end of a quoted value, so no option passes for its setting.
			isSetting := i > 0 && words[i-1] == "-X" && strings.IndexAny(word, "-@") != 0
			if !isSetting && !slices.Contains(plainToolFlags, name) && !slices.Contains(plainToolFlags, word) {
				c.NotUnderstood("the tool option " + words[i])
			}
		}
	}
}

func addCacheWrites(c *pdk.Call) {
	addFolderWrites(c, "GOCACHE", "GOTMPDIR", "GOLANGCI_LINT_CACHE")
}
