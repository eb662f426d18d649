package facts

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
	"cchost/pdk/variable"
)

// run judges code in a file or folder. Only the project's own is a task.
func (a *assessment) run(t Target) {
	place := a.Files.Resolve(t.Name)
	shown, names := a.ShowPath(place.Path), zone.Spellings(t.Name, place)
	a.flowOf(a.step).runs = append(a.flowOf(a.step).runs, place.Path)
	// A virtual environment's python is a link to the system's.
	entry := a.Files.ResolveEntry(t.Name)
	where := a.Zones.Of(place)
	if where == zone.System && a.Zones.Of(entry) == zone.InProject && a.isEnvironment(path.Dir(path.Dir(entry.Path))) {
		where = zone.InProject
	}
	// Trust would let the same text run from the project.
	isCheckedScratch := where == zone.Scratch && a.effect.Kind == pdk.Exec && a.scripts.hasRead(place.Path)
	isElsewhere := t.IsStandIn() || place.PerProcess || where != zone.InProject && !isCheckedScratch
	isTaskInOwnFolder := a.effect.Kind == pdk.Task && a.effect.When == nil && path.Clean(t.Name) == path.Clean(a.step.Dir)
	isBuildWrapper := path.Base(t.Name) == "gradlew" || path.Base(t.Name) == "mvnw"
	switch {
	case a.effect.When != nil && a.effect.Kind == pdk.Exec:
	case !place.IsDir() && a.Zones.LeadsToSecret(t.Name, place):
		if a.step.Builtin && strings.Contains(path.Base(t.Name), ".env") { // loading it shows nothing
			a.note(finding.Other, "", "loads the secret "+shown+" into the shell", names...)
		} else {
			a.secret(shown, false, names...)
		}
	case isElsewhere || a.changes.obscures(a.step, place.Path, false):
		verb := "works in "
		if a.effect.Kind == pdk.Exec {
			verb = "runs "
		}
		a.note(finding.Other, "", verb+shown+", which is not part of the project", names...)
	case isTaskInOwnFolder && a.isReachingFolder(place.Path) && !onlyBuilds(a.step):
		a.note(finding.Other, "", "works in "+shown+", which by its name acts beyond the project", names...).ByZone = false
	case a.effect.Kind == pdk.Exec && a.effect.ID != steps.FileID && isBuildWrapper:
		a.note(finding.Other, "", "runs "+shown+" with arguments that are not checked", names...).Hint = "Run it as ./" + path.Base(t.Name) + "."
	case a.effect.Kind == pdk.Exec:
		if word := a.reachingWord(t.Name); word != "" {
			a.note(finding.Other, "", "runs "+shown+`, and "`+a.Show(word)+`" says that it may delete, or act beyond the project`, names...).ByZone = false
		}
		if at := slices.IndexFunc(a.step.Env, variable.Steers); at >= 0 {
			a.note(finding.Other, "", "runs "+shown+" with "+a.step.Env[at].Name+", which loads code or names another machine", names...).ByZone = false
		}
		class, phrase := finding.Task, "runs the project's "+shown
		if isCheckedScratch {
			phrase = "runs the scratch file " + shown
		}
		if !place.IsDir() {
			var name string
			switch class, name = a.scriptClass(t.Name, place.Path); class {
			case finding.Danger:
				phrase += `, and "` + a.Show(name) + `" says that it empties a database`
			case finding.Other:
				phrase += `, and "` + a.Show(name) + `" says that it acts beyond the project`
			}
		}
		a.note(class, "", phrase, names...).ByZone = false
	case a.Watched.RestrictsAny():
		a.note(finding.Task, "", "works in "+shown, names...).ByZone = false
	}
}
