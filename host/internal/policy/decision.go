package policy

import (
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
)

// A Decision is the answer to a call, and how it came about.
type Decision struct {
	Verdict Verdict `json:"verdict"`
	// Class is the worst class of any finding.
	Class  finding.Class `json:"class"`
	Reason string        `json:"reason"`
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
	Metadata *steps.Tool `json:"metadata,omitempty"`
	Parts    []*Part     `json:"parts"`

	// Credentials, unless it is nil, returns the texts of the call that must not be shown or kept.
	// It is a function because the log is written after the reply.
	Credentials func() []string `json:"-"`
}

// A Part is one program, builtin or redirect of a call. Its text is safe to print.
type Part struct {
	Text string `json:"text"`
	// Depth is how many commands wrap it.
	Depth    int       `json:"depth,omitempty"`
	Checker  string    `json:"checker,omitempty"`
	Digest   string    `json:"digest,omitempty"`
	Verdict  Verdict   `json:"verdict"`
	Findings []*Ruling `json:"effects"`

	prose bool
}

// A Ruling is a finding with its verdict.
type Ruling struct {
	finding.Finding
	Verdict Verdict `json:"verdict"`
	// Rule names the rule that gave the verdict, if one did.
	Rule string `json:"rule,omitempty"`

	// why is what, beyond the class, gave the verdict.
	why string
	// withheld is why it is not lifted, although the command is reviewed text.
	withheld string
	// byProvenance says that only its being reviewed text allows it.
	byProvenance bool
}
