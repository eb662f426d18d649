// Package cursor recognises Cursor, which can run the hooks that were registered for Claude Code.
// It follows Cursor's documentation, and was not tried with the client. So it only
// ever refuses, and says nothing about a payload that is not as expected.
package cursor

import (
	"cmp"
	"path"
	"strings"

	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/engine"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
)

// Name identifies the agent in the audit log.
const Name = "cursor"

// An Adapter answers Cursor's hook calls.
type Adapter struct{ adapter.Base }

var tools = adapter.Tools{
	"Shell": adapter.ShellTool, "Bash": adapter.ShellTool,
	"Read": adapter.Reads("file_path"), "Write": adapter.Writes("file_path"), "Delete": adapter.Writes("file_path"),
}

// Powers implements [adapter.Adapter].
func (Adapter) Powers() adapter.Powers { return adapter.Powers{} }

// Read implements [adapter.Adapter].
func (Adapter) Read(env link.Env, p *adapter.Payload) (*adapter.Call, error) {
	var own struct {
		Conversation string   `json:"conversation_id"`
		Command      string   `json:"command"`
		Roots        []string `json:"workspace_roots"`
	}
	_ = p.Decode(&own) // what is of another type stays empty
	call := &adapter.Call{Session: own.Conversation, Mode: policy.Default, Tool: p.Tool, Dir: env.Home}
	if p.Event == "beforeShellExecution" {
		call.Tool, call.Input = "Shell", map[string]any{"command": own.Command}
	} else if strings.EqualFold(p.Event, adapter.PreToolUse) {
		call.Input, _ = p.Input.(map[string]any)
	}
	tool, known := tools[call.Tool]
	if subject, _ := call.Input[cmp.Or(tool.Command, tool.Path)].(string); !known || subject == "" {
		return nil, nil
	}
	if len(own.Roots) > 0 && path.IsAbs(own.Roots[0]) {
		call.Dir = own.Roots[0]
	}
	call.Dir = path.Clean(disk.Join(call.Dir, cmp.Or(p.Dir, "."))) // it is often empty
	return call, nil
}

// Describe implements [adapter.Adapter].
func (a Adapter) Describe(env link.Env, call adapter.Call) *engine.Request {
	r := a.NewRequest(env, call, "")
	tools.Describe(r)
	adapter.MoveTo(r, "working_directory")
	return r
}

// Reply implements [adapter.Adapter].
func (Adapter) Reply(_ *adapter.Payload, d *policy.Decision, _ string) link.Reply {
	if d.Verdict != policy.Deny {
		return link.Reply{}
	}
	return adapter.JSON(struct {
		Verdict  policy.Verdict `json:"permission"`
		ForUser  string         `json:"user_message"`
		ForModel string         `json:"agent_message"`
	}{d.Verdict, adapter.Reason(d), adapter.Reason(d)})
}
