// Package copilot speaks to GitHub Copilot CLI, in its own dialect and in the one
// that it uses for hooks that a project has registered for Claude Code.
package copilot

import (
	"encoding/json"
	"strings"

	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/engine"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
	"cchost/host/internal/tooluse"
)

// Name identifies the agent in flags and in the audit log.
const Name = "copilot"

// An Adapter answers Copilot's hook calls.
type Adapter struct{ adapter.Base }

const patchInput = "input"

var tools = adapter.Tools{
	"bash": adapter.ShellTool, "Bash": adapter.ShellTool,
	"view": adapter.Reads("path"), "Read": adapter.Reads("path"),
	"create": adapter.Writes("path"), "Write": adapter.Writes("path"),
	"edit": adapter.Writes("path"), "Edit": adapter.Writes("path"),
	"glob": adapter.Lists("paths"), "Glob": adapter.Lists("paths"),
	"grep": adapter.Searches("paths", "glob"), "Grep": adapter.Searches("paths", "glob"), "rg": adapter.Searches("paths", "glob"),
	"web_fetch":   adapter.Fetches("url"),
	tooluse.Patch: adapter.Writes(patchInput),
}.Leaving("read_bash", "stop_bash", "list_bash", "task", "skill", "read_agent", "write_agent", "list_agents", "ask_user",
	"report_intent", "exit_plan_mode", "task_complete", "sql", "fetch_copilot_cli_documentation")

// Powers implements [adapter.Adapter]. An allow from any of Copilot's hooks overrides
// the user's --deny-tool, of which a hook is told nothing.
func (Adapter) Powers() adapter.Powers { return adapter.Powers{Ask: true} }

// native is a payload in Copilot's own dialect, which does not name the event.
type native struct {
	Session string `json:"sessionId"`
	Tool    string `json:"toolName"`
	Args    any    `json:"toolArgs"`
	// These mark the events that come after the one that cchost has answered.
	Prompt adapter.Mark `json:"hookName"`
	Result adapter.Mark `json:"toolResult"`
	Error  adapter.Mark `json:"error"`
}

func (n native) comesLater() bool { return bool(n.Prompt || n.Result || n.Error) }

// Read implements [adapter.Adapter].
func (Adapter) Read(_ link.Env, p *adapter.Payload) (*adapter.Call, error) {
	shared := *p
	if p.ToolName {
		var own native
		if err := p.Decode(&own); err != nil || own.comesLater() {
			return nil, err
		}
		shared.Session, shared.Tool, shared.Input = own.Session, own.Tool, own.Args
	} else if p.Event != adapter.PreToolUse {
		return nil, nil
	}
	// A patch comes as bare text. Earlier versions also send other input as the text of its JSON.
	if text, isText := shared.Input.(string); isText && json.Unmarshal([]byte(text), &shared.Input) != nil {
		if shared.Input = map[string]any{patchInput: text}; strings.EqualFold(shared.Tool, "edit") {
			shared.Tool = tooluse.Patch
		}
	}
	return shared.Call(policy.Default)
}

// Describe implements [adapter.Adapter].
func (a Adapter) Describe(env link.Env, call adapter.Call) *engine.Request {
	r := a.NewRequest(env, call, "")
	r.Shell = "/bin/bash" // whatever the user's is
	if tools.Describe(r); r.Metadata != nil && r.Metadata.Path == "paths" && r.Input["paths"] == nil {
		r.Metadata.Path = "path" // as earlier versions have it
	}
	return r
}

// Reply implements [adapter.Adapter]. Copilot has no place for a warning.
func (Adapter) Reply(p *adapter.Payload, d *policy.Decision, _ string) link.Reply {
	switch {
	case d.Verdict != policy.Ask && d.Verdict != policy.Deny:
		return link.Reply{}
	case bool(p.ToolName):
		return adapter.JSON(adapter.Output{Verdict: d.Verdict, Reason: adapter.Reason(d)})
	}
	return adapter.JSON(adapter.Answer{Output: adapter.Verdict(d)})
}
