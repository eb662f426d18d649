// Package taskfile finds the commands that Task runs.
//
// The arguments are tasks and assignments, and after "--" those for CLI_ARGS. The one option is --taskfile=NAME.
package taskfile

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"cchost/checkers/tasks/plan"
	"cchost/pdk"
)

var fileNames = strings.Fields("Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml")

// A node is a part of a YAML file. One that is not there is nil.
type node yaml.Node

func resolve(n *yaml.Node) *node { return (*node)(cmp.Or(n.Alias, n)) }

func (n *node) pairs(yield func(string, *node) bool) {
	for i := 0; n != nil && n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
		if !yield(n.Content[i].Value, resolve(n.Content[i+1])) {
			return
		}
	}
}

func (n *node) get(key string) *node {
	for name, value := range n.pairs {
		if name == key {
			return value
		}
	}
	for name, merged := range n.pairs {
		if name != "<<" {
			continue
		}
		for _, other := range merged.items() {
			for name, value := range other.pairs {
				if name == key {
					return value
				}
			}
		}
	}
	return nil
}

// items takes anything but a list for a list of one.
func (n *node) items() (items []*node) {
	if n == nil {
		return nil
	} else if n.Kind != yaml.SequenceNode {
		return []*node{n}
	}
	for _, item := range n.Content {
		items = append(items, resolve(item))
	}
	return items
}

// text returns the node's own, or that of the key by which its long form gives it.
func (n *node) text(key string) string {
	if n = cmp.Or(n.get(key), n); n == nil {
		return ""
	}
	return n.Value
}

func (n *node) has(text string) bool {
	return slices.ContainsFunc(n.items(), func(item *node) bool { return item.Value == text })
}

// A file is a Taskfile as it is included.
type file struct {
	*node
	name, dir string
	variables map[string]string
}

type runner struct {
	*plan.Plan
	root *file
	// given holds the variables of the command line.
	given map[string]string
}

// Read is the reader of the language.
func Read(p *plan.Plan) {
	source := p.Nearest(fileNames...)
	for _, name := range p.Values("--taskfile") {
		source = find(p, name)
	}
	r, dir := &runner{Plan: p, given: map[string]string{}}, path.Dir(source.Name)
	var names []string
	for i, arg := range p.Args {
		if arg == "--" {
			r.given["CLI_ARGS"] = plan.Quote(p.Args[i+1:]...)
			break
		}
		if name, value, isAssignment := strings.Cut(arg, "="); isAssignment {
			r.given[name] = value
		} else {
			names = append(names, arg)
		}
	}
	variables := map[string]string{"ROOT_DIR": plan.Absolute(dir), "USER_WORKING_DIR": plan.Here, "PWD": plan.Here, "HOME": "${HOME}", "TASK_EXE": "task"}
	maps.Copy(variables, p.Env)
	maps.Copy(variables, r.given)
	r.root = r.load(source, dir, variables)
	maps.Copy(r.root.variables, r.given)
	if names == nil {
		names = []string{"default"}
	}
	for _, name := range names {
		r.call(r.root, name, nil)
	}
}

// find takes the name of a file or of its folder.
func find(p *plan.Plan, name string) plan.File {
	names := fileNames
	if extension := path.Ext(name); extension == ".yml" || extension == ".yaml" {
		names = []string{""}
	}
	source, _ := p.First(name, names...)
	return source
}

func (r *runner) load(source plan.File, dir string, variables map[string]string) *file {
	f := &file{name: source.Name, dir: dir, variables: maps.Clone(variables)}
	var document yaml.Node
	if yaml.Unmarshal([]byte(source.Text), &document) == nil && len(document.Content) > 0 {
		f.node = resolve(document.Content[0])
	}
	f.variables["TASKFILE_DIR"] = plan.Absolute(path.Dir(source.Name))
	r.define(f, f.get("env"), f.variables, f.variables)
	r.define(f, f.get("vars"), f.variables, f.variables)
	return f
}

func (f *file) at(n *node) pdk.Source {
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		return pdk.Source{File: f.name, Line: n.Line + 1}
	}
	return pdk.Source{File: f.name, Line: n.Line}
}

// define evaluates a table of variables with those that are known.
func (r *runner) define(f *file, table *node, known, into map[string]string) map[string]string {
	for name, n := range table.pairs {
		switch command := n.get("sh"); {
		case command != nil:
			into[name] = r.Output(f.at(command), f.dir, r.render(command.Value, known))
		case n.Kind == yaml.ScalarNode:
			into[name] = r.render(n.Value, known)
		default:
			into[name] = pdk.Any
		}
	}
	return into
}

