package engine

import (
	"cchost/host/internal/blueprint"
	"cchost/host/internal/config"
	"cchost/host/internal/facts/journal"
	"cchost/host/internal/policy"
	"cchost/host/internal/shell"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// maxSource is how much of a plugin's own naming reaches people and models.
const maxSource = 300

// provenance serves one request. A preview has no stateDir.
type provenance struct {
	engine   *Engine
	plugins  *blueprint.Set
	request  *Request
	stateDir string
}

func (p provenance) Origin(a *shell.Analysis) *policy.Origin {
	outline, _ := a.Outline() // without statements nothing matches
	match := p.plugins.Match(outline, p.request.Session, p.request.Project)
	if match == nil {
		return nil
	}
	return &policy.Origin{
		Source: text.Line(match.Source, maxSource), Dir: match.Dir, Files: match.Files, DataDir: match.DataDir, Session: p.request.Session,
	}
}

func (p provenance) Journal() *journal.Journal {
	if p.stateDir == "" {
		return nil
	}
	return journal.Read(p.stateDir)
}

func (p provenance) Effects(program string, args []string) []pdk.Effect {
	checker, reply, err := p.engine.installed(p.request.Project).Check(pdk.Request{Program: program, Args: args})
	switch {
	case checker == nil:
		return nil
	case err != nil:
		return []pdk.Effect{{Kind: pdk.Unknown, Danger: pdk.High}}
	}
	return reply.Effects
}

// Remember notes which scratch files a call may write. It must be done before the call is let go.
func (e *Engine) Remember(d *policy.Decision) {
	if writes := policy.ReviewOf(d).Writes; writes != nil {
		journal.Record(config.DirsOf(e.Home, "").State, *writes)
	}
}
