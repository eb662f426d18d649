// Package opencode speaks to OpenCode, through the plugin in plugin.js.
package opencode

import (
	"cmp"
	"path"
	"slices"

	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/engine"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
	"cchost/host/internal/tooluse"
)

const (
	// Name identifies the agent in flags and in the audit log.
	Name = "opencode"

	shellTool = "bash"
)

// An Adapter answers the plugin's calls.
type Adapter struct{ adapter.Base }

var tools = adapter.Tools{
	shellTool:     adapter.ShellTool,
	"read":        adapter.Reads("filePath"),
	"lsp":         adapter.Reads("filePath"),
	"glob":        adapter.Lists("path"),
	"list":        adapter.Lists("path"),
	"grep":        adapter.Searches("path", "include"),
	"write":       adapter.Writes("filePath"),
	"edit":        adapter.Writes("filePath"),
	"webfetch":    adapter.Fetches("url"),
	"websearch":   adapter.Fetches("query"),
	tooluse.Patch: adapter.Writes("patchText"),
}.Leaving("task", "skill", "todowrite", "question", "plan_enter", "plan_exit", "invalid")

// Powers implements [adapter.Adapter]. A plugin can answer a prompt, and cannot raise one.
func (Adapter) Powers() adapter.Powers { return adapter.Powers{Allow: true} }

// payload has the arguments of OpenCode's handler for a tool call, and what the plugin adds.
type payload struct {
	Input struct {
		Tool    string `json:"tool"`
		Session string `json:"sessionID"`
	} `json:"input"`
	Output struct {
		Args map[string]any `json:"args"`
	} `json:"output"`
	Dir   string `json:"directory"`
	Agent string `json:"agent"`

	// The rest comes with a prompt.
	Prompt struct {
		Permission string `json:"permission"`
		Metadata   struct {
			Command string `json:"command"`
		} `json:"metadata"`
	} `json:"properties"`
	Shell string `json:"shell"`
	Rules []rule `json:"rules"`
}

// Read implements [adapter.Adapter].
func (Adapter) Read(env link.Env, p *adapter.Payload) (*adapter.Call, error) {
	var own payload
	if err := p.Decode(&own); err != nil || bool(p.Properties) && !own.isPlainPrompt(env) {
		return nil, err
	}
	mode := policy.Default
	if own.Agent == "plan" {
		mode = policy.Plan
	}
	// With no folder there is no project, and still every danger that does not depend on one.
	shared := adapter.Payload{Session: own.Input.Session, Dir: cmp.Or(own.Dir, env.Home), Tool: own.Input.Tool, Input: own.Output.Args}
	return shared.Call(mode)
}

// isPlainPrompt reports whether a prompt is about just this command, in a folder and a shell that cchost knows.
func (p *payload) isPlainPrompt(env link.Env) bool {
	shell := path.Base(cmp.Or(p.Shell, adapter.Shell(env)))
	isAboutCommand := p.Input.Tool == shellTool && p.Prompt.Permission == shellTool && p.Output.Args["command"] == p.Prompt.Metadata.Command
	isKnownSetting := p.Dir != "" && p.Rules != nil && slices.Contains([]string{"bash", "zsh"}, shell)
	return isAboutCommand && isKnownSetting
}

// Describe implements [adapter.Adapter].
func (a Adapter) Describe(env link.Env, call adapter.Call) *engine.Request {
	r := a.NewRequest(env, call, "")
	tools.Describe(r)
	adapter.MoveTo(r, "workdir")
	if call.Mode == policy.Plan {
		// Plans are kept with the repository, if there is one.
		r.PlanDir = cmp.Or(r.Project, call.Dir) + "/.opencode/plans"
		if file, _ := call.Input["filePath"].(string); path.Dir(file) == env.Home+"/.local/share/opencode/plans" {
			r.PlanDir = path.Dir(file)
		}
	}
	return r
}

// Answers implements [adapter.Adapter]. A prompt is cleared only if none of the user's own rules could be its cause.
func (a Adapter) Answers(env link.Env, p *adapter.Payload, r *engine.Request, d *policy.Decision) bool {
	if !p.Properties {
		return true
	}
	var own payload
	if d.Verdict != policy.Allow || p.Decode(&own) != nil || fenced(own.Rules) {
		return false
	}
	ruled := *r
	ruled.Rules = slices.Concat(r.Rules, restrictions(own.Rules, zone.Site{Home: env.Home, Project: r.Project}))
	return a.Engine.Decide(&ruled).Verdict == policy.Allow
}

// Reply implements [adapter.Adapter]. The plugin has no place for a warning.
func (Adapter) Reply(p *adapter.Payload, d *policy.Decision, _ string) link.Reply {
	if d.Verdict != policy.Deny && !p.Properties {
		return link.Reply{}
	}
	return adapter.JSON(adapter.FlatAnswer{Verdict: d.Verdict, Reason: adapter.Reason(d)})
}
