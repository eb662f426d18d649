package expand

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

var errHugeGlob = errors.New("its wildcards go through more files than cchost's limit")

// glob returns what one field becomes.
func (ex *Expander) glob(w *syntax.Word, f []piece) value.Set {
	var plain, escaped strings.Builder
	hasBackslash, mayVanish, inBrackets, quotedInBrackets := false, true, false, false
	for _, p := range f {
		plain.WriteString(p.Text)
		mayVanish = mayVanish && ex.mayVanish(p)
		if p.globs {
			escaped.WriteString(p.Text)
			hasBackslash = hasBackslash || strings.Contains(p.Text, `\`)
			inBrackets = inBrackets || strings.Contains(p.Text, "[")
		} else {
			quotedInBrackets = quotedInBrackets || inBrackets && p.Text != ""
			escaped.WriteString(disk.Escape(p.Text))
		}
	}
	text, pattern := plain.String(), escaped.String()
	ex.Budget.Spend(len(text) / 32)
	switch {
	case mayVanish:
		return value.Set{{{Text: text}}, nil}
	case hasBackslash && strings.ContainsAny(text, "*?["):
	case !disk.HasMeta(pattern):
		if ex.Scope.IsZsh() && strings.Contains(strings.ReplaceAll(pattern, `\[`, ""), "[") && text != "[" {
			ex.State.Jump(state.Abort)
		}
		return value.Scalar(text)
	case !quotedInBrackets:
		if matches := ex.matches(w, text, pattern); matches != nil {
			return matches
		}
	}
	return value.OneOrMoreOf(ex.Holes.AnyText(w, text))
}

func (ex *Expander) mayVanish(p piece) bool {
	return !p.quoted && (pdk.MayBeEmpty(p.Text) || ex.Holes.IsToolchain(p.Text))
}

// matches returns what a pattern matches, or nil if that may be any text. text is the pattern without its escapes.
func (ex *Expander) matches(w *syntax.Word, text, pattern string) value.Set {
	folder, name := fixedFolder(pattern), path.Base(pattern)
	rest := pattern[len(folder):]
	// Shells differ in how they spell the matches of such a pattern.
	doubled := strings.Contains(rest, "//")
	hasTreeWildcard := strings.Contains(pattern, "**/")
	descends := ex.State.Globstar && strings.Contains(pattern, "**") || ex.Scope.IsZsh() && hasTreeWildcard
	if descends && !ex.Scope.Remote && path.Clean(disk.Join(ex.State.Dir(), folder)) == "/" {
		ex.Budget.Refuse(errHugeGlob)
	}
	if ex.State.Globstar && strings.Contains(name, "**") {
		return nil
	}
	if ex.Scope.IsZsh() { // no match is an error there
		ex.State.Jump(state.Abort)
	}
	dir := ex.State.Dir()
	knownStart := path.IsAbs(text) || pdk.Known(dir)
	if ex.Scope.Remote || !pdk.Known(pattern) || !knownStart {
		if wild := ex.wildcards(w, pattern); wild != "" && !doubled {
			return value.OneOrMoreOf(wild)
		}
		return nil
	}
	ex.Result.Listed = true
	if hasTreeWildcard && !ex.Scope.IsPOSIX() {
		if doubled {
			return nil
		}
		return value.OneOrMoreOf(ex.recursiveGlob(w, dir, folder, rest))
	}
	matches, exact, err := ex.Files.Globber.Glob(dir, pattern)
	if errors.Is(err, disk.ErrTooLarge) {
		ex.Budget.Refuse(errHugeGlob)
	}
	respelled := doubled && len(matches) > 0
	if err != nil || respelled || !match.All(matches, pdk.Known) {
		return nil
	}
	ex.Budget.Spend(len(matches) / 4)
	onlyNameIsWild := pattern == text && rest == name
	if len(matches) == 0 && exact && onlyNameIsWild {
		ex.Result.Unmatched = value.AddTexts(ex.Result.Unmatched, disk.Join(dir, text))
	}
	if len(matches) == 0 || !exact { // the pattern itself is what is left of no match
		matches = append(matches, text)
	}
	if len(matches) == 1 && strings.Trim(name, "*") != "" {
		ex.Result.Counted = value.AddTexts(ex.Result.Counted, name)
		return value.Scalar(matches[0])
	}
	folder = disk.Unescape(folder)
	for i := range matches {
		matches[i] = matches[i][len(folder):]
	}
	slices.Sort(matches)
	hole, _ := ex.Holes.At(w, value.ShapeOf(matches), dir+"\x00"+pattern, steps.Origin{Label: rest, OneOf: matches, Glob: rest, Dir: disk.Join(dir, folder)})
	return value.OneOrMoreOf(folder + hole)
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
func (ex *Expander) wildcards(w *syntax.Word, pattern string) string {
	parts := strings.Split(pattern, "/")
	for i, part := range parts {
		if !disk.HasMeta(part) {
			parts[i] = disk.Unescape(part)
			continue
		}
		unknownBrackets := !pdk.Known(part) && strings.Contains(part, "[")
		if mayBeOption := i == 0 && !ex.Scope.Remote; mayBeOption || unknownBrackets || strings.Contains(part, "**") {
			return ""
		}
		shape := pdk.FilePath
		if i == 0 {
			shape = pdk.AnyText
		}
		var origin *steps.Origin
		parts[i], origin = ex.Holes.At(w, shape, "wild"+part, steps.Origin{Label: ex.Holes.Show(part), Glob: part})
		ex.Holes.AddParts(origin, part)
	}
	return strings.Join(parts, "/")
}

// recursiveGlob covers both zsh's reading of "**/" and bash's, where it is "*/".
func (ex *Expander) recursiveGlob(w *syntax.Word, dir, folder, rest string) string {
	if match.AnyPrefix(rest, ".", "-", "+", "@") || match.AnySubstring(rest, "/.", "***") || strings.HasSuffix(rest, "/") {
		return ex.Holes.AnyText(w)
	}
	filter := &pdk.Filter{Include: []string{path.Base(rest)}, SkipHidden: true, Follow: true}
	root := cmp.Or(disk.Unescape(folder), ".")
	return ex.Files.TreeItem(w, dir, &pdk.Output{Paths: []string{root}, Filter: filter, Bare: folder == ""})
}
