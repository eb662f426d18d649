// Package plan collects the commands that a reader of task files finds, and asks the host for those files.
//
// What is found only tightens a verdict. So a reader leaves out what it cannot follow, and puts [pdk.Any] for a value that it cannot tell.
package plan

import (
	"maps"
	"path"
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
	"cchost/pdk/taskname"
)

// Past a limit a person has to decide.
const (
	maxCommands = 5000
	maxWork     = 20_000_000
	maxDepth    = 200
	maxFiles    = 300
	maxLevels   = 40
)

// maxGlobs is how many patterns are looked up. What further ones match is not known.
const maxGlobs = 200

// A Plan is what one call of a task runner comes to.
type Plan struct {
	// Code has the runner's options and arguments, and Env the variables that the command gives it.
	*pdk.Code
	Env map[string]string

	call        *pdk.Call
	seen        map[string]bool
	asked       map[pdk.Topic]map[string]bool
	work, depth int
}

// Handler makes the checker of a language from a reader.
func Handler(read func(*Plan)) pdk.Handler {
	return func(c *pdk.Call) {
		p := &Plan{Code: c.Request.Code, Env: map[string]string{}, call: c, seen: map[string]bool{}}
		p.asked = map[pdk.Topic]map[string]bool{pdk.FileText: {}, pdk.Matches: {}}
		for _, v := range c.Request.Env {
			p.Env[v.Name] = v.Value
		}
		if read(p); !p.Spend(0) {
			c.Add(pdk.Effect{Kind: pdk.Task, Approval: true, Phrase: "runs tasks that are too many or too intricate to be checked"})
		}
	}
}

// Spend counts work, of which a byte of text is one, and reports whether the reader may go on.
func (p *Plan) Spend(work int) bool {
	p.work = min(p.work+work, maxWork)
	return p.work < maxWork
}

// Nest runs a reader's recursive step, unless that is past a limit.
func (p *Plan) Nest(step func()) {
	const cost = 20
	if p.depth == maxDepth {
		p.work = maxWork
	}
	if p.Spend(cost) {
		p.depth++
		step()
		p.depth--
	}
}

// IsNew reports whether the words are met for the first time.
func (p *Plan) IsNew(words ...string) bool {
	key := strings.Join(words, "\x00")
	isNew := !p.seen[key]
	p.seen[key] = true
	return isNew && p.Spend(len(key))
}

// Has reports whether the runner was given an option.
func (p *Plan) Has(option string) bool { return slices.Contains(p.Options, option) }

// Values returns those of an option, which is written NAME=VALUE.
func (p *Plan) Values(option string) (values []string) {
	for _, given := range p.Options {
		if value, ok := strings.CutPrefix(given, option+"="); ok {
			values = append(values, value)
		}
	}
	return values
}

func (p *Plan) ask(topic pdk.Topic, name string) pdk.Answer {
	asked := p.asked[topic]
	switch {
	case name == "" || !pdk.Known(name):
		return pdk.Answer{}
	case asked[name]:
	case topic == pdk.Matches && len(asked) == maxGlobs:
		return pdk.Answer{}
	case len(asked) == maxFiles:
		p.work = maxWork
		return pdk.Answer{}
	}
	asked[name] = true
	return p.call.Ask(pdk.Question{Topic: topic, Path: name})
}

// Glob returns the paths that fit a pattern.
func (p *Plan) Glob(pattern string) (names []string, isKnown bool) {
	answer := p.ask(pdk.Matches, pattern)
	return strings.FieldsFunc(answer.Text, func(r rune) bool { return r == '\n' }), answer.Status != ""
}

// A File has no name if it could not be had.
type File struct{ Name, Text string }

// First returns the first of the files in a folder that exists. isAbsent says that none does.
func (p *Plan) First(dir string, names ...string) (file File, isAbsent bool) {
	isAbsent = true
	for _, name := range names { // all are asked for at once
		name = Join(dir, name)
		if answer := p.ask(pdk.FileText, name); isAbsent && answer.Status != pdk.Absent {
			if isAbsent = false; answer.Status == pdk.Found && p.Spend(len(answer.Text)) {
				file = File{name, strings.ReplaceAll(strings.TrimPrefix(answer.Text, "\ufeff"), "\r\n", "\n")}
			}
		}
	}
	return file, isAbsent
}

// Upwards visits a folder and those above it, for as long as visit returns true. The host tells nothing of a file above the root.
func Upwards(dir string, visit func(dir string) bool) {
	for level := 0; level < maxLevels && visit(dir); level++ {
		dir = path.Join(dir, "..")
	}
}

// Nearest is [Plan.First] for the working folder, or else the nearest one above it that has such a file.
func (p *Plan) Nearest(names ...string) (file File) {
	Upwards(".", func(dir string) (isAbsent bool) {
		file, isAbsent = p.First(dir, names...)
		return isAbsent
	})
	return file
}

