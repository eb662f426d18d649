package search

import (
	"slices"
	"strings"

	"cchost/pdk"
)

const maxGlobs = 64

// expandBraces returns the globs that *.{a,b} stands for. Where that is too much work, it returns "*".
func expandBraces(glob string) []string {
	before, rest, found := strings.Cut(glob, "{")
	if !found {
		return []string{glob}
	}
	choices, after, closed := strings.Cut(rest, "}")
	isSimple := closed && !strings.Contains(choices, "{") && !strings.ContainsAny(glob, `[\`)
	if !isSimple || strings.Count(glob, ",") > maxGlobs {
		return []string{"*"}
	}
	var globs []string
	endings := expandBraces(after)
	for choice := range strings.SplitSeq(choices, ",") {
		for _, ending := range endings {
			globs = append(globs, before+choice+ending)
		}
	}
	if len(globs) > maxGlobs {
		return []string{"*"}
	}
	return globs
}

// baseOfPathGlob returns a glob for the base names of the paths that match
// glob, whose wildcards match slashes too.
func baseOfPathGlob(glob string) string {
	if !pdk.Known(glob) || strings.ContainsAny(glob, `[\`) || strings.HasSuffix(glob, "/") {
		return "*"
	}
	at := strings.LastIndexAny(glob, "*?/")
	if at >= 0 && glob[at] != '/' {
		return "*" + glob[at+1:]
	}
	return glob[at+1:]
}

// including returns globs as a filter's Include: nil if they reach every name.
func including(globs []string) []string {
	if slices.ContainsFunc(globs, func(glob string) bool { return strings.Trim(glob, "*") == "" }) {
		return nil
	}
	return globs
}

// exclude adds a pattern in .gitignore's syntax to the filter, if it holds at every depth.
func exclude(filter *pdk.Filter, pattern string) {
	if !pdk.Known(pattern) {
		return
	}
	for _, glob := range expandBraces(pattern) {
		name, anywhere := strings.CutPrefix(glob, "**/")
		if anywhere {
			name = strings.TrimSuffix(name, "**")
		}
		name, onlyFolders := strings.CutSuffix(name, "/")
		// "*" is also what expandBraces gives up with.
		if strings.Contains(name, "/") || strings.Trim(name, "*") == "" {
			continue
		}
		filter.Prune = append(filter.Prune, name)
		if !onlyFolders {
			filter.Exclude = append(filter.Exclude, name)
		}
	}
}

// depthOf returns a depth limit for a filter, or 0 for none.
func depthOf(text string) int {
	depth := 0
	for _, digit := range text {
		if digit < '0' || digit > '9' || depth > 1000 {
			return 0
		}
		depth = depth*10 + int(digit-'0')
	}
	return depth
}
