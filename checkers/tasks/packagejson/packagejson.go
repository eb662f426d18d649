// Package packagejson finds the scripts of package.json that a package manager runs.
//
// The dialect is the runner, and the arguments are a script's name and its own. The options are
// npm's and pnpm's own, in their long forms; --each makes every argument a name or a pattern.
package packagejson

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"cchost/checkers/tasks/plan"
	"cchost/pdk"
)

const manifest = "package.json"

// Read is the reader of the language.
func Read(p *plan.Plan) {
	filters := slices.Concat(p.Values("--workspace"), p.Values("--filter"), p.Values("--filter-prod"))
	switch {
	case len(p.Args) == 0:
	case p.File != "":
		runIfPicked(p, plan.File{Name: p.File, Text: p.Text}, filters)
	case p.Has("--workspace-root") && filters == nil:
		root, _ := workspace(p)
		run(p, root)
	case p.Has("--workspaces") || p.Has("--recursive") || filters != nil:
		runInWorkspace(p)
	default:
		run(p, p.Nearest(manifest))
	}
}

// workspace returns the manifest at the top of the workspace, and the patterns for its packages' folders.
func workspace(p *plan.Plan) (root plan.File, patterns []string) {
	plan.Upwards(".", func(dir string) bool {
		var settings struct{ Packages []string }
		file, _ := p.First(dir, "pnpm-workspace.yaml")
		root, _ = p.First(dir, manifest)
		if yaml.Unmarshal([]byte(file.Text), &settings) == nil {
			patterns = settings.Packages
		}
		listed := gjson.Get(root.Text, "workspaces")
		if listed.IsObject() {
			listed = listed.Get("packages")
		}
		for _, pattern := range listed.Array() {
			patterns = append(patterns, pattern.String())
		}
		for i := range patterns {
			patterns[i] = path.Join(dir, patterns[i], manifest)
		}
		return patterns == nil
	})
	return root, patterns
}

// runInWorkspace has the host come back with each package, of which there may be more than one call can ask for.
func runInWorkspace(p *plan.Plan) {
	root, patterns := workspace(p)
	var names []string
	for _, pattern := range patterns {
		for _, folders := range []string{"*", "*/*"} {
			matches, _ := p.Glob(strings.ReplaceAll(pattern, "**", folders))
			names = append(names, matches...)
		}
	}
	isLeftOut := func(name string) bool {
		return strings.Contains(name, "node_modules/") || slices.ContainsFunc(patterns, func(pattern string) bool {
			return strings.Contains(pattern, "!") && plan.Fits(strings.Replace(pattern, "!", "", 1), name)
		})
	}
	if p.Has("--include-workspace-root") && root.Name != "" {
		names = append(names, root.Name)
	}
	for _, name := range names {
		if !isLeftOut(name) && p.IsNew(name) {
			code := *p.Code
			code.File, code.InFiles = name, false
			p.Add(pdk.Effect{Kind: pdk.Compute, Code: &code})
		}
	}
}

func runIfPicked(p *plan.Plan, file plan.File, filters []string) {
	var wanted, unwanted []string
	for _, filter := range filters {
		if rest, isNegated := strings.CutPrefix(filter, "!"); isNegated {
			unwanted = append(unwanted, rest)
		} else {
			wanted = append(wanted, filter)
		}
	}
	name, dir := gjson.Get(file.Text, "name").String(), path.Dir(file.Name)
	picks := func(filter string) bool {
		folder := path.Clean(strings.Trim(filter, "{}"))
		return plan.Fits(filter, name) || plan.Fits(filter, path.Base(name)) || plan.Fits(folder, dir) || plan.Fits(folder+"/*", dir)
	}
	// Which packages a graph or a change selects cannot be told.
	mayPick := func(filter string) bool {
		return picks(filter) || !pdk.Known(filter) || strings.Contains(filter, "...") || strings.Contains(filter, "[")
	}
	if (wanted == nil || slices.ContainsFunc(wanted, mayPick)) && !slices.ContainsFunc(unwanted, picks) {
		run(p, file)
	}
}

type script struct {
	name, text string
	offset     int
}

// scriptsOf lets the last of two equal keys count, as JavaScript does.
func scriptsOf(file plan.File) (scripts []script) {
	var table gjson.Result
	gjson.Parse(file.Text).ForEach(func(key, value gjson.Result) bool {
		if key.Str == "scripts" {
			table = value
		}
		return true
	})
	table.ForEach(func(key, value gjson.Result) bool {
		scripts = slices.DeleteFunc(scripts, func(s script) bool { return s.name == key.Str })
		scripts = append(scripts, script{key.Str, value.Str, min(value.Index, len(file.Text))})
		return true
	})
	return scripts
}

func run(p *plan.Plan, file plan.File) {
	scripts, patterns, args := scriptsOf(file), p.Args[:1], p.Args[1:]
	has := func(name string) bool {
		return slices.ContainsFunc(scripts, func(s script) bool { return s.name == name })
	}
	start := func(name string, args ...string) {
		for _, s := range scripts {
			if s.name == name {
				p.Run(plan.Command{Source: file.At(s.offset), Dir: path.Dir(file.Name), Text: strings.TrimSpace(s.text + " " + plan.Quote(args...))})
			}
		}
	}
	hasHooks := runsHooks(p, file)
	if p.Has("--each") {
		patterns, args = p.Args, nil
	} else if p.Args[0] == "restart" && !has("restart") {
		patterns = []string{"stop", "restart", "start"}
	}
	for _, pattern := range patterns {
		for _, name := range namesFor(p, pattern, scripts) {
			isRun := has(name) || len(patterns) > 1 // the hooks of an event need no script between them
			if isRun && hasHooks {
				start("pre" + name)
			}
			if start(name, args...); isRun && hasHooks {
				start("post" + name)
			}
		}
	}
}

func runsHooks(p *plan.Plan, file plan.File) bool {
	manager := gjson.Get(file.Text, "packageManager").String()
	isModernYarn := p.Dialect == "yarn" && strings.HasPrefix(manager, "yarn@") && !strings.HasPrefix(manager, "yarn@1.")
	return !p.Has("--ignore-scripts") && !isModernYarn && p.Dialect != "node"
}

// namesFor returns the scripts that a name, a pattern or pnpm's /expression/ stands for.
func namesFor(p *plan.Plan, pattern string, scripts []script) (names []string) {
	var expression string
	switch {
	case p.Dialect == "pnpm" && len(pattern) > 2 && pattern[0] == '/':
		expression = strings.Trim(pattern, "/")
	case strings.Contains(pattern, "*"):
		expression = "^" + strings.NewReplacer(`\*\*`, ".*", `\*`, "[^:]*").Replace(regexp.QuoteMeta(pattern)) + "$"
	default:
		return []string{pattern}
	}
	compiled, err := regexp.Compile(expression)
	for _, s := range scripts {
		if err == nil && compiled.MatchString(s.name) {
			names = append(names, s.name)
		}
	}
	return names
}
