// Package files tells which names a hole may stand for, and asks package disk where that depends on the files that exist.
package files

import (
	"path"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/shell/budget"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A View is the files as the command will find them.
type View struct {
	Budget  *budget.Meter
	Holes   *value.Holes
	Scope   *state.Scope
	Learned *state.Learned
	Result  *steps.Analysis

	Disk    disk.Resolver
	Index   *disk.Index
	Globber disk.Globber
	// UsedNames says that the names of files were followed one by one, which NamesMayChange forbids.
	UsedNames, NamesMayChange bool
}

// maxMembers is how many names of files are followed one by one.
const maxMembers = 256

// Members returns each text that one with a single hole can be, or nil. Whoever
// uses them assumes that no file is created, which is checked in the end.
func (vw *View) Members(text string) []string {
	before, h, after, found := steps.CutHole(text)
	if !found {
		return []string{text}
	}
	choices := vw.Holes.Origin(h).OneOf
	few := 0 < len(choices) && len(choices) <= maxMembers
	if vw.NamesMayChange || !pdk.Known(after) || !few {
		return nil
	}
	vw.UsedNames = true
	vw.Budget.Spend(len(choices))
	return between(before, choices, after)
}

func between(before string, choices []string, after string) []string {
	texts := make([]string, len(choices))
	for i, choice := range choices {
		texts[i] = before + choice + after
	}
	return texts
}

// AnyMember returns text that stands for whatever any of the texts can be.
func (vw *View) AnyMember(site any, texts []string) string {
	var all []string
	for _, text := range texts {
		members := vw.Members(text)
		if members == nil {
			return vw.Holes.AnyText(site, texts...)
		}
		all = append(all, members...)
	}
	return vw.Holes.OneOf(site, all)
}

// Listing returns the lines of a listing, made in dir, that shows a file as
// its path and a folder as the names in it. It returns nil if they are not known.
func (vw *View) Listing(dir string, paths []string) (lines []string) {
	if vw.NamesMayChange || vw.Scope.Remote {
		return nil
	}
	vw.UsedNames = true
	for _, given := range value.AddTexts(nil, paths...) {
		members := vw.Members(given)
		if members == nil {
			return nil
		}
		for _, name := range members {
			full := disk.Join(dir, name)
			if !pdk.Known(full) || !path.IsAbs(full) {
				return nil
			}
			place := vw.Disk.Resolve(full)
			if place.PerProcess || place.IsDir() && len(paths) > 1 { // several folders get headings
				return nil
			}
			names, ok := []string{name}, true
			if place.IsDir() {
				names, ok = disk.VisibleNames(place.Path, maxMembers)
			}
			if lines = append(lines, names...); !ok || len(lines) > maxMembers {
				return nil
			}
		}
	}
	return lines
}

// Paths returns every absolute path that text can be, where the holes allow that.
func (vw *View) Paths(text string) (paths []string, known bool) {
	before, h, after, found := steps.CutHole(text)
	if !found {
		return []string{text}, path.IsAbs(text)
	}
	if !pdk.Known(after) || vw.Holes.Origin(h).OneOf == nil || !path.IsAbs(text) {
		return nil, false
	}
	return between(before, vw.Holes.Origin(h).OneOf, after), true
}

// MayContain reports whether text, or one of its holes, may have one of the characters.
func (vw *View) MayContain(text, chars string) bool {
	return strings.ContainsAny(text, chars) || !vw.HolesLack(text, chars)
}

// HolesLack reports whether no hole of text can hold one of the characters, and
// whether the paths in it are what their shape promises.
func (vw *View) HolesLack(text, chars string) bool {
	const wordChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._+-"
	for _, h := range steps.Holes(text) {
		origin, ok := vw.Holes.Origin(h), false
		switch {
		case origin.OneOf != nil:
			ok = !strings.ContainsAny(strings.Join(origin.OneOf, ""), chars)
			vw.Budget.Spend(len(origin.OneOf) / 8)
		case origin.Tree != nil:
			ok = vw.treeLacks(origin.Tree, chars)
		case h.Shape() == pdk.Digits:
			ok = !strings.ContainsAny(chars, "0123456789")
		case h.Shape() == pdk.PlainWord:
			ok = !strings.ContainsAny(chars, wordChars)
		case h.Shape() == pdk.RefName, origin.Toolchain:
			ok = strings.Trim(chars, " \t\n\x00*?[\\") == ""
		default:
			ok = chars == ""
		}
		if !ok {
			return false
		}
	}
	return true
}

func Join(dir, name string) string {
	if dir == "/" && name != "" && name[0] != '/' && !pdk.MayBeOption(name) {
		return "/" + name
	}
	return pdk.Join(dir, name)
}
