package policy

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

// A target is one thing that a path in an effect can be.
type target struct {
	// name is absolute but not resolved. Holes left in it are names that do not exist yet.
	name string
	// tree, if set, makes it what the filter reaches beneath name, and not only name.
	tree *pdk.Filter
	// everything says that it is among the matches of "*" in that folder.
	everything string
	// unknown says that only the end of name is known.
	unknown bool
	// guessed says that it is only one of the things that an unknown token could make of the path.
	guessed bool
	// public is a toolchain's file, and pipe a process substitution.
	public, pipe bool
}

// reach returns what an effect with its own filter, which may be nil, gets to beneath the target.
func (t target) reach(own *pdk.Filter) *pdk.Filter {
	switch {
	case own == nil || t.tree != nil && t.tree.FilesOnly:
		return t.tree
	case t.tree != nil: // it goes through each folder of a listing
		return &pdk.Filter{Follow: true}
	}
	return own
}

// targets returns all that a path can be, as seen from dir.
func (j *judge) targets(dir, name string) []target {
	if name == "" {
		return nil // no file has the empty name
	}
	var found []target
	// An unknown start may be a "/".
	if pdk.MayBeOption(name) {
		if _, h, _, _ := steps.CutHole(name); j.Origin(h).OneOf == nil {
			j.expand(name, "", 0, &found)
			return found
		}
	}
	j.expand(disk.Join(dir, name), "", 0, &found)
	return found
}

// expand replaces the first hole of name that is not settled, and goes on with each result.
func (j *judge) expand(name, everything string, depth int, found *[]target) {
	before, origin, shape, after := j.nextHole(name)
	if j.resolved++; j.resolved > maxTargets {
		j.Analysis.Err = cmp.Or(j.Analysis.Err, errTooManyTargets)
	}
	if depth > maxUnknownParts || j.resolved > maxTargets {
		*found = append(*found, target{name: name, unknown: true})
		return
	}
	next := func(name string) { j.expand(name, everything, depth+1, found) }
	switch {
	case origin == nil:
		*found = append(*found, target{name: name, everything: everything, unknown: !path.IsAbs(name)})
	case origin.OneOf != nil && j.gainsMatches(origin) && j.files.Resolve(before).Path != j.files.Resolve(origin.Dir).Path:
		*found = append(*found, target{name: name, unknown: true})
	case origin.OneOf != nil:
		if isEverything(origin.Glob) && strings.Trim(after, "/") == "" {
			everything = before
		}
		for _, member := range origin.OneOf {
			next(before + member + after)
		}
	case origin.Pipe && (before == "/dev/fd/" || before == "/proc/self/fd/") && after == "":
		*found = append(*found, target{name: name, pipe: true})
	case origin.Toolchain && before == "/" && j.staysBeneath(after):
		*found = append(*found, target{name: name, public: true})
		// The program may be missing, and print nothing.
		if after != "" && pdk.Known(after) && j.files.Lstat(after) != nil {
			next(after)
		}
	case origin.Tree != nil:
		*found = append(*found, j.treeTargets(name, before, origin.Tree, after, depth)...)
	case path.IsAbs(name) && (origin.Inherited || origin.Glob != "" || shape == pdk.Digits || shape == pdk.PlainWord):
		j.expandComponent(name, len(before), everything, depth, found)
	default:
		*found = append(*found, target{name: name, unknown: true})
	}
}

// gainsMatches reports whether the command creates a file that a wildcard could match.
// Beneath another folder, that file's name may be any other's.
func (j *judge) gainsMatches(origin *steps.Origin) bool {
	if origin.Glob == "" || len(j.changes.created) == 0 {
		return false
	}
	first, _, _ := strings.Cut(origin.Glob, "/")
	fits, err := disk.Matcher(first)
	dir := strings.TrimSuffix(j.files.Resolve(origin.Dir).Path, "/") + "/"
	return err != nil || slices.ContainsFunc(j.changes.written, func(name string) bool {
		rest, beneath := strings.CutPrefix(name, dir)
		top, _, _ := strings.Cut(rest, "/")
		return beneath && (fits(top) || !pdk.Known(top)) && j.files.Lstat(name) == nil
	})
}

func isEverything(glob string) bool { return glob != "" && strings.Trim(glob, "*?./") == "" }

// nextHole finds the first hole that stands for something other than a new name.
func (j *judge) nextHole(name string) (before string, origin *steps.Origin, shape pdk.Shape, after string) {
	for rest := name; ; {
		_, h, after, ok := steps.CutHole(rest)
		if !ok {
			return name, nil, 0, ""
		}
		if origin := j.Origin(h); !origin.Fresh && h != newName {
			return name[:len(name)-len(after)-len(string(rune(h)))], origin, h.Shape(), after
		}
		rest = after
	}
}

