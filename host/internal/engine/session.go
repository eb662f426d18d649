package engine

import (
	"cchost/host/internal/config"
	"cchost/host/internal/facts/journal"
	"cchost/host/internal/facts/loss"
)

// maxSessions is how many sessions are remembered. What a forgotten one made counts as work.
const maxSessions = 256

type sessionKey struct{ agent, id string }

// sessionOf returns nil for a call that belongs to no session.
func (e *Engine) sessionOf(r *Request) *loss.Session {
	if r.Session == "" {
		return nil
	}
	key := sessionKey{r.Agent, r.Session}
	if known, ok := e.sessions.Get(key); ok {
		return known
	}
	fresh := &loss.Session{}
	if known, ok, _ := e.sessions.PeekOrAdd(key, fresh); ok {
		return known
	}
	return fresh
}

// Remember notes which files a decided call may write. It must be done before the call is let go.
func (e *Engine) Remember(r *Request) {
	if r.review.writes != nil {
		journal.Record(config.DirsOf(e.Home, "").State, *r.review.writes)
	}
	if r.review.made != nil {
		e.sessionOf(r).Record(*r.review.made)
	}
}
