package facts

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/pdk"
)

var (
	harmlessDevices = []string{"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"}
	outputs         = []string{"/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2"}
)

// read judges showing the contents of a target.
func (a *assessment) read(t Target) {
	if t.IsStandIn() {
		a.note(finding.Read, "", "reads "+a.Show(t.Name))
		return
	}
	place := a.Files.Resolve(t.Name)
	tree := t.reach(a.effect.Tree)
	if a.effect.Tree != nil && t.Tree != nil && !a.mayListFolder(place, t.Tree) {
		tree = t.Tree
	}
	a.flowOf(a.step).reads = append(a.flowOf(a.step).reads, place.Path)
	if a.changes.obscures(a.step, place.Path, tree != nil) {
		a.uncertain("reads " + a.ShowPath(place.Path) + ", which the same command fills with unknown files")
	}
	for _, linked := range a.changes.throughLinks(t.Name, place) {
		a.readPlace(linked.Path, linked, nil)
	}
	a.readPlace(t.Name, place, tree)
	if tree != nil && place.IsDir() {
		a.readTree(place, tree, t.Tree != nil, map[string]bool{})
	}
}

func (a *assessment) readPlace(name string, place disk.Place, tree *pdk.Filter) {
	shown, names := a.ShowPath(place.Path), zone.Spellings(name, place)
	isTree, where := tree != nil, a.Zones.Of(place)
	isReadWhole := !place.IsDir() || !isTree && !a.effect.Quiet
	searchesProc := isTree && disk.Within(place.Path, "/proc") && place.IsDir()
	switch {
	case isReadWhole && a.Zones.LeadsToSecret(name, place):
		a.secret(shown, false, names...)
		return
	case slices.Contains(harmlessDevices, place.Path), pdk.IsStdinPath(place.Path):
		a.note(finding.Read, "", "reads "+shown)
	case place.PerProcess && !isPlainProcFile(place.Path), searchesProc:
		a.uncertain("reads " + shown + ", which cchost cannot follow")
	case where == zone.Elsewhere,
		isTree && where == zone.Scratch && a.Zones.Beneath(place).Foreign,
		isTree && disk.Within(a.Zones.RealHome, place.Path):
		a.note(finding.WideRead, "", "reads "+shown+", outside the project", names...).Outside = place.Path
	default:
		a.note(finding.Read, "", "reads "+shown, names...)
	}
	a.readSettings(place.Path)
}

// isPlainProcFile reports whether a path through /proc/self is one of the files that describe the machine.
func isPlainProcFile(name string) bool {
	switch dir, base := path.Split(name); dir {
	case "/proc/net/":
		return strings.Trim(base, ".") != "" && base != "stat"
	case "/proc/self/":
		return slices.Contains([]string{"status", "cgroup", "mounts", "mountinfo", "limits", "stat"}, base)
	}
	return name == "/proc/mounts"
}

// readTree looks for secrets, files under rules, and links, beneath a folder.
// With listed, each path is opened by name, which follows a link.
func (a *assessment) readTree(dir disk.Place, filter *pdk.Filter, listed bool, seen map[string]bool) {
	followsLinks := filter.Follow || listed
	isHarmless := !followsLinks && !a.Watched.RestrictsAny() && a.Zones.IsPublic(dir.Path)
	if seen[dir.Path] || isHarmless {
		return
	}
	seen[dir.Path] = true
	exposureOf, going := exposes(a.effect), true
	ruled := func(name string) bool { return a.Watched.Restricts(name, false) }
	file := func(name string, place disk.Place) {
		isSecret, isRuled := a.Zones.LeadsToSecret(name, place), ruled(place.Path) || ruled(name)
		if !isSecret {
			a.readSettings(place.Path)
		}
		if !isSecret && !isRuled {
			return
		}
		switch exposure := exposureOf(place.Path); {
		case exposure == unexposed, exposure == named && !isRuled:
		case exposure != exposed && isSecret && !a.probesOften():
			a.note(finding.WideRead, finding.SecretRead, "tells whether the secret "+a.ShowPath(place.Path)+" matches", zone.Spellings(name, place)...)
		default:
			a.readPlace(name, place, nil)
			if isSecret {
				a.findings[len(a.findings)-1].Hint = "Leave that file out, or search for something that it does not hold."
				going = a.Watched.RestrictsAny()
			}
		}
	}
	err := a.reached(dir.Path, filter, a.mattersToReading, func(name string, isLink bool) bool {
		place := a.Files.Resolve(name)
		switch {
		case !isLink:
			file(name, place)
		case !followsLinks, place.Info == nil && !place.PerProcess:
		case place.IsDir() && !filter.Follow:
		case place.IsDir():
			a.readPlace(name, place, filter)
			a.readTree(place, filter, listed, seen)
		case a.Zones.LeadsToSecret(name, place):
			file(name, place)
		default:
			a.readPlace(name, place, nil)
		}
		return going
	})
	if err != nil {
		a.overLimit("reads "+a.ShowPath(dir.Path), err)
	}
}

// probesOften reports whether a quiet search with a known pattern is one of many, which can spell a file out.
func (a *assessment) probesOften() bool {
	return a.Loops && pdk.Known(strings.Join(a.effect.Match, ""))
}
