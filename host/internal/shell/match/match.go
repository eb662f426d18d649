// Package match tests one thing against several, so that conditions stay short.
package match

import (
	"slices"
	"strings"
)

// OneOf reports whether x is one of the choices.
func OneOf[T comparable](x T, choices ...T) bool { return slices.Contains(choices, x) }

// All reports whether every item passes the test.
func All[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// AnyPrefix reports whether text starts with one of the prefixes.
func AnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// AnySubstring reports whether text contains one of the parts.
func AnySubstring(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
