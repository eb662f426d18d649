package main

import (
	"path"
	"strings"

	"cchost/pdk"
)

const wildcards = `*?[\`

// A pathspec is git's way of naming files: a path or a pattern, after optional
// magic such as ":!" or ":(top,icase)".
type pathspec struct {
	pattern string
	magic   bool
	exclude bool
}

func parsePathspec(arg string) pathspec {
	rest, magic := strings.CutPrefix(arg, ":")
	if !magic {
		return pathspec{pattern: arg}
	}
	spec := pathspec{magic: true}
	if long, ok := strings.CutPrefix(rest, "("); ok {
		words, pattern, _ := strings.Cut(long, ")")
		spec.pattern = pattern
		for word := range strings.SplitSeq(words, ",") {
			spec.exclude = spec.exclude || word == "exclude"
			if word == "icase" {
				spec.pattern = strings.ToLower(pattern)
			}
		}
		return spec
	}
	pattern := strings.TrimLeft(rest, "/!^")
	spec.exclude = strings.ContainsAny(rest[:len(rest)-len(pattern)], "!^")
	spec.pattern = strings.TrimPrefix(pattern, ":")
	return spec
}

// included parses pathspecs, leaving out those that only take files away.
func included(args []string) []pathspec {
	var specs []pathspec
	for _, arg := range args {
		if spec := parsePathspec(arg); !spec.exclude {
			specs = append(specs, spec)
		}
	}
	return specs
}

func (p pathspec) isPattern() bool { return strings.ContainsAny(p.pattern, wildcards) }

// root returns the path at or beneath which every match lies.
func (p pathspec) root() string {
	root := p.pattern
	if i := strings.IndexAny(root, wildcards); i >= 0 {
		root, _ = path.Split(root[:i])
	}
	if root == "" {
		return "."
	}
	return root
}

// ending returns the pattern, such as "*.go", that the base name of every match
// fits. No other form is certain, since git's * also matches slashes.
func (p pathspec) ending() (string, bool) {
	base := p.pattern[strings.LastIndexByte(p.pattern, '/')+1:]
	suffix, starred := strings.CutPrefix(base, "*")
	isLiteral := pdk.Known(suffix) && !strings.ContainsAny(suffix, wildcards+"]")
	return base, starred && suffix != "" && isLiteral
}

// reach returns the paths and the name filter that cover what specs match.
func reach(specs []pathspec) (roots, include []string) {
	for _, spec := range specs {
		roots = append(roots, spec.root())
		if ending, ok := spec.ending(); ok {
			include = append(include, ending)
		}
	}
	if len(specs) == 0 {
		roots = []string{"."}
	}
	if len(include) < len(specs) {
		include = nil
	}
	return roots, include
}

func trimSlashes(name string) string { return strings.TrimRight(name, "/") }
