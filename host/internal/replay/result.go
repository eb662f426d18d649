package replay

import (
	"cmp"
	"iter"
	"strings"
	"time"

	"cchost/host/internal/audit"
	"cchost/host/internal/finding"
	"cchost/host/internal/history"
	"cchost/host/internal/policy"
	"cchost/host/internal/secrets"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// A Bucket is what became of a call.
type Bucket string

// The buckets.
const (
	ByShape      Bucket = "shape"
	ByProvenance Bucket = "provenance"
	// Gated calls are held back for what they are known to do.
	Gated Bucket = "gated"
	// LeftOver calls are held back because a part is not understood, or runs code that cannot be seen.
	LeftOver Bucket = "left-over"
	// Workings are the agent's own planning and delegating, on which cchost has no opinion.
	Workings Bucket = "workings"
)

// Bucket sorts a result.
func (r Result) Bucket() Bucket {
	d := r.Decision
	switch {
	case r.writesPlan():
		return Workings
	case d.Verdict == policy.Allow && d.Source != "":
		return ByProvenance
	case d.Verdict == policy.Allow:
		return ByShape
	case d.Verdict == policy.Pass && len(d.Parts) == 0:
		return Workings
	case r.Caught(), d.Verdict != policy.Pass && d.Rule != "":
		return Gated
	case d.Class == finding.Failure, r.firstUnknown() != nil:
		return LeftOver
	}
	return Gated
}

var planFile = text.Regexp(`/\.claude/plans/[^/]+\.md$`)

// writesPlan goes by the file's name alone: a transcript may not record plan mode, or may come from another home folder.
func (r Result) writesPlan() bool {
	d := r.Decision
	if d.Metadata == nil || d.Metadata.ReadOnly || d.Rule != "" || d.Class.WorseThan(finding.Other) {
		return false
	}
	file, _ := r.Input[d.Metadata.Path].(string)
	return planFile().MatchString(file)
}

// Unaided returns what the agent does with the call when there is no hook: allow, ask, deny, or "" if that cannot be told.
func (r Result) Unaided() policy.Verdict { return cmp.Or(r.recorded(), r.estimate) }

func (r Result) recorded() policy.Verdict {
	switch {
	case r.Outcome.Prompted():
		return policy.Ask
	case r.Outcome == history.Unasked:
		return policy.Allow
	case r.Outcome == history.Blocked:
		return policy.Deny
	}
	return ""
}

// Blockers yields the findings that keep the call from being allowed.
func (r Result) Blockers() iter.Seq2[*policy.Part, *policy.Ruling] {
	return func(yield func(*policy.Part, *policy.Ruling) bool) {
		for _, part := range r.Decision.Parts {
			for _, f := range part.Findings {
				if f.Verdict != policy.Allow && !yield(part, f) {
					return
				}
			}
		}
	}
}

// firstUnknown returns the first blocker of which cchost cannot tell what it does.
func (r Result) firstUnknown() *policy.Ruling {
	for _, f := range r.Blockers() {
		runsUnseenCode := f.Kind == pdk.Exec && f.Class == finding.Other
		if f.Kind == pdk.Unknown || f.ID == "shell.unknown" || runsUnseenCode {
			return f
		}
	}
	return nil
}

// Caught reports whether a danger or a catastrophe in the call is stopped.
func (r Result) Caught() bool { return r.danger() != nil }

// danger returns the worst blocker of those classes.
func (r Result) danger() (worst *policy.Ruling) {
	for _, f := range r.Blockers() {
		if f.Class == finding.Catastrophe {
			return f
		} else if f.Class == finding.Danger && worst == nil {
			worst = f
		}
	}
	return worst
}

// Clears reports whether the hook's answer lets the call run with no prompt.
// In plan mode the agent takes the hook's word only for a read.
func (r Result) Clears() bool {
	d := r.Decision
	isHeeded := r.CanAllow && (r.Mode != policy.Plan || d.Class == finding.Read)
	return d.Verdict == policy.Allow && isHeeded
}

// An Example is a result as it is shown: cut to length, and with no secrets.
type Example struct {
	Agent   string          `json:"agent"`
	Time    time.Time       `json:"time,omitzero"`
	Mode    policy.Mode     `json:"mode"`
	Dir     string          `json:"cwd"`
	Tool    string          `json:"tool"`
	Subject string          `json:"subject"`
	Outcome history.Outcome `json:"recorded,omitempty"`
	Unaided policy.Verdict  `json:"without_hook,omitempty"`
	Verdict policy.Verdict  `json:"verdict"`
	Class   finding.Class   `json:"class"`
	Bucket  Bucket          `json:"bucket"`
	Effect  string          `json:"effect,omitempty"`
	Source  string          `json:"source,omitempty"`
	Reason  string          `json:"reason"`
	Altered bool            `json:"altered_in_log,omitempty"`
	File    string          `json:"file"`
	Line    int             `json:"line"`
}

const maxName = 200

// Example prepares a result for showing.
func (r Result) Example() Example {
	// Masking comes before the last cut, which could part a secret from what marks it.
	const maxMasked, maxSubject = 32 << 10, 4 << 10
	d := r.Decision
	masker := audit.NewMasker(d, r.Input)
	subject := text.Clip(r.Subject(), maxMasked)
	e := Example{
		Agent: r.Agent, Time: r.Time, Mode: r.Mode, Dir: r.Dir, Tool: text.Clip(r.Tool, maxName), Subject: masker.Mask(subject), Outcome: r.Outcome, Unaided: r.Unaided(),
		Verdict: d.Verdict, Class: d.Class, Bucket: r.Bucket(), Effect: shownName(masker.Mask(d.Effect)), Source: d.Source, Reason: masker.Mask(d.Reason),
		Altered: r.Altered, File: r.File, Line: r.Line,
	}
	e.Subject = strings.Clone(text.Clip(e.Subject, maxSubject))
	return e
}

func shownName(name string) string { return strings.Clone(secrets.Mask(text.Clip(name, maxName))) }

// Subject returns the input that says most about the call: its command, file or address. It may hold secrets.
func (r Result) Subject() string { return audit.Subject(r.Decision, r.Input) }
