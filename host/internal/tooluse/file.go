package tooluse

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/text"
	"cchost/pdk"
)

func (r *reader) addFile(e pdk.Effect) {
	tool, fallback := r.Tool, ""
	switch {
	case !tool.ReadOnly:
		e.Kind = pdk.Write
	case tool.NamesOnly:
		e.Kind, fallback = pdk.List, "."
	case tool.Pattern != "":
		// Letter case and matching across lines are options of such tools, so assume both.
		e.Kind, fallback, e.Match = pdk.Read, ".", []string{"(?ism)" + r.input(tool.Pattern, "")}
		e.MatchesOnly = r.showsMatchesOnly()
		e.Tree = &pdk.Filter{SkipIgnored: tool.Include != "" && r.Input[tool.Include] == nil}
		if glob, _ := r.Input[tool.Include].(string); byExtension().MatchString(glob) {
			e.Tree.Include = []string{path.Base(glob)}
		}
	default:
		e.Kind, e.Tree = pdk.Read, &pdk.Filter{} // it may take a folder too
	}
	if e.Paths = r.listedPaths(r.Input[tool.Path]); e.Paths == nil {
		e.Paths = r.Paths(r.input(tool.Path, fallback))
	}
	r.add(e)
}

// listedPaths returns the paths of an input that is a list of them, and otherwise nil.
func (r *reader) listedPaths(input any) (paths []string) {
	list, _ := input.([]any)
	for _, item := range list {
		file, _ := item.(string)
		if file == "" || !pdk.Known(file) {
			return nil
		}
		paths = append(paths, r.Paths(file)...)
	}
	return paths
}

// byExtension matches the file filters that every search tool reads alike.
var byExtension = text.Regexp(`^(\*\*/)?\*\.\w+$`)

// Paths returns what a tool may make of a path: it may take it as it
// stands, or trim it, expand "~" and remove ".." before the kernel sees it.
func (c Call) Paths(file string) []string {
	tidy := strings.TrimFunc(file, isBlank)
	if tidy == "~" || strings.HasPrefix(tidy, "~/") {
		tidy = c.Home + tidy[1:]
	}
	if !strings.Contains(tidy, "..") {
		return slices.Compact([]string{tidy, file})
	}
	return slices.Compact([]string{path.Clean(disk.Join(c.Dir, tidy)), tidy, file})
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }

// plainSearchInputs are the inputs of search tools that add no lines to those that match.
var plainSearchInputs = []string{"output_mode", "-i", "-n", "type", "head_limit", "offset"}

func (r *reader) showsMatchesOnly() bool {
	named := []string{r.Tool.Path, r.Tool.Pattern, r.Tool.Include}
	for key := range r.Input {
		if !slices.Contains(named, key) && !slices.Contains(plainSearchInputs, key) {
			return false
		}
	}
	return true
}
