package disk

import (
	"errors"
	"os"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"mvdan.cc/sh/v3/pattern"
)

// These bound the names that one glob may look at, and all those of a [Globber].
const (
	maxGlobEntries    = 200_000
	maxGlobberEntries = 1_000_000
)

// ErrTooLarge says that a glob or a walk met more than it may look at.
var ErrTooLarge = errors.New("too many files to look at")

// Glob returns the paths that a shell pattern can match from dir, spelled as
// the shell would spell them. Where shells or locales disagree it returns the
// most that any of them matches, and exact is false.
func Glob(dir, glob string) (matches []string, exact bool, err error) {
	return new(Globber).Glob(dir, glob)
}

// A Globber matches the globs of one command, within a limit for them all.
type Globber struct{ seen int }

// Glob is as [Glob].
func (g *Globber) Glob(dir, glob string) (matches []string, exact bool, err error) {
	matches, exact = []string{""}, true
	limit := min(g.seen+maxGlobEntries, maxGlobberEntries)
	parts := strings.Split(glob, "/")
	for i, part := range parts {
		slash := "/"
		if i == len(parts)-1 {
			slash = ""
		}
		if !HasMeta(part) {
			for j := range matches {
				matches[j] += Unescape(part) + slash
			}
			continue
		}
		fits, err := Matcher(part)
		if err != nil {
			return nil, false, err
		}
		dotted := strings.HasPrefix(Unescape(part), ".")
		exact = exact && !dotted && !strings.ContainsAny(part, "[?")
		var next []string
		for _, prefix := range matches {
			names, err := readNames(Join(dir, prefix))
			if err != nil {
				return nil, false, err
			}
			g.seen += len(names) + 1
			if g.seen > limit {
				g.seen = maxGlobberEntries // one is enough to decide
				return nil, false, ErrTooLarge
			}
			if dotted && (names != nil || StampOf(Join(dir, prefix)+"/.").Exists()) {
				names = append(names, ".", "..") // as in bash before 5.2
			}
			for _, name := range names {
				if (dotted || name[0] != '.') && fits(name) {
					next = append(next, prefix+name+slash)
				}
			}
		}
		matches = next
	}
	if HasMeta(parts[len(parts)-1]) {
		return matches, exact, nil
	}
	existing := matches[:0]
	for _, match := range matches {
		if _, err := os.Lstat(Join(dir, match)); !outOfReach(err) {
			existing = append(existing, match)
		}
	}
	return existing, exact, nil
}

// HasMatch reports whether a path beneath dir fits a glob that may have {alternatives} without slashes.
// Letter case is ignored, as some disks ignore it.
func HasMatch(dir, glob string) (bool, error) {
	first, rest, deeper := strings.Cut(strings.ToLower(glob), "/")
	names, err := readNames(dir)
	fits := alternativesMatcher(first)
	for _, name := range names {
		if !fits(strings.ToLower(name)) {
			continue
		} else if !deeper {
			return true, nil
		}
		if found, err := HasMatch(Join(dir, name), rest); found || err != nil {
			return found, err
		}
	}
	return false, err
}

// alternativesMatcher is quick for a glob that starts with many {alternatives}, which doublestar would try one by one.
func alternativesMatcher(glob string) func(name string) bool {
	group, rest, _ := strings.Cut(glob, "}")
	if strings.LastIndexByte(group, '{') != 0 || strings.ContainsAny(group, `?[\`) || group == glob {
		return func(name string) bool { return doublestar.MatchUnvalidated(glob, name) }
	}
	alternatives := strings.Split(group[1:], ",")
	starts := make([]string, len(alternatives))
	for i, alternative := range alternatives {
		starts[i], _, _ = strings.Cut(alternative, "*")
	}
	return func(name string) bool {
		for i, start := range starts {
			if strings.HasPrefix(name, start) && doublestar.MatchUnvalidated(alternatives[i]+rest, name) {
				return true
			}
		}
		return false
	}
}

// Matcher compiles one component of a glob. It errs towards a match: ranges
// ignore letter case, and outside ASCII a "?" may be one byte or one character.
func Matcher(glob string) (func(name string) bool, error) {
	if !strings.ContainsAny(glob, `[?\`) {
		return func(name string) bool { return MatchStars(glob, name) }, nil
	}
	expr, err := pattern.Regexp(glob, pattern.EntireString)
	if err != nil {
		return nil, err
	}
	strict, err := regexp.Compile(expr)
	if err != nil {
		return nil, err
	}
	var folded *regexp.Regexp
	if strings.Contains(glob, "[") && strings.Contains(glob, "-") {
		folded = regexp.MustCompile("(?i)" + expr)
	}
	oneChar := strings.ContainsAny(glob, "[?")
	return func(name string) bool {
		return strict.MatchString(name) || folded != nil && folded.MatchString(name) ||
			oneChar && strings.ContainsFunc(name, func(r rune) bool { return r > '~' })
	}, nil
}

// MatchStars matches a name against a pattern in which only "*" is special.
func MatchStars(glob, name string) bool {
	first, glob, starred := strings.Cut(glob, "*")
	name, ok := strings.CutPrefix(name, first)
	if !ok || !starred {
		return ok && name == ""
	}
	for {
		middle, rest, more := strings.Cut(glob, "*")
		if !more {
			return strings.HasSuffix(name, middle)
		}
		if _, name, ok = strings.Cut(name, middle); !ok {
			return false
		}
		glob = rest
	}
}

// HasMeta reports whether a pattern can match anything but itself.
func HasMeta(glob string) bool {
	for i := 0; i < len(glob); i++ {
		switch glob[i] {
		case '\\':
			i++
		case '*', '?':
			return true
		case '[':
			if strings.Contains(glob[i:], "]") {
				return true
			}
		}
	}
	return false
}

var escaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`)

// Escape returns a pattern that matches only text.
func Escape(text string) string {
	if !strings.ContainsAny(text, `\*?[]`) {
		return text
	}
	return escaper.Replace(text)
}

// Unescape removes the backslashes that quote the next character.
func Unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		b.WriteByte(text[i])
	}
	return b.String()
}

func readNames(dir string) (names []string, err error) {
	entries, err := readDir(dir)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names, err
}

// EndsAgree reports whether one name can end in both texts.
func EndsAgree(a, b string) bool { return strings.HasSuffix(a, b) || strings.HasSuffix(b, a) }
