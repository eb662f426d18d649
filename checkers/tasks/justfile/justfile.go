// Package justfile finds the commands that just runs for its recipes.
//
// The arguments are just's own. The options are --justfile=NAME, --working-directory=DIR and --no-deps.
package justfile

import (
	"maps"
	"slices"
	"strings"

	"cchost/checkers/tasks/plan"
)

var fileNames = []string{"justfile", "Justfile", ".justfile", "JUSTFILE"}

type runner struct {
	*plan.Plan
	file string
	root *module
	// loaded has the modules by their files.
	loaded map[string]*module
}

// Read is the reader of the language.
func Read(p *plan.Plan) {
	args, overrides := p.Args, map[string]string{}
	for len(args) > 0 && strings.Contains(args[0], "=") {
		name, value, _ := strings.Cut(args[0], "=")
		overrides[name], args = value, args[1:]
	}
	var file plan.File
	switch names := p.Values("--justfile"); {
	case names != nil:
		file, _ = p.First(".", names...)
	case len(args) > 0 && strings.Contains(args[0], "/"): // folder/recipe
		at := strings.LastIndexByte(args[0], '/')
		file, _ = p.First(args[0][:at+1], fileNames...)
		args = append(strings.Fields(args[0][at+1:]), args[1:]...)
	default:
		file = p.Nearest(fileNames...)
	}
	j := &runner{Plan: p, file: file.Name, loaded: map[string]*module{}}
	j.root = j.load(file)
	for _, dir := range p.Values("--working-directory") {
		j.root.dir = dir
	}
	for name, value := range overrides {
		if v := j.root.variables[name]; v != nil {
			v.value = &value
		}
	}
	for args = j.invoke(j.root, args); len(args) > 0; {
		args = j.invoke(j.root, args)
	}
}

// invoke runs the recipe that the words start with, and returns those that are left after its arguments.
func (j *runner) invoke(m *module, words []string) (rest []string) {
	if len(words) == 0 {
		words = []string{m.first}
	}
	if target, isAlias := m.aliases[words[0]]; isAlias {
		words = append([]string{target}, words[1:]...)
	}
	words = append(strings.Split(words[0], "::"), words[1:]...)
	name, words := words[0], words[1:]
	if files := m.modules[name]; files != nil {
		file, _ := j.First(".", files...)
		if j.loaded[file.Name] == nil {
			j.loaded[file.Name] = j.load(file)
		}
		j.Nest(func() { rest = j.invoke(j.loaded[file.Name], words) })
		return rest
	}
	r := m.recipes[name]
	if r == nil {
		return nil
	}
	taken := min(len(words), len(r.parameters))
	if slices.ContainsFunc(r.parameters, func(p parameter) bool { return p.isVariadic }) {
		taken = len(words)
	}
	if j.IsNew(slices.Concat([]string{r.at.File, name}, words[:taken])...) {
		j.run(m, name, r, words[:taken])
	}
	return words[taken:]
}

func (j *runner) run(m *module, name string, r *recipe, args []string) {
	s := scope{j, m, r.at, map[string]string{}}
	command := plan.Command{Dir: s.folderOf(r), Env: map[string]string{}}
	// Every variable is evaluated, with the commands in it, whatever the recipe.
	for _, name := range slices.Sorted(maps.Keys(m.variables)) {
		if value := s.lookUp(name); m.variables[name].isExported || m.isOn("export") {
			command.Env[name] = value
		}
	}
	for i, p := range r.parameters {
		switch {
		case i >= len(args):
			s.parameters[p.name] = s.evaluate(p.fallback)
		case p.isVariadic:
			s.parameters[p.name] = strings.Join(args[i:], " ")
		default:
			s.parameters[p.name] = args[i]
		}
		if p.isExported || m.isOn("export") {
			command.Env[p.name] = s.parameters[p.name]
		}
	}
	if m.isOn("positional-arguments") || r.has("positional-arguments") {
		command.Args = append([]string{name}, args...)
	}
	for _, dependency := range r.dependencies {
		if needed := dependency.path(); !j.Has("--no-deps") {
			j.Needs(r.at, needed)
			j.Nest(func() { j.invoke(m, append([]string{needed}, s.list(dependency)...)) })
		}
	}
	s.runBody(r, command)
}

func (m *module) isOn(setting string) bool { return slices.Equal(m.settings[setting], tokens{"true"}) }

func (s scope) folderOf(r *recipe) string {
	if r.has("no-cd") {
		return "."
	}
	own := r.attributes["working-directory"]
	return plan.Join(plan.Join(s.dir, s.evaluate(s.settings["working-directory"])), s.evaluate(own))
}

func (s scope) runBody(r *recipe, command plan.Command) {
	command.Source = r.at
	command.Line++
	script := strings.Join(r.body, "\n")
	if interpreter := r.attributes["script"]; len(interpreter) > 0 {
		script, command.Line = "#!"+strings.Join(s.list(interpreter[1:]), " ")+"\n"+script, r.at.Line
	}
	if r.has("script") || strings.HasPrefix(script, "#!") {
		command.Text = plan.ByShebang(s.interpolate(script))
		s.Run(command)
		return
	}
	for i := 0; i < len(r.body); i++ {
		command.Line = r.at.Line + 1 + i
		text := r.body[i]
		for ; strings.HasSuffix(text, `\`) && i+1 < len(r.body); i++ {
			text = text[:len(text)-1] + strings.TrimLeft(r.body[i+1], " \t")
		}
		s.at = command.Source
		command.Text = s.interpolate(strings.TrimLeft(text, "@-"))
		s.Run(command)
	}
}
