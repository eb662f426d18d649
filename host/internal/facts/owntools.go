package facts

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/steps"
	"cchost/pdk"
	"cchost/pdk/taskname"
)

// toolIn returns the project's copy of a tool, in a folder of tools that lies in dir or above it, or "".
func (s *Survey) toolIn(dir, tools, name string) string {
	if !pdk.Known(name) || strings.Contains(name, "/") || strings.Trim(name, ".") == "" {
		return ""
	}
	for ; s.Zones.Of(disk.Place{Path: dir}) == zone.InProject; dir = path.Dir(dir) {
		if file := path.Join(dir, tools, name); s.Files.Lstat(file) != nil {
			return file
		}
	}
	return ""
}

// ownTool returns the file of the project that a step's parent finds for it, or "".
func (s *Survey) ownTool(step *steps.Step) string {
	if step.Parent == nil || step.Args == nil || step.Remote || !pdk.Known(step.Dir) {
		return ""
	}
	for _, e := range step.Parent.Effects {
		if c := e.Command; c != nil && c.Tools != "" && len(c.Args) > 0 && c.Args[0] == step.Args[0] {
			return s.toolIn(s.Files.Resolve(step.Dir).Path, c.Tools, step.Args[0])
		}
	}
	return ""
}

// withOwnTool returns a step's effects. A program without a checker that is the project's own copy is judged as if its path were typed.
func (s *Survey) withOwnTool(step *steps.Step) []pdk.Effect {
	at := slices.IndexFunc(step.Effects, func(e pdk.Effect) bool { return e.Kind == pdk.Unknown && e.Cause == pdk.UnknownProgram })
	if at < 0 || step.Checker != "" {
		return step.Effects
	}
	file := s.ownTool(step)
	if file == "" {
		return step.Effects
	}
	runs := pdk.Effect{Kind: pdk.Exec, ID: steps.FileID, Paths: []string{file}, Phrase: "runs"}
	named := pdk.Effect{Kind: pdk.Task, ID: step.Effects[at].ID, Phrase: "is one of the project's tools"} // for the rules on its id
	return slices.Replace(slices.Clone(step.Effects), at, at+1, runs, named)
}

// harmfulWords, in the name or a verb of an installed tool, say that it does more than build or check.
const harmfulWords = "rm rmdir del delete remove trash unlink purge prune wipe nuke kill mv pages playbook ssh login send sync"

// reachingWord returns what keeps a tool that has no checker from being a task, or "". Unlike a script, it was not written for this project.
func (a *assessment) reachingWord(file string) string {
	isInstalled := strings.HasSuffix(path.Dir(file), "node_modules/.bin") || a.isInOwnEnvironment(file)
	if !isInstalled || a.step.Checker != "" || a.step.Builtin {
		return ""
	}
	for _, word := range append(a.scriptVerbs(), path.Base(file)) {
		if taskname.Split(word).Has(harmfulWords) {
			return word
		}
	}
	leaves := func(t Target) bool {
		place := a.Files.Resolve(t.Name)
		return t.Unknown || a.Zones.Of(place) != zone.InProject || a.Zones.LeadsToSecret(t.Name, place)
	}
	for _, arg := range a.step.Args[1:] {
		if slices.ContainsFunc(a.Targets(a.step.Dir, append(pathsWithin(arg), arg)...), leaves) {
			return arg
		}
	}
	return ""
}

// runsInOwnEnvironment resolves [pdk.SharedEnvironment].
func (s *Survey) runsInOwnEnvironment(step *steps.Step) bool {
	// An interpreter that runs a module stays in its environment.
	if parent := step.Parent; parent != nil && strings.HasPrefix(path.Base(parent.Args[0]), "python") {
		step = parent
	}
	file := s.ownTool(step)
	switch name := step.Args[0]; {
	case strings.Contains(name, "/"):
		file = disk.Join(step.Dir, name)
	case step.Parent == nil && step.Env == nil:
		file = s.activatedTool(step)
	}
	return s.isInOwnEnvironment(file)
}

// isInOwnEnvironment reports whether a file is among the programs of a virtual environment in the project.
func (s *Survey) isInOwnEnvironment(file string) bool {
	if file == "" || !pdk.Known(file) || s.Files.Lstat(file) == nil {
		return false
	}
	environment := s.Files.Resolve(path.Dir(file) + "/..")
	return s.Zones.Of(environment) == zone.InProject && s.isEnvironment(environment.Path)
}

// isEnvironment reports whether a resolved folder is a virtual environment of Python.
func (s Surroundings) isEnvironment(dir string) bool { return s.Files.Lstat(dir+"/pyvenv.cfg") != nil }

// activatedTool returns the file that a step's name leads to if the call has surely activated an environment, or "".
func (s *Survey) activatedTool(step *steps.Step) string {
	var activations []*steps.Step
	for _, other := range s.Steps {
		if isSource(other) {
			activations = append(activations, other)
		}
	}
	if len(activations) != 1 || !s.activates(activations[0]) {
		return ""
	}
	// In a pipeline it would run in a shell of its own.
	first := activations[0]
	before, _, _ := strings.Cut(s.Script, first.Text)
	if strings.Contains(before, "|") || !s.Order().Guards(first, step) {
		return ""
	}
	return disk.Join(first.Dir, path.Dir(first.Args[1])+"/"+step.Args[0])
}

func isSource(step *steps.Step) bool {
	return step.Builtin && step.Does(pdk.Exec) && len(step.Args) > 1 && (step.Args[0] == "source" || step.Args[0] == ".")
}

// activates reports a step that loads the script by which a virtual environment comes first in the search path.
func (s *Survey) activates(step *steps.Step) bool {
	if !isSource(step) {
		return false
	}
	script := disk.Join(step.Dir, step.Args[1])
	return path.Base(script) == "activate" && s.isInOwnEnvironment(script)
}
