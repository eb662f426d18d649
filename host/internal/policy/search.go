package policy

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cchost/host/internal/disk"
	"cchost/pdk"
)

// shows returns a test of whether a read would show anything of a file.
func shows(e *pdk.Effect) func(file string) bool {
	expressions := sync.OnceValue(func() []*regexp.Regexp { return compileAll(e.Match) })
	return func(file string) bool {
		if e.Quiet || expressions() == nil {
			return !e.Quiet
		}
		data, err := disk.ReadFile(file, maxSecretSize)
		if err != nil {
			return !os.IsPermission(err) && !os.IsNotExist(err)
		}
		return slices.ContainsFunc(expressions(), func(re *regexp.Regexp) bool { return matchesLine(re, string(data)) })
	}
}

// compileAll returns nil unless every expression is known and valid.
func compileAll(sources []string) (expressions []*regexp.Regexp) {
	for _, source := range sources {
		re, err := regexp.Compile(source)
		if err != nil || !pdk.Known(source) {
			return nil
		}
		expressions = append(expressions, re)
	}
	return expressions
}

func matchesLine(re *regexp.Regexp, contents string) bool {
	if strings.HasPrefix(contents, "\xff\xfe") || strings.HasPrefix(contents, "\xfe\xff") || re.MatchString(contents) && strings.HasPrefix(re.String(), "(?ism)") {
		return true // a search may decode UTF-16, or match across lines
	}
	// Programs differ on what a character is outside ASCII, so such a line is tried byte by byte too.
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(contents, "\ufeff"), func(r rune) bool { return r == 0 }) {
		for line := range strings.Lines(line) {
			line = strings.TrimSuffix(line, "\n")
			readings := []string{strings.TrimSuffix(line, "\r"), line, asLetters(line, false), asLetters(line, true)}
			if slices.ContainsFunc(slices.Compact(readings), re.MatchString) {
				return true
			}
		}
	}
	return false
}

// asLetters replaces each character, or each byte, outside ASCII with a letter.
func asLetters(line string, bytewise bool) string {
	var b strings.Builder
	for _, r := range line {
		if r < 0x80 {
			b.WriteRune(r)
		} else if b.WriteByte('a'); bytewise {
			b.WriteString(strings.Repeat("a", len(string(r))-1))
		}
	}
	return b.String()
}
