package policy

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/journal"
	"cchost/host/internal/shell"
	"cchost/host/internal/steps"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// judge is the state of one decision.
type judge struct {
	*Policy
	*Call
	*shell.Analysis
	mode  Mode
	rules []*Rule
	index *disk.Index
	files disk.Resolver
	roots []root
	// script is the call's shell text.
	script string

	changes  changes
	flows    map[*steps.Step]*flow
	resolved int
	// historyDeadline ends all searches of git's objects, counted from the first.
	historyDeadline time.Time
	// allCheckouts is nil until a rule needs it.
	allCheckouts *[]string

	// origin is nil unless the command is reviewed text, and lifted says that this has allowed something.
	origin   *Origin
	lifted   bool
	review   Review
	journal  *journal.Journal
	steering map[*steps.Step]string
}

// Decide judges a call. analyze interprets shell text with the given index.
func (p *Policy) Decide(call *Call, analyze func(command string, index *disk.Index) *shell.Analysis) *Decision {
	j := &judge{Policy: p, Call: call, mode: call.Mode, files: call.Files, rules: slices.Concat(p.rules, call.Rules)}
	if !slices.Contains(config.Modes, string(j.mode)) {
		j.mode = Mode(cmp.Or(p.modes[string(j.mode)], string(Plan)))
	}
	j.extendRules()
	j.index = p.zones.index(j.rules)
	d := &Decision{Mode: j.mode, Metadata: p.tool(call.Tool)}
	if call.Metadata != nil {
		declared := *call.Metadata
		declared.Approval = declared.Approval || d.Metadata != nil && d.Metadata.NeedsApproval()
		d.Metadata = &declared
	}
	if reason := j.leaves(d.Metadata); reason != "" {
		d.Verdict, d.Class, d.Reason = Pass, Read, reason
		return d
	}
	for _, err := range []error{p.config.Err, call.Err} {
		if err != nil {
			d.Parts = append(d.Parts, j.failure("the configuration", "cannot be used, so nothing is allowed: "+err.Error()))
		}
	}
	d.Parts = append(d.Parts, j.toolParts(d.Metadata, analyze)...)
	j.conclude(d)
	j.credit(d)
	j.noteSensitive(d)
	return d
}

// Failed is the decision for a call that could not be judged at all. The policy may be nil.
func (p *Policy) Failed(mode Mode, err error) *Decision {
	if !slices.Contains(config.Modes, string(mode)) {
		mode = Plan
	}
	d := &Decision{Verdict: byMode(Failure, mode, false), Class: Failure, Mode: mode, Reason: "cchost failed: " + text.Line(err.Error(), maxPhrase)}
	if mode == DontAsk || p == nil || p.Unattended() {
		d.Verdict = Deny
	}
	return d
}

func (j *judge) failure(subject, phrase string) *Part {
	return j.part(subject, nil, []*Finding{{ID: "cchost.failure", Kind: pdk.Unknown, Class: Failure, Phrase: phrase}})
}

// part gives the findings of a step, which may be nil, their verdicts.
func (j *judge) part(subject string, step *steps.Step, findings []*Finding) *Part {
	part := &Part{Text: text.Line(subject, maxText), Verdict: Allow, Findings: findings}
	matches := j.commandMatches(step)
	for _, f := range findings {
		f.Phrase = text.Line(f.Phrase, maxPhrase)
		f.Verdict, f.why = j.verdict(f, j.rulesFor(step, f, matches), j.vouches(step, f))
		if f.Verdict.stricter(part.Verdict) {
			part.Verdict = f.Verdict
		}
	}
	part.Findings = withoutRepeats(findings)
	if step != nil {
		part.Checker, part.Digest = step.Checker, step.Digest
		for parent := step.Parent; parent != nil; parent = parent.Parent {
			part.Depth++
		}
	}
	return part
}

// withoutRepeats drops findings that tell a reader nothing more.
func withoutRepeats(findings []*Finding) []*Finding {
	if len(findings) < 2 {
		return findings
	}
	type gist struct {
		id, phrase, rule string
		class            Class
		verdict          Verdict
	}
	seen := map[gist]bool{}
	doesMore := slices.ContainsFunc(findings, func(f *Finding) bool { return f.Kind != pdk.Compute })
	return slices.DeleteFunc(findings, func(f *Finding) bool {
		g := gist{f.ID, f.Phrase, f.Rule, f.Class, f.Verdict}
		repeated := seen[g]
		seen[g] = true
		return repeated || doesMore && f.Kind == pdk.Compute && f.Class == Read && f.Verdict == Allow
	})
}

func (j *judge) stepParts() []*Part {
	if j.planChanges(); j.Provenance != nil && j.script != "" {
		j.origin = j.Provenance.Origin(j.Analysis)
	}
	findings := make([][]*Finding, len(j.Steps))
	for i, step := range j.Steps {
		findings[i] = j.findings(step)
	}
	parts := make([]*Part, 0, len(j.Steps)+1)
	for i, step := range j.Steps {
		parts = append(parts, j.part(j.subjectOf(step), step, slices.Concat(findings[i], j.flowFindings(step), j.rewriteFindings(step))))
	}
	if name := j.changes.upsets(j.Analysis); name != "" {
		parts = append(parts, j.part("the command", nil, []*Finding{{
			ID: "shell.unknown", Kind: pdk.Unknown, Class: Other, blind: true,
			Phrase: "creates " + j.show(name) + ", which can change what its own wildcards or listings yield",
		}}))
	}
	if err := j.Analysis.Err; err != nil {
		parts = append(parts, j.failure("the command", "was not checked: "+err.Error()))
	}
	return parts
}

// subjectOf returns how people are shown a step, which may be nil.
func (j *judge) subjectOf(step *steps.Step) string {
	if step == nil {
		return "the command"
	}
	subject := step.Text
	if step.Parent != nil && step.Args != nil {
		subject = j.Show(strings.Join(step.Args, " "))
	}
	return strings.ReplaceAll(j.Show(text.Clip(subject, 2*maxText)), "\n", " ")
}
