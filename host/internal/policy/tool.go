package policy

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/shell"
	"cchost/host/internal/steps"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// unknownTool is the id of the finding for a tool without metadata.
const unknownTool = "tool.unknown"

// tool returns what the layers declare of a tool, or nil. Any layer can add that
// it needs approval, and none can take that away.
func (p *Policy) tool(name string) *config.Tool {
	var found *config.Tool
	var named, final, approval bool
	for i, layer := range p.config.Layers {
		if len(layer.Tools) == 0 {
			continue
		}
		key := bestKey(layer.Tools, name)
		tool, ok := layer.Tools[key]
		approval = approval || tool.NeedsApproval()
		if !ok || !layer.Loosens || final || named && key != name {
			continue
		}
		// Redefining Bash or Write would get round every rule on commands and paths.
		builtIn := i == 0 && tool.Command+tool.Path+tool.URL != ""
		found, named, final = &tool, key == name, layer.Managed || builtIn
	}
	if approval {
		found = cmp.Or(found, &config.Tool{})
		found.Approval = true
	}
	return found
}

// bestKey returns the name itself, or else the longest pattern that matches it.
func bestKey(tools map[string]config.Tool, name string) string {
	if _, ok := tools[name]; ok {
		return name
	}
	best := ""
	for pattern := range tools {
		if disk.MatchStars(pattern, name) && (len(pattern) > len(best) || len(pattern) == len(best) && pattern < best) {
			best = pattern
		}
	}
	return best
}

// leaves returns why cchost has no opinion on a call at all, or "".
func (j *judge) leaves(tool *config.Tool) string {
	if tool == nil || tool.NeedsApproval() ||
		slices.ContainsFunc(j.rules, func(r *Rule) bool { return r.Verdict != Allow && r.matchesTool(j.Tool) }) {
		return ""
	}
	if tool.Leave {
		return j.Tool + " is part of the agent's own workings."
	}
	file, _ := j.Input[tool.Path].(string)
	if j.mode != Plan || j.PlanDir == "" || tool.ReadOnly || tool.Command != "" || !strings.HasSuffix(file, ".md") {
		return ""
	}
	if slices.ContainsFunc(j.toolPaths(file), func(name string) bool { return !j.isPlanFile(name) }) {
		return ""
	}
	return "The agent guards its own plan file."
}

// isPlanFile reports whether a path lies in the folder for plans. That may be
// the project's choice, so it must not open guarded files or the project's top folder to change.
func (j *judge) isPlanFile(name string) bool {
	place, dir := j.files.Resolve(disk.Join(j.Dir, name)), j.files.Resolve(j.PlanDir).Path
	protected := j.zones.protected.match(place.Path, false) && !strings.Contains(path.Base(dir), "plan")
	return path.Dir(place.Path) == dir && dir != j.zones.Project && !protected && !j.isSecret(name, place) && !j.restricts(place.Path, true)
}

