package filter

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/journal"
	"cchost/host/internal/steps"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// steeringFile returns a scratch file of unreviewed text that decides what a reviewed step runs, or
// which files it uses, or "". Such text may be data for the plugin's own scripts, or name a new folder.
func (f *Filter) steeringFile(step *steps.Step) string {
	if file, known := f.steering[step]; known {
		return file
	}
	texts, runs, others := f.steeredBy(step)
	file := f.unvouchedIn(step.Dir, runs)
	if file == "" {
		file = f.unvouchedSource(texts, others, f.FilesRun(step))
	}
	f.steering[step] = file
	return file
}

// steeredBy returns the values that steer a step, the paths that it may run, and other steps whose output may steer it.
func (f *Filter) steeredBy(step *steps.Step) (texts, runs []string, others []*steps.Step) {
	if !slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { return e.Kind != pdk.Unknown && e.How != pdk.Create }) &&
		slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { return e.How == pdk.Create }) {
		return nil, nil, nil
	}
	texts, ownScript := []string{step.Dir}, f.runsReviewedFile(step)
	for _, v := range step.Env {
		texts = append(texts, v.Value)
		if mayLoadCode(v.Name) {
			runs = append(runs, strings.FieldsFunc(v.Value, func(r rune) bool { return r == ':' || r == ' ' || r == '=' })...)
		}
	}
	for _, e := range step.Effects {
		switch {
		case e.Kind == pdk.Exec || e.Kind == pdk.Task:
			texts, runs = slices.Concat(texts, e.Paths, e.Data), append(runs, e.Paths...)
			if len(e.Paths) == 0 {
				runs = append(runs, ".")
			}
			if runsInput(&e) {
				texts = append(texts, step.Input...)
			}
		case ownScript, isAboutVariable(e): // the variables are all there already
		case e.Kind != pdk.Unknown:
			texts = slices.Concat(texts, e.Paths, e.From, e.Data)
		case step.Args == nil || step.Builtin: // the shell may evaluate any of its values
			others = f.Steps
			for _, value := range step.Shown {
				runs = append(runs, slices.DeleteFunc(strings.Split(value, ":"), func(name string) bool { return !path.IsAbs(name) })...)
			}
		case step.Checker == "": // it may be an interpreter
			texts, runs = slices.Concat(texts, step.Args, step.Input), slices.Concat(runs, pathsAmong(step.Args[1:]), []string{"."})
		default:
			texts, runs = append(texts, step.Args...), append(runs, pathsAmong(step.Args[1:])...)
		}
	}
	return texts, runs, others
}

// mayLoadCode goes by the names that such variables have: PYTHONPATH, BASH_ENV, NODE_OPTIONS, GIT_CONFIG_GLOBAL.
func mayLoadCode(variable string) bool {
	return slices.ContainsFunc([]string{"PATH", "ENV", "PRELOAD", "OPT", "CONFIG", "STARTUP", "HOME"}, func(word string) bool { return strings.Contains(variable, word) })
}

// isAboutVariable reports whether all that a checker does not understand is an exported variable.
func isAboutVariable(e pdk.Effect) bool {
	return e.Kind == pdk.Unknown && e.Cause == pdk.UnknownVariable
}

// pathsAmong returns the arguments, and the values of options, that look like a path.
func pathsAmong(args []string) (paths []string) {
	for _, arg := range args {
		if _, value, ok := strings.Cut(arg, "="); ok && !path.IsAbs(arg) {
			arg = value
		}
		if strings.Contains(arg, "/") {
			paths = append(paths, arg)
		}
	}
	return paths
}

// unvouchedSource returns a scratch file of unreviewed text that may be mixed into the texts, the steps' output or the files, or "".
func (f *Filter) unvouchedSource(texts []string, among []*steps.Step, files []string) string {
	for _, step := range f.sourcesOf(texts, among, files) {
		if file := f.unvouchedIn(step.Dir, inputPaths(step)); file != "" {
			return file
		}
	}
	return ""
}

// sourcesOf returns the steps whose output may be mixed into the texts, the steps' output or the files.
func (f *Filter) sourcesOf(texts []string, among []*steps.Step, files []string) []*steps.Step {
	holes := slices.DeleteFunc(steps.Holes(texts...), func(h pdk.Hole) bool { return h.Shape() == pdk.Digits && !f.Origin(h).Pipe })
	sources := f.Sources(holes, among, files)
	return slices.DeleteFunc(slices.Clone(f.Steps), func(step *steps.Step) bool { return !slices.Contains(sources, step) })
}

