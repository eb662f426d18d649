package host_test

// These tests hold the layers of docs/architecture.md.

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/host/internal/finding"
	"cchost/host/internal/sandbox"
	"cchost/host/internal/shell/builtin"
)

func goList(t *testing.T, goos, format string, args ...string) string {
	return output(t, fixture.Root(), append(os.Environ(), "GOOS="+goos, "CGO_ENABLED=0"), slices.Concat([]string{"go", "list", "-f", format}, args)...)
}

func TestImportsPointOneWay(t *testing.T) {
	mayImport := map[string][]string{
		"cmd": {"host", "registry", "pdk"}, "host": {"pdk"}, "registry": {"pdk"}, "checkers": {"pdk"}, "pdk": nil,
	}
	top := func(pkg string) string { return strings.Split(pkg, "/")[1] }
	for line := range strings.Lines(goList(t, "linux", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		packages := strings.Fields(line)
		from := top(packages[0] + "/")
		if packages[0] == "cchost/host/cli" { // it is the body of cmd/cchost
			from = "cmd"
		}
		for _, imported := range packages[1:] {
			if strings.HasPrefix(imported, "cchost/") && top(imported) != from && !slices.Contains(mayImport[from], top(imported)) {
				t.Errorf("%s imports %s", packages[0], imported)
			}
		}
	}
}

func TestHookLinksOnlyTheStandardLibrary(t *testing.T) {
	got := strings.Fields(goList(t, "linux", "{{if not .Standard}}{{.ImportPath}}{{end}}", "-deps", "./cmd/cchost-hook"))
	if foreign := slices.DeleteFunc(slices.Clone(got), func(pkg string) bool { return strings.HasPrefix(pkg, "cchost/") }); len(got) == 0 || len(foreign) > 0 {
		t.Errorf("it links %v", got)
	}
}

const internal = "cchost/host/internal/"

// within reports whether a package is one of the names, or lies beneath one that ends in a slash.
func within(pkg, names string) bool {
	return slices.ContainsFunc(strings.Fields(names), func(name string) bool {
		return pkg == name || strings.HasSuffix(name, "/") && strings.HasPrefix(pkg+"/", name)
	})
}

// eachImport visits the imports of the packages under host/internal, which lose that part of their paths.
func eachImport(t *testing.T, visit func(pkg, imported string, isInternal bool)) {
	for line := range strings.Lines(goList(t, "linux", `{{.ImportPath}} {{join .Imports " "}}`, "./host/internal/...")) {
		packages := strings.Fields(line)
		for _, imported := range packages[1:] {
			name, isInternal := strings.CutPrefix(imported, internal)
			visit(strings.TrimPrefix(packages[0], internal), name, isInternal)
		}
	}
}

func TestNoStageImportsALaterOne(t *testing.T) {
	mayImport := map[string]string{
		"text":       "",
		"platform/":  "",
		"link":       "platform/bare",
		"steps":      "text",
		"finding":    "",
		"secrets":    "text",
		"sandbox":    "facts/disk fuel platform text wasm",
		"shell/":     "steps facts/disk text",
		"tooluse":    "steps facts/disk config text",
		"facts/":     "steps finding secrets config platform text",
		"rules":      "steps finding facts/ policy config text",
		"blueprint/": "steps finding facts/ shell shell/parse config platform text",
		"policy":     "steps finding text",
	}
	eachImport(t, func(pkg, imported string, isInternal bool) {
		for stage, allowed := range mayImport {
			if isInternal && within(pkg, stage) && !within(imported, stage+" "+allowed) {
				t.Errorf("%s imports %s", pkg, imported)
			}
		}
	})
}

func TestOnlyFactsReadTheDisk(t *testing.T) {
	const pure = "policy finding steps text"
	eachImport(t, func(pkg, imported string, isInternal bool) {
		touchesSystem := within(imported, "os/ syscall net net/http path/filepath golang.org/x/sys/")
		if touchesSystem && within(pkg, pure+" shell/ tooluse rules secrets blueprint/filter") {
			t.Errorf("%s imports %s", pkg, imported)
		}
		isLibrary := strings.Contains(imported, ".")
		if isLibrary && within(pkg, pure) && pkg != "text" {
			t.Errorf("%s imports the library %s", pkg, imported)
		}
	})
}

// eachNode visits the syntax of the source in the packages under host/internal that are among the names.
func eachNode(t *testing.T, names string, visit func(where token.Position, node ast.Node)) {
	files, seen := token.NewFileSet(), 0
	for line := range strings.Lines(goList(t, "linux", `{{.ImportPath}} {{join .GoFiles " "}}`, "./host/internal/...")) {
		words := strings.Fields(line)
		pkg := strings.TrimPrefix(words[0], internal)
		for _, name := range words[1:] {
			if !within(pkg, names) {
				break
			}
			file, err := parser.ParseFile(files, fixture.Root()+"/host/internal/"+pkg+"/"+name, nil, parser.SkipObjectResolution)
			fixture.Must(t, err)
			ast.Inspect(file, func(node ast.Node) bool {
				if _, isImport := node.(*ast.ImportSpec); isImport || node == nil {
					return false
				}
				visit(files.Position(node.Pos()), node)
				return true
			})
			seen++
		}
	}
	if seen == 0 {
		t.Fatal("no source in", names)
	}
}

func literal(node ast.Node) string {
	if lit, ok := node.(*ast.BasicLit); ok && lit.Kind == token.STRING {
		text, _ := strconv.Unquote(lit.Value)
		return text
	}
	return ""
}

func TestStagesNameNoProgram(t *testing.T) {
	checkers, err := sandbox.Open(fixture.Root()+"/bin/test-cache", embedded.Checkers())
	fixture.Must(t, err)
	t.Cleanup(checkers.Close)
	// These are names of programs too: the shells, what zsh itself has or runs, shopt's letters, and the project's own words and ids.
	ownWords := slices.Concat(strings.Fields("sh bash zsh time which cat su pass task"), finding.IDs, []string{finding.FailedCheck})
	eachNode(t, "shell/ tooluse steps finding policy rules blueprint/filter", func(where token.Position, node ast.Node) {
		program, _, _ := strings.Cut(literal(node), ".")
		if checkers.CheckerOf(program) != nil && !builtin.Exists(program) && !slices.Contains(ownWords, literal(node)) {
			t.Errorf("%s names the program %s", where, program)
		}
	})
}

func TestStagesNameNoAgent(t *testing.T) {
	agent := regexp.MustCompile(`(?i)claude|codex|copilot|opencode|gemini|apply_patch`)
	eachNode(t, "link server sandbox shell/ steps finding policy rules blueprint/filter", func(where token.Position, node ast.Node) {
		text := literal(node)
		if name, ok := node.(*ast.Ident); ok {
			text = name.Name
		}
		if agent.MatchString(text) {
			t.Errorf("%s names an agent: %s", where, text)
		}
	})
}

func TestNothingParsesAPhrase(t *testing.T) {
	searches := regexp.MustCompile(`^(Contains|Has(Pre|Suf)fix|Cut|Index|Match|Find)`)
	isPhrase := regexp.MustCompile(`(?i)^(phrase|hint|reason)$`)
	mentionsPhrase := func(expression ast.Expr) bool {
		for node := range ast.Preorder(expression) {
			if name, ok := node.(*ast.Ident); ok && isPhrase.MatchString(name.Name) {
				return true
			}
		}
		return false
	}
	eachNode(t, "shell/ tooluse steps facts/ rules blueprint/ policy engine suggest replay", func(where token.Position, node ast.Node) {
		switch node := node.(type) {
		case *ast.CallExpr:
			if function, ok := node.Fun.(*ast.SelectorExpr); ok && searches.MatchString(function.Sel.Name) && len(node.Args) > 0 && mentionsPhrase(node.Args[0]) {
				t.Errorf("%s searches a phrase", where)
			}
		case *ast.BinaryExpr:
			if (node.Op == token.EQL || node.Op == token.NEQ) && mentionsPhrase(node.X) && literal(node.Y) != "" {
				t.Errorf("%s compares a phrase", where)
			}
		}
	})
}
