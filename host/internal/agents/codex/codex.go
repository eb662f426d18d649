// Package codex speaks to Codex CLI.
package codex

import (
	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/engine"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
	"cchost/host/internal/tooluse"
)

// Name identifies the agent in flags and in the audit log.
const Name = "codex"

// An Adapter answers Codex's hook calls.
type Adapter struct{ adapter.Base }

var tools = adapter.Tools{
	"Bash":        adapter.ShellTool,
	"view_image":  adapter.Reads("path"),
	tooluse.Patch: adapter.Writes("command"),
}.Leaving("update_plan", "request_user_input", "tool_search", "spawn_agent", "send_input", "wait_agent", "close_agent", "list_agent_models")

// Powers implements [adapter.Adapter]. Codex runs a call that a hook asks about. It takes an allow
// only at a prompt, where that lets the command out of the sandbox.
func (Adapter) Powers() adapter.Powers { return adapter.Powers{} }

// Read implements [adapter.Adapter].
func (Adapter) Read(_ link.Env, p *adapter.Payload) (*adapter.Call, error) {
	if p.Event != adapter.PreToolUse && p.Event != adapter.PermissionRequest {
		return nil, nil
	}
	return p.Call(p.Mode)
}

// Describe implements [adapter.Adapter].
func (a Adapter) Describe(env link.Env, call adapter.Call) *engine.Request {
	r := a.NewRequest(env, call, "") // Shell stays unknown: the model may name one, and the hook is not told
	tools.Describe(r)
	return r
}

// Reply implements [adapter.Adapter].
func (Adapter) Reply(p *adapter.Payload, d *policy.Decision, warning string) link.Reply {
	answer := adapter.Answer{Warning: warning}
	switch {
	case d.Verdict != policy.Deny:
	case p.Event == adapter.PermissionRequest:
		answer.Output = &adapter.Output{Event: p.Event, Decision: &adapter.Behavior{Verdict: policy.Deny, Reason: adapter.Reason(d)}}
	default:
		answer.Output = adapter.Verdict(d)
	}
	return adapter.JSON(answer)
}
