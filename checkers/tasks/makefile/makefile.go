// Package makefile finds the commands that GNU make runs for its goals.
//
// The arguments are goals and assignments. The options are --file=NAME, --eval=TEXT, --dry-run, --question and --always-make.
// A variable that nothing sets is taken to be empty, as it mostly is, and any target to be out of date.
package makefile

import (
	"maps"
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/tasks/plan"
	"cchost/pdk"
)

// maxUses is for how many files the recipe of a pattern is spelled out. For the others it does the same.
const maxUses = 4

type maker struct {
	*plan.Plan
	variables map[string]variable
	exported  map[string]bool
	targets   map[string]*target
	patterns  []*rule
	// settings holds the assignments that are for some targets only.
	settings []setting
	// missing has the included files that do not exist. make first tries to make them.
	missing []string
	// at is the line that is being read or expanded.
	at pdk.Source
	// expanding holds the variables whose values are being expanded.
	expanding map[string]bool
}

// A rule is one line of targets and prerequisites, with its recipe.
type rule struct {
	at                       pdk.Source
	targets                  []string
	prerequisites, orderOnly []string
	recipe                   []line
	// stem is the pattern of a static pattern rule.
	stem        string
	doubleColon bool
	uses        int
	isInUse     bool
}

type target struct{ rules []*rule }

type setting struct {
	pattern string
	assignment
}

// Read is the reader of the language.
func Read(p *plan.Plan) {
	m := &maker{Plan: p, variables: builtIn(), exported: map[string]bool{}, targets: map[string]*target{}, expanding: map[string]bool{}}
	for name, value := range p.Env {
		m.variables[name] = variable{value: value, isExpanded: true, origin: environment}
	}
	var goals []string
	if p.Has("--question") {
		p.Options = append(p.Options, "--dry-run")
	}
	again := []string{"make"} // what a make within a recipe inherits
	if p.Has("--dry-run") {
		again = append(again, "-n")
	}
	for _, arg := range p.Args {
		if a, ok := parseAssignment(arg); ok {
			a.origin, a.exports, again = commandLine, true, append(again, arg)
			m.assign(a)
		} else {
			goals = append(goals, arg)
		}
	}
	m.set("MAKE", plan.Quote(again...))
	m.set("MAKECMDGOALS", strings.Join(goals, " "))

	for _, text := range p.Values("--eval") {
		m.parse(plan.File{Text: text})
	}
	if names := p.Values("--file"); names != nil {
		m.include(names)
	} else {
		file, _ := p.First(".", "GNUmakefile", "makefile", "Makefile")
		m.load(file)
	}
	if goals == nil {
		goals = words(m.expand("$(.DEFAULT_GOAL)"))
	}
	for _, goal := range slices.Concat(m.missing, goals) {
		m.update(goal, true)
	}
}

func (m *maker) needs(special, name string) bool {
	t := m.targets[special]
	return t != nil && slices.ContainsFunc(t.rules, func(r *rule) bool { return slices.Contains(r.prerequisites, name) })
}

// A job is a rule as it applies to one target.
type job struct {
	*rule
	stem string
}

func (j job) fill(names []string) []string {
	if j.stem == "" {
		return names
	}
	filled := make([]string, len(names))
	for i, name := range names {
		filled[i] = strings.Replace(name, "%", j.stem, 1)
	}
	return filled
}

