package pack

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"cchost/pdk"
)

// An Ask is an entry of a manifest's asks: a sort of question that the checker may put. It is a topic,
// then for a file or a setting a pattern of paths, and then for a setting a pattern of dotted keys:
//
//	branch
//	file **/*.sql
//	setting ~/.acme/config.yaml current-context
//
// A relative pattern starts in the project. Questions about a repository are for the project's alone.
type Ask string

const maxAsks = 64

func (a Ask) field(i int) string {
	if fields := strings.Split(string(a), " "); i < len(fields) {
		return fields[i]
	}
	return ""
}

// Topic returns what may be asked about.
func (a Ask) Topic() pdk.Topic { return pdk.Topic(a.field(0)) }

// Paths returns the pattern of paths, or "" for a topic of the repository.
func (a Ask) Paths() string { return a.field(1) }

// Covers reports whether the entry has a question's topic and key. Only the host can tell where its path leads.
func (a Ask) Covers(q pdk.Question) bool {
	keys := strings.ReplaceAll(a.field(2), ".", "/")
	return a.Topic() == q.Topic && (q.Topic != pdk.Setting || doublestar.MatchUnvalidated(keys, strings.Join(q.Key, "/")))
}

func (a Ask) validate() error {
	patterns := strings.Split(string(a), " ")[1:]
	wanted, isTopic := map[pdk.Topic]int{pdk.FileText: 1, pdk.Setting: 2, pdk.CurrentBranch: 0, pdk.Upstream: 0, pdk.RemoteNames: 0}[a.Topic()]
	valid := isTopic && len(patterns) == wanted && len(a) <= maxSummary
	for _, pattern := range patterns {
		isPlain := pattern != "" && !strings.ContainsFunc(pattern, func(r rune) bool { return !unicode.IsPrint(r) })
		valid = valid && isPlain && doublestar.ValidatePattern(pattern) && !strings.Contains(pattern, "..")
	}
	if !valid {
		return fmt.Errorf(`asks: %.80q must be "file PATHS", "setting PATHS KEYS", "branch", "upstream" or "remotes"`, a)
	}
	return nil
}
