package host

import (
	"cchost/host/internal/policy"
	"cchost/pdk"
)

// A Verdict is the answer to a call.
type Verdict string

// The verdicts, from the most lenient.
const (
	Allow Verdict = "allow" // it may run unasked
	Pass  Verdict = "pass"  // no opinion, which is not a permission
	Ask   Verdict = "ask"   // a person must approve
	Deny  Verdict = "deny"  // it must not run
)

// A Mode is a permission mode. One that is not listed counts as [Plan].
type Mode string

// The modes.
const (
	Default           Mode = "default"           // reads are allowed, and in a trusted project edits and tasks
	AcceptEdits       Mode = "acceptEdits"       // edits are allowed in any project
	Plan              Mode = "plan"              // every change is denied
	BypassPermissions Mode = "bypassPermissions" // as Default, for an agent that runs whatever gets a pass
	DontAsk           Mode = "dontAsk"           // what would ask is denied
	Auto              Mode = "auto"              // trust counts for nothing: the agent has its own judge of edits and tasks
)

// A Class is how much an effect matters.
type Class string

// The classes, from the mildest.
const (
	Read        Class = "read"        // reads the project, queries a service, or writes temp files
	WideRead    Class = "wide-read"   // reads outside the project, or fetches a URL
	Edit        Class = "edit"        // changes the project's files
	Task        Class = "task"        // runs the project's own code, or changes its repository recoverably
	Other       Class = "other"       // any other change, and what is not understood
	Danger      Class = "danger"      // reveals a secret, or destroys work
	Failure     Class = "failure"     // could not be checked
	Catastrophe Class = "catastrophe" // wipes a home folder or a disk, or sends a secret away
)

// A Decision is the answer to a call, and how it came about.
type Decision struct {
	Verdict Verdict `json:"verdict"`
	// Class is the worst class of any finding.
	Class Class `json:"class"`
	// Reason is a sentence or two for people and models. Its wording may change.
	Reason string `json:"reason"`
	// Mode is the mode that was applied.
	Mode Mode `json:"mode"`
	// Rule names the user's rule that decided, if one did.
	Rule string `json:"rule,omitempty"`
	// Effect is the id of the finding that decided.
	Effect string `json:"effect,omitempty"`
	// Checker and Digest are the name and digest of the checker that reported it, if one did.
	Checker string `json:"checker,omitempty"`
	Digest  string `json:"digest,omitempty"`
	// Source is the plugin, file and line of the command, if it is allowed only as a trusted plugin's text.
	Source string `json:"source,omitempty"`
	// Metadata is what was known of the tool, or nil.
	Metadata *Metadata `json:"metadata,omitempty"`
	// Parts has all that the call could do.
	Parts []*Part `json:"parts"`
}

// A Part is one program, builtin or redirect of a call.
type Part struct {
	// Text is its source, cut to length and safe to print.
	Text string `json:"text"`
	// Depth is how many commands, such as xargs, wrap it.
	Depth int `json:"depth,omitempty"`
	// Checker and Digest are the name and digest of the program's checker, if it has one.
	Checker string `json:"checker,omitempty"`
	Digest  string `json:"digest,omitempty"`
	// Verdict is the strictest of its findings'.
	Verdict  Verdict    `json:"verdict"`
	Findings []*Finding `json:"effects"`
}

// A Finding is one effect of a part, with its class and verdict.
type Finding struct {
	// ID is what a rule must name to match it, such as "git.push.force".
	ID      string   `json:"id"`
	Kind    pdk.Kind `json:"kind"`
	Class   Class    `json:"class"`
	Verdict Verdict  `json:"verdict"`
	// Phrase completes a sentence whose subject is the part, and Hint suggests a safer way. Their wording may change.
	Phrase string `json:"phrase"`
	Hint   string `json:"hint,omitempty"`
	// Targets names what the effect acts on, other than files.
	Targets []Target `json:"targets,omitempty"`
	// Rule names the user's rule that gave the verdict, if one did.
	Rule string `json:"rule,omitempty"`
}

// A Target is a branch, host, cluster context, cloud profile or database.
type Target struct {
	Kind pdk.TargetKind `json:"kind"`
	Name string         `json:"name"`
	// Unknown says that Name only shows text that is not known until the command runs.
	Unknown bool `json:"unknown,omitempty"`
}

func publicDecision(d *policy.Decision) *Decision {
	public := &Decision{
		Verdict: Verdict(d.Verdict), Class: Class(d.Class), Reason: d.Reason, Mode: Mode(d.Mode),
		Rule: d.Rule, Effect: d.Effect, Checker: d.Checker, Digest: d.Digest, Source: d.Source, Metadata: (*Metadata)(d.Metadata),
	}
	for _, p := range d.Parts {
		part := &Part{Text: p.Text, Depth: p.Depth, Checker: p.Checker, Digest: p.Digest, Verdict: Verdict(p.Verdict)}
		for _, r := range p.Findings {
			f := &Finding{ID: r.ID, Kind: r.Kind, Class: Class(r.Class), Verdict: Verdict(r.Verdict), Phrase: r.Phrase, Hint: r.Hint, Rule: r.Rule}
			for _, target := range r.Targets {
				f.Targets = append(f.Targets, Target{Kind: target.Kind, Name: target.Name, Unknown: target.Unknown})
			}
			part.Findings = append(part.Findings, f)
		}
		public.Parts = append(public.Parts, part)
	}
	return public
}
