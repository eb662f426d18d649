// Package mise finds the commands that mise runs for its tasks.
//
// The arguments are tasks with their own, and ":::" between them. The one option is --skip-deps.
package mise

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"cchost/checkers/tasks/plan"
	"cchost/pdk"
)

// Both are in the order of precedence.
var (
	settingsFiles = strings.Fields(`mise.local.toml .mise.local.toml mise.toml .mise.toml mise/config.toml .mise/config.toml
		.config/mise.toml .config/mise/config.toml`)
	taskFolders = strings.Fields("mise-tasks .mise-tasks mise/tasks .mise/tasks .config/mise/tasks")
)

// A table is TOML's.
type table = map[string]any

type task struct {
	table
	file plan.File
	// root is the folder that its settings are for.
	root      string
	variables table
}

type runner struct {
	*plan.Plan
	tasks map[string]task
	// scripts has the tasks that are files, each without its text.
	scripts map[string]task
}

// Read is the reader of the language.
func Read(p *plan.Plan) {
	r := &runner{Plan: p, tasks: map[string]task{}, scripts: map[string]task{}}
	plan.Upwards(".", r.load)
	args := p.Args
	if len(args) == 0 {
		args = []string{"default"}
	}
	for len(args) > 0 {
		end := slices.Index(append(slices.Clip(args), ":::"), ":::")
		r.call(args[:end])
		args = args[min(end+1, len(args)):]
	}
}

// load reads the tasks of a folder, and reports whether it surely has none.
func (r *runner) load(dir string) (hasNone bool) {
	hasNone = true
	for _, name := range settingsFiles {
		file, isAbsent := r.First(dir, name)
		var settings struct {
			Tasks, Vars table
			Config      struct{ Includes []string } `toml:"task_config"`
		}
		if _, err := toml.Decode(file.Text, &settings); err != nil {
			continue
		}
		r.add(settings.Tasks, task{file: file, root: dir, variables: settings.Vars})
		for _, include := range settings.Config.Includes {
			r.include(dir, include, settings.Vars)
		}
		hasNone = hasNone && (isAbsent || file.Name != "")
	}
	for _, folder := range taskFolders {
		r.include(dir, folder, nil)
	}
	return hasNone && len(r.tasks)+len(r.scripts) == 0
}

func (r *runner) add(tasks table, t task) {
	for name, definition := range tasks {
		var isTable bool
		if t.table, isTable = definition.(table); !isTable {
			t.table = table{"run": definition}
		}
		if _, isDefined := r.tasks[name]; !isDefined {
			r.tasks[name] = t
		}
	}
}

// include reads a file of tasks, or a folder of scripts.
func (r *runner) include(dir, name string, variables table) {
	if path.Ext(name) == ".toml" {
		var tasks table
		if file, _ := r.First(dir, name); toml.Unmarshal([]byte(file.Text), &tasks) == nil {
			r.add(tasks, task{file: file, root: dir, variables: variables})
		}
		return
	}
	folder := plan.Join(dir, name)
	for _, depth := range []string{"/*", "/*/*", "/*/*/*"} {
		files, _ := r.Glob(folder + depth)
		for _, file := range files {
			inside := strings.TrimSuffix(strings.TrimPrefix(file, folder+"/"), "/_default")
			name := strings.ReplaceAll(strings.TrimSuffix(inside, path.Ext(inside)), "/", ":")
			r.scripts[name] = task{file: plan.File{Name: file}, root: dir}
		}
		if len(files) == 0 {
			break
		}
	}
}

// list takes anything but a list for a list of one.
func list(value any) []any {
	if items, isList := value.([]any); isList || value == nil {
		return items
	}
	return []any{value}
}

// texts returns the strings in a value, however they are nested.
func texts(value any) (all []string) {
	for _, item := range list(value) {
		if text, isText := item.(string); isText {
			all = append(all, text)
		} else if _, isList := item.([]any); isList {
			all = append(all, texts(item)...)
		}
	}
	return all
}

