package facts

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// changes is what a command does to the files that its own judgement rests on.
// Order is ignored: loops and background jobs can make any step come first.
type changes struct {
	// written holds the resolved paths that are written, and created those that are new.
	written, created []string
	folders          []string
	// filled holds where whole trees or links arrive, and the steps that bring them.
	filled                         map[string][]*steps.Step
	links                          map[string]string
	movesAnything, movesIgnoreFile bool
}

func (s *Survey) planChanges() {
	s.eachWrite(false, s.planWrite)
	s.eachWrite(true, s.planTransfers) // where a copy lands depends on the folders that are made
}

// eachWrite visits the local writes that have sources, or those that have none.
func (s *Survey) eachWrite(withSources bool, visit func(*steps.Step, *pdk.Effect)) {
	for _, step := range s.Steps {
		for i := range step.Effects {
			e := &step.Effects[i]
			if e.Kind != pdk.Write || step.Remote || withSources != (len(e.From) > 0) {
				continue
			}
			if e.When == nil || e.When.Test != pdk.Exists || s.Holds(step, e.When) {
				visit(step, e)
			}
		}
	}
}

func (s *Survey) planWrite(step *steps.Step, e *pdk.Effect) {
	writesWholeTree := e.How == "" && e.Tree != nil && len(e.Tree.Include) == 0
	for _, t := range s.Targets(step.Dir, e.Paths...) {
		before := len(s.changes.created)
		place := s.noteWritten(t)
		if e.How == "" && s.yieldsItself(t.Name) {
			s.changes.created = s.changes.created[:before]
		}
		if e.How == pdk.Create {
			s.changes.folders = append(s.changes.folders, place.Path)
		} else if writesWholeTree || s.checksOutRuledFiles(step, place) {
			s.changes.fill(place.Path, step)
		}
	}
}

// checksOutRuledFiles reports whether a write may make a new checkout, in which the rules on paths cannot be placed yet.
func (s *Survey) checksOutRuledFiles(step *steps.Step, place disk.Place) bool {
	return place.Info == nil && s.Watched.RestrictsAny() && step.MayDo(pdk.Repository)
}

// yieldsItself reports whether a name is a wildcard without a match, as in `black lib/*.py`,
// that yields the same once a file has that very name, and that no other wildcard would count.
func (s *Survey) yieldsItself(name string) bool {
	base := path.Base(name)
	return slices.Contains(s.Unmatched, name) && strings.IndexAny(base, "-+@") != 0 &&
		!strings.ContainsAny(strings.ReplaceAll(base, "*", ""), disk.Awkward) &&
		!slices.ContainsFunc(s.Counted, func(glob string) bool { return glob != base && mayFit(glob, base) })
}

func (s *Survey) planTransfers(step *steps.Step, e *pdk.Effect) {
	c := &s.changes
	for _, t := range s.transfers(step, e) {
		to, from := s.noteWritten(t.to), s.Files.ResolveEntry(t.from.Name)
		if e.How == pdk.Move {
			mayHoldIgnoreFile := mayBeIgnoreFile(from.Path) || from.IsDir() || t.from.Tree != nil
			c.movesIgnoreFile = c.movesIgnoreFile || mayHoldIgnoreFile
			c.movesAnything = c.movesAnything || s.Zones.Of(from) != zone.Scratch
		}
		// A source that is missing now may be one that another step brings.
		isFile := from.IsRegular() || from.Info == nil && !c.obscures(step, from.Path, false)
		bringsOneFile := isFile && t.from.isPlain() && !c.makesFolder(from.Path)
		if e.How == pdk.Link {
			c.link(to.Path, t.from.Name)
		}
		if e.How == pdk.Link || !bringsOneFile {
			c.fill(to.Path, step)
		}
	}
}

func (s *Survey) noteWritten(t Target) disk.Place {
	c, place := &s.changes, s.Files.Resolve(t.Name)
	if !t.Unknown && !t.Pipe && !place.PerProcess {
		c.written = append(c.written, place.Path)
		if place.Info == nil {
			c.created = append(c.created, newPart(s.Files, place.Path))
		}
	}
	return place
}

