package files

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// TreeItem returns text that stands for any one path of a listing made in dir.
func (vw *View) TreeItem(site any, dir string, listing *pdk.Output) string {
	if listing.Filter == nil && !slices.ContainsFunc(listing.Paths, pdk.MayBeOption) {
		return vw.Holes.OneOf(site, listing.Paths)
	}
	if vw.Scope.Remote || listing.Filter == nil {
		return vw.Holes.AnyText(site, listing.Paths...)
	}
	tree, prefix := &steps.Tree{Dir: dir, Filter: listing.Filter}, ""
	for i, root := range listing.Paths {
		absolute := path.IsAbs(root)
		mixed := i > 0 && absolute != (prefix != "")
		if root == "" || value.IsOptionLike(root) || mixed {
			return vw.Holes.AnyText(site, listing.Paths...)
		}
		if absolute {
			tree.Dir, prefix, root = "/", "/", "."+root
		}
		tree.Roots = append(tree.Roots, root)
	}
	if len(tree.Roots) == 0 || listing.Bare && vw.startsWithDash(tree) {
		return vw.Holes.AnyText(site, listing.Paths...)
	}
	label := strings.TrimPrefix(vw.Holes.Show(path.Join(tree.Roots[0], "…")), "/")
	hole, origin := vw.Holes.At(site, pdk.FilePath, fmt.Sprint(tree.Dir, tree.Roots, *tree.Filter), steps.Origin{Label: label, Tree: tree})
	vw.Holes.AddParts(origin, tree.Roots...)
	return prefix + hole
}

// startsWithDash reports whether a path of the tree, printed without "./", could pass for an option.
func (vw *View) startsWithDash(tree *steps.Tree) bool {
	top := *tree.Filter
	top.Depth, top.Include, top.FilesOnly = 1, nil, false
	hasOne := func(filter pdk.Filter) bool {
		return !vw.everyName(&steps.Tree{Dir: tree.Dir, Roots: tree.Roots, Filter: &filter}, func(name string) bool { return name[0] != '-' })
	}
	// Such names are rare, and ignore files slow to read.
	unignored := top
	unignored.SkipIgnored = false
	return hasOne(unignored) && (!top.SkipIgnored || hasOne(top))
}

// treeLacks reports whether no path of the tree has one of the characters.
func (vw *View) treeLacks(tree *steps.Tree, chars string) bool {
	if chars = strings.ReplaceAll(chars, "\x00", ""); chars == "" {
		return true
	}
	if strings.Trim(chars, disk.Awkward) != "" {
		return false
	}
	return !slices.ContainsFunc(tree.Roots, func(root string) bool { return vw.MayContain(root, chars) }) &&
		vw.everyName(tree, func(name string) bool { return !strings.ContainsAny(name, chars) })
}

// everyName tests the awkward names in a tree.
func (vw *View) everyName(tree *steps.Tree, ok func(name string) bool) bool {
	return vw.everyEntry(tree, func(e disk.Entry) bool { return ok(e.Name) })
}

// everyEntry tests the folders, the links and the awkward names in a tree.
func (vw *View) everyEntry(tree *steps.Tree, ok func(disk.Entry) bool) bool {
	vw.Result.Listed = true
	for _, root := range tree.Roots {
		folders, known := vw.Paths(disk.Join(tree.Dir, root))
		if !known {
			return false
		}
		for _, folder := range folders {
			good := true
			err := vw.Index.Walk(vw.Disk.Resolve(folder).Path, tree.Filter, func(e disk.Entry) bool {
				vw.Budget.Spend(1)
				good = good && ok(e)
				return good
			})
			if errors.Is(err, disk.ErrTooLarge) {
				vw.Budget.Refuse(fmt.Errorf("it lists %s, which has %w", folder, err))
			}
			if err != nil || !good {
				return false
			}
		}
	}
	return true
}

// MayBeFolder reports whether a path may lead to a folder by the time that it is used.
func (vw *View) MayBeFolder(dir, name string) bool {
	if tree := vw.Holes.OriginOfText(strings.TrimPrefix(name, "/")).Tree; tree != nil {
		return !tree.Filter.FilesOnly && vw.reachesFolder(tree)
	}
	paths, known := vw.Paths(disk.Join(dir, name))
	return !known || vw.Scope.Remote || slices.ContainsFunc(paths, func(name string) bool {
		place := vw.Disk.Resolve(name)
		return place.IsDir() || place.Info == nil && vw.mayHaveNewFolders()
	})
}

func (vw *View) mayHaveNewFolders() bool { return vw.Learned.FilesChanged || vw.Learned.MadeFolders }

// reachesFolder reports whether a listing may hold a folder, or a link to one.
func (vw *View) reachesFolder(tree *steps.Tree) bool {
	if len(tree.Filter.Include) == 0 || vw.mayHaveNewFolders() {
		return true
	}
	return !vw.everyEntry(tree, func(e disk.Entry) bool { return !e.Selected || e.Kind.IsRegular() })
}
