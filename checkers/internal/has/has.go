// Package has tests a text for any of several parts.
package has

import (
	"slices"
	"strings"
)

// Prefix reports whether s starts with one of the prefixes.
func Prefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// Suffix reports whether s ends in one of the suffixes.
func Suffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// Part reports whether s contains one of the parts.
func Part(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
