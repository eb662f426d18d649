package main

import (
	"strings"

	"cchost/pdk"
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
	depth := 0
	for i, r := range name {
		switch {
		case r == '{':
			depth++
		case r == '}' && depth > 0:
			depth--
		case r == ':' && depth == 0:
			return name[i+1:], true
		}
	}
	return "", false
}

func isStage(s string) bool {
	return !pdk.Known(s) || len(s) == 1 && '0' <= s[0] && s[0] <= '3'
}

// isComputedRevision reports whether an operand is built from hashes, numbers
// or ref names that other commands print, as in "$(git describe)..HEAD".
func isComputedRevision(arg string) bool {
	return !pdk.Known(arg) && pdk.Within(arg, pdk.RefName) && hasRevisionSyntax(arg)
}

// hasRevisionSyntax reports whether nothing marks arg as a path or a pattern.
func hasRevisionSyntax(arg string) bool {
	return arg != "" && arg[0] != '.' && arg[0] != '/' && !strings.Contains(arg, "/.") && !strings.ContainsAny(arg, wildcards+": \t\n")
}
