package facts

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// Limits on the paths that one argument, and one call, can stand for.
const (
	maxUnknownParts = 8
	maxTargets      = 250_000
)

var errTooManyTargets = errors.New("its paths can stand for too many files to look at")

// A Target is one thing that a path in an effect can be.
type Target struct {
	// Name is absolute but not resolved. Holes left in it are names that do not exist yet.
	Name string
	// Tree, if set, makes it what the filter reaches beneath name, and not only name.
	Tree *pdk.Filter
	// Everything says that it is among the matches of "*" in that folder.
	Everything string
	// Unknown says that only the end of name is known.
	Unknown bool
	// Guessed says that it is only one of the things that an unknown token could make of the path.
	Guessed bool
	// Numbered says that the holes in Name are numbers.
	Numbered bool
	// Public is a toolchain's file, and Pipe a process substitution.
	Public, Pipe bool
}

// IsOnePath reports whether the target is known, and is not a listing.
func (t Target) IsOnePath() bool { return !t.Unknown && t.Tree == nil }

// IsStandIn reports whether Name only stands for a pipe or a toolchain's file, and so cannot be looked up.
func (t Target) IsStandIn() bool { return t.Pipe || t.Public }

// isPlain reports whether what is at Name tells all of the target.
func (t Target) isPlain() bool { return t.IsOnePath() && !t.Public }

// reach returns what an effect with its own filter, which may be nil, gets to beneath the target.
func (t Target) reach(own *pdk.Filter) *pdk.Filter {
	switch {
	case own == nil || t.Tree != nil && t.Tree.FilesOnly:
		return t.Tree
	case t.Tree != nil: // it goes through each folder of a listing
		return &pdk.Filter{Follow: true}
	}
	return own
}

// Targets returns all that the paths can be, as seen from dir.
func (s *Survey) Targets(dir string, names ...string) (found []Target) {
	for _, name := range names {
		switch {
		case name == "": // no file has the empty name
		case s.mayStartAtRoot(name):
			s.expand(name, "", 0, &found)
		default:
			s.expand(disk.Join(dir, name), "", 0, &found)
		}
	}
	return found
}

// mayStartAtRoot reports whether a path starts with a hole that may be a "/".
func (s *Survey) mayStartAtRoot(name string) bool {
	_, h, _, _ := steps.CutHole(name)
	return pdk.MayBeOption(name) && s.Origin(h).OneOf == nil
}

// expand replaces the first hole of name that is not settled, and goes on with each result.
func (s *Survey) expand(name, everything string, depth int, found *[]Target) {
	before, origin, shape, after := s.nextHole(name)
	s.resolved++
	if s.resolved > maxTargets {
		s.Err = cmp.Or(s.Err, errTooManyTargets)
	}
	if depth > maxUnknownParts || s.resolved > maxTargets {
		*found = append(*found, Target{Name: name, Unknown: true})
		return
	}
	next := func(name string) { s.expand(name, everything, depth+1, found) }
	switch {
	case origin == nil:
		*found = append(*found, Target{Name: name, Everything: everything, Unknown: !path.IsAbs(name)})
	case origin.OneOf != nil && s.gainsMatches(origin) && s.Files.Resolve(before).Path != s.Files.Resolve(origin.Dir).Path:
		*found = append(*found, Target{Name: name, Unknown: true})
	case origin.OneOf != nil:
		if isEverything(origin.Glob) && strings.Trim(after, "/") == "" {
			everything = before
		}
		for _, member := range slices.Concat(origin.OneOf, s.gainedMatches(origin)) {
			next(before + member + after)
		}
	case origin.Pipe && isDescriptorFolder(before) && after == "":
		*found = append(*found, Target{Name: name, Pipe: true})
	case origin.Toolchain && before == "/" && s.staysBeneath(after):
		*found = append(*found, Target{Name: name, Public: true})
		// The program may be missing, and print nothing.
		if after != "" && pdk.Known(after) && s.Files.Lstat(after) != nil {
			next(after)
		}
	case origin.Tree != nil:
		*found = append(*found, s.treeTargets(name, before, origin.Tree, after, depth)...)
	case path.IsAbs(name) && staysInComponent(origin, shape):
		s.expandComponent(name, len(before), everything, depth, found)
	default:
		*found = append(*found, Target{Name: name, Unknown: true})
	}
}

