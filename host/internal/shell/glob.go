package shell

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/facts/disk"
	"cchost/pdk"
)

var errHugeGlob = errors.New("its wildcards go through more files than cchost's limit")

// glob returns what one field becomes.
func (in *interp) glob(w *syntax.Word, f []piece) value {
	var plain, escaped strings.Builder
	hasBackslash, mayVanish, inBrackets, quotedInBrackets := false, true, false, false
	for _, p := range f {
		plain.WriteString(p.text)
		mayVanish = mayVanish && !p.quoted && (pdk.MayBeEmpty(p.text) || in.isToolchain(p.text))
		if p.globs {
			escaped.WriteString(p.text)
			hasBackslash = hasBackslash || strings.Contains(p.text, `\`)
			inBrackets = inBrackets || strings.Contains(p.text, "[")
		} else {
			quotedInBrackets = quotedInBrackets || inBrackets && p.text != ""
			escaped.WriteString(disk.Escape(p.text))
		}
	}
	text, pattern := plain.String(), escaped.String()
	in.spend(len(text) / 32)
	anything := func() value { return value{{{in.opaque(w, text), oneOrMore}}} }
	switch {
	case mayVanish:
		return value{{{text: text}}, nil}
	case hasBackslash && strings.ContainsAny(text, "*?["):
		return anything()
	case !disk.HasMeta(pattern):
		if in.dialect == zsh && strings.Contains(strings.ReplaceAll(pattern, `\[`, ""), "[") && text != "[" {
			in.jump(aborts)
		}
		return scalar(text)
	case quotedInBrackets:
		return anything()
	}
	// Shells differ in how they spell the matches of such a pattern.
	doubled := strings.Contains(pattern[len(fixedFolder(pattern)):], "//")
	descends := in.globstar && strings.Contains(pattern, "**") || in.dialect == zsh && strings.Contains(pattern, "**/")
	if descends && !in.remote && path.Clean(disk.Join(in.dir(), fixedFolder(pattern))) == "/" {
		in.refuse(errHugeGlob)
	}
	if in.globstar && strings.Contains(path.Base(pattern), "**") {
		return anything()
	}
	if in.dialect == zsh { // no match is an error there
		in.jump(aborts)
	}
	dir := in.dir()
	if in.remote || !pdk.Known(pattern) || !path.IsAbs(text) && !pdk.Known(dir) {
		if wild := in.wildcards(w, pattern); wild != "" && !doubled {
			return value{{{wild, oneOrMore}}}
		}
		return anything()
	}
	in.Listed = true
	if strings.Contains(pattern, "**/") && in.dialect != posix {
		if doubled {
			return anything()
		}
		return in.recursiveGlob(w, dir, pattern)
	}
	matches, exact, err := in.globber.Glob(dir, pattern)
	if errors.Is(err, disk.ErrTooLarge) {
		in.refuse(errHugeGlob)
	}
	if err != nil || doubled && len(matches) > 0 || slices.ContainsFunc(matches, func(match string) bool { return !pdk.Known(match) }) {
		return anything()
	}
	in.spend(len(matches) / 4)
	if len(matches) == 0 && exact && pattern == text && fixedFolder(pattern)+path.Base(pattern) == pattern {
		in.Unmatched = addText(in.Unmatched, disk.Join(dir, text))
	}
	if len(matches) == 0 || !exact { // the pattern itself is what is left of no match
		matches = append(matches, text)
	}
	name := path.Base(pattern)
	if len(matches) == 1 && strings.Trim(name, "*") != "" {
		in.Counted = addText(in.Counted, name)
		return scalar(matches[0])
	}
	folder := fixedFolder(pattern)
	rest := pattern[len(folder):]
	folder = disk.Unescape(folder)
	for i := range matches {
		matches[i] = matches[i][len(folder):]
	}
	slices.Sort(matches)
	hole, _ := in.hole(holeKey{w, shapeOf(matches), dir + "\x00" + pattern}, Origin{Label: rest, OneOf: matches, Glob: rest, Dir: disk.Join(dir, folder)})
	return value{{{folder + hole, oneOrMore}}}
}

// fixedFolder returns the start of a pattern, up to the last slash before any wildcard.
func fixedFolder(pattern string) string {
	end := 0
	for part := range strings.SplitAfterSeq(pattern, "/") {
		if disk.HasMeta(part) || !strings.HasSuffix(part, "/") {
			break
		}
		end += len(part)
	}
	return pattern[:end]
}

// wildcards replaces the wild parts of a pattern that cannot be looked up yet
// with holes. It returns "" if the result could be an option, or reach down a tree.
func (in *interp) wildcards(w *syntax.Word, pattern string) string {
	parts := strings.Split(pattern, "/")
	for i, part := range parts {
		if !disk.HasMeta(part) {
			parts[i] = disk.Unescape(part)
			continue
		}
		if i == 0 && !in.remote || strings.Contains(part, "**") || !pdk.Known(part) && strings.Contains(part, "[") {
			return ""
		}
		shape := pdk.FilePath
		if i == 0 {
			shape = pdk.AnyText
		}
		var origin *Origin
		parts[i], origin = in.hole(holeKey{w, shape, "wild" + part}, Origin{Label: in.Show(part), Glob: part})
		in.addParts(origin, part)
	}
	return strings.Join(parts, "/")
}

// recursiveGlob covers both zsh's reading of "**/" and bash's, where it is "*/".
func (in *interp) recursiveGlob(w *syntax.Word, dir, pattern string) value {
	folder := fixedFolder(pattern)
	name := path.Base(pattern)
	if rest := pattern[len(folder):]; strings.IndexAny(rest, ".-+@") == 0 || strings.Contains(rest, "/.") || strings.HasSuffix(rest, "/") || strings.Contains(rest, "***") {
		return value{{{in.opaque(w), oneOrMore}}}
	}
	filter := &pdk.Filter{Include: []string{name}, SkipHidden: true, Follow: true}
	root := cmp.Or(disk.Unescape(folder), ".")
	return value{{{in.treeItem(w, dir, &pdk.Output{Paths: []string{root}, Filter: filter, Bare: folder == ""}), oneOrMore}}}
}
