// Package tooluse is the front end for an agent's tools. By a tool's metadata it finds the shell text in a call, and makes a step of the rest.
package tooluse

import (
	"strings"
	"unicode"

	"cchost/host/internal/steps"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// A Call is one use of a tool that has metadata.
type Call struct {
	Name  string
	Tool  *steps.Tool
	Input map[string]any
	// Dir and Home are where relative paths and "~" start.
	Dir, Home string
}

// A Reading is what a call does.
type Reading struct {
	// Script is for the shell, if the tool has a command.
	Script string
	// Step is what the tool does itself. Idle says that this is nothing, so that it is needed only if the script has no steps.
	Step *steps.Step
	Idle bool
	// Background says that the agent leaves the call running.
	Background bool
	// Problems each complete a sentence about the tool, on an input that cannot be read.
	Problems []string
}

// monitor is the tool that always leaves its command running.
const monitor = "Monitor"

type reader struct {
	Call
	Reading
}

// Read takes a call apart.
func (c Call) Read() Reading {
	r, tool := reader{Call: c}, c.Tool
	r.Step = &steps.Step{Text: c.Name, Dir: c.Dir}
	own := pdk.Effect{Kind: pdk.Compute, ID: "tool." + c.Name, Danger: tool.Danger, Approval: tool.Approval}
	if tool.Command != "" {
		r.Script = r.input(tool.Command, "")
	}
	r.Background = c.Input["run_in_background"] == true || c.Name == monitor && strings.TrimSpace(r.Script) != ""
	if tool.URL != "" {
		r.addRequest(own)
	}
	if tool.Path != "" && c.Name == Patch {
		r.addPatch(own)
	} else if tool.Path != "" {
		r.addFile(own)
	}
	switch {
	case r.Step.Effects != nil:
		return r.Reading
	case tool.NeedsApproval():
		own.Phrase = "needs a person's approval"
	case tool.Command != "":
		r.Idle = true
	case !tool.ReadOnly:
		own.Kind, own.Phrase = pdk.Service, "is a tool that makes changes"
	}
	r.add(own)
	return r.Reading
}

func (r *reader) add(e pdk.Effect) { r.Step.Effects = append(r.Step.Effects, e) }

func (r *reader) complain(problem, key string) {
	r.Problems = append(r.Problems, problem+" in its input "+text.Quote(key))
}

// input returns the text of an input. One that has no fallback must be there.
func (r *reader) input(key, fallback string) string {
	value, isText := r.Input[key].(string)
	isAbsent := r.Input[key] == nil || isText && value == ""
	switch {
	case isAbsent && fallback != "":
		return fallback
	case !isText, value == "" && key == r.Tool.Path:
		r.complain("has no text", key)
	case key != r.Tool.Command && !pdk.Known(value): // it would be taken for a hole
		r.complain("has a private-use character", key)
		return ""
	}
	return value
}

func (r *reader) addRequest(e pdk.Effect) {
	e.Kind, e.Data = pdk.Send, []string{r.input(r.Tool.URL, "")}
	if r.Tool.ReadOnly {
		e.Kind = pdk.Fetch
	}
	if r.Tool.URL != searchInput {
		e.Targets = []pdk.Target{{Kind: pdk.HostTarget, Name: hostIn(e.Data[0])}}
	}
	r.add(e)
}

// searchInput holds words that go to a search service, and not to a host that they name.
const searchInput = "query"

// hostIn minds that some tools take prose, and fetch every address in it.
func hostIn(input string) string {
	if strings.ContainsFunc(input, unicode.IsSpace) || strings.Count(input, "://") != 1 {
		return pdk.Any
	}
	return pdk.HostOf(input)
}