func isDescriptorFolder(dir string) bool { return dir == "/dev/fd/" || dir == "/proc/self/fd/" }

// isToken reports whether a hole of that shape has neither a slash nor only dots.
func isToken(shape pdk.Shape) bool { return shape == pdk.Digits || shape == pdk.PlainWord }

// staysInComponent reports whether a hole is taken for a part of one file's name.
func staysInComponent(origin *steps.Origin, shape pdk.Shape) bool {
	return origin.Inherited || origin.Glob != "" || isToken(shape)
}

// gainsMatches reports whether the command creates a file that a wildcard could match.
// Beneath another folder, that file's name may be any other's.
func (s *Survey) gainsMatches(origin *steps.Origin) bool {
	if origin.Glob == "" || len(s.changes.created) == 0 {
		return false
	}
	first, _, _ := strings.Cut(origin.Glob, "/")
	fits, err := disk.Matcher(first)
	dir := strings.TrimSuffix(s.Files.Resolve(origin.Dir).Path, "/") + "/"
	return err != nil || slices.ContainsFunc(s.changes.written, func(name string) bool {
		rest, beneath := strings.CutPrefix(name, dir)
		top, _, _ := strings.Cut(rest, "/")
		mayMatch := beneath && (fits(top) || !pdk.Known(top))
		return mayMatch && s.Files.Lstat(name) == nil
	})
}

// gainedMatches returns the paths that the command creates and a wildcard matches, from the wildcard's folder.
func (s *Survey) gainedMatches(origin *steps.Origin) (gained []string) {
	if !s.gainsMatches(origin) {
		return nil
	}
	patterns := strings.Split(strings.TrimSuffix(origin.Glob, "/"), "/")
	dir := strings.TrimSuffix(s.Files.Resolve(origin.Dir).Path, "/") + "/"
	for _, name := range s.changes.written {
		rest, beneath := strings.CutPrefix(name, dir)
		parts := strings.Split(rest, "/")
		parts = parts[:min(len(parts), len(patterns))]
		match := strings.Join(parts, "/")
		if beneath && pdk.Known(match) && s.Files.Lstat(dir+match) == nil && slices.EqualFunc(patterns, parts, mayFit) {
			gained = append(gained, match)
		}
	}
	slices.Sort(gained)
	return slices.Compact(gained)
}

func isEverything(glob string) bool { return glob != "" && strings.Trim(glob, "*?./") == "" }

// nextHole finds the first hole that stands for something other than a new name.
func (s *Survey) nextHole(name string) (before string, origin *steps.Origin, shape pdk.Shape, after string) {
	for rest := name; ; {
		_, h, after, ok := steps.CutHole(rest)
		if !ok {
			return name, nil, 0, ""
		}
		if origin := s.Origin(h); !origin.Fresh && h != newName {
			return name[:len(name)-len(after)-len(string(rune(h)))], origin, h.Shape(), after
		}
		rest = after
	}
}

// newName stands for the unknown part of a name that no file has now.
var newName = pdk.NewHole(pdk.FilePath, 0)

// staysBeneath reports whether the rest of a path cannot lead out of the folder before it.
func (s *Survey) staysBeneath(rest string) bool {
	mayLeave := func(h pdk.Hole) bool {
		origin := s.Origin(h)
		isSafeGlob := origin.Glob != "" && origin.Glob[0] != '.' && origin.OneOf == nil
		return !isSafeGlob && !isToken(h.Shape())
	}
	startsBeneath := rest == "" || rest[0] == '/'
	return startsBeneath && !strings.Contains(rest, "..") && !slices.ContainsFunc(steps.Holes(rest), mayLeave)
}

