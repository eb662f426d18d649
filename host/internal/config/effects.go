package config

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

//go:embed moved.toml
var movedText string

// moved maps an effect id of an earlier version to the ids that now cover what it no longer does.
var moved = sync.OnceValue(func() (ids map[string][]string) {
	if _, err := toml.Decode(movedText, &ids); err != nil {
		panic(err)
	}
	return ids
})

// UnderID reports whether an effect id is prefix or lies beneath it.
func UnderID(id, prefix string) bool {
	rest, found := strings.CutPrefix(id, prefix)
	endsAtDot := rest == "" || rest[0] == '.'
	return prefix != "" && found && endsAtDot
}

// Covers reports whether an effect id is under one that [Successors] returned.
func Covers(successor, id string) bool {
	start, end, hasVerbs := strings.Cut(successor, ".**")
	return UnderID(id, start) && (!hasVerbs || strings.Contains(id[len(start):]+".", end+"."))
}

// Successors returns the further ids that a rule on an id has to cover, to cover all that it ever did.
func Successors(id string) (ids []string) {
	for old, current := range moved() {
		family, isFamily := strings.CutSuffix(old, ".*")
		for _, other := range current {
			switch other = strings.TrimSuffix(other, ".*"); {
			case isFamily && UnderID(id, family):
				ids = append(ids, other+id[len(family):])
			case UnderID(family, id) && !UnderID(other, id):
				ids = append(ids, other)
			}
		}
	}
	return ids
}

// WasReleased reports whether an id, or one beneath it, is among those that have moved.
func WasReleased(id string) bool {
	for old := range moved() {
		if UnderID(old, id) {
			return true
		}
	}
	return false
}

// An UnknownEffect is a rule whose id no checker here has: a typo, another version's, or that of a checker that is not installed.
type UnknownEffect struct {
	Rule
	Verdict string
	// Nearest is the known id that is most like it.
	Nearest string
}

func (f *File) unknownEffects(checkID IDCheck) (unknown []UnknownEffect) {
	for _, verdict := range []string{"allow", "ask", "deny"} {
		for _, rule := range f.Rules(verdict) {
			if rule.Effect == "" {
				continue
			}
			if nearest := checkID(rule.Effect); nearest != "" {
				unknown = append(unknown, UnknownEffect{rule, verdict, nearest})
			}
		}
	}
	return unknown
}
