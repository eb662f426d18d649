package toolchains

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// A formatter is a verb that rewrites source files beneath the folders that it is given.
type formatter struct {
	// files lists the names that it takes for its own.
	files string
	// with lists the flags of which it needs one to write, and unless those that keep it from writing.
	with, unless string
	// implied says that without operands it takes the working folder, and whole that it always does.
	implied, whole bool
	// skipsIgnored says that it leaves what .gitignore names.
	skipsIgnored bool
}

const (
	goFiles         = "*.go"
	rustFiles       = "*.rs"
	pythonFiles     = "*.py *.pyi *.ipynb"
	scriptFiles     = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte *.astro"
	styleFiles      = "*.css *.scss *.sass *.less"
	webFiles        = scriptFiles + " " + styleFiles + " *.json *.jsonc *.html *.graphql *.gql"
	webAndTextFiles = webFiles + " *.json5 *.md *.markdown *.mdx *.yaml *.yml *.hbs *.handlebars"
	jvmFiles        = "*.java *.kt *.kts *.scala *.groovy *.gradle *.sbt"
)

// formatterOf returns the formatter that a call's program and verb are, if any.
func formatterOf(c *pdk.Call) (formatter, bool) {
	switch strings.TrimSpace(c.Request.Program + " " + c.Verb) {
	case "gofmt":
		return formatter{files: goFiles, with: "-w"}, true
	case "go fmt", "go fix":
		return formatter{files: goFiles, unless: "-n -diff", implied: true}, true
	case "golangci-lint fmt":
		return formatter{files: goFiles, unless: "--diff --diff-colored --stdin", implied: true}, true
	case "golangci-lint run":
		return formatter{files: goFiles, with: "--fix", implied: true}, true
	case "prettier":
		return formatter{files: webAndTextFiles, with: "--write", skipsIgnored: true}, true
	case "deno fmt":
		return formatter{files: webAndTextFiles, unless: "--check", implied: true}, true
	case "biome check", "biome lint", "biome format":
		return formatter{files: webFiles, with: "--write --apply --apply-unsafe", implied: true}, true
	case "eslint", "oxlint", "deno lint":
		return formatter{files: scriptFiles, with: "--fix --fix-suggestions", implied: true}, true
	case "next lint", "knip":
		return formatter{files: scriptFiles, with: "--fix", whole: true}, true
	case "stylelint":
		return formatter{files: styleFiles, with: "--fix"}, true
	case "markdownlint":
		return formatter{files: "*.md *.markdown", with: "--fix"}, true
	case "black":
		return formatter{files: pythonFiles, unless: "--check --diff", skipsIgnored: true}, true
	case "isort":
		return formatter{files: pythonFiles, unless: "--check --check-only --diff"}, true
	case "ruff format":
		return formatter{files: pythonFiles, unless: "--check --diff", implied: true, skipsIgnored: true}, true
	case "ruff check":
		return formatter{files: pythonFiles, with: "--fix --fix-only --add-noqa --add-ignore", unless: "--diff", implied: true, skipsIgnored: true}, true
	case "hatch fmt":
		return formatter{files: pythonFiles, unless: "--check", whole: true, skipsIgnored: true}, true
	case "cargo fmt", "cargo fix":
		return formatter{files: rustFiles, unless: "--check", whole: true, skipsIgnored: true}, true
	case "cargo clippy":
		return formatter{files: rustFiles, with: "--fix", whole: true, skipsIgnored: true}, true
	case "shfmt":
		return formatter{files: "*.sh *.bash *.bats *.mksh *.zsh", with: "--write"}, true
	case "rubocop":
		return formatter{files: "*.rb *.rake *.gemspec *.ru Gemfile Rakefile", with: "-a -A -x", implied: true}, true
	case "dotnet format":
		return formatter{files: "*.cs *.vb", unless: "--verify-no-changes", whole: true, skipsIgnored: true}, true
	case "mix format":
		return formatter{files: "*.ex *.exs *.heex", unless: "--check-formatted --dry-run", implied: true, skipsIgnored: true}, true
	case "dart format":
		return formatter{files: "*.dart"}, c.Value("--output") != "none"
	case "swiftformat":
		return formatter{files: "*.swift", unless: "--lint --dryrun --dry-run"}, true
	case "swiftlint", "swiftlint lint":
		return formatter{files: "*.swift", with: "--fix", implied: true}, true
	case "ktlint":
		return formatter{files: "*.kt *.kts", with: "--format", implied: true}, true
	case "zig fmt":
		return formatter{files: "*.zig *.zon", unless: "--check --stdin"}, true
	case "buf format":
		return formatter{files: "*.proto", with: "--write", implied: true}, true
	case "mvn", "gradle", "sbt":
		return formatter{files: jvmFiles, whole: true, skipsIgnored: true}, slices.ContainsFunc(c.Operands, isFormatTask)
	}
	return formatter{}, false
}

