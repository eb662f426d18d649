package search

import (
	"path"
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// A selection covers the files that can get to some point of find's expression.
// The zero value is no file.
type selection struct {
	some bool
	// include and exclude are globs of base names; outside, of folders that the files are not in.
	include, exclude, outside                  []string
	filesOnly, foldersOnly, emptyOnly, partial bool
}

func (a selection) or(b selection) selection {
	if !a.some {
		return b
	} else if !b.some {
		return a
	}
	union := selection{
		some: true, exclude: common(a.exclude, b.exclude), outside: common(a.outside, b.outside),
		filesOnly: a.filesOnly && b.filesOnly, foldersOnly: a.foldersOnly && b.foldersOnly,
		emptyOnly: a.emptyOnly && b.emptyOnly, partial: a.partial && b.partial,
	}
	if a.include != nil && b.include != nil {
		union.include = a.include
		for _, glob := range b.include {
			union.include = with(union.include, glob)
		}
	}
	return union
}

func common(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(glob string) bool { return !slices.Contains(b, glob) })
}

func with(globs []string, glob string) []string {
	if slices.Contains(globs, glob) {
		return globs
	}
	return append(slices.Clip(globs), glob)
}

// named narrows the selection to a glob. A filter cannot hold two that must both match, so one is kept.
func (a selection) named(glob string) selection {
	globs := including([]string{glob})
	if a.include != nil {
		a.partial = true
	} else {
		a.include = globs
	}
	return a
}

// mayNameFolder reports whether the selection could single out a folder that matches glob.
func (a selection) mayNameFolder(glob string) bool {
	if a.filesOnly || slices.Contains(a.exclude, glob) {
		return false
	}
	return a.include == nil || slices.ContainsFunc(a.include, func(include string) bool {
		if !pdk.Known(include+glob) || strings.ContainsAny(glob, `*?[\`) || strings.ContainsAny(include, `[\`) {
			return true
		}
		matches, _ := path.Match(strings.ToLower(include), strings.ToLower(glob))
		return matches
	})
}

// flow follows the files of in through the expression. It calls visit with
// those that reach each action, and returns those for which it is true and false.
func (n *node) flow(in selection, visit func(*node, selection)) (yes, no selection) {
	switch n.word {
	case "!":
		no, yes = n.children[0].flow(in, visit)
	case ",":
		for _, child := range n.children {
			child.flow(in, visit)
		}
		// GNU's optimiser reorders the parts, so any of them can give the result.
		return in, in
	case "-a":
		yes = in
		for _, child := range n.children {
			var failed selection
			yes, failed = child.flow(yes, visit)
			no = no.or(failed)
		}
	case "-o":
		no = in
		for _, child := range n.children {
			var passed selection
			passed, no = child.flow(no, visit)
			yes = yes.or(passed)
		}
	default:
		if is.OneOf(n.word, findActions) {
			visit(n, in)
		}
		return n.test(in)
	}
	return yes, no
}

func (n *node) test(in selection) (yes, no selection) {
	if is.OneOf(n.word, findSettings) || n.word == "-print" || n.word == "-print0" {
		return in, selection{}
	}
	yes, no = in, in
	yes.partial, no.partial = true, true
	switch n.word {
	case "-name", "-iname":
		yes = in.named(n.values[0])
	case "-path", "-ipath", "-wholename", "-iwholename":
		yes = yes.named(baseOfPathGlob(n.values[0]))
		if folder, ok := strings.CutSuffix(n.values[0], "/*"); ok {
			if glob, ok := anywhere(folder); ok {
				no.outside = with(no.outside, glob)
			}
		}
	case "-type":
		if n.values[0] == "f" {
			yes = in
			yes.filesOnly = true
		}
		yes.foldersOnly = yes.foldersOnly || n.values[0] == "d"
	case "-empty":
		yes.emptyOnly = true
	}
	if glob, ok := n.exactName(); ok && len(no.exclude) < maxGlobs {
		no.exclude, no.partial = with(no.exclude, glob), in.partial
	}
	return yes, no
}

// exactName returns a glob such that the test holds for every base name that matches it.
func (n *node) exactName() (string, bool) {
	switch n.word {
	case "-name", "-iname":
		return n.values[0], pdk.Known(n.values[0])
	case "-path", "-ipath", "-wholename", "-iwholename":
		return anywhere(n.values[0])
	}
	return "", false
}

// anywhere returns the base name in a path glob such as */name.
func anywhere(glob string) (string, bool) {
	name, ok := strings.CutPrefix(glob, "*")
	name = strings.TrimPrefix(name, "/")
	isOneName := name != "" && pdk.Known(name) && !strings.Contains(name, "/")
	return name, ok && isOneName
}

// avoidsPrune reports whether the expression can be true, and false, for a folder
// that matches glob without getting to a -prune.
func (n *node) avoidsPrune(glob string) (yes, no bool) {
	switch n.word {
	case "!":
		no, yes = n.children[0].avoidsPrune(glob)
	case ",":
		return true, true
	case "-a":
		yes = true
		for _, child := range n.children {
			passes, fails := child.avoidsPrune(glob)
			no = no || yes && fails
			yes = yes && passes
		}
	case "-o":
		no = true
		for _, child := range n.children {
			passes, fails := child.avoidsPrune(glob)
			yes = yes || no && passes
			no = no && fails
		}
	case "-prune":
	case "-type":
		return true, n.values[0] != "d"
	default:
		name, exact := n.exactName()
		return true, !is.OneOf(n.word, findSettings) && (!exact || name != glob)
	}
	return yes, no
}
