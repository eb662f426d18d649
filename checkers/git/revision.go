package main

import (
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/is"
	"cchost/pdk"
	"cchost/pdk/gitname"
)

// storedPath returns the path in an object name such as "HEAD:src/a.go", ":a.go"
// or ":2:a.go". A colon between braces, as in "main@{10:30}", is not the divider.
func storedPath(name string) (string, bool) {
	if rest, inIndex := strings.CutPrefix(name, ":"); inIndex {
		if strings.HasPrefix(rest, "/") {
			return "", false // a search of commit messages
		}
		if stage, file, ok := strings.Cut(rest, ":"); ok && isStage(stage) {
			return file, true
		}
		return rest, true
	}
	_, file, found := gitname.CutPath(name)
	return file, found
}

func isStage(s string) bool {
	return !pdk.Known(s) || is.OneOf(s, "0 1 2 3")
}

// isComputedRevision reports whether an operand is built from hashes, numbers
// or ref names that other commands print, as in "$(git describe)..HEAD".
func isComputedRevision(arg string) bool {
	return !pdk.Known(arg) && pdk.Within(arg, pdk.RefName) && hasRevisionSyntax(arg)
}

// hasRevisionSyntax reports whether nothing marks arg as a path or a pattern.
func hasRevisionSyntax(arg string) bool {
	isPath := has.Prefix(arg, ".", "/") || strings.Contains(arg, "/.")
	return arg != "" && !isPath && !strings.ContainsAny(arg, wildcards+": \t\n")
}