// expandComponent handles the component at an offset, whose holes are plain tokens or wildcards.
// It may be any file that fits, or a new one.
func (s *Survey) expandComponent(name string, offset int, everything string, depth int, found *[]Target) {
	start := strings.LastIndexByte(name[:offset], '/') + 1
	dir, rest := name[:start], name[start:]
	component, _, _ := strings.Cut(rest, "/")
	rest = rest[len(component):]
	glob, fresh, empty, ok := s.componentGlob(component)
	if !ok {
		*found = append(*found, Target{Name: name, Unknown: true})
		return
	}
	if isEverything(glob) && s.hasWildcard(component) && strings.Trim(rest, "/") == "" {
		everything = dir
	}
	first := len(*found)
	if empty != component {
		s.expand(dir+empty+rest, everything, depth+1, found)
	}
	matches, _, err := disk.Glob(s.Files.Resolve(dir).Path, glob)
	if errors.Is(err, disk.ErrTooLarge) {
		s.Err = cmp.Or(s.Err, errTooManyTargets)
	}
	if err != nil {
		*found = append(*found, Target{Name: name, Unknown: true})
	}
	for _, match := range append(matches, fresh) {
		// A token has a letter or digit; only a wildcard can be "." or "..".
		if strings.Trim(match, ".") != "" || s.hasWildcard(component) {
			s.expand(dir+match+rest, everything, depth+1, found)
		}
	}
	for i := first; i < len(*found); i++ {
		(*found)[i].Guessed = (*found)[i].Guessed || !s.hasWildcard(component)
		(*found)[i].Numbered = pdk.Within(name, pdk.Digits)
	}
}

func (s *Survey) hasWildcard(component string) bool {
	return slices.ContainsFunc(steps.Holes(component), func(h pdk.Hole) bool { return s.Origin(h).Glob != "" })
}

// componentGlob returns a pattern for a component, the component as a new name,
// and the component with its first inherited variable empty.
func (s *Survey) componentGlob(component string) (glob, fresh, empty string, ok bool) {
	emptied := false
	for rest := component; ; {
		before, h, after, found := steps.CutHole(rest)
		glob, fresh, empty = glob+disk.Escape(before), fresh+before, empty+before
		if !found {
			return glob, fresh, empty, true
		}
		origin := s.Origin(h)
		switch {
		case origin.Glob != "" && origin.OneOf == nil:
			wild, _, _, ok := s.componentGlob(origin.Glob)
			if !ok {
				return "", "", "", false
			}
			glob += disk.Unescape(wild)
		case origin.Inherited, isToken(h.Shape()), h == newName:
			glob += "*"
		default:
			return "", "", "", false
		}
		fresh += string(rune(newName))
		if origin.Inherited && !emptied {
			emptied = true
		} else {
			empty += string(rune(h))
		}
		rest = after
	}
}

// treeTargets handles a path that a listing printed.
func (s *Survey) treeTargets(name, before string, tree *steps.Tree, after string, depth int) []Target {
	sameDir := path.Clean(before) == path.Clean(tree.Dir) || pdk.Known(before+tree.Dir) && s.Files.Resolve(before).Path == s.Files.Resolve(tree.Dir).Path
	mayLeave := !pdk.Known(after) || strings.Contains(after, "..")
	if !sameDir || !strings.HasSuffix(before, "/") || mayLeave {
		return []Target{{Name: name, Unknown: true}}
	}
	filter := tree.Filter
	if strings.Trim(after, "/") != "" {
		filter = &pdk.Filter{Include: []string{"*" + path.Base(after)}, Follow: true, Partial: true}
	} else if after != "" {
		filter = &pdk.Filter{Follow: true, Partial: true}
	}
	var found, extended []Target
	for _, root := range tree.Roots {
		s.expand(disk.Join(tree.Dir, root), "", depth+1, &found)
		if after != "" { // this stands for the files that do not exist yet
			s.expand(disk.Join(tree.Dir, root)+after, "", depth+1, &extended)
		}
	}
	for i := range found {
		if found[i].Tree != nil {
			filter = &pdk.Filter{Follow: true, Partial: true}
		}
		found[i].Tree = filter
	}
	return append(found, extended...)
}

// IsFresh reports whether a path is, or lies in, something that mktemp has just made.
func (s *Survey) IsFresh(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		before, h, after, found := steps.CutHole(part)
		return found && before+after == "" && s.Origin(h).Fresh
	})
}
