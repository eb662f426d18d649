package value

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"cchost/pdk"
)

// Fits reports whether a text matches a pattern of the shell, if that can be told.
func Fits(glob, text string) (fits, isKnown bool) {
	switch {
	case glob == "*":
		return true, true
	case !pdk.Known(glob+text) || strings.Contains(glob, "(") || len(glob) > MaxFolded:
		return false, false
	case !strings.ContainsAny(glob, `*?[\`):
		return glob == text, true
	}
	expression, err := pattern.Regexp(glob, pattern.EntireString)
	if err != nil {
		return false, false
	}
	fits, err = regexp.MatchString(expression, text)
	return fits, err == nil
}
