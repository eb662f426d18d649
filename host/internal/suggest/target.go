package suggest

import (
	"slices"
	"strings"

	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// A breadth sorts suggestions before their gain does, since a wider rule always clears more.
type breadth int

const (
	narrow breadth = iota
	// shared is a rule for a target such as main.
	shared
	// anyTarget is a rule that could have a target, and has none.
	anyTarget
)

func (s *Session) breadthOf(changes []Change) breadth {
	widest := narrow
	for _, c := range changes {
		if s.targeted[c] {
			return anyTarget
		} else if c.Kind == AllowEffect && isShared(c.Target) {
			widest = shared
		}
	}
	return widest
}

var (
	sharedWords = strings.Fields("main master trunk develop development release releases stable staging prod production live")
	plainTarget = text.Regexp(`^\w[\w./@-]*$`)
	// branchFamily is the start that branches of one sort have in common.
	branchFamily = text.Regexp(`^([^/]+/|(feat|feature|fix|bugfix|chore|docs|issue)-)`)
	domain       = text.Regexp(`\.[a-z]+$`)
)

func isShared(target string) bool {
	return hasWord(strings.SplitAfter(target, "/")[0], sharedWords)
}

// patternFor returns the one pattern that covers the targets, or "". A branch is seldom used for long, so its family stands for it.
func patternFor(targets []finding.Target) string {
	var patterns []string
	for _, target := range targets {
		if target.Unknown || !plainTarget().MatchString(target.Name) || strings.HasPrefix(target.Name, "refs/") {
			return ""
		}
		pattern := target.Name
		if family := branchFamily().FindString(pattern); family != "" && target.Kind == pdk.BranchTarget {
			pattern = family + "*"
		}
		patterns = append(patterns, pattern)
	}
	if patterns = slices.Compact(patterns); len(patterns) != 1 {
		return ""
	}
	return patterns[0]
}

// fetchesFromDomain leaves out bare addresses, and the servers of databases.
func fetchesFromDomain(f *policy.Ruling) bool {
	return len(f.Targets) == 1 && f.Targets[0].Kind == pdk.HostTarget && domain().MatchString(f.Targets[0].Name)
}
