package facts

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// An exposure is how much a read gives away of a file.
type exposure int

const (
	unexposed exposure = iota
	// named is a quiet search that matches only names of settings, and so tells nothing of their values.
	named
	// probed is another quiet search that matches: each one tells a little, and enough of them tell all.
	probed
	exposed
)

// exposes returns a test of what a read would give away of a file.
func exposes(e *pdk.Effect) func(file string) exposure {
	expressions := sync.OnceValue(func() []*regexp.Regexp { return compileAll(e.Match) })
	most := exposed
	if e.Quiet {
		most = probed
	}
	return func(file string) exposure {
		if e.Quiet && len(e.Match) == 0 { // it is no search
			return unexposed
		} else if expressions() == nil {
			return most
		}
		data, err := disk.ReadFile(file, zone.MaxSecretSize)
		switch {
		case os.IsPermission(err), os.IsNotExist(err), err == nil && !anyMatches(expressions(), string(data)):
			return unexposed
		case err == nil && e.Quiet && matchOnlyNames(expressions(), string(data)):
			return named
		}
		return most
	}
}

// shows returns a test of whether a read would give away any value in a file.
func shows(e *pdk.Effect) func(file string) bool {
	exposureOf := exposes(e)
	return func(file string) bool { return exposureOf(file) > named }
}

var (
	// plainWords matches an expression that is a word, or a choice of words.
	plainWords  = text.Regexp(`^(\(\?i\))?(\(\?:)?[\w|]+\)?$`)
	settingName = text.Regexp(`(?m)^[ \t]*(export )?"?[A-Za-z_][\w.-]{0,63}"?[ \t]*(=[^=\r\n]|: )`)
)

// matchOnlyNames reports whether the expressions are plain words that stand nowhere but before an = or a colon.
func matchOnlyNames(expressions []*regexp.Regexp, contents string) bool {
	values := settingName().ReplaceAllStringFunc(contents, func(name string) string { return name[len(name)-1:] })
	return !slices.ContainsFunc(expressions, func(re *regexp.Regexp) bool {
		return !plainWords().MatchString(re.String()) || matchesLine(re, values)
	})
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

func anyMatches(expressions []*regexp.Regexp, contents string) bool {
	return slices.ContainsFunc(expressions, func(re *regexp.Regexp) bool { return matchesLine(re, contents) })
}

func matchesLine(re *regexp.Regexp, contents string) bool {
	isUTF16 := strings.HasPrefix(contents, "\xff\xfe") || strings.HasPrefix(contents, "\xfe\xff")
	spansLines := strings.HasPrefix(re.String(), "(?ism)")
	if isUTF16 || spansLines && re.MatchString(contents) {
		return true // a search may decode UTF-16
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
		switch {
		case r < utf8.RuneSelf:
			b.WriteRune(r)
		case bytewise:
			b.WriteString(strings.Repeat("a", utf8.RuneLen(r)))
		default:
			b.WriteByte('a')
		}
	}
	return b.String()
}
