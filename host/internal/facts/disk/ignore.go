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
	rules.overridden = false // git applies the patterns, whatever search tools make of them
	return rules.verdict(name, isDir) == gitignore.Exclude
}

// rulesAbove returns the patterns of the repository that a path lies in.
func rulesAbove(name string) (rules ignoreRules) {
	dir := path.Dir(name)
	if dir == name {
		return rules
	}
	_, err := os.Lstat(Join(dir, ".git"))
	if err != nil {
		rules = rulesAbove(dir)
	}
	return rules.enter(dir, err == nil, true, false)
}

// searchRules returns the rules that a search of the folder root starts with.
func searchRules(root string) ignoreRules {
	rules := rulesAbove(root)
	// A search that is sent into an ignored folder searches it.
	rules.overridden = rules.overridden || rules.verdict(root, true) == gitignore.Exclude
	for dir := root; dir != path.Dir(dir) && !rules.overridden; {
		dir = path.Dir(dir)
		rules.overridden = overridesIn(dir)
	}
	return rules
}

func (r ignoreRules) enter(dir string, repository, ignoreFile, overrides bool) ignoreRules {
	if repository {
		r.patterns, r.inRepository = nil, true
	}
	if overrides && overridesIn(dir) {
		r.overridden = true
	}
	if !ignoreFile || !r.inRepository {
		return r
	}
	data, err := ReadFile(Join(dir, ".gitignore"), maxIgnoreFile)
	r.overridden = r.overridden || err != nil && !os.IsNotExist(err)
	r.patterns = slices.Clip(r.patterns)
	domain := components(dir)
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && line[0] != '#' {
			// ripgrep has alternatives, and the matcher knows only "^" to negate a set.
			isReadOtherwise := strings.Contains(line, "{") || strings.Contains(line, "[:")
			r.overridden = r.overridden || line[0] == '!' && isReadOtherwise
			r.patterns = append(r.patterns, gitignore.ParsePattern(strings.ReplaceAll(line, "[!", "[^"), domain))
		}
	}
	return r
}

// exceptionsIn returns the patterns of a folder's .gitignore that start with "!".
func exceptionsIn(dir string) (patterns []gitignore.Pattern) {
	data, err := ReadFile(Join(dir, ".gitignore"), maxIgnoreFile)
	if err != nil {
		data = []byte("!*")
	}
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "!") {
			patterns = append(patterns, gitignore.ParsePattern(strings.ReplaceAll(line, "[!", "[^"), components(dir)))
		}
	}
	return patterns
}

// overridesIn reports whether a folder has a file that may undo .gitignore for search tools.
func overridesIn(dir string) bool {
	return slices.ContainsFunc(overrideFiles, func(file string) bool {
		data, err := ReadFile(Join(dir, file), maxIgnoreFile)
		return !os.IsNotExist(err) && (err != nil || strings.Contains(string(data), "!"))
	})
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
