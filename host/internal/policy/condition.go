package policy

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/disk"
	"cchost/host/internal/shell"
	"cchost/pdk"
)

// holds resolves a condition. Where it cannot be told, the effect counts.
func (j *judge) holds(step *shell.Step, c *pdk.Condition) bool {
	if c == nil || step.Remote {
		return true
	}
	if c.Test == pdk.Installed {
		return j.mayBe(step.Dir, ".", !c.Not, func(dir disk.Place) bool { return j.installed(dir.Path, c.Arg) })
	}
	return j.mayBe(step.Dir, c.Arg, !c.Not, func(place disk.Place) bool {
		if c.Test == pdk.ForeignRepository {
			return j.obeysForeignRepository(place.Path)
		}
		if exists := place.Info != nil; !j.changes.touches(place.Path) {
			return exists
		}
		return !c.Not
	})
}

// mayBe reports whether the test can give the wanted answer for a path.
func (j *judge) mayBe(dir, name string, wanted bool, test func(disk.Place) bool) bool {
	targets := j.targets(dir, name)
	return len(targets) == 0 && !wanted || slices.ContainsFunc(targets, func(t target) bool {
		place := j.files.Resolve(t.name)
		return t.unknown || t.tree != nil || t.public || place.PerProcess || test(place) == wanted
	})
}

func (j *judge) installed(dir, tool string) bool {
	if !pdk.Known(tool) || strings.Contains(tool, "/") || strings.Trim(tool, ".") == "" {
		return false
	}
	for ; j.zoneOf(disk.Place{Path: dir}) == inProject; dir = path.Dir(dir) {
		if j.files.Lstat(dir+"/node_modules/.bin/"+tool) != nil {
			return true
		}
	}
	return false
}