// inputPaths returns the files that a step's output may come from.
func inputPaths(step *steps.Step) (paths []string) {
	for _, e := range step.Effects {
		switch {
		case e.Kind == pdk.Read || e.Kind == pdk.List:
			paths = append(paths, e.Paths...)
		case isOpaque(e) && step.Args != nil:
			paths = slices.Concat(paths, e.Paths, pathsAmong(step.Args[1:]))
		}
	}
	return paths
}

func isOpaque(e pdk.Effect) bool {
	isUnknown := e.Kind == pdk.Unknown && !isAboutVariable(e)
	return steps.RunsCode(&e) || e.Kind == pdk.Task || isUnknown
}

// unvouchedIn returns a scratch file of unreviewed text that one of the paths may be, or lead to, or "".
func (f *Filter) unvouchedIn(dir string, paths []string) string {
	for _, name := range paths {
		withoutTokens := disk.Join(dir, strings.ReplaceAll(starred(name), "*", ""))
		for _, t := range f.Targets(dir, name) {
			t.Guessed = t.Guessed && t.Name != withoutTokens // a variable is empty in any session
			if file := f.unvouchedAt(t); file != "" {
				return file
			}
		}
	}
	return ""
}

func (f *Filter) unvouchedAt(t facts.Target) string {
	switch {
	case t.IsStandIn() || f.IsFresh(t.Name):
		return ""
	case t.Unknown:
		return f.unvouchedUnknown(t.Name)
	}
	for _, place := range []disk.Place{f.Files.Resolve(t.Name), f.Files.ResolveEntry(t.Name)} {
		if !f.Zones.InTemp(place.Path) || f.isReviewed(place.Path) || f.writers() == nil {
			continue
		}
		if file := f.writers().Unvouched(starred(place.Path)); file != "" {
			return file
		}
		if place.Info == nil || f.isLeftOver(t, place.Path) {
			continue
		}
		if file := f.writers().UnvouchedBeneath(place.Path, f.isReviewed); file != "" {
			return file
		}
		for _, held := range journal.PathsHeldBy(place.Path) {
			if file := f.unvouchedFile(held); file != "" {
				return file
			}
		}
	}
	return ""
}

// unvouchedUnknown handles a path such as "$DIR/job.sh". DIR may be a path that a state file
// holds now. Or it may be any other, and then only a file with the same end can tell.
func (f *Filter) unvouchedUnknown(name string) string {
	pattern := starred(name)
	end := pattern[strings.LastIndexByte(pattern, '*')+1:]
	if strings.Trim(end, "/.") == "" || f.writers() == nil {
		return ""
	}
	found, dirs := "", f.heldPaths(name)
	for _, dir := range dirs {
		found = cmp.Or(found, f.unvouchedFile(dir+end))
	}
	if len(dirs) > 0 && pattern == "*"+end {
		return found
	}
	return cmp.Or(found, f.writers().UnvouchedEnding(end))
}

// heldPaths returns the paths in the scratch files that a value may come from, unless it may as well come from a program.
func (f *Filter) heldPaths(value string) (paths []string) {
	for _, step := range f.sourcesOf([]string{value}, nil, nil) {
		if slices.ContainsFunc(step.Effects, isOpaque) {
			return nil
		}
		for _, name := range inputPaths(step) {
			for _, t := range f.Targets(step.Dir, name) {
				state := f.Files.Resolve(t.Name).Path
				isState := !t.Unknown && f.Zones.InTemp(state)
				if isState && !f.isLeftOver(t, state) {
					paths = append(paths, journal.PathsHeldBy(state)...)
				}
			}
		}
	}
	return paths
}

var sessionID = text.Regexp(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// isLeftOver reports whether a file that only fits a name such as state-$ID is left from another session.
func (f *Filter) isLeftOver(t facts.Target, name string) bool {
	if !t.Guessed || f.session != "" && strings.Contains(name, f.session) {
		return false
	}
	return f.writers().Predates(name) || sessionID().MatchString(f.session) && sessionID().MatchString(path.Base(name))
}

// unvouchedFile returns a path if it is a scratch file of unreviewed text, and otherwise "".
func (f *Filter) unvouchedFile(name string) string {
	place := f.Files.Resolve(name)
	if place.IsDir() || !f.Zones.InTemp(place.Path) || f.isReviewed(place.Path) {
		return ""
	} else if f.writers().Unvouched(place.Path) != "" || !f.writers().Vouched(place.Path) {
		return place.Path
	}
	return ""
}
