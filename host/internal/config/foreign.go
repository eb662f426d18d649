package config

import (
	"errors"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"cchost/host/internal/text"
)

// ErrForeign says that a checkers.toml belongs to some other tool.
var ErrForeign = errors.New("it has none of cchost's keys, and is taken for another tool's file")

// Keys are found by their lines, since the file need not be valid TOML.
var (
	headerLine = text.Regexp(`^[\s\x{feff}]*\[+\s*["']?([\w-]+)`)
	keyLine    = text.Regexp(`^[\s\x{feff}]*["']?([\w-]+)["']?\s*[.=]\s*(\S*)`)
)

var (
	topKeys = []string{"profile", "modes", "plan", "paths", "programs", "tools", "allow", "ask", "deny", "indexes", "checkers"}
	// tellingKeys are those inside our tables that another tool is unlikely to have.
	tellingKeys = []string{"effect", "secret", "protected", "read_only"}
	ruleKeys    = []string{"command", "path", "tool"}
)

// IsForeign reports whether a project's file is another tool's: it has keys, and none is ours or a typo of ours.
func IsForeign(data []byte) bool {
	var inTable, hasOtherKey, hasOurFormat, hasRule, hasNearKey bool
	for line := range strings.Lines(string(data)) {
		m := headerLine().FindStringSubmatch(line)
		isTop := m != nil || !inTable
		if inTable = inTable || m != nil; m == nil {
			m = keyLine().FindStringSubmatch(line)
		}
		if m == nil {
			continue
		}
		switch key := strings.ToLower(m[1]); {
		case !inTable && key == "format" && m[2] == "1":
			hasOurFormat = true
			continue
		case isTop && isOurTopKey(key), slices.Contains(tellingKeys, key):
			return false
		case isTop:
			hasNearKey = hasNearKey || slices.ContainsFunc(topKeys, func(ours string) bool { return isTypo(key, ours) })
		default:
			hasRule = hasRule || slices.Contains(ruleKeys, key)
		}
		hasOtherKey = true
	}
	// Each of these signs alone is common in other tools' files.
	hasTwoSigns := hasNearKey && (hasOurFormat || hasRule)
	isOurs := hasTwoSigns || hasOurFormat && hasRule
	return hasOtherKey && !isOurs
}

func isOurTopKey(key string) bool {
	return slices.Contains(topKeys, key) || isTypo(key, "deny") || isTypo(key, "profile")
}

// isTypo reports whether one letter is wrong, missing or extra, or two have changed places.
func isTypo(word, meant string) bool {
	distance := levenshtein.ComputeDistance(word, meant)
	return distance == 1 || distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(word))), slices.Sorted(slices.Values([]byte(meant))))
}
