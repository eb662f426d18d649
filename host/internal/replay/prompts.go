package replay

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"cchost/host/internal/history"
	"cchost/host/internal/policy"
	"cchost/host/internal/text"
)

// Prompts covers the calls of which it is recorded, or can be estimated, what the agent's own gate does.
type Prompts struct {
	Recorded  int `json:"recorded_calls"`
	Estimated int `json:"estimated_calls"`
	// After is Before, less Cleared and Denied, plus Added.
	Before  int `json:"before"`
	After   int `json:"after"`
	Cleared int `json:"cleared"`
	Denied  int `json:"denied"`
	Added   int `json:"added"`
	// Overruled holds the calls that the user refused and cchost would allow.
	Overruled Group    `json:"refused_but_allowed"`
	Sessions  Sessions `json:"sessions"`
}

func (p *Prompts) add(r Result) {
	if r.recorded() != "" {
		p.Recorded++
	} else {
		p.Estimated++
	}
	before, after := 0, 0
	switch verdict, asked := r.Decision.Verdict, r.Unaided() == policy.Ask; {
	case asked && r.Clears():
		before, p.Cleared = 1, p.Cleared+1
	case asked && verdict == policy.Deny:
		before, p.Denied = 1, p.Denied+1
	case asked:
		before, after = 1, 1
	case verdict == policy.Ask && r.Unaided() == policy.Allow:
		after, p.Added = 1, p.Added+1
	}
	p.Before, p.After = p.Before+before, p.After+after
	s := p.Sessions.of(r)
	s.Calls, s.Before, s.After = s.Calls+1, s.Before+before, s.After+after
	if r.Outcome == history.Refused && r.Clears() {
		p.Overruled.add(r)
	}
}

// A Session counts the prompts of one conversation, its subagents' included. Calls that name none count by their file.
type Session struct {
	ID      string    `json:"id"`
	Project string    `json:"project"`
	Start   time.Time `json:"start,omitzero"`
	Calls   int       `json:"calls"`
	Before  int       `json:"before"`
	After   int       `json:"after"`
}

// Sessions holds them by id. The zero value is ready to use.
type Sessions struct{ byID map[string]*Session }

const maxSessions = 50_000

func (ss *Sessions) of(r Result) *Session {
	if ss.byID == nil {
		ss.byID = map[string]*Session{}
	}
	id := text.Clip(cmp.Or(r.Session, r.File), maxName)
	if ss.byID[id] == nil && len(ss.byID) >= maxSessions {
		id = "(others)"
	}
	if ss.byID[id] == nil {
		id = strings.Clone(id)
		ss.byID[id] = &Session{ID: id, Project: strings.Clone(text.Clip(cmp.Or(r.Project, r.Dir), maxName)), Start: r.Time}
	}
	return ss.byID[id]
}

// Sorted returns the latest session first.
func (ss Sessions) Sorted() []*Session {
	sorted := slices.AppendSeq([]*Session{}, maps.Values(ss.byID))
	slices.SortFunc(sorted, func(a, b *Session) int { return cmp.Or(b.Start.Compare(a.Start), cmp.Compare(a.ID, b.ID)) })
	return sorted
}

// MarshalJSON writes a list.
func (ss Sessions) MarshalJSON() ([]byte, error) { return json.Marshal(ss.Sorted()) }
