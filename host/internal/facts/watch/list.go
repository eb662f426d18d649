package watch

import (
	"slices"
	"strings"
	"sync"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
)

// A List is the patterns that are in force for one call.
type List struct {
	all, restricting []*Pattern
	// checkouts, and the same folded, are looked up when they are first needed.
	checkouts, folded func() []string
}

// NewList returns a list of the patterns.
func NewList(patterns []*Pattern, checkouts *Checkouts) *List {
	l := &List{all: patterns, checkouts: sync.OnceValue(checkouts.all)}
	l.folded = sync.OnceValue(func() (folded []string) {
		for _, dir := range l.checkouts() {
			folded = append(folded, disk.Fold(dir))
		}
		return folded
	})
	for _, p := range patterns {
		if p.restricts {
			l.restricting = append(l.restricting, p)
		}
	}
	return l
}

// Index returns an index of trees that keeps each file that the zones or the list may name.
func (l *List) Index(zones *zone.Zones) *disk.Index {
	var key strings.Builder
	for _, p := range l.restricting {
		key.WriteString(p.text + "\x00")
	}
	restricting := l.restricting // the index outlives the call
	return zones.Index(key.String(), func(name string) bool {
		return slices.ContainsFunc(restricting, func(p *Pattern) bool { return p.mayName(name) })
	})
}

// matches reports whether a pattern covers reading, or changing, a path.
func (l *List) matches(p *Pattern, name string, changes bool) bool {
	otherAccess := "write"
	if changes {
		otherAccess = "read"
	}
	if p.access == otherAccess {
		return false
	}
	if p.restricts {
		name = disk.Fold(name)
	}
	if p.matchesGlobs(name) {
		return true
	}
	if p.start == "" {
		return false
	}
	own, meant := checkoutOf(name, l.folded()), checkoutOf(p.start, l.folded())
	isInAnother := own != "" && meant != "" && meant != own
	return isInAnother && p.matchesGlobs(meant+name[len(own):])
}

// Covers reports whether a pattern covers a file that goes by the names. Unless it restricts, only the first counts: where the path really leads.
func (l *List) Covers(p *Pattern, names []string, changes bool) bool {
	if !p.restricts {
		names = names[:min(1, len(names))]
	}
	return slices.ContainsFunc(names, func(name string) bool { return l.matches(p, name, changes) })
}

// Covering returns the patterns that cover such a file.
func (l *List) Covering(names []string, changes bool) (covering []*Pattern) {
	for _, p := range l.all {
		if l.Covers(p, names, changes) {
			covering = append(covering, p)
		}
	}
	return covering
}

// Names reports whether any pattern matches any of the names.
func (l *List) Names(names []string, changes bool) bool {
	return slices.ContainsFunc(l.all, func(p *Pattern) bool {
		return slices.ContainsFunc(names, func(name string) bool { return l.matches(p, name, changes) })
	})
}

// Restricts reports whether a rule guards reading, or changing, a path.
func (l *List) Restricts(name string, changes bool) bool {
	return slices.ContainsFunc(l.restricting, func(p *Pattern) bool { return l.matches(p, name, changes) })
}

// RestrictsAny reports whether a rule guards any path at all.
func (l *List) RestrictsAny() bool { return len(l.restricting) > 0 }

// MayRestrictBeneath reports whether a rule can guard a folder or anything in it, in any checkout.
func (l *List) MayRestrictBeneath(dir string) bool {
	return l.RestrictsAny() && slices.ContainsFunc(l.InEveryCheckout(dir), func(dir string) bool {
		dir = disk.Fold(dir)
		return slices.ContainsFunc(l.restricting, func(p *Pattern) bool { return p.mayReach(dir) })
	})
}

// InEveryCheckout returns a resolved path, and then the same file of the project's other checkouts.
func (l *List) InEveryCheckout(name string) []string {
	names := []string{name}
	own := checkoutOf(name, l.checkouts())
	for _, other := range l.checkouts() {
		if own != "" && other != own {
			names = append(names, other+name[len(own):])
		}
	}
	return names
}
