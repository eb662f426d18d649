package policy

import (
	"slices"

	"cchost/host/internal/facts/disk"
)

// checkouts returns the work trees of the project's repository, or nil if it has only one.
func (j *judge) checkouts() []string {
	return j.workTrees.Get(j.top, func(read disk.Reader) []string {
		if j.top == "" {
			return nil
		}
		all := disk.WorkTrees(read, j.top)
		if all = slices.DeleteFunc(all, func(dir string) bool { return disk.Within(j.zones.home, dir) }); len(all) < 2 {
			return nil
		}
		return all
	})
}

// inEveryCheckout returns a resolved path, and then the same file of the project's other checkouts.
func (j *judge) inEveryCheckout(name string) []string {
	if j.allCheckouts == nil {
		j.allCheckouts = new(j.checkouts())
	}
	names := []string{name}
	if own := checkoutOf(name, *j.allCheckouts); own != "" {
		for _, other := range *j.allCheckouts {
			if other != own {
				names = append(names, other+name[len(own):])
			}
		}
	}
	return names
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

// extendRules makes the ask and deny rules on the project's paths hold in each of its checkouts.
func (j *judge) extendRules() {
	if !slices.ContainsFunc(j.rules, func(r *Rule) bool { return r.relative }) {
		return
	}
	checkouts := j.checkouts()
	if checkouts == nil {
		return
	}
	folded := make([]string, len(checkouts))
	for i, dir := range checkouts {
		folded[i] = fold(dir)
	}
	for i, r := range j.rules {
		if r.relative {
			extended := *r
			extended.checkouts = folded
			j.rules[i] = &extended
		}
	}
}
