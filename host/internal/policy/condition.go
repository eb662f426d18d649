package policy

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// holds resolves a condition. Where it cannot be told, the effect counts.
func (j *judge) holds(step *steps.Step, c *pdk.Condition) bool {
	if c == nil || step.Remote {
		return true
	}
	switch c.Test {
	case pdk.Installed:
		return j.mayBe(step.Dir, ".", !c.Not, func(dir disk.Place) bool { return j.installed(dir.Path, c.Arg) })
	case pdk.Inherited, pdk.Mentioned:
		return !pdk.Known(c.Arg) || j.mayBe(step.Dir, ".", !c.Not, func(dir disk.Place) bool { return j.inherited(dir.Path, c) })
	case pdk.Matched:
		return !pdk.Known(c.Arg) || j.mayBe(step.Dir, ".", !c.Not, func(dir disk.Place) bool { return j.matched(dir.Path, c) })
	case pdk.OtherRepository:
		return j.mayBe(step.Dir, c.Arg, !c.Not, func(place disk.Place) bool { return j.findsOtherRepository(place.Path) })
	case pdk.ForeignRepository:
		return j.mayBe(step.Dir, c.Arg, !c.Not, func(place disk.Place) bool { return j.obeysForeignRepository(place.Path) })
	}
	return j.mayBe(step.Dir, c.Arg, !c.Not, func(place disk.Place) bool { return j.exists(place, c) })
}

// exists gives the answer that makes the condition hold if the command itself may make or remove the file.
func (j *judge) exists(place disk.Place, c *pdk.Condition) bool {
	if j.changes.touches(place.Path) || place.PerProcess {
		return !c.Not
	}
	return place.Info != nil
}

func (j *judge) inherited(dir string, c *pdk.Condition) bool {
	name, word := c.Arg, ""
	if c.Test == pdk.Mentioned {
		name, word, _ = strings.Cut(c.Arg, " ")
	}
	for ; ; dir = path.Dir(dir) {
		place := j.files.Resolve(disk.Join(dir, name))
		changes := j.changes.touches(place.Path)
		if j.exists(place, c) && (changes || !j.isUsersOwn(dir)) && (word == "" || changes || j.mayMention(place, word, !c.Not)) {
			return true
		}
		if dir == path.Dir(dir) {
			return false
		}
	}
}

// matched counts the files that the command itself may make.
func (j *judge) matched(dir string, c *pdk.Condition) bool {
	isWritten := func(name string) bool {
		inside, ok := strings.CutPrefix(name, dir+"/")
		return ok && (!pdk.Known(inside) || doublestar.MatchUnvalidated(c.Arg, inside))
	}
	found, err := disk.HasMatch(dir, c.Arg)
	if err != nil || j.changes.obscures(nil, dir, true) || slices.ContainsFunc(j.changes.written, isWritten) {
		return !c.Not
	}
	return found
}

// isUsersOwn reports whether a folder is the home folder, or one above it that no agent or repository has filled.
func (j *judge) isUsersOwn(dir string) bool {
	return dir == j.zones.home ||
		disk.Within(j.zones.home, dir) && !j.inTemp(dir) && j.rootOf(dir).zone != inProject && j.files.WorkTree(dir) == ""
}

// mayMention gives the answer inDoubt for a file that it cannot read, or may not tell anything of.
func (j *judge) mayMention(place disk.Place, word string, inDoubt bool) bool {
	data, err := disk.ReadFile(place.Path, maxSecretSize)
	if j.isSecret(place.Path, place) { // only the names in it may count
		if err != nil || !variableName().MatchString(word) {
			return inDoubt
		}
		return regexp.MustCompile(`(?m)^\W*(export\s+)?` + word + `\s*[=:]`).Match(data)
	}
	return bytes.Contains(data, []byte(word)) || inDoubt && (err != nil || escapedLetter().Match(data))
}

var (
	variableName = text.Regexp(`^[A-Z]+(_[A-Z]+)+$`)
	// escapedLetter finds the ways in which JSON and YAML can spell a key otherwise.
	escapedLetter = text.Regexp(`\\(u00|U00|x[4-7])|(^|[\s{,])\? +"|!!binary`)
)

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
