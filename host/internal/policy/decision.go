package policy

import (
	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/pdk"
)

// A Call is one use of a tool, with what the agent says of its surroundings.
type Call struct {
	Tool  string
	Input map[string]any
	// Metadata, if set, is the caller's word on the tool. The configuration can only add that it needs approval.
	Metadata *config.Tool
	Mode     Mode
	Dir      string
	TmpDir   string
	// AddedDirs count as the project, and PlanDir holds the agent's plans.
	AddedDirs []string
	PlanDir   string
	// Rules are the user's rules in the agent's own settings.
	Rules []*Rule
	// Err says that those settings could not be read.
	Err error
	// Unconfined says that the call asks to leave the agent's sandbox.
	Unconfined bool
	// Files has what was looked up for this call so far.
	Files disk.Resolver
	// Provenance is nil if the user trusts no plugin.
	Provenance Provenance
}

// A Decision is the answer to a call, and how it came about.
type Decision struct {
	Verdict Verdict `json:"verdict"`
	// Class is the worst class of any finding.
	Class  Class  `json:"class"`
	Reason string `json:"reason"`
	// Mode is the mode that was applied.
	Mode Mode `json:"mode"`
	// Rule, Effect, Checker and Digest tell what decided.
	Rule    string `json:"rule,omitempty"`
	Effect  string `json:"effect,omitempty"`
	Checker string `json:"checker,omitempty"`
	Digest  string `json:"digest,omitempty"`
	// Source is the plugin, file and line of the reviewed text, for a call that is allowed by provenance alone.
	Source string `json:"source,omitempty"`
	// Metadata is nil for a tool that has none.
	Metadata *config.Tool `json:"metadata,omitempty"`
	Parts    []*Part      `json:"parts"`

	review Review
	// judge knows which texts of the call are credentials.
	judge *judge
}

// A Part is one program, builtin or redirect of a call. Its text is safe to print.
type Part struct {
	Text string `json:"text"`
	// Depth is how many commands wrap it.
	Depth    int        `json:"depth,omitempty"`
	Checker  string     `json:"checker,omitempty"`
	Digest   string     `json:"digest,omitempty"`
	Verdict  Verdict    `json:"verdict"`
	Findings []*Finding `json:"effects"`
}

// A Finding is an effect with its class and verdict.
type Finding struct {
	// ID is what a rule must name to match exactly.
	ID      string   `json:"id"`
	Kind    pdk.Kind `json:"kind"`
	Class   Class    `json:"class"`
	Verdict Verdict  `json:"verdict"`
	// Phrase completes a sentence whose subject is the part.
	Phrase string `json:"phrase"`
	Hint   string `json:"hint,omitempty"`
	Rule   string `json:"rule,omitempty"`

	// effectID is the checker's id, where ID is one of policy's own.
	effectID string
	// paths are the places that path rules apply to, and changes says how.
	paths   []string
	changes bool
	// byZone says that the class comes from where a path leads.
	byZone bool
	// byFlow says that it comes from what another step hands to this one.
	byFlow bool
	// blind says that no rule can vouch for it: it could be anything.
	blind bool
	// quoted says that Phrase is a checker's.
	quoted bool
	// why is what, beyond the class, gave the verdict.
	why string
	// withheld is why it is not lifted, although the command is reviewed text.
	withheld string
}
