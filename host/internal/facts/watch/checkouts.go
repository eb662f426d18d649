package watch

import (
	"slices"

	"cchost/host/internal/facts/disk"
)

// Checkouts finds the work trees of a project's repository. It is safe for concurrent use.
type Checkouts struct {
	top, home string
	cache     *disk.Cache[struct{}, []string]
}

// NewCheckouts returns those of the work tree with that top, which may be "". None holds the resolved home folder.
func NewCheckouts(top, home string) *Checkouts {
	return &Checkouts{top, home, disk.NewCache[struct{}, []string](1)}
}

// all returns nil if there is only one.
func (c *Checkouts) all() []string {
	if c.top == "" {
		return nil
	}
	return c.cache.Get(struct{}{}, func(read disk.Reader) []string {
		all := slices.DeleteFunc(disk.WorkTrees(read, c.top), func(dir string) bool { return disk.Within(c.home, dir) })
		if len(all) < 2 {
			return nil
		}
		return all
	})
}

// checkoutOf returns the deepest of the checkouts that holds a path, or "".
func checkoutOf(name string, checkouts []string) (own string) {
	for _, dir := range checkouts {
		if len(dir) > len(own) && disk.Within(name, dir) {
			own = dir
		}
	}
	return own
}