func (c *changes) fill(dir string, step *steps.Step) {
	if c.filled == nil {
		c.filled = map[string][]*steps.Step{}
	}
	c.filled[dir] = append(c.filled[dir], step)
}

// newPart returns the components of a path that do not exist yet.
func newPart(files *disk.Resolver, name string) string {
	dir := path.Dir(name)
	for dir != "/" && files.Lstat(dir) == nil {
		dir = path.Dir(dir)
	}
	return strings.TrimPrefix(name[len(dir):], "/")
}

func (c *changes) link(name, target string) {
	if c.links == nil {
		c.links = map[string]string{}
	}
	c.links[name] = target
}

// throughLinks returns where a path leads once the command's own links exist, if that differs.
func (c *changes) throughLinks(name string, now disk.Place) []disk.Place {
	if c.links == nil {
		return nil
	}
	if later := (&disk.Resolver{Planned: c.links}).Resolve(name); later.Path != now.Path {
		return []disk.Place{later}
	}
	return nil
}

// obscures reports whether another step brings unknown files or links to a place, or to the tree beneath it.
func (c *changes) obscures(step *steps.Step, name string, tree bool) bool {
	for dir, among := range c.filled {
		isReached := disk.Within(name, dir) || tree && disk.Within(dir, name)
		if isReached && slices.ContainsFunc(among, func(s *steps.Step) bool { return s != step }) {
			return true
		}
	}
	return false
}

func (c *changes) makesFolder(name string) bool {
	return slices.ContainsFunc(c.folders, func(folder string) bool { return disk.Within(folder, name) })
}

func (c *changes) touches(name string) bool {
	return c.obscures(nil, name, false) || slices.ContainsFunc(c.written, func(written string) bool { return disk.Within(written, name) })
}

// mayAlterIgnoring reports whether the command may change a file that tells searches what to leave out.
func (c *changes) mayAlterIgnoring() bool {
	return c.movesIgnoreFile || slices.ContainsFunc(c.written, mayBeIgnoreFile)
}

func mayBeIgnoreFile(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strings.HasSuffix(base, "ignore") || !pdk.Known(base) && base[0] == '.'
}

// mayMakeRepository reports whether the command could turn a folder into a bare repository, or configure one.
func (c *changes) mayMakeRepository(dir string) bool {
	if len(c.written)+len(c.filled) == 0 {
		return false
	}
	return c.obscures(nil, dir+"/HEAD", false) || c.obscures(nil, dir+"/config", false) || slices.ContainsFunc(c.written, func(name string) bool {
		base := strings.ToLower(path.Base(name))
		isAnyName := !pdk.Known(base) && strings.Trim(base, string(rune(newName))) == ""
		isGitFile := isAnyName || slices.Contains([]string{"head", "config", "commondir"}, base)
		isHook := disk.Within(name, dir+"/hooks") && path.Ext(name) == ""
		return path.Dir(name) == dir && isGitFile || isHook
	})
}

// unforeseenFile returns a new file that a glob or listing of the same command was taken not to have, or "".
func (c *changes) unforeseenFile(a *steps.Analysis) string {
	if !a.Listed {
		return ""
	}
	for dir := range c.filled {
		return dir
	}
	for _, name := range c.created {
		for part := range strings.SplitSeq(name, "/") {
			counted := slices.ContainsFunc(a.Counted, func(glob string) bool { return mayFit(glob, part) || mayShareName(glob, part) })
			if counted || strings.IndexAny(part, "-+@") == 0 || strings.ContainsAny(part, disk.Awkward) {
				return name
			}
		}
	}
	return ""
}

// mayFit counts a pattern that cannot be read.
func mayFit(glob, name string) bool {
	fits, err := disk.Matcher(glob)
	return err != nil || fits(name)
}

// mayShareName compares only the fixed ends of a pattern and of a name with holes.
func mayShareName(glob, name string) bool {
	lastHole := strings.LastIndexFunc(name, pdk.IsHole)
	return lastHole >= 0 && disk.EndsAgree(glob[strings.LastIndexAny(glob, `*?]\`)+1:], name[lastHole+len(pdk.Any):])
}

// Obscures reports whether another step brings unknown files or links to a resolved path.
func (s *Survey) Obscures(step *steps.Step, name string) bool {
	return s.changes.obscures(step, name, false)
}
