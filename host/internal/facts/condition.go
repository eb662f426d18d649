package facts

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/steps"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// Holds resolves a condition. Where it cannot be told, the effect counts.
func (s *Survey) Holds(step *steps.Step, c *pdk.Condition) bool {
	if c == nil || step.Remote {
		return true
	}
	switch c.Test {
	case pdk.Installed:
		return s.mayBe(step.Dir, ".", !c.Not, func(dir disk.Place) bool { return s.toolIn(dir.Path, "node_modules/.bin", c.Arg) != "" })
	case pdk.Inherited, pdk.Mentioned:
		return !pdk.Known(c.Arg) || s.mayBe(step.Dir, ".", !c.Not, func(dir disk.Place) bool { return s.inherited(dir.Path, c) })
	case pdk.Irregular:
		return !pdk.Known(c.Arg) || s.mayBe(step.Dir, path.Dir(c.Arg), !c.Not, func(dir disk.Place) bool { return s.irregular(dir, c) })
	case pdk.Matched:
		return !pdk.Known(c.Arg) || s.mayBe(step.Dir, ".", !c.Not, func(dir disk.Place) bool { return s.matched(dir.Path, c) })
	case pdk.Uncommitted:
		return s.mayBe(step.Dir, ".", !c.Not, func(dir disk.Place) bool { return s.mayBeUncommitted(step, dir, c.Arg) })
	case pdk.SharedEnvironment:
		return s.runsInOwnEnvironment(step) == c.Not
	case pdk.OtherRepository:
		return s.mayBe(step.Dir, c.Arg, !c.Not, func(place disk.Place) bool { return s.findsOtherRepository(place.Path) })
	case pdk.ForeignRepository:
		return s.mayBe(step.Dir, c.Arg, !c.Not, func(place disk.Place) bool { return s.obeysForeignRepository(place.Path) })
	}
	return s.mayBe(step.Dir, c.Arg, !c.Not, func(place disk.Place) bool { return s.exists(place, c) })
}

// exists gives the answer that makes the condition hold if the command itself may make or remove the file.
func (s *Survey) exists(place disk.Place, c *pdk.Condition) bool {
	if s.changes.touches(place.Path) || place.PerProcess {
		return !c.Not
	}
	return place.Info != nil || !c.Not && s.liesBeneathFile(place.Path)
}

// liesBeneathFile reports whether a file stands where a path needs a folder. A program that makes the path may remove it.
func (s *Survey) liesBeneathFile(name string) bool {
	for name = path.Dir(name); name != "/" && name != "."; name = path.Dir(name) {
		if info := s.Files.Lstat(name); info != nil {
			return !info.IsDir()
		}
	}
	return false
}

// irregular gives the answer that makes the condition hold if the command itself may put a folder or a link there.
func (s *Survey) irregular(dir disk.Place, c *pdk.Condition) bool {
	name := path.Join(dir.Path, path.Base(c.Arg))
	isBeneath := func(written string) bool { return !pdk.Known(written) || written != name && disk.Within(written, name) }
	if s.changes.obscures(nil, name, false) || slices.ContainsFunc(s.changes.written, isBeneath) {
		return !c.Not
	}
	info := s.Files.Lstat(name)
	return info != nil && !info.Mode().IsRegular()
}

func (s *Survey) inherited(dir string, c *pdk.Condition) bool {
	name, word := c.Arg, ""
	if c.Test == pdk.Mentioned {
		name, word, _ = strings.Cut(c.Arg, " ")
	}
	for ; ; dir = path.Dir(dir) {
		place := s.Files.Resolve(disk.Join(dir, name))
		changes := s.changes.touches(place.Path)
		counts := s.exists(place, c) && (changes || !s.Zones.IsUsersOwn(dir))
		needsNoReading := word == "" || changes
		if counts && (needsNoReading || s.mayMention(place, word, !c.Not)) {
			return true
		}
		if dir == path.Dir(dir) {
			return false
		}
	}
}

// matched counts the files that the command itself may make.
func (s *Survey) matched(dir string, c *pdk.Condition) bool {
	isWritten := func(name string) bool {
		inside, ok := strings.CutPrefix(name, dir+"/")
		return ok && (!pdk.Known(inside) || doublestar.MatchUnvalidated(c.Arg, inside))
	}
	found, err := disk.HasMatch(dir, c.Arg)
	if err != nil || s.changes.obscures(nil, dir, true) || slices.ContainsFunc(s.changes.written, isWritten) {
		return !c.Not
	}
	return found
}

// mayMention gives the answer inDoubt for a file that it cannot read, or may not tell anything of.
func (s *Survey) mayMention(place disk.Place, word string, inDoubt bool) bool {
	data, err := disk.ReadFile(place.Path, zone.MaxSecretSize)
	if s.Zones.LeadsToSecret(place.Path, place) { // only the names in it may count
		if err != nil || !variableName().MatchString(word) {
			return inDoubt
		}
		return regexp.MustCompile(`(?m)^\W*(export\s+)?` + word + `\s*[=:]`).Match(data)
	}
	if bytes.Contains(data, []byte(word)) {
		return true
	}
	return inDoubt && (err != nil || escapedLetter().Match(data))
}

var (
	variableName = text.Regexp(`^[A-Z]+(_[A-Z]+)+$`)
	// escapedLetter finds the ways in which JSON and YAML can spell a key otherwise.
	escapedLetter = text.Regexp(`\\(u00|U00|x[4-7])|(^|[\s{,])\? +"|!!binary`)
)

// mayBe reports whether the test can give the wanted answer for a path.
func (s *Survey) mayBe(dir, name string, wanted bool, test func(disk.Place) bool) bool {
	targets := s.Targets(dir, name)
	return len(targets) == 0 && !wanted || slices.ContainsFunc(targets, func(t Target) bool {
		place := s.Files.Resolve(t.Name)
		return !t.isPlain() || place.PerProcess || test(place) == wanted
	})
}
