package shell

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// treeItem returns text that stands for any one path of a listing made in dir.
func (in *interp) treeItem(site any, dir string, listing *pdk.Output) string {
	if listing.Filter == nil && !slices.ContainsFunc(listing.Paths, pdk.MayBeOption) {
		return in.oneOf(site, listing.Paths)
	}
	tree, prefix := &Tree{Dir: dir, Filter: listing.Filter}, ""
	for i, root := range listing.Paths {
		absolute := path.IsAbs(root)
		if in.remote || listing.Filter == nil || root == "" || root[0] == '-' || pdk.MayBeOption(root) || i > 0 && absolute != (prefix != "") {
			return in.opaque(site, listing.Paths...)
		}
		if absolute {
			tree.Dir, prefix, root = "/", "/", "."+root
		}
		tree.Roots = append(tree.Roots, root)
	}
	if len(tree.Roots) == 0 || listing.Bare && in.startsWithDash(tree) {
		return in.opaque(site, listing.Paths...)
	}
	key := holeKey{site, pdk.FilePath, fmt.Sprint(tree.Dir, tree.Roots, *tree.Filter)}
	hole, origin := in.hole(key, Origin{Label: strings.TrimPrefix(in.Show(path.Join(tree.Roots[0], "…")), "/"), Tree: tree})
	in.addParts(origin, tree.Roots...)
	return prefix + hole
}

// startsWithDash reports whether a path of the tree, printed without "./", could pass for an option.
func (in *interp) startsWithDash(tree *Tree) bool {
	top := *tree.Filter
	top.Depth, top.Include, top.FilesOnly = 1, nil, false
	hasOne := func(filter pdk.Filter) bool {
		return !in.everyName(&Tree{Dir: tree.Dir, Roots: tree.Roots, Filter: &filter}, func(name string) bool { return name[0] != '-' })
	}
	// Such names are rare, and ignore files slow to read.
	unignored := top
	unignored.SkipIgnored = false
	return hasOne(unignored) && (!top.SkipIgnored || hasOne(top))
}

// treeLacks reports whether no path of the tree has one of the characters.
func (in *interp) treeLacks(tree *Tree, chars string) bool {
	if chars = strings.ReplaceAll(chars, "\x00", ""); chars == "" {
		return true
	}
	if strings.Trim(chars, disk.Awkward) != "" {
		return false
	}
	return !slices.ContainsFunc(tree.Roots, func(root string) bool { return strings.ContainsAny(root, chars) || !in.lacks(root, chars) }) &&
		in.everyName(tree, func(name string) bool { return !strings.ContainsAny(name, chars) })
}

// everyName tests the awkward names in a tree.
func (in *interp) everyName(tree *Tree, ok func(name string) bool) bool {
	return in.everyEntry(tree, func(e disk.Entry) bool { return ok(e.Name) })
}

// everyEntry tests the folders, the links and the awkward names in a tree.
func (in *interp) everyEntry(tree *Tree, ok func(disk.Entry) bool) bool {
	in.Listed = true
	for _, root := range tree.Roots {
		folders, known := in.enumerate(disk.Join(tree.Dir, root))
		if !known {
			return false
		}
		for _, folder := range folders {
			good := true
			err := in.Index.Walk(in.Files.Resolve(folder).Path, tree.Filter, func(e disk.Entry) bool {
				in.spend(1)
				good = good && ok(e)
				return good
			})
			if errors.Is(err, disk.ErrTooLarge) {
				in.refuse(fmt.Errorf("it lists %s, which has %w", folder, err))
			}
			if err != nil || !good {
				return false
			}
		}
	}
	return true
}

// mayBeFolder reports whether a path may lead to a folder by the time that it is used.
func (in *interp) mayBeFolder(dir, name string) bool {
	if tree := in.OriginOfText(strings.TrimPrefix(name, "/")).Tree; tree != nil {
		return !tree.Filter.FilesOnly && in.reachesFolder(tree)
	}
	paths, known := in.enumerate(disk.Join(dir, name))
	return !known || in.remote || slices.ContainsFunc(paths, func(name string) bool {
		place := in.Files.Resolve(name)
		return place.IsDir() || place.Info == nil && (in.filesChanged || in.madeFolders)
	})
}

// reachesFolder reports whether a listing may hold a folder, or a link to one.
func (in *interp) reachesFolder(tree *Tree) bool {
	if len(tree.Filter.Include) == 0 || in.filesChanged || in.madeFolders {
		return true
	}
	return !in.everyEntry(tree, func(e disk.Entry) bool { return !e.Selected || e.Kind.IsRegular() })
}

// enumerate returns every absolute path that text can be, where the holes allow that.
func (in *interp) enumerate(text string) (paths []string, known bool) {
	before, h, after, found := steps.CutHole(text)
	if !found {
		return []string{text}, path.IsAbs(text)
	}
	if !pdk.Known(after) || in.Origin(h).OneOf == nil || !path.IsAbs(text) {
		return nil, false
	}
	for _, member := range in.Origin(h).OneOf {
		paths = append(paths, before+member+after)
	}
	return paths, true
}
