package disk

import (
	"path"
	"slices"
	"strings"
)

// pointedAt returns the resolved path that a small file of git's names, or "".
func pointedAt(read Reader, file, prefix string) string {
	data, err := read(file)
	target, ok := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), prefix)
	if err != nil || !ok || target == "" {
		return ""
	}
	return new(Resolver).Resolve(Join(path.Dir(file), target)).Path
}

// sharedRepository returns the repository that a work tree shares with its linked ones, or "".
func sharedRepository(read Reader, top string) string {
	if dotGit := new(Resolver).Resolve(top + "/.git"); dotGit.IsDir() {
		return dotGit.Path
	}
	own := pointedAt(read, top+"/.git", "gitdir: ")
	if own != "" && path.Base(path.Dir(own)) == "worktrees" {
		return path.Dir(path.Dir(own))
	}
	return own
}

// MainCheckout returns the main work tree of the repository that top is a work tree of, or "" if that has none.
// It believes what top claims, and so must only serve to restrict. The same goes for [WorkTrees].
func MainCheckout(read Reader, top string) string {
	if repository := sharedRepository(read, top); path.Base(repository) == ".git" {
		return path.Dir(repository)
	}
	return ""
}

// ConfirmedCheckout returns the main work tree of which top is a linked one, or "".
// Any folder can claim to be one, so the repository's own record must point back at it.
func ConfirmedCheckout(read Reader, top string) string {
	record := pointedAt(read, top+"/.git", "gitdir: ")
	main, isLinked := strings.CutSuffix(path.Dir(record), "/.git/worktrees")
	if !isLinked || pointedAt(read, record+"/gitdir", "") != top+"/.git" || pointedAt(read, record+"/commondir", "") != main+"/.git" {
		return ""
	}
	return main
}

// WorkTrees returns top and the other work trees of its repository.
func WorkTrees(read Reader, top string) []string {
	all := []string{top}
	if main := MainCheckout(read, top); main != "" {
		all = append(all, main)
	}
	if repository := sharedRepository(read, top); repository != "" {
		_, _ = read(repository + "/worktrees") // so that a new one is noticed
		entries, _ := readDir(repository + "/worktrees")
		for _, entry := range entries {
			if dotGit := pointedAt(read, repository+"/worktrees/"+entry.Name()+"/gitdir", ""); dotGit != "" {
				all = append(all, path.Dir(dotGit))
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