// toolParts judges a call by the tool's metadata.
func (j *judge) toolParts(tool *config.Tool, analyze func(string, *disk.Index) *shell.Analysis) (parts []*Part) {
	if tool == nil || tool.Command == "" {
		j.Analysis = &shell.Analysis{}
	}
	if tool == nil {
		return []*Part{j.part(j.Tool, nil, []*Finding{{
			ID: unknownTool, effectID: "tool." + j.Tool, Kind: pdk.Unknown, Class: Other, Phrase: "is a tool that cchost has no metadata for",
			Hint: "If it only reads, run: cchost allow --read-only --tool " + shellWord(j.Tool),
		}})}
	}
	input := func(key, absent string) string {
		value, ok := j.Input[key].(string)
		switch {
		case absent != "" && (j.Input[key] == nil || ok && value == ""):
			return absent
		case !ok, value == "" && key == tool.Path:
			parts = append(parts, j.failure(j.Tool, "has no text in its input "+quote(key)))
		case key != tool.Command && !pdk.Known(value): // it would be taken for a hole
			parts = append(parts, j.failure(j.Tool, "has a private-use character in its input "+quote(key)))
			return ""
		}
		return value
	}
	step := &steps.Step{Text: j.Tool, Dir: j.Dir}
	own := pdk.Effect{Kind: pdk.Compute, ID: "tool." + j.Tool, Danger: tool.Danger, Approval: tool.Approval}
	if tool.Command != "" {
		command := input(tool.Command, "")
		j.script, j.Analysis = strings.TrimSpace(command), analyze(command, j.index)
	}
	if tool.URL != "" {
		e := own
		if e.Kind, e.Data = pdk.Send, []string{input(tool.URL, "")}; tool.ReadOnly {
			e.Kind = pdk.Fetch
		}
		step.Effects = append(step.Effects, e)
	}
	if tool.Path != "" && j.Tool == PatchTool {
		patch, _ := j.Input[tool.Path].(string)
		if step.Effects = j.patchEffects(patch, own); step.Effects == nil {
			parts = append(parts, j.failure(j.Tool, "has no patch that cchost can read in its input "+quote(tool.Path)))
		}
	} else if tool.Path != "" {
		step.Effects = append(step.Effects, j.fileEffect(tool, own, input))
	}
	switch {
	case step.Effects != nil:
	case tool.NeedsApproval():
		own.Phrase = "needs a person's approval"
		step.Effects = []pdk.Effect{own}
	case tool.Command != "" && len(j.Steps) > 0:
		return append(parts, j.stepParts()...)
	case tool.ReadOnly || tool.Command != "":
		step.Effects = []pdk.Effect{own}
	default:
		own.Kind, own.Phrase = pdk.Service, "is a tool that makes changes"
		step.Effects = []pdk.Effect{own}
	}
	j.Steps = append(j.Steps, step)
	return append(parts, j.stepParts()...)
}

func (j *judge) fileEffect(tool *config.Tool, e pdk.Effect, input func(key, absent string) string) pdk.Effect {
	absent := ""
	switch {
	case !tool.ReadOnly:
		e.Kind = pdk.Write
	case tool.NamesOnly:
		e.Kind, absent = pdk.List, "."
	case tool.Pattern != "":
		// Letter case and matching across lines are options of such tools, so assume both.
		e.Kind, absent, e.Match = pdk.Read, ".", []string{"(?ism)" + input(tool.Pattern, "")}
		e.MatchesOnly = j.showsMatchesOnly(tool)
		e.Tree = &pdk.Filter{SkipIgnored: tool.Include != "" && j.Input[tool.Include] == nil}
		if glob, _ := j.Input[tool.Include].(string); byExtension().MatchString(glob) {
			e.Tree.Include = []string{path.Base(glob)}
		}
	default:
		e.Kind, e.Tree = pdk.Read, &pdk.Filter{} // it may take a folder too
	}
	if e.Paths = j.listedPaths(j.Input[tool.Path]); e.Paths == nil {
		e.Paths = j.toolPaths(input(tool.Path, absent))
	}
	return e
}

// listedPaths returns the paths of an input that is a list of them, and otherwise nil.
func (j *judge) listedPaths(input any) (paths []string) {
	list, _ := input.([]any)
	for _, item := range list {
		file, _ := item.(string)
		if file == "" || !pdk.Known(file) {
			return nil
		}
		paths = append(paths, j.toolPaths(file)...)
	}
	return paths
}

// byExtension matches the file filters that every search tool reads alike.
var byExtension = text.Regexp(`^(\*\*/)?\*\.\w+$`)

// toolPaths returns what a tool may make of a path: it may take it as it
// stands, or trim it, expand "~" and remove ".." before the kernel sees it.
func (j *judge) toolPaths(file string) []string {
	tidy := strings.TrimFunc(file, isBlank)
	if tidy == "~" || strings.HasPrefix(tidy, "~/") {
		tidy = j.zones.Home + tidy[1:]
	}
	if !strings.Contains(tidy, "..") {
		return slices.Compact([]string{tidy, file})
	}
	return slices.Compact([]string{path.Clean(disk.Join(j.Dir, tidy)), tidy, file})
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }

const wordCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

func shellWord(s string) string {
	if strings.Trim(s, wordCharacters+".") == "" {
		return s
	}
	return "NAME"
}