// jobsFor puts the rule with the recipe first. Of several recipes the last counts, unless their rules have two colons.
func (m *maker) jobsFor(name string, isGoal bool) (jobs []job) {
	hasRecipe := false
	if t := m.targets[name]; t != nil {
		for _, r := range slices.Backward(t.rules) {
			stem, _ := match(r.stem, name)
			switch j := (job{r, stem}); {
			case r.recipe == nil:
				jobs = slices.Insert(jobs, min(len(jobs), count(hasRecipe)), j)
			case hasRecipe && !r.doubleColon:
				jobs = append(jobs, job{&rule{prerequisites: r.prerequisites, at: r.at}, stem})
			default:
				jobs, hasRecipe = slices.Insert(jobs, 0, j), true
			}
		}
	}
	if hasRecipe || m.needs(".PHONY", name) {
		return jobs
	}
	// A name with a dot or a slash is most likely a source file, which needs no recipe.
	mayBeAnything := isGoal || !strings.ContainsAny(name, "./")
	implicit := m.patternsFor(name, mayBeAnything)
	if fallback := m.targets[".DEFAULT"]; fallback != nil && implicit == nil && jobs == nil && mayBeAnything {
		return []job{{rule: fallback.rules[0]}}
	}
	return append(implicit, jobs...)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// patternsFor returns the pattern rules with the shortest stem. Which of them has its prerequisites is not known.
func (m *maker) patternsFor(name string, mayBeAnything bool) (jobs []job) {
	m.Spend(len(m.patterns))
	for _, r := range m.patterns {
		for _, pattern := range r.targets {
			stem, fits := match(pattern, name)
			switch {
			case !fits || stem == "" || r.recipe == nil || r.isInUse || pattern == "%" && !mayBeAnything:
			case jobs == nil || len(stem) < len(jobs[0].stem):
				jobs = []job{{r, stem}}
			case len(stem) == len(jobs[0].stem):
				jobs = append(jobs, job{r, stem})
			}
		}
	}
	return jobs
}

// update runs the recipes of a target, after those of its prerequisites.
func (m *maker) update(name string, isGoal bool) {
	if name = strings.TrimPrefix(name, "./"); !pdk.Known(name) || !m.IsNew("target", name) {
		return
	}
	defer m.applySettings(name)()
	jobs := m.jobsFor(name, isGoal)
	var prerequisites []string
	for _, j := range jobs {
		own := m.expandedAgain(name, j.stem, j.fill(j.prerequisites))
		prerequisites, j.isInUse = append(prerequisites, own...), true
		for _, needed := range slices.Concat(own, j.fill(j.orderOnly)) {
			if m.targets[needed] != nil {
				m.Needs(j.at, needed)
			}
			m.Nest(func() { m.update(needed, false) })
		}
		j.isInUse = false
	}
	command := plan.Command{}
	if prerequisites == nil && !m.needs(".PHONY", name) && !m.Has("--always-make") {
		command.Unless = name
	}
	for _, j := range jobs {
		if j.uses++; j.recipe != nil && (j.uses <= maxUses || !strings.Contains(name, ".")) {
			m.setAutomatic(name, j.stem, prerequisites)
			m.runRecipe(j.recipe, command)
		}
	}
}

// expandedAgain returns a target's prerequisites after the second expansion, if that is on.
func (m *maker) expandedAgain(name, stem string, prerequisites []string) []string {
	if m.targets[".SECONDEXPANSION"] == nil {
		return prerequisites
	}
	m.setAutomatic(name, stem, nil)
	return words(m.expand(strings.Join(prerequisites, " ")))
}

// applySettings makes a target's own assignments, which hold for its prerequisites too, and returns what undoes them.
func (m *maker) applySettings(name string) (undo func()) {
	variables, exported, isChanged := m.variables, m.exported, false
	m.Spend(len(m.settings))
	for _, s := range m.settings {
		if _, fits := match(s.pattern, name); !fits {
			continue
		}
		if !isChanged && m.Spend(len(variables)) {
			m.variables, m.exported, isChanged = maps.Clone(variables), maps.Clone(exported), true
		}
		m.assign(s.assignment)
	}
	return func() { m.variables, m.exported = variables, exported }
}

func (m *maker) setAutomatic(name, stem string, prerequisites []string) {
	all, first := strings.Join(prerequisites, " "), strings.Join(prerequisites[:min(1, len(prerequisites))], "")
	for letter, value := range map[string]string{"@": name, "*": stem, "<": first, "^": all, "+": all, "?": all} {
		m.set(letter, value)
		m.variables[letter+"D"] = variable{value: "$(patsubst %/,%,$(dir $" + letter + "))"}
		m.variables[letter+"F"] = variable{value: "$(notdir $" + letter + ")"}
	}
}

// runRecipe gives each line a shell of its own.
func (m *maker) runRecipe(recipe []line, command plan.Command) {
	command.Env = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(m.exported)) {
		if _, isSet := m.variables[name]; isSet && name != "SHELL" && is.MadeOf(name, "_") {
			command.Env[name] = forShell(m.valueOf(name))
		}
	}
	var script []string
	for _, l := range recipe {
		m.at = l.at
		for _, text := range commandsIn(forShell(m.expand(l.text))) {
			bare := strings.TrimLeft(text, "@-+ \t")
			alwaysRuns := strings.Contains(text[:len(text)-len(bare)], "+") || strings.Contains(l.text, "(MAKE)") || strings.Contains(l.text, "{MAKE}")
			switch {
			case m.Has("--dry-run") && !alwaysRuns:
			case m.targets[".ONESHELL"] != nil:
				script = append(script, bare)
			default:
				command.Source, command.Text = l.at, bare
				m.Run(command)
			}
		}
	}
	command.Source, command.Text = recipe[0].at, strings.Join(script, "\n")
	m.Run(command)
}

// commandsIn splits text at the line ends that have no backslash.
func commandsIn(text string) (commands []string) {
	start := 0
	for i := range len(text) {
		if text[i] == '\n' && !isContinued(text[start:i]) {
			commands, start = append(commands, text[start:i]), i+1
		}
	}
	return append(commands, text[start:])
}
