package policy

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/config"
	"cchost/host/internal/disk"
	"cchost/host/internal/shell"
	"cchost/pdk"
)

// tool returns what the layers declare of a tool.
func (p *Policy) tool(name string) *config.Tool {
	var found *config.Tool
	fixed := false
	for _, layer := range p.config.Layers {
		key := bestKey(layer.Tools, name)
		tool, ok := layer.Tools[key]
		switch {
		case !ok:
		case layer.Loosens && !fixed:
			// A broad pattern must not take the shell or the paths out of a known tool's judgement.
			if found != nil {
				tool.Command, tool.Path = cmp.Or(tool.Command, found.Command), cmp.Or(tool.Path, found.Path)
				if key != name && found.Command+found.Path != "" {
					approval := tool.Approval || tool.Danger == pdk.High
					tool = *found
					tool.Approval = tool.Approval || approval
				}
			}
			found, fixed = &tool, layer.Managed
		case tool.Approval || tool.Danger == pdk.High:
			stricter := config.Tool{}
			if found != nil {
				stricter = *found
			}
			stricter.Approval, found = true, &stricter
		}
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
	if tool == nil || tool.Approval || tool.Danger == pdk.High ||
		slices.ContainsFunc(j.rules, func(r *Rule) bool { return r.Verdict != Allow && r.matchesTool(j.Tool) }) {
		return ""
	}
	if tool.Leave && tool.Command == "" && tool.Path == "" {
		return j.Tool + " is part of the agent's own workings."
	}
	file, _ := j.Input[tool.Path].(string)
	if j.mode != Plan || j.PlanDir == "" || tool.ReadOnly || tool.Command != "" || !strings.HasSuffix(file, ".md") {
		return ""
	}
	place := j.files.Resolve(disk.Join(j.Dir, file))
	ruled := slices.ContainsFunc(j.rules, func(r *Rule) bool { return r.Verdict != Allow && r.matchesPath(place.Path, true) })
	// The folder may be the project's choice, so it must not open the project's own files to change.
	if path.Dir(place.Path) != j.files.Resolve(j.PlanDir).Path || ruled || path.Dir(place.Path) == j.zones.Project ||
		j.zones.protected.match(place.Path, false) && !strings.Contains(path.Base(j.PlanDir), "plan") {
		return ""
	}
	return "The agent guards its own plan file."
}

// toolParts judges a call by the tool's metadata.
func (j *judge) toolParts(tool *config.Tool, analyze func(string, *disk.Index) *shell.Analysis) (parts []*Part) {
	j.Analysis = &shell.Analysis{}
	if tool == nil {
		return []*Part{j.part(j.Tool, nil, []*Finding{{
			ID: "tool.unknown", Kind: pdk.Unknown, Class: Other, asksInPlan: true, Phrase: "is a tool that cchost has no metadata for",
			Hint: "If it only reads, run: cchost allow --read-only --tool " + shellWord(j.Tool),
		}})}
	}
	input := func(key, absent string) string {
		value, ok := j.Input[key].(string)
		if !ok && j.Input[key] == nil && absent != "" || ok && value == "" && absent != "" {
			return absent
		}
		if !ok {
			parts = append(parts, j.failure(j.Tool, "has no text in its input "+quote(key)))
		}
		return value
	}
	step := &shell.Step{Text: j.Tool, Dir: j.Dir}
	own := pdk.Effect{Kind: pdk.Compute, ID: "tool." + j.Tool, Danger: tool.Danger, Approval: tool.Approval}
	if tool.Command != "" {
		j.Analysis = analyze(input(tool.Command, ""), j.index)
	}
	if tool.URL != "" {
		e := own
		if e.Kind, e.Data = pdk.Send, []string{input(tool.URL, "")}; tool.ReadOnly {
			e.Kind = pdk.Fetch
		}
		step.Effects = append(step.Effects, e)
	}
	if tool.Path != "" {
		step.Effects = append(step.Effects, j.fileEffect(tool, own, input))
	}
	switch {
	case step.Effects != nil:
	case tool.Approval || tool.Danger == pdk.High:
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
		e.Tree = &pdk.Filter{SkipIgnored: tool.Include != "" && j.Input[tool.Include] == nil}
	default:
		e.Kind, e.Tree = pdk.Read, &pdk.Filter{} // it may take a folder too
	}
	file := input(tool.Path, absent)
	if e.Paths = []string{file}; file == "~" || strings.HasPrefix(file, "~/") {
		e.Paths[0] = j.zones.Home + file[1:]
	} else if file != strings.TrimSpace(file) || strings.Contains(file, "..") { // a tool may tidy the path first
		e.Paths = append(e.Paths, path.Clean(strings.TrimSpace(file)))
	}
	return e
}

func shellWord(s string) string {
	if strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-") == "" {
		return s
	}
	return "NAME"
}