// call runs a task of the file, or of one that it includes.
func (r *runner) call(f *file, name string, passed map[string]string) {
	if rest, isFromRoot := strings.CutPrefix(name, ":"); isFromRoot {
		f, name = r.root, rest
	}
	key := []string{f.name, f.dir, name}
	for _, variable := range slices.Sorted(maps.Keys(passed)) {
		key = append(key, variable, passed[variable])
	}
	if !r.IsNew(key...) {
		return
	}
	task := f.get("tasks").get(name)
	for pattern, other := range f.get("tasks").pairs {
		if task == nil && (other.get("aliases").has(name) || plan.Fits(pattern, name)) {
			task, passed = other, withMatch(passed, pattern, name)
		}
	}
	if task != nil {
		r.Nest(func() { r.run(f, name, task, passed) })
		return
	}
	prefix, rest, _ := strings.Cut(name, ":")
	for namespace, include := range f.get("includes").pairs {
		if include.get("flatten").has("true") {
			r.Nest(func() { r.call(r.included(f, include), name, passed) })
		} else if namespace == prefix || include.get("aliases").has(prefix) {
			r.Nest(func() { r.call(r.included(f, include), cmp.Or(rest, "default"), passed) })
		}
	}
}

// withMatch adds what the one star of a task's name stands for.
func withMatch(variables map[string]string, pattern, name string) map[string]string {
	all := map[string]string{"MATCH": pdk.Any}
	maps.Copy(all, variables)
	if before, after, _ := strings.Cut(pattern, "*"); strings.Count(pattern, "*") == 1 {
		all["MATCH"] = strings.TrimSuffix(strings.TrimPrefix(name, before), after)
	}
	return all
}

func (r *runner) included(f *file, include *node) *file {
	locate := func(name string) string { return plan.Join(path.Dir(f.name), r.render(name, f.variables)) }
	dir := f.dir
	if own := include.get("dir"); own != nil {
		dir = locate(own.Value)
	}
	variables := r.define(f, include.get("vars"), f.variables, maps.Clone(f.variables))
	return r.load(find(r.Plan, locate(include.text("taskfile"))), dir, variables)
}

func isForWindows(n *node) bool {
	return n.get("platforms").has("windows") && len(n.get("platforms").items()) == 1
}

func (r *runner) run(f *file, name string, task *node, passed map[string]string) {
	if isForWindows(task) || !r.Spend(len(f.variables)) {
		return
	}
	variables := maps.Clone(f.variables)
	maps.Copy(variables, passed)
	variables["TASK"], variables["ITEM"] = name, pdk.Any
	r.define(f, task.get("vars"), variables, variables)
	command := plan.Command{Dir: plan.Join(f.dir, r.render(task.get("dir").text(""), variables)), Env: map[string]string{}}
	for _, env := range []*node{r.root.get("env"), f.get("env"), task.get("env")} {
		r.define(f, env, variables, command.Env)
	}
	needs := func(n *node) {
		other := r.render(n.text("task"), variables)
		r.Needs(f.at(n), other)
		r.call(f, other, r.define(f, n.get("vars"), variables, map[string]string{}))
	}
	for _, dependency := range task.get("deps").items() {
		needs(dependency)
	}
	steps := slices.Concat(task.get("preconditions").items(), task.get("status").items(), task.get("cmd").items(), task.get("cmds").items())
	if task.Kind != yaml.MappingNode {
		steps = task.items()
	}
	for _, step := range steps {
		for _, item := range itemsOf(step.get("for")) {
			variables["ITEM"] = item
			switch step := cmp.Or(step.get("defer"), step); {
			case isForWindows(step) || !r.Spend(1):
			case step.get("task") != nil:
				needs(step)
			default:
				text := cmp.Or(step.get("cmd"), step.get("sh"), step)
				command.Source, command.Text = f.at(text), r.render(text.Value, variables)
				r.Run(command)
			}
		}
	}
}

// itemsOf returns what a loop goes through.
func itemsOf(loop *node) (items []string) {
	if loop == nil || loop.Kind != yaml.SequenceNode {
		return []string{pdk.Any}
	}
	for _, item := range loop.items() {
		items = append(items, item.Value)
	}
	return items
}
