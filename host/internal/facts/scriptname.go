package facts

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
	"cchost/pdk/taskname"
)

// buildingWords start an argument that says that a tool builds or checks.
var buildingWords = strings.Fields("test pytest vitest lint check build compile vet fmt format clippy typecheck tsc eslint prettier jest ruff mypy")

// reachingFolders hold scripts that act beyond the project, whatever they are called.
var reachingFolders = []string{"deploy", "deployment", "migrate", "migration", "migrations", "seeds"}

// scriptWords leaves out a file's extension.
func scriptWords(name string) taskname.Name {
	return taskname.Split(strings.TrimSuffix(name, path.Ext(name)))
}

// onlyChecks reports a name such as test_deploy.py or deploy.test.js.
func onlyChecks(name string) bool {
	words := scriptWords(name)
	endsAsTest := len(words) > 1 && slices.Contains([]string{"test", "spec"}, words[len(words)-1]) && !slices.Contains(words, "and")
	return words.OnlyChecks() || endsAsTest && slices.Contains(strings.Fields(".py .rb .js .jsx .mjs .cjs .ts .tsx .mts .cts"), path.Ext(name))
}

// scriptClass is Task for a script of the project, unless its name, its folder or
// a bare word after it says that it deploys, publishes, releases or migrates.
func (a *assessment) scriptClass(typed, file string) (class finding.Class, tellingName string) {
	names := []string{path.Base(typed), path.Base(file)}
	if a.isSettings() || onlyChecks(names[0]) && onlyChecks(names[1]) {
		return finding.Task, ""
	}
	class = finding.Task
	if folder := path.Dir(file); a.isReachingFolder(folder) {
		class, tellingName = finding.Other, path.Base(folder)
	}
	if verbs := a.scriptVerbs(); len(verbs) > 0 && !onlyChecks(verbs[0]) {
		if stem, _, _ := strings.Cut(names[0], "."); stem != "build" || verbs[0] != "release" || len(verbs) > 1 {
			names = append(append(names, verbs...), stem+" "+strings.Join(verbs, " "))
		}
	}
	for _, name := range names {
		switch words := scriptWords(name); {
		case onlyChecks(name):
		case words.WipesDatabase():
			return finding.Danger, name
		case class == finding.Task && words.IsFarReaching():
			class, tellingName = finding.Other, name
		}
	}
	return class, tellingName
}

func (a *assessment) isReachingFolder(folder string) bool {
	return folder != a.Zones.Project && slices.Contains(reachingFolders, strings.ToLower(path.Base(folder)))
}

// onlyBuilds reports whether an argument of the step says that it builds or checks: `cargo test`, not a bare `make`.
func onlyBuilds(step *steps.Step) bool {
	return slices.ContainsFunc(step.Args, func(arg string) bool {
		words := taskname.Split(arg)
		return len(words) > 0 && slices.Contains(buildingWords, words[0])
	})
}

// isSettings reports whether the file is not run by itself, but given to a task: `jest --config release.js`.
func (a *assessment) isSettings() bool {
	return slices.ContainsFunc(a.step.Effects, func(e pdk.Effect) bool { return e.Kind == pdk.Task && e.ID == a.effect.ID })
}

// scriptVerbs lists the bare words after the script, unless a checker has read them, as for ./gradlew.
func (a *assessment) scriptVerbs() []string {
	at := slices.Index(a.step.Args, a.effect.Paths[0])
	handedOn := a.step.MayDo(pdk.Run)
	if a.effect.ID == steps.FileID {
		at, handedOn = 0, a.step.Checker != ""
	}
	if at < 0 || handedOn {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a.step.Args[at+1:]), func(arg string) bool {
		return strings.HasPrefix(arg, "-") || strings.ContainsAny(arg, "/.= ")
	})
}