func isFormatTask(task string) bool {
	return has.Suffix(task, ":format", ":apply") ||
		is.OneOf(task[strings.LastIndexByte(task, ':')+1:], "spotlessApply ktlintFormat ktfmtFormat scalafmt scalafmtAll")
}

// addRewrites says which files a formatter reaches, so that rules on their paths hold. A write
// to a folder reaches all beneath it, unless the same effect id also lists what it goes through.
func addRewrites(c *pdk.Call) {
	f, ok := formatterOf(c)
	lacksOption := f.with != "" && !hasOption(c, f.with)
	if !ok || lacksOption || hasOption(c, f.unless) {
		return
	}
	operands := c.Operands
	if f.whole || f.implied && len(operands) == 0 {
		operands = []string{"."}
	}
	id := c.ID()
	if at := slices.IndexFunc(c.Effects, func(e pdk.Effect) bool { return e.Kind == pdk.Write && slices.Equal(e.Paths, operands) }); at >= 0 {
		id = c.Effects[at].ID
	}
	for _, operand := range operands {
		for _, pattern := range expandBraces(operand) {
			if strings.HasPrefix(pattern, "!") { // it only leaves files out
				continue
			}
			folder, reached := f.reach(c, pattern)
			if !writes(c, folder) {
				c.Add(pdk.Effect{Kind: pdk.Write, ID: id, Paths: []string{folder}})
			}
			c.Add(pdk.Effect{Kind: pdk.List, ID: id, Paths: []string{folder}, Tree: reached})
		}
	}
	if c.Request.Program == "cargo" { // from any of its folders, it takes the whole package
		_, reached := f.reach(c, ".")
		for _, above := range []string{"..", "../..", "../../.."} {
			c.Add(pdk.Effect{Kind: pdk.List, ID: id, Paths: []string{above}, Tree: reached, When: &pdk.Condition{Test: pdk.Exists, Arg: above + "/Cargo.toml"}})
		}
	}
}

// hasOption also finds an option that the spec lacks, or that follows "--".
func hasOption(c *pdk.Call, list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(name string) bool { return c.Has(name) || slices.Contains(c.Request.Args, name) })
}

func writes(c *pdk.Call, name string) bool {
	return slices.ContainsFunc(c.Effects, func(e pdk.Effect) bool { return e.Kind == pdk.Write && slices.Contains(e.Paths, name) })
}

// reach returns the folder that an operand starts in, and what the formatter takes beneath it.
func (f formatter) reach(c *pdk.Call, operand string) (string, *pdk.Filter) {
	reached := &pdk.Filter{Include: strings.Fields(f.files), Prune: []string{"node_modules", ".git", ".venv"}, SkipIgnored: f.skipsIgnored}
	if is.OneOf(c.Request.Program, "go golangci-lint") && !isGoFile(operand) {
		folder, beneath := strings.CutSuffix(operand, "...")
		switch {
		case !isLocalPackage(operand): // an import path may be any package of the module
			return ".", reached
		case !beneath && len(c.Operands) > 0, len(c.Operands) == 0 && c.Request.Program == "go":
			reached.Depth = 1
		}
		return pdk.Join(".", folder), reached
	}
	wild := strings.IndexAny(operand, "*?[{(")
	if wild < 0 || !pdk.Known(operand) {
		return operand, reached
	}
	start := strings.LastIndexByte(operand[:wild], '/') + 1
	if name := operand[strings.LastIndexByte(operand, '/')+1:]; !strings.ContainsAny(name, "{(") && !strings.HasSuffix(name, "*") {
		reached.Include = []string{name}
		if !strings.Contains(operand, "**") {
			reached.Depth = strings.Count(operand[start:], "/") + 1
		}
	}
	return operand[:start] + ".", reached
}

// maxAlternatives is how many patterns the braces of one are spelled out into.
const maxAlternatives = 32

// expandBraces spells out the {alternatives} of a pattern that a tool expands by itself.
func expandBraces(pattern string) []string {
	end := strings.IndexByte(pattern, '}')
	start := strings.LastIndexByte(pattern[:max(0, end)], '{')
	isTooMuch := strings.Count(pattern, "{") > 3 || strings.Count(pattern, ",") > maxAlternatives
	if start < 0 || isTooMuch || mayExpandOutside(pattern) {
		return []string{pattern}
	}
	var all []string
	for alternative := range strings.SplitSeq(pattern[start+1:end], ",") {
		all = append(all, expandBraces(pattern[:start]+alternative+pattern[end+1:])...)
	}
	if len(all) > maxAlternatives {
		return []string{pattern}
	}
	return all
}
