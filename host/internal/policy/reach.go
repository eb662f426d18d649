package policy

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cchost/host/internal/disk"
	"cchost/pdk"
)

// Limits on looking into the files that a search reaches.
const (
	maxSecretSize  = 4 << 20
	maxFolderFiles = 5000
)

// reached calls visit for each file beneath root that filter reaches and that
// matters, and for each link that is followed or listed. A folder that matters
// is gone through file by file. visit returns false to stop.
func (j *judge) reached(root string, filter *pdk.Filter, matters func(name string, isDir bool) bool, visit func(name string, isLink bool) bool) error {
	going := true
	var failed error
	whole := func(dir string) {
		count := 0
		failed = errors.Join(failed, filepath.WalkDir(dir+"/", func(name string, e fs.DirEntry, err error) error {
			if count++; count > maxFolderFiles {
				return disk.ErrTooLarge
			}
			if err != nil || e.IsDir() && strings.HasSuffix(name, "/.git/objects") {
				return fs.SkipDir
			}
			isLink := e.Type() == fs.ModeSymlink
			if !e.IsDir() && (isLink || disk.Selects(filter, e.Name()) && matters(name, false)) {
				if going = visit(name, isLink); !going {
					return fs.SkipAll
				}
			}
			return nil
		}))
	}
	if matters(root, true) {
		whole(root)
		return failed
	}
	err := j.index.Walk(root, filter, func(e disk.Entry) bool {
		switch {
		case !going:
			return false
		case e.Kind == fs.ModeSymlink:
			going = visit(e.Path, true)
			return false
		case !e.Kind.IsDir():
			going = !matters(e.Path, false) || visit(e.Path, false)
		case e.Name == "objects" && strings.HasSuffix(e.Path, "/.git/objects"), e.Path == "/proc", e.Path == "/sys",
			e.Name == "node_modules" && !filter.Follow && !j.hasPathRules():
			return false
		case j.mayMatter(e.Name) && matters(e.Path, true):
			whole(e.Path)
			return false
		}
		return going
	})
	return errors.Join(failed, err)
}

// mayMatter saves testing the whole path of most folders.
func (j *judge) mayMatter(name string) bool {
	return j.zones.secret.notable(name) || j.zones.protected.notable(name) || j.hasPathRules() || name == "cchost"
}

func (j *judge) hasPathRules() bool {
	return slices.ContainsFunc(j.rules, func(r *Rule) bool { return r.Path != "" && r.Verdict != Allow })
}

// shows returns a test of whether a read would show anything of a file.
func shows(e *pdk.Effect) func(file string) bool {
	var expressions []*regexp.Regexp
	compiled := false
	return func(file string) bool {
		if e.Quiet {
			return false
		}
		for _, match := range e.Match {
			if compiled {
				break
			}
			re, err := regexp.Compile(match)
			if err != nil || !pdk.Known(match) {
				expressions = nil
				break
			}
			expressions = append(expressions, re)
		}
		if compiled = true; expressions == nil {
			return true
		}
		data, err := disk.ReadFile(file, maxSecretSize)
		if err != nil {
			return !os.IsPermission(err) && !os.IsNotExist(err)
		}
		return slices.ContainsFunc(expressions, func(re *regexp.Regexp) bool { return matchesLine(re, string(data)) })
	}
}

func matchesLine(re *regexp.Regexp, contents string) bool {
	if strings.HasPrefix(contents, "\xff\xfe") || strings.HasPrefix(contents, "\xfe\xff") || re.MatchString(contents) && strings.HasPrefix(re.String(), "(?ism)") {
		return true // a search may decode UTF-16, or match across lines
	}
	// Programs differ on what a character is outside ASCII, so such a line is tried byte by byte too.
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(contents, "\ufeff"), func(r rune) bool { return r == 0 }) {
		for line := range strings.Lines(line) {
			line = strings.TrimSuffix(line, "\n")
			if re.MatchString(line) || re.MatchString(strings.TrimSuffix(line, "\r")) || re.MatchString(asLetters(line, false)) || re.MatchString(asLetters(line, true)) {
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

// isWhole reports whether a filter leaves nothing out that matters.
func isWhole(f *pdk.Filter) bool {
	everyName := len(f.Include) == 0 || slices.ContainsFunc(f.Include, isEverything)
	return everyName && !f.Partial
}

func isEmptyDir(dir string) bool {
	f, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer f.Close()
	names, _ := f.Readdirnames(1)
	return len(names) == 0
}

// spellings returns the clean and the resolved path, if they differ.
func spellings(name string, place disk.Place) []string {
	return slices.Compact([]string{place.Path, path.Clean(name)})
}
