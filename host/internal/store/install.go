package store

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cchost/host/internal/sandbox"
	"cchost/pdk/pack"
)

// A Candidate is a verified package that may be installed.
type Candidate struct {
	*pack.Archive
	Origin
	// Chosen says that the user named this very version, so that it may be an older one.
	Chosen bool
}

// A Plan is what installing a candidate would change.
type Plan struct {
	Candidate
	// Previous is nil for a first install.
	Previous *Record
	// Claims lists the programs that the checker does not have yet.
	Claims []string
	// Takeovers maps those of them that another checker serves to that checker.
	Takeovers map[string]string
	// NewAsks lists what it may not ask yet.
	NewAsks []pack.Ask
}

// NeedsConsent is false for an update that claims and asks nothing more.
func (p *Plan) NeedsConsent() bool { return len(p.Claims)+len(p.NewAsks) > 0 }

// IsBundled reports whether a checker of that name ships with cchost.
func IsBundled(bundled *sandbox.Set, name string) bool {
	return slices.ContainsFunc(bundled.Checkers(), func(c *sandbox.Checker) bool { return c.Name == name })
}

// Plan refuses a candidate that no consent could make safe.
func (s *State) Plan(c Candidate, bundled *sandbox.Set) (*Plan, error) {
	old, commands := s.Checkers[c.Name], slices.Sorted(maps.Keys(c.Programs))
	switch {
	case IsBundled(bundled, c.Name):
		return nil, fmt.Errorf("%s is the name of a bundled checker, and this package is from another publisher", c.Name)
	case slices.ContainsFunc(commands, isOwnProgram):
		return nil, errors.New("no installed checker may speak for cchost itself")
	case old == nil:
	case old.Publisher != c.Publisher:
		return nil, fmt.Errorf("the publisher of %s has changed from %s to %s. If you know why, run `cchost remove %[1]s` first",
			c.Name, DescribePublisher(old.Publisher), DescribePublisher(c.Publisher))
	case pack.CompareVersions(c.Version, old.Version) < 0 && !c.Chosen:
		return nil, fmt.Errorf("%s %s is installed, and this is the older %s. To go back, name the version or add --downgrade", c.Name, old.Version, c.Version)
	case c.Version == old.Version && c.Digest != old.Digest && c.Publisher != "":
		return nil, fmt.Errorf("%s %s is installed with other contents: a published version must not change", c.Name, c.Version)
	}
	plan, owners := &Plan{Candidate: c, Previous: old, Takeovers: map[string]string{}}, s.Owners()
	for _, ask := range c.Asks {
		if old == nil || !slices.Contains(old.Asks, ask) {
			plan.NewAsks = append(plan.NewAsks, ask)
		}
	}
	for _, command := range commands {
		if old != nil && old.Programs[command] > 0 {
			continue
		}
		plan.Claims = append(plan.Claims, command)
		// A removed checker may come back, and would find its program taken.
		// And on some disks, RM runs rm.
		owner := cmp.Or(owners[command], owners[strings.ToLower(command)])
		if checker := cmp.Or(bundled.CheckerOf(command), bundled.CheckerOf(strings.ToLower(command))); checker != nil {
			owner = cmp.Or(owner, checker.Name)
		}
		if owner != "" && owner != c.Name {
			plan.Takeovers[command] = owner
		}
	}
	return plan, nil
}

func isOwnProgram(command string) bool {
	return strings.EqualFold(command, "cchost") || strings.EqualFold(command, "cchost-hook")
}

// Apply stores the package and grants it its programs.
func (s *State) Apply(plan *Plan) error {
	blob, err := s.saveBlob(plan.Data)
	if err != nil {
		return err
	}
	latest := 0
	for _, r := range s.Checkers {
		for _, grant := range r.Programs {
			latest = max(latest, grant)
		}
	}
	record := &Record{Version: plan.Version, Origin: plan.Origin, Blob: blob, Programs: map[string]int{}, Asks: plan.Asks}
	for command := range plan.Programs {
		if record.Programs[command] = latest + 1; !slices.Contains(plan.Claims, command) {
			record.Programs[command] = plan.Previous.Programs[command]
		}
	}
	s.Checkers[plan.Name] = record
	return nil
}

// DescribePublisher puts [Origin.Publisher] into words.
func DescribePublisher(publisher string) string {
	if index, ok := strings.CutPrefix(publisher, "index:"); ok {
		return "the index " + index + " (specs kept in the index, not signed)"
	} else if publisher == "" {
		return "nobody (a local package, not signed)"
	}
	return "the key " + publisher
}
