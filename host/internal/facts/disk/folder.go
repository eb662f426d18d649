package disk

import (
	"os"
	"slices"
	"strings"

	"cchost/host/internal/platform"
)

// CanEnter reports whether name leads to a folder that the user may change to.
func (r *Resolver) CanEnter(name string) bool {
	return r.Resolve(name).IsDir() && platform.MayExecute(name)
}

// CanCreateIn reports whether name leads to a folder in which the user may make a file.
func (r *Resolver) CanCreateIn(name string) bool {
	return platform.MayCreateIn(name) && r.Resolve(name).IsDir()
}

// InGitFolder reports whether a resolved path is at or beneath a ".git", and so in no work tree.
func InGitFolder(name string) bool { return slices.Contains(strings.Split(name, "/"), ".git") }

// VisibleNames returns the names in a folder that start with no dot. It fails if the folder has more entries than limit.
func VisibleNames(dir string, limit int) (names []string, ok bool) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, false
	}
	defer f.Close()
	names, err = f.Readdirnames(limit + 1)
	ok = err == nil && len(names) <= limit
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, ".") }), ok
}
