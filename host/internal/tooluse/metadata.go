package tooluse

import (
	"cmp"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
)

// Metadata returns what is declared of a tool, or nil. own, unless it is nil, is the caller's word on it and comes first.
// Any layer can add that the tool needs approval, and none can take that away.
func Metadata(layers []config.Layer, name string, own *steps.Tool) *steps.Tool {
	var found *steps.Tool
	var byName, final, approval bool
	if own != nil {
		found, final = new(*own), true
	}
	for i, layer := range layers {
		if len(layer.Tools) == 0 {
			continue
		}
		key := bestKey(layer.Tools, name)
		tool, declared := layer.Tools[key]
		approval = approval || tool.NeedsApproval()
		isOutranked := final || byName && key != name
		if !declared || !layer.Loosens || isOutranked {
			continue
		}
		// Redefining Bash or Write would get round every rule on commands and paths.
		builtIn := i == 0 && tool.Command+tool.Path+tool.URL != ""
		found, byName, final = &tool, key == name, layer.Managed || builtIn
	}
	if approval {
		found = cmp.Or(found, &steps.Tool{})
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
		isBetter := len(pattern) > len(best) || len(pattern) == len(best) && pattern < best
		if isBetter && disk.MatchStars(pattern, name) {
			best = pattern
		}
	}
	return best
}
