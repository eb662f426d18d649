package disk

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"cchost/pdk"
)

const maxIgnoreFile = 1 << 20

// overrideFiles outrank .gitignore in search tools, and can bring back what it names.
var overrideFiles = []string{".ignore", ".rgignore", ".fdignore"}

// ignoreRules are the .gitignore patterns in force in a folder.
type ignoreRules struct {
	patterns     []gitignore.Pattern
	inRepository bool
	// overridden says that some file may undo the patterns, so none is relied on.
	overridden bool
}

// Ignored reports whether .gitignore files name the resolved path or a folder above it.
func Ignored(name string, isDir bool) bool {
	rules := rulesAbove(name)
	rules.overridden = false // git knows no other ignore files
	return rules.verdict(name, isDir) == gitignore.Exclude
}

func rulesAbove(name string) ignoreRules {
	dir := path.Dir(name)
	if dir == name {
		return ignoreRules{}
	}
	has := func(file string) bool {
		_, err := os.Lstat(Join(dir, file))
		return err == nil
	}
	return rulesAbove(dir).enter(dir, has(".git"), has(".gitignore"), slices.ContainsFunc(overrideFiles, has))
}

// within drops the patterns if they name root itself: a search that is sent into an ignored folder searches it.
func (r ignoreRules) within(root string) ignoreRules {
	if r.verdict(root, true) == gitignore.Exclude {
		r.overridden = true
	}
	return r
}

func (r ignoreRules) enter(dir string, repository, ignoreFile, overrides bool) ignoreRules {
	if repository {
		r.patterns, r.inRepository = nil, true
	}
	if overrides && slices.ContainsFunc(overrideFiles, func(file string) bool { return negates(Join(dir, file)) }) {
		r.overridden = true
	}
	if !ignoreFile || !r.inRepository {
		return r
	}
	data, err := ReadFile(Join(dir, ".gitignore"), maxIgnoreFile)
	r.overridden = r.overridden || err != nil
	r.patterns = slices.Clip(r.patterns)
	domain := components(dir)
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && line[0] != '#' {
			// ripgrep has alternatives, and the matcher knows only "^" to negate a set.
			r.overridden = r.overridden || line[0] == '!' && (strings.Contains(line, "{") || strings.Contains(line, "[:"))
			r.patterns = append(r.patterns, gitignore.ParsePattern(strings.ReplaceAll(line, "[!", "[^"), domain))
		}
	}
	return r
}

func negates(file string) bool {
	data, err := ReadFile(file, maxIgnoreFile)
	return !os.IsNotExist(err) && (err != nil || strings.Contains(string(data), "!"))
}

// verdict returns what the last pattern that matches says.
func (r ignoreRules) verdict(name string, isDir bool) gitignore.MatchResult {
	if r.overridden {
		return gitignore.Include
	}
	if len(r.patterns) > 0 {
		parts := components(name)
		for _, p := range slices.Backward(r.patterns) {
			if result := p.Match(parts, isDir); result != gitignore.NoMatch {
				return result
			}
		}
	}
	return gitignore.NoMatch
}

func components(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '/' })
}

// skips reports whether a search with the filter passes over the entry.
func (r ignoreRules) skips(f *pdk.Filter, name string, isDir bool) bool {
	hidden := f.SkipHidden && path.Base(name)[0] == '.'
	if !f.SkipIgnored {
		return hidden
	}
	// A "!" pattern makes ripgrep search a hidden file too.
	verdict := r.verdict(name, isDir)
	return verdict == gitignore.Exclude || hidden && verdict != gitignore.Include
}
