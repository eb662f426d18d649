// Package adapter holds what the adapters of all agents are made of.
package adapter

import (
	"encoding/json"
	"path"
	"strings"

	"cchost/host/internal/agents/variables"
	"cchost/host/internal/engine"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/link"
	"cchost/host/internal/platform"
	"cchost/host/internal/policy"
)

// A Call is one use of a tool, in the agent's own words, as a payload or a transcript has them.
type Call struct {
	Agent, Session string
	Mode           policy.Mode
	Dir, Tool      string
	Input          map[string]any
}

// Powers says which verdicts, beyond deny, take effect in an agent.
type Powers struct{ Allow, Ask bool }

// An Adapter speaks one agent's dialect. It is safe for concurrent use.
type Adapter interface {
	Powers() Powers
	// Read returns the call in a payload, or nil for an event that needs no answer.
	Read(env link.Env, p *Payload) (*Call, error)
	// Describe adds what the agent's tools and settings mean for a call.
	Describe(env link.Env, call Call) *engine.Request
	// Answers reports whether a decision counts for the payload's event. If not, it is neither sent nor logged.
	Answers(env link.Env, p *Payload, r *engine.Request, d *policy.Decision) bool
	// Reply words a decision. The warning, if any, is for the user.
	Reply(p *Payload, d *policy.Decision, warning string) link.Reply
}

// Modelled is an adapter that can tell what its agent does with no hook.
type Modelled interface {
	// Unaided estimates whether the agent would run a call, ask about it or refuse it.
	Unaided(env link.Env, call Call) policy.Verdict
}

// Base is the cchost that an adapter speaks for.
type Base struct {
	Engine *engine.Engine
	BinDir string
}

// Answers implements [Adapter] for an agent that sends each call once.
func (Base) Answers(link.Env, *Payload, *engine.Request, *policy.Decision) bool { return true }

// NewRequest describes what is alike in all agents. project is the folder that the agent declares, or "".
func (b Base) NewRequest(env link.Env, call Call, project string) *engine.Request {
	r := &engine.Request{
		Call:  engine.Call{Tool: call.Tool, Input: call.Input, Mode: call.Mode, Dir: call.Dir, TmpDir: env.TmpDir},
		Agent: call.Agent, Session: call.Session,
		ConfigHome: env.ConfigHome, User: env.User, CDPath: env.CDPath != "",
		Own:   append([]string{b.BinDir + "/cchost", b.BinDir + "/cchost-hook", path.Dir(link.SocketPath(env, b.BinDir))}, movedSettings(env)...),
		Moved: movedFolders(env, call.Dir),
	}
	if env.Get(variables.ClaudePlugins) != "" {
		r.Own = append(r.Own, absolute(env.Get(variables.ClaudePlugins), env.Home, call.Dir))
	}
	b.Engine.Locate(r, project)
	return r
}

func absolute(name, home, dir string) string {
	if rest, found := strings.CutPrefix(name, "~/"); found {
		return path.Join(home, rest)
	}
	return path.Clean(disk.Join(dir, name))
}

// movedFolders lists the folders and files of settings that a variable has put elsewhere.
func movedFolders(env link.Env, dir string) (moved []zone.Move) {
	for _, place := range []struct{ usual, variable, name string }{
		{".claude", env.Get(variables.ClaudeConfig), ""},
		{".claude.json", env.Get(variables.ClaudeConfig), ".claude.json"},
		{".codex", env.Get(variables.CodexHome), ""},
		{".copilot", env.Get(variables.CopilotHome), ""},
		{".kube/config", env.Get(variables.KubeConfig), ""},
		{zone.ConfigHome, env.ConfigHome, ""},
	} {
		if place.variable == "" {
			continue
		}
		if now := path.Join(absolute(place.variable, env.Home, dir), place.name); now != path.Join(env.Home, place.usual) {
			moved = append(moved, zone.Move{Usual: place.usual, Now: now})
		}
	}
	return moved
}

// movedSettings lists the settings of the agents that a variable has moved from the folders that are protected by name.
func movedSettings(env link.Env) (own []string) {
	for _, moved := range []struct {
		dir   string
		names []string
	}{
		{env.Get(variables.CodexHome), []string{"config.toml", "hooks.json", "hooks", "rules", "plugins", "skills", "agents", "auth.json"}},
		{env.Get(variables.CopilotHome), []string{"settings.json", "config.json", "permissions-config.json", "mcp-config.json", "hooks", "installed-plugins", "extensions", "skills", "agents"}},
		{env.Get(variables.OpenCodeConfig), []string{"."}},
		{env.ConfigHome, []string{"opencode"}},
	} {
		if path.IsAbs(moved.dir) {
			for _, name := range moved.names {
				own = append(own, path.Join(moved.dir, name))
			}
		}
	}
	return own
}

// Shell returns the user's shell, or "" if it cannot be run, so that the agent picks another.
func Shell(env link.Env) string {
	if !path.IsAbs(env.Shell) || !platform.MayExecute(env.Shell) {
		return ""
	}
	return env.Shell
}

// Reason is a decision's reason as the agent shows it.
func Reason(d *policy.Decision) string { return "cchost: " + d.Reason }

// JSON is a reply of one object. One that is empty is left unsaid.
func JSON[T comparable](object T) link.Reply {
	if object == *new(T) {
		return link.Reply{}
	}
	encoded, _ := json.Marshal(object) // it holds only text
	return link.Reply{Text: string(encoded) + "\n"}
}
