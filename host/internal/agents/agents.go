// Package agents answers the hook calls of every agent. It tells the agents apart,
// and leaves each one's tools, settings and replies to an adapter beneath it.
package agents

import (
	"cmp"
	"fmt"
	"time"

	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/agents/claude"
	"cchost/host/internal/agents/codex"
	"cchost/host/internal/agents/copilot"
	"cchost/host/internal/agents/cursor"
	"cchost/host/internal/agents/gemini"
	"cchost/host/internal/agents/opencode"
	"cchost/host/internal/agents/variables"
	"cchost/host/internal/engine"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
	"cchost/host/internal/text"
)

// The agents' names in flags, in a [Call] and in the audit log.
const (
	Claude   = claude.Name
	Codex    = codex.Name
	Gemini   = gemini.Name
	Copilot  = copilot.Name
	OpenCode = opencode.Name
	Cursor   = cursor.Name
)

// maxCause bounds the text of an error.
const maxCause = 300

// A Call is one use of a tool, in the agent's own words, as a payload or a transcript has them.
// With no Agent it is Claude Code's, and with no Mode it is made in the default mode.
type Call = adapter.Call

// Getenv reads what the agents need of this process's environment.
func Getenv() link.Env { return link.Getenv(variables.All...) }

// ProjectOf returns the project folder that an agent has declared in the environment, or "".
func ProjectOf(env link.Env) string { return env.Get(variables.ClaudeProject) }

// WithProject returns the environment as it is when an agent declares that project folder.
func WithProject(env link.Env, dir string) link.Env { return env.With(variables.ClaudeProject, dir) }

// Agents is safe for concurrent use.
type Agents struct {
	engine   *engine.Engine
	adapters map[string]adapter.Adapter
}

// New returns the agents of the cchost that is installed in binDir.
func New(e *engine.Engine, binDir string) *Agents {
	base := adapter.Base{Engine: e, BinDir: binDir}
	return &Agents{engine: e, adapters: map[string]adapter.Adapter{
		Claude:   claude.New(e, binDir),
		Codex:    codex.Adapter{Base: base},
		Gemini:   gemini.Adapter{Base: base},
		Copilot:  copilot.Adapter{Base: base},
		OpenCode: opencode.Adapter{Base: base},
		Cursor:   cursor.Adapter{Base: base},
	}}
}

// sender tells by its marks which agent a payload comes from. The place where the
// hook was registered would not: Copilot and Cursor also run the hooks of Claude Code.
func sender(p *adapter.Payload) string {
	switch {
	case bool(p.CursorVersion || p.ConversationID):
		return Cursor
	case p.Event == gemini.Event:
		return Gemini
	case bool(p.ToolName || p.SessionID && p.Event == ""):
		return Copilot
	case bool(p.TurnID):
		return Codex
	case bool(p.Timestamp && p.Mode == ""):
		return Copilot
	case bool((p.HandlerInput || p.Properties) && p.Event == ""):
		return OpenCode
	}
	return Claude
}

// read returns no call for a payload that needs no answer.
func (a *Agents) read(env link.Env, payload []byte) (p *adapter.Payload, call *Call, err error) {
	if p, err = adapter.Parse(payload); err != nil {
		return p, nil, err
	}
	agent := sender(p)
	if call, err = a.adapters[agent].Read(env, p); call != nil {
		call.Agent = agent
	}
	return p, call, err
}

// CanAllow reports whether an allow saves a prompt in that agent. Where it does not, the hook keeps it to itself.
func (a *Agents) CanAllow(agent string) bool {
	speaker := a.adapters[cmp.Or(agent, Claude)]
	return speaker != nil && speaker.Powers().Allow
}

// Unaided estimates what the agent would do with a call if there were no hook: allow, ask or deny. It is "" if that cannot be told.
func (a *Agents) Unaided(env link.Env, call Call) policy.Verdict {
	if model, ok := a.adapters[cmp.Or(call.Agent, Claude)].(adapter.Modelled); ok {
		return model.Unaided(env, call)
	}
	return ""
}

// Decide returns exactly what Hook decides for a call. It logs nothing and changes nothing.
func (a *Agents) Decide(env link.Env, call Call) *policy.Decision {
	call.Agent, call.Mode = cmp.Or(call.Agent, Claude), cmp.Or(call.Mode, policy.Default)
	if a.adapters[call.Agent] == nil {
		return failed(call.Mode, fmt.Errorf("there is no agent %q", call.Agent))
	}
	_, d := a.decide(env, call)
	return d
}

func (a *Agents) decide(env link.Env, call Call) (*engine.Request, *policy.Decision) {
	speaker := a.adapters[call.Agent]
	request := speaker.Describe(env, call)
	d := a.engine.Decide(request)
	if d.Verdict == policy.Ask && !speaker.Powers().Ask {
		d.Verdict = policy.Deny
		d.Reason += " A hook cannot ask for approval in this agent, so the call is refused. If it is needed, ask the user to run it or to add a rule."
	}
	return request, d
}

func failed(mode policy.Mode, err error) *policy.Decision {
	return (*policy.Policy)(nil).Failed(mode, err)
}

// Hook answers one payload. If later is set, it must be called once the reply is sent.
func (a *Agents) Hook(env link.Env, payload []byte) (reply link.Reply, later func()) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = link.Refusal(text.Line(fmt.Sprint("internal error: ", cause), maxCause))
		}
	}()
	start := time.Now()
	p, call, err := a.read(env, payload)
	if err != nil {
		refused := &engine.Request{Call: engine.Call{Tool: p.Tool, Mode: p.Mode}, Agent: sender(p), Session: p.Session}
		_ = a.engine.Log(refused, failed(p.Mode, err), start) // the refusal is the report
		return link.Refusal(text.Line(err.Error(), maxCause)), nil
	} else if call == nil {
		return link.Reply{}, nil
	}
	speaker := a.adapters[call.Agent]
	request, d := a.decide(env, *call)
	if !speaker.Answers(env, p, request, d) {
		return link.Reply{}, nil
	}
	warning := ""
	if later, err = a.engine.LogLater(request, d, start); err != nil {
		warning = "cchost: " + text.Line(err.Error(), maxCause)
	}
	return speaker.Reply(p, d, warning), later
}
