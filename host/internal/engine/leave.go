package engine

import (
	"slices"
	"strings"

	"cchost/host/internal/policy"
)

// leftToAgent returns why cchost has no opinion on a call at all, or "".
func (r *run) leftToAgent() string {
	switch tool := r.tool.Tool; {
	case tool == nil, tool.NeedsApproval(), r.inForce.RestrictsTool(r.Tool):
	case tool.Leave:
		return r.Tool + " is part of the agent's own workings."
	case r.policy.Mode(r.Mode) == policy.Plan && r.writesPlan():
		return "The agent guards its own plan file."
	}
	return ""
}

func (r *run) writesPlan() bool {
	tool := r.tool.Tool
	file, _ := r.Input[tool.Path].(string)
	writesMarkdown := !tool.ReadOnly && tool.Command == "" && strings.HasSuffix(file, ".md")
	isElsewhere := func(name string) bool { return !r.around.IsPlanFile(name, r.PlanDir) }
	return writesMarkdown && r.PlanDir != "" && !slices.ContainsFunc(r.tool.Paths(file), isElsewhere)
}
