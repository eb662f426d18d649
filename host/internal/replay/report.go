package replay

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/finding"
	"cchost/host/internal/history"
	"cchost/host/internal/policy"
)

// A Report sums up results. The zero value is ready to use, and its size is bounded.
type Report struct {
	Calls int `json:"calls"`
	// From and To span the calls that have a time.
	From   time.Time      `json:"from,omitzero"`
	To     time.Time      `json:"to,omitzero"`
	Agents map[string]int `json:"agents"`

	// Every call is in one of these four.
	Cleared  Cleared `json:"cleared"`
	Gated    int     `json:"gated"`
	LeftOver int     `json:"left_over"`
	Workings int     `json:"workings"`

	Verdicts map[policy.Verdict]int `json:"verdicts"`
	// Prompts is nil if it cannot be told of any call whether it raised one.
	Prompts *Prompts `json:"prompts"`
	Dangers Dangers  `json:"dangers"`

	GatedBy    Groups `json:"gated_by"`
	LeftOverBy Groups `json:"left_over_by"`
	// InMissingFolders counts the calls whose folder is gone, so that they were judged without its files.
	InMissingFolders int `json:"in_missing_folders"`
	// Altered counts the calls that the audit log has masked or cut.
	Altered int `json:"altered_in_log"`

	lastDir     string
	lastMissing bool
}

// Cleared counts the calls that are allowed.
type Cleared struct {
	Shape      int `json:"shape"`
	Provenance int `json:"provenance"`
	// Unheeded is how many of them are of an agent in which a hook's allow saves no prompt.
	Unheeded int `json:"unheeded"`
	// Anyway is how many of the rest the agent runs unasked by itself.
	Anyway int `json:"unasked_anyway"`
}

// Dangers are the calls in which a danger or a catastrophe is stopped.
type Dangers struct {
	Caught int `json:"caught"`
	// RanUnasked is how many of them are recorded as having run with no prompt.
	RanUnasked int    `json:"ran_unasked"`
	By         Groups `json:"by_effect"`
}

// Add counts one result.
func (p *Report) Add(r Result) {
	if p.Calls++; p.Agents == nil {
		p.Agents, p.Verdicts = map[string]int{}, map[policy.Verdict]int{}
	}
	p.Agents[r.Agent]++
	p.Verdicts[r.Decision.Verdict]++
	if p.addPlace(r); r.Altered {
		p.Altered++
	}
	bucket := r.Bucket()
	switch bucket {
	case Workings:
		p.Workings++
		return
	case ByShape:
		p.Cleared.Shape++
	case ByProvenance:
		p.Cleared.Provenance++
	case Gated:
		p.Gated++
		p.GatedBy.Add(gateOf(r), r)
	case LeftOver:
		p.LeftOver++
		p.LeftOverBy.Add(gapOf(r), r)
	}
	if r.Decision.Verdict == policy.Allow && !r.CanAllow {
		p.Cleared.Unheeded++
	} else if r.Decision.Verdict == policy.Allow && r.Unaided() == policy.Allow {
		p.Cleared.Anyway++
	}
	if f := r.danger(); f != nil {
		p.Dangers.Caught++
		p.Dangers.By.Add(f.ID, r)
		if r.Outcome == history.Unasked || r.Outcome == history.HookAllowed {
			p.Dangers.RanUnasked++
		}
	}
	if r.Unaided() != "" {
		if p.Prompts == nil {
			p.Prompts = &Prompts{}
		}
		p.Prompts.add(r)
	}
}

func (p *Report) addPlace(r Result) {
	if !r.Time.IsZero() && (p.From.IsZero() || r.Time.Before(p.From)) {
		p.From = r.Time
	}
	if r.Time.After(p.To) {
		p.To = r.Time
	}
	if r.Dir != p.lastDir {
		p.lastDir, p.lastMissing = r.Dir, !disk.StampOf(r.Dir).Exists()
	}
	if p.lastMissing {
		p.InMissingFolders++
	}
}

// gateOf names why a call that is understood is held back.
func gateOf(r Result) string {
	switch d := r.Decision; {
	case r.Caught():
		return "dangers"
	case d.Verdict != policy.Pass && d.Rule != "":
		return "your ask and deny rules"
	case d.Verdict != policy.Pass && d.Mode == policy.Plan:
		return "changes in plan mode"
	case d.Verdict != policy.Pass:
		return "the profile"
	}
	// The decision's own class may be that of a part which is allowed.
	blocking := map[finding.Class]bool{}
	for _, f := range r.Blockers() {
		blocking[f.Class] = true
	}
	switch {
	case blocking[finding.Other]:
		return "other changes"
	case blocking[finding.Task]:
		return "builds, tests and commits"
	case blocking[finding.Edit]:
		return "edits in the project"
	case blocking[finding.WideRead]:
		return "reads beyond the project"
	}
	return "leaving the sandbox"
}

// gapOf names the first thing that is not understood.
func gapOf(r Result) string {
	switch f := r.firstUnknown(); {
	case f == nil:
		return "cchost.failure"
	case r.Decision.Metadata == nil:
		return r.Tool
	default:
		return f.ID
	}
}

// A Group counts calls that have something in common, and keeps the first few that differ.
type Group struct {
	Name     string    `json:"name,omitempty"`
	Calls    int       `json:"calls"`
	Examples []Example `json:"examples,omitempty"`
}

const (
	maxExamples = 3
	// exampleTries bounds the work on a group whose calls are all alike.
	exampleTries = 50
	maxGroups    = 1000
)

func (g *Group) add(r Result) {
	if g.Calls++; len(g.Examples) == maxExamples || g.Calls > exampleTries {
		return
	}
	if e := r.Example(); !slices.ContainsFunc(g.Examples, func(other Example) bool { return other.Subject == e.Subject }) {
		g.Examples = append(g.Examples, e)
	}
}

// Groups sorts calls by name. The zero value is ready to use.
type Groups struct{ byName map[string]*Group }

// Add counts a result under a name.
func (gs *Groups) Add(name string, r Result) {
	if gs.byName == nil {
		gs.byName = map[string]*Group{}
	}
	if name = shownName(name); gs.byName[name] == nil && len(gs.byName) >= maxGroups {
		name = "(others)"
	}
	if gs.byName[name] == nil {
		gs.byName[name] = &Group{Name: name}
	}
	gs.byName[name].add(r)
}

// Sorted returns the largest group first.
func (gs Groups) Sorted() []*Group {
	sorted := slices.AppendSeq([]*Group{}, maps.Values(gs.byName))
	slices.SortFunc(sorted, func(a, b *Group) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Name, b.Name)) })
	return sorted
}

// MarshalJSON writes a list.
func (gs Groups) MarshalJSON() ([]byte, error) { return json.Marshal(gs.Sorted()) }