// Join returns where a path leads from a folder.
func Join(dir, name string) string {
	if path.IsAbs(name) || strings.HasPrefix(name, Here) {
		return Relative(name)
	}
	return path.Join(dir, name)
}

// At returns the place of an offset in the file.
func (f File) At(offset int) pdk.Source {
	return pdk.Source{File: f.Name, Line: 1 + strings.Count(f.Text[:max(0, offset)], "\n")}
}

// Here stands in a command for the folder in which the runner was started, as an absolute path.
const Here = "\ue001"

// A Command is shell text that a task runs.
type Command struct {
	pdk.Source
	Text, Dir string
	// Args holds $0, $1 and so on.
	Args []string
	Env  map[string]string
	// Unless names a file whose presence saves the command.
	Unless string
}

// Run records a command.
func (p *Plan) Run(c Command) {
	command := &pdk.Command{Shell: "bash", Script: c.Text, Args: c.Args, Dir: Relative(c.Dir)}
	key := slices.Concat([]string{c.Text, c.Dir, c.Unless}, c.Args)
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		command.Env = append(command.Env, pdk.Variable{Name: name, Value: strings.ReplaceAll(c.Env[name], Here, pdk.Any)})
		key = append(key, name, c.Env[name])
	}
	if strings.TrimSpace(c.Text) == "" || !p.IsNew(key...) {
		return
	}
	if strings.Contains(c.Text, Here) { // only the shell knows where that is
		command.Script = "CURDIR=$PWD; cd " + Quote(Join(".", command.Dir)) + "; " + strings.ReplaceAll(c.Text, Here, "${CURDIR}")
		command.Dir = ""
	}
	effect := pdk.Effect{Kind: pdk.Run, Command: command, Source: &c.Source}
	if c.Unless != "" {
		effect.When = &pdk.Condition{Test: pdk.Exists, Arg: Relative(c.Unless), Not: true}
	}
	p.Add(effect)
}

// Absolute returns a path that starts at the root, with [Here] or with a variable.
func Absolute(name string) string {
	if strings.HasPrefix(name, Here) || strings.HasPrefix(name, "$") || path.IsAbs(name) || !pdk.Known(name) {
		return name
	}
	return strings.TrimSuffix(Here+"/"+path.Clean(name), "/.")
}

// Output records a command whose output the runner keeps, and returns what stands for that.
func (p *Plan) Output(at pdk.Source, dir, text string) string {
	if strings.TrimSpace(text) == "pwd" {
		return Absolute(dir)
	}
	p.Run(Command{Source: at, Dir: dir, Text: ": \"$(" + text + "\n)\""})
	return pdk.Any
}

// Relative returns a path without [Here].
func Relative(name string) string { return strings.ReplaceAll(name, Here, ".") }

// Add records an effect.
func (p *Plan) Add(e pdk.Effect) {
	if len(p.call.Effects) == maxCommands {
		p.work = maxWork
		return
	}
	p.call.Add(e)
}

// Needs records that a task has another run first, whose name may tell what its commands do not.
func (p *Plan) Needs(at pdk.Source, name string) {
	words := taskname.Split(name)
	if words.Ships() && !words.OnlyChecks() && is.MadeOf(name, ":-_") && p.IsNew("needs", name) {
		phrase := "runs " + name + ", which by its name acts beyond the project"
		p.Add(pdk.Effect{Kind: pdk.Service, ID: p.call.ID("far-reaching"), Danger: pdk.Medium, Phrase: phrase, Source: &at})
	}
}

// Quote returns shell text for the words.
func Quote(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || !is.MadeOf(word, "-_./=:,@+"+Here) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// ByShebang returns shell text that runs a script, which may name its own interpreter.
func ByShebang(script string) string {
	first, _, _ := strings.Cut(script, "\n")
	interpreter, hasShebang := strings.CutPrefix(first, "#!")
	words := strings.Fields(interpreter)
	if !hasShebang || slices.ContainsFunc(words, func(word string) bool { return is.OneOf(path.Base(word), "sh bash zsh dash ksh") }) {
		return script
	}
	for len(words) > 0 && (path.Base(words[0]) == "env" || words[0] == "-S") {
		words = words[1:]
	}
	return Quote(words...) + " - <<'END OF SCRIPT'\n" + script + "\nEND OF SCRIPT\n"
}

// Fits reports whether a name fits a pattern, in which a star stands for anything.
func Fits(pattern, name string) bool {
	flat := strings.NewReplacer("/", "\x00").Replace
	fits, _ := path.Match(flat(pattern), flat(name))
	return fits || pattern == name
}