// newName stands for the unknown part of a name that no file has now.
var newName = pdk.NewHole(pdk.FilePath, 0)

// staysBeneath reports whether the rest of a path cannot lead out of the folder before it.
func (j *judge) staysBeneath(rest string) bool {
	return (rest == "" || rest[0] == '/') && !strings.Contains(rest, "..") &&
		!slices.ContainsFunc(steps.Holes(rest), func(h pdk.Hole) bool {
			glob := j.Origin(h).Glob
			return (glob == "" || glob[0] == '.' || j.Origin(h).OneOf != nil) && h.Shape() != pdk.Digits && h.Shape() != pdk.PlainWord
		})
}

// expandComponent handles the component at an offset, whose holes are plain tokens or wildcards.
// It may be any file that fits, or a new one.
func (j *judge) expandComponent(name string, offset int, everything string, depth int, found *[]target) {
	start := strings.LastIndexByte(name[:offset], '/') + 1
	dir, rest := name[:start], name[start:]
	component, _, _ := strings.Cut(rest, "/")
	rest = rest[len(component):]
	glob, fresh, empty, ok := j.componentGlob(component)
	if !ok {
		*found = append(*found, target{name: name, unknown: true})
		return
	}
	if isEverything(glob) && j.hasWildcard(component) && strings.Trim(rest, "/") == "" {
		everything = dir
	}
	first := len(*found)
	if empty != component {
		j.expand(dir+empty+rest, everything, depth+1, found)
	}
	matches, _, err := disk.Glob(j.files.Resolve(dir).Path, glob)
	if errors.Is(err, disk.ErrTooLarge) {
		j.Analysis.Err = cmp.Or(j.Analysis.Err, errTooManyTargets)
	}
	if err != nil {
		*found = append(*found, target{name: name, unknown: true})
	}
	for _, match := range append(matches, fresh) {
		// A token has a letter or digit; only a wildcard can be "." or "..".
		if strings.Trim(match, ".") != "" || j.hasWildcard(component) {
			j.expand(dir+match+rest, everything, depth+1, found)
		}
	}
	for i := first; i < len(*found); i++ {
		(*found)[i].guessed = (*found)[i].guessed || !j.hasWildcard(component)
	}
}

func (j *judge) hasWildcard(component string) bool {
	return slices.ContainsFunc(steps.Holes(component), func(h pdk.Hole) bool { return j.Origin(h).Glob != "" })
}

// componentGlob returns a pattern for a component, the component as a new name,
// and the component with its first inherited variable empty.
func (j *judge) componentGlob(component string) (glob, fresh, empty string, ok bool) {
	emptied := false
	for rest := component; ; {
		before, h, after, found := steps.CutHole(rest)
		glob, fresh, empty = glob+disk.Escape(before), fresh+before, empty+before
		if !found {
			return glob, fresh, empty, true
		}
		origin := j.Origin(h)
		switch {
		case origin.Glob != "" && origin.OneOf == nil:
			wild, _, _, ok := j.componentGlob(origin.Glob)
			if glob += disk.Unescape(wild); !ok {
				return "", "", "", false
			}
		case origin.Inherited, h.Shape() == pdk.Digits, h.Shape() == pdk.PlainWord, h == newName:
			glob += "*"
		default:
			return "", "", "", false
		}
		if fresh += string(rune(newName)); origin.Inherited && !emptied {
			emptied = true
		} else {
			empty += string(rune(h))
		}
		rest = after
	}
}

// treeTargets handles a path that a listing printed.
func (j *judge) treeTargets(name, before string, tree *steps.Tree, after string, depth int) []target {
	sameDir := path.Clean(before) == path.Clean(tree.Dir) || pdk.Known(before+tree.Dir) && j.files.Resolve(before).Path == j.files.Resolve(tree.Dir).Path
	if !sameDir || !strings.HasSuffix(before, "/") || !pdk.Known(after) || strings.Contains(after, "..") {
		return []target{{name: name, unknown: true}}
	}
	filter := tree.Filter
	if strings.Trim(after, "/") != "" {
		filter = &pdk.Filter{Include: []string{"*" + path.Base(after)}, Follow: true, Partial: true}
	} else if after != "" {
		filter = &pdk.Filter{Follow: true, Partial: true}
	}
	var found, extended []target
	for _, root := range tree.Roots {
		j.expand(disk.Join(tree.Dir, root), "", depth+1, &found)
		if after != "" { // this stands for the files that do not exist yet
			j.expand(disk.Join(tree.Dir, root)+after, "", depth+1, &extended)
		}
	}
	for i := range found {
		if found[i].tree != nil {
			filter = &pdk.Filter{Follow: true, Partial: true}
		}
		found[i].tree = filter
	}
	return append(found, extended...)
}
