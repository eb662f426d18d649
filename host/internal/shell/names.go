package shell

import (
	"os"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// maxMembers is how many names of files are followed one by one.
const maxMembers = 256

// mayCreateFiles reports whether a folder could hold other names after the effect.
func mayCreateFiles(e pdk.Effect) bool {
	isFile := func(name string) bool { return name != "/dev/null" && name != "/dev/stdout" && name != "/dev/stderr" }
	return mayChangeFiles(e) || e.Kind == pdk.Write && (len(e.Paths) == 0 || slices.ContainsFunc(e.Paths, isFile))
}

func createsFiles(step *Step) bool { return slices.ContainsFunc(step.Effects, mayCreateFiles) }

// members returns each text that one with a single hole can be, or nil. Whoever
// uses them assumes that no file is created, which [Analyze] checks in the end.
func (in *interp) members(text string) []string {
	before, h, after, found := steps.CutHole(text)
	if !found {
		return []string{text}
	}
	choices := in.Origin(h).OneOf
	if in.createsFiles || !pdk.Known(after) || len(choices) == 0 || len(choices) > maxMembers {
		return nil
	}
	in.usedNames = true
	in.spend(len(choices))
	texts := make([]string, len(choices))
	for i, choice := range choices {
		texts[i] = before + choice + after
	}
	return texts
}

// anyMember returns text that stands for whatever any of the texts can be.
func (in *interp) anyMember(site any, texts []string) string {
	var all []string
	for _, text := range texts {
		members := in.members(text)
		if members == nil {
			return in.opaque(site, texts...)
		}
		all = append(all, members...)
	}
	return in.oneOf(site, all)
}

// listedLines returns the lines of a listing, made in dir, that shows a file as
// its path and a folder as the names in it. It returns nil if they are not known.
func (in *interp) listedLines(dir string, paths []string) (lines []string) {
	if in.createsFiles || in.remote {
		return nil
	}
	in.usedNames = true
	for _, given := range addText(nil, paths...) {
		members := in.members(given)
		if members == nil {
			return nil
		}
		for _, name := range members {
			full := disk.Join(dir, name)
			if !pdk.Known(full) || !path.IsAbs(full) {
				return nil
			}
			place := in.Files.Resolve(full)
			if place.PerProcess || place.IsDir() && len(paths) > 1 { // several folders get headings
				return nil
			}
			names, ok := []string{name}, true
			if place.IsDir() {
				names, ok = visibleNames(place.Path)
			}
			if lines = append(lines, names...); !ok || len(lines) > maxMembers {
				return nil
			}
		}
	}
	return lines
}

func visibleNames(dir string) (names []string, ok bool) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, false
	}
	defer f.Close()
	names, err = f.Readdirnames(maxMembers + 1)
	ok = err == nil && len(names) <= maxMembers
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, ".") }), ok
}