// call runs the tasks that the first word names.
func (r *runner) call(words []string) {
	if len(words) == 0 || !r.IsNew(words...) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(r.tasks)) {
		if t := r.tasks[name]; r.Spend(1) && plan.Fits(words[0], name) || slices.Contains(texts(t.table["alias"]), words[0]) {
			r.Nest(func() { r.run(t, words[1:]) })
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.scripts)) {
		if plan.Fits(words[0], name) {
			r.Nest(func() { r.runScript(r.scripts[name], words[1:]) })
		}
	}
}

// runScript reads the settings in a script's comments.
func (r *runner) runScript(t task, args []string) {
	t.file, _ = r.First(".", t.file.Name)
	t.table = table{}
	for line := range strings.Lines(t.file.Text) {
		for _, mark := range []string{"#MISE ", "# [MISE] ", "#[MISE] ", "//MISE "} {
			if setting, isOne := strings.CutPrefix(line, mark); isOne {
				_ = toml.Unmarshal([]byte(setting), &t.table) // mise passes over a bad one too
			}
		}
	}
	t.table["file"] = plan.Absolute(t.file.Name)
	r.run(t, args)
}

// at finds a command's line by its text, since the parser does not tell.
func (t task) at(text string) pdk.Source {
	first, _, _ := strings.Cut(text, "\n")
	first, _, _ = strings.Cut(first, `"`)
	return t.file.At(strings.Index(t.file.Text, first))
}

// needs runs other tasks, which are given as text, as words or as a table.
func (r *runner) needs(t task, others any) {
	for _, other := range list(others) {
		words := texts(other)
		if named, isTable := other.(table); isTable {
			r.needs(t, named["tasks"])
			words = texts([]any{named["task"], named["args"]})
		}
		words = strings.Fields(t.render(strings.Join(words, " ")))
		for len(words) > 0 && strings.Contains(words[0], "=") {
			words = words[1:]
		}
		if len(words) > 0 {
			r.Needs(t.at(words[0]), words[0])
			r.call(words)
		}
	}
}

func (r *runner) run(t task, args []string) {
	if !r.Has("--skip-deps") {
		r.needs(t, t.table["depends"])
		defer r.needs(t, t.table["depends_post"])
	}
	command := plan.Command{Dir: plan.Join(t.root, t.render(cmp.Or(texts(t.table["dir"])...))), Env: map[string]string{}}
	env, _ := t.table["env"].(table)
	for name, value := range env {
		command.Env[name] = t.render(cmp.Or(append(texts(value), pdk.Any)...))
	}
	steps := list(t.table["run"])
	for _, file := range texts(t.table["file"]) {
		steps = []any{plan.Quote(plan.Absolute(plan.Join(t.root, file)))}
	}
	for i, step := range steps {
		text, isText := step.(string)
		if !isText {
			r.needs(t, step)
			continue
		}
		command.Source, command.Text, command.Args = t.at(text), plan.ByShebang(t.render(text)), nil
		if strings.HasPrefix(text, "#!") {
			command.Args = append([]string{"script"}, args...)
		} else if i == len(steps)-1 && t.table["usage"] == nil && !strings.Contains(text, "arg(") {
			command.Text = strings.TrimSpace(strings.TrimSpace(command.Text) + " " + plan.Quote(args...))
		}
		r.Run(command)
	}
}

// render fills in the plain variables of a template. Both sides of its conditions stay.
func (t task) render(text string) string {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, "{")
		if b.WriteString(before); !found {
			return b.String()
		}
		switch {
		case strings.HasPrefix(rest, "%"):
			_, text, _ = strings.Cut(rest, "%}")
		case strings.HasPrefix(rest, "{"):
			var expression string
			expression, text, _ = strings.Cut(rest[1:], "}}")
			b.WriteString(t.value(strings.TrimSpace(expression)))
		default:
			b.WriteString("{")
			text = rest
		}
	}
}

func (t task) value(expression string) string {
	group, name, _ := strings.Cut(expression, ".")
	value, isText := t.variables[name].(string)
	switch {
	case expression == "config_root":
		return plan.Absolute(t.root)
	case expression == "cwd":
		return plan.Here
	case group == "env" && !strings.Contains(name, " "):
		return "${" + name + "}"
	case group == "vars" && isText && !strings.Contains(value, "{{"):
		return value
	}
	return pdk.Any
}
