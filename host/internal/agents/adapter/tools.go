package adapter

import (
	"maps"
	"path"

	"cchost/host/internal/config"
	"cchost/host/internal/engine"
	"cchost/host/internal/facts/disk"
	"cchost/pdk"
)

// Tools is the metadata of an agent's own tools. Agents use the same names for
// different tools, so only Claude Code's are in the configuration.
type Tools map[string]config.Tool

// ShellTool runs its input "command".
var ShellTool = config.Tool{Command: "command", Danger: pdk.Medium}

// Reads describes a tool that shows the files in that input.
func Reads(input string) config.Tool {
	return config.Tool{ReadOnly: true, Danger: pdk.None, Path: input}
}

// Lists describes a tool that shows the names beneath the folders in that input.
func Lists(input string) config.Tool {
	return config.Tool{ReadOnly: true, Danger: pdk.None, Path: input, NamesOnly: true}
}

// Searches describes a tool that looks for its input "pattern" beneath the folders in that input.
func Searches(input, filter string) config.Tool {
	return config.Tool{ReadOnly: true, Danger: pdk.None, Path: input, Pattern: "pattern", Include: filter}
}

// Writes describes a tool that changes the files in that input.
func Writes(input string) config.Tool { return config.Tool{Danger: pdk.Low, Path: input} }

// Fetches describes a tool that sends that input to the web, and shows the answer.
func Fetches(input string) config.Tool {
	return config.Tool{ReadOnly: true, Danger: pdk.Low, URL: input}
}

// Leaving adds the tools that plan, ask or delegate.
func (t Tools) Leaving(names ...string) Tools {
	for _, name := range names {
		t[name] = config.Tool{ReadOnly: true, Danger: pdk.None, Leave: true}
	}
	return t
}

// Describe gives a request its own copy of its tool's metadata, if the tool is listed.
func (t Tools) Describe(r *engine.Request) {
	if tool, ok := t[r.Tool]; ok {
		r.Metadata = &tool
	}
}

// MoveTo follows the input in which a shell tool may name another folder to run in.
func MoveTo(r *engine.Request, input string) {
	if dir, _ := r.Input[input].(string); dir != "" && r.Metadata != nil && r.Metadata.Command != "" {
		r.Dir = path.Clean(disk.Join(r.Dir, dir))
		Rewrite(r, input, r.Dir) // so that the call, as it is logged, does not move twice
	}
}

// Rewrite changes one input of a request, and leaves the caller's as it is.
func Rewrite(r *engine.Request, input string, value any) {
	r.Input = maps.Clone(r.Input)
	r.Input[input] = value
}
