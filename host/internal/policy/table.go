package policy

import (
	"cmp"
	"slices"

	"cchost/host/internal/finding"
)

// A Verdict is the answer to a call.
type Verdict string

// The verdicts.
const (
	Allow Verdict = "allow"
	// Pass is no opinion: the agent's own gate decides.
	Pass Verdict = "pass"
	Ask  Verdict = "ask"
	Deny Verdict = "deny"
)

// verdicts lists them from the most lenient.
var verdicts = []Verdict{Allow, Pass, Ask, Deny}

func (v Verdict) stricterThan(other Verdict) bool {
	return slices.Index(verdicts, v) > slices.Index(verdicts, other)
}

// A Mode is an agent's permission mode. One that is not listed counts as Plan.
type Mode string

// The modes.
const (
	Default           Mode = "default"
	AcceptEdits       Mode = "acceptEdits"
	Plan              Mode = "plan"
	BypassPermissions Mode = "bypassPermissions"
	DontAsk           Mode = "dontAsk"
	Auto              Mode = "auto"
)

// Modes lists them.
var Modes = []Mode{Default, AcceptEdits, Plan, BypassPermissions, DontAsk, Auto}

// A Profile says who is there to answer a prompt.
type Profile string

// The profiles. Only Dev has a person to ask.
const (
	Dev  Profile = "dev"
	CI   Profile = "ci"
	Prod Profile = "prod"
)

// A row is what becomes of one class, where no rule or provenance says otherwise.
type row struct {
	// These hold under the Dev profile. In auto mode trust counts for nothing, as the agent's classifier has the last word.
	untrusted, trusted, acceptEdits, plan Verdict
	// ci is for the CI profile outside plan mode. Prod, and CI in plan mode, allow only what plan does.
	ci Verdict
}

var table = map[finding.Class]row{
	finding.Read:        {untrusted: Allow, trusted: Allow, acceptEdits: Allow, plan: Allow, ci: Allow},
	finding.WideRead:    {untrusted: Pass, trusted: Pass, acceptEdits: Pass, plan: Pass, ci: Deny},
	finding.Edit:        {untrusted: Pass, trusted: Allow, acceptEdits: Allow, plan: Deny, ci: Allow},
	finding.Task:        {untrusted: Pass, trusted: Allow, acceptEdits: Pass, plan: Deny, ci: Allow},
	finding.Other:       {untrusted: Pass, trusted: Pass, acceptEdits: Pass, plan: Deny, ci: Deny},
	finding.Danger:      {untrusted: Ask, trusted: Ask, acceptEdits: Ask, plan: Deny, ci: Deny},
	finding.Failure:     {untrusted: Ask, trusted: Ask, acceptEdits: Ask, plan: Deny, ci: Deny},
	finding.Catastrophe: {untrusted: Deny, trusted: Deny, acceptEdits: Deny, plan: Deny, ci: Deny},
}

// byMode returns the verdict of a class under the Dev profile. A class that has no row counts as a failure.
func byMode(class finding.Class, mode Mode, trusted bool) Verdict {
	verdicts := cmp.Or(table[class], table[finding.Failure])
	switch {
	case mode == Plan:
		return verdicts.plan
	case trusted && mode != Auto:
		return verdicts.trusted
	case mode == AcceptEdits:
		return verdicts.acceptEdits
	}
	return verdicts.untrusted
}

// byProfile returns the verdict of a class under a profile that has nobody to ask.
func byProfile(class finding.Class, mode Mode, profile Profile) Verdict {
	runsInCI := profile == CI && mode != Plan && table[class].ci == Allow
	if runsInCI || table[class].plan == Allow {
		return Allow
	}
	return Deny
}
