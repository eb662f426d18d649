// Package claude speaks to Claude Code: its hook payloads, its replies and its settings.
package claude

import (
	"cmp"
	"path"

	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/agents/variables"
	"cchost/host/internal/engine"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/finding"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
)

// Name identifies the agent in flags and in the audit log.
const Name = "claude"

// An Adapter answers Claude Code's hook calls. It is safe for concurrent use.
type Adapter struct {
	adapter.Base
	// managedDir holds the system-wide settings.
	managedDir string
	settings   *disk.Cache[settingsKey, *settings]
}

// New returns an adapter for the cchost that is installed in binDir.
func New(e *engine.Engine, binDir string) *Adapter {
	return &Adapter{adapter.Base{Engine: e, BinDir: binDir}, systemDir, disk.NewCache[settingsKey, *settings](64)}
}

// ConfigDir returns the folder of the user's settings.
func ConfigDir(env link.Env) string {
	return cmp.Or(env.Get(variables.ClaudeConfig), path.Join(env.Home, ".claude"))
}

// Powers implements [adapter.Adapter].
func (*Adapter) Powers() adapter.Powers { return adapter.Powers{Allow: true, Ask: true} }

// Read implements [adapter.Adapter].
func (*Adapter) Read(_ link.Env, p *adapter.Payload) (*adapter.Call, error) {
	if p.Event == "" {
		return nil, adapter.Missing("hook_event_name")
	} else if p.Event != adapter.PreToolUse && p.Event != adapter.PermissionRequest {
		return nil, nil
	}
	call, err := p.Call(p.Mode)
	// An allow at a prompt also overrides the user's ask rules, so it is kept for the one
	// case that needs it: in plan mode the client ignores the first hook's allow.
	if p.Event == adapter.PermissionRequest && p.Mode != policy.Plan {
		return nil, err
	}
	return call, err
}

// Describe implements [adapter.Adapter].
func (a *Adapter) Describe(env link.Env, call adapter.Call) *engine.Request {
	r := a.NewRequest(env, call, env.Get(variables.ClaudeProject))
	s := a.settingsFor(env, r.Project, call.Dir)
	r.AddedDirs, r.PlanDir, r.Rules, r.Err = s.addedDirs, s.planDir, s.rulesFor(call.Input), s.err
	r.Own = append(r.Own, s.own...)
	leaves := call.Input["dangerouslyDisableSandbox"]
	r.Unconfined = leaves != nil && leaves != false
	// The client prefers CLAUDE_CODE_SHELL if it can run that.
	if env.Get(variables.ClaudeShell) == "" || env.Get(variables.ClaudeShell) == env.Shell {
		r.Shell = adapter.Shell(env)
	}
	return r
}

// Answers implements [adapter.Adapter]. Only a plain read is cleared at a prompt.
func (a *Adapter) Answers(env link.Env, p *adapter.Payload, r *engine.Request, d *policy.Decision) bool {
	if p.Event == adapter.PreToolUse {
		return true
	}
	isAllowedRead := d.Verdict == policy.Allow && d.Class == finding.Read
	return isAllowedRead && !a.settingsFor(env, r.Project, p.Dir).fenced
}

// Reply implements [adapter.Adapter].
func (*Adapter) Reply(p *adapter.Payload, d *policy.Decision, warning string) link.Reply {
	answer := adapter.Answer{Warning: warning}
	if p.Event == adapter.PermissionRequest {
		answer.Output = &adapter.Output{Event: p.Event, Decision: &adapter.Behavior{Verdict: policy.Allow}}
	} else if d.Verdict != policy.Pass {
		answer.Output = adapter.Verdict(d)
	}
	return adapter.JSON(answer)
}
