// Package policy turns effects into a verdict: it resolves their paths, classes
// them, and applies the user's rules and the mode. The strictest part decides.
package policy

import (
	"cmp"
	"slices"
	"strings"

	"cchost/host/internal/config"
	"cchost/host/internal/disk"
	"cchost/host/internal/shell"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// Checkers is what policy needs to match rules on parsed arguments.
type Checkers interface {
	MainName(command string) string
	Parse(command string, args []string) ([]pdk.Parsed, error)
}

// A Policy is a configuration made ready for use. It is safe for concurrent use.
type Policy struct {
	config   *config.Config
	checkers Checkers
	zones    *zones
	rules    []*Rule
	// profiles all apply, and the strictest verdict counts.
	profiles []string
	modes    map[string]string
	planAsks []string
	readOnly []*Rule
}

// Site is the part of a call's surroundings that a Policy is made for.
type Site struct {
	Home string
	// Project is a resolved path, or "" if there is none.
	Project string
	// Own lists cchost's and the agent's files, wherever they were put.
	Own []string
}

// New prepares a configuration.
func New(c *config.Config, site Site, checkers Checkers) *Policy {
	p := &Policy{config: c, checkers: checkers, zones: newZones(c, site), modes: map[string]string{}}
	onlyTightened := true
	for _, layer := range c.Layers {
		if layer.Profile != "" && layer.Profile != "dev" {
			p.profiles = append(p.profiles, layer.Profile)
			onlyTightened = onlyTightened && !layer.Loosens
		}
		for _, verdict := range []Verdict{Allow, Ask, Deny} {
			for _, rule := range layer.Rules(string(verdict)) {
				if verdict != Allow || layer.Loosens {
					p.rules = append(p.rules, NewRule(rule, verdict, layer.Name, site))
				}
			}
		}
		if !layer.Loosens {
			continue
		}
		for name, mode := range layer.Modes {
			p.modes[name] = cmp.Or(p.modes[name], mode)
		}
		p.planAsks = append(p.planAsks, layer.Plan.Ask...)
		for command, program := range layer.Programs {
			if program.ReadOnly {
				p.readOnly = append(p.readOnly, NewRule(config.Rule{Command: command}, Allow, layer.Name, site))
			}
		}
	}
	if onlyTightened {
		p.profiles = slices.Insert(p.profiles, 0, "dev")
	}
	return p
}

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
	// Metadata is nil for a tool that has none.
	Metadata *config.Tool `json:"metadata,omitempty"`
	Parts    []*Part      `json:"parts"`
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
	// blind says that no rule can vouch for it: it could be anything.
	blind bool
	// quoted says that Phrase is a checker's.
	quoted     bool
	asksInPlan bool
	why        string
}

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

	changes  changes
	flows    map[*shell.Step]*flow
	resolved int
}

// Decide judges a call. analyze interprets shell text with the given index.
func (p *Policy) Decide(call *Call, analyze func(command string, index *disk.Index) *shell.Analysis) *Decision {
	j := &judge{Policy: p, Call: call, mode: call.Mode, rules: slices.Concat(p.rules, call.Rules), flows: map[*shell.Step]*flow{}}
	if !slices.Contains(config.Modes, string(j.mode)) {
		j.mode = Mode(cmp.Or(p.modes[string(j.mode)], string(Plan)))
	}
	j.index = p.zones.index(j.rules)
	d := &Decision{Mode: j.mode, Metadata: p.tool(call.Tool)}
	if call.Metadata != nil {
		declared := *call.Metadata
		declared.Approval = declared.Approval || d.Metadata != nil && (d.Metadata.Approval || d.Metadata.Danger == pdk.High)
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

// Unattended reports whether a profile rules out asking.
func (p *Policy) Unattended() bool { return p.profiles[0] != "dev" || len(p.profiles) > 1 }

const (
	maxText   = 120
	maxPhrase = 600
)

func (j *judge) failure(subject, phrase string) *Part {
	return j.part(subject, nil, []*Finding{{ID: "cchost.failure", Kind: pdk.Unknown, Class: Failure, Phrase: phrase}})
}

// part gives the findings of a step, which may be nil, their verdicts.
func (j *judge) part(subject string, step *shell.Step, findings []*Finding) *Part {
	part := &Part{Text: text.Line(subject, maxText), Verdict: Allow, Findings: findings}
	matches := j.commandMatches(step)
	for _, f := range findings {
		f.Phrase = text.Line(f.Phrase, maxPhrase)
		f.Verdict, f.why = j.verdict(f, j.rulesFor(step, f, matches))
		if f.Verdict.stricter(part.Verdict) {
			part.Verdict = f.Verdict
		}
	}
	if step != nil {
		part.Checker, part.Digest = step.Checker, step.Digest
		for parent := step.Parent; parent != nil; parent = parent.Parent {
			part.Depth++
		}
	}
	return part
}

func (j *judge) stepParts() []*Part {
	j.changes = j.plannedChanges()
	findings := make([][]*Finding, len(j.Steps))
	for i, step := range j.Steps {
		findings[i] = j.findings(step)
	}
	parts := make([]*Part, 0, len(j.Steps)+1)
	for i, step := range j.Steps {
		subject := step.Text
		if step.Parent != nil && step.Args != nil {
			subject = j.Show(strings.Join(step.Args, " "))
		}
		parts = append(parts, j.part(strings.ReplaceAll(j.Show(text.Clip(subject, 2*maxText)), "\n", " "), step, append(findings[i], j.flowFindings(step)...)))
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

// conclude lets the strictest finding decide.
func (j *judge) conclude(d *Decision) {
	d.Verdict, d.Class, d.Reason = Allow, Read, "It only reads."
	var deciding *Finding
	for _, part := range d.Parts {
		for _, f := range part.Findings {
			d.Class = worst(d.Class, f.Class)
			if deciding == nil || f.Verdict.stricter(deciding.Verdict) || f.Verdict == deciding.Verdict &&
				(f.Class.worse(deciding.Class) || f.Class == deciding.Class && (deciding.Kind == pdk.Unknown || d.Checker == "" && f.Class == Read) && f.Kind != pdk.Unknown) {
				deciding = f
				d.Verdict, d.Rule, d.Effect, d.Checker, d.Digest = f.Verdict, f.Rule, f.ID, part.Checker, part.Digest
				if f.Class != Read || f.Verdict != Allow {
					d.Reason = reason(part, f)
				}
			}
		}
	}
	if d.Verdict == Allow && j.Unconfined {
		d.Verdict, d.Reason = Pass, "The call asks to leave the agent's sandbox, which cchost never allows."
		if j.Unattended() {
			d.Verdict = Deny
		}
	}
}

func reason(part *Part, f *Finding) string {
	subject := "`" + part.Text + "`"
	if strings.HasPrefix(part.Text, "the ") && part.Checker == "" {
		subject = "T" + part.Text[1:]
	}
	sentence := subject + " " + f.Phrase
	if f.quoted {
		sentence += " (says " + part.Checker + ")"
	}
	if f.why != "" {
		sentence += "; " + f.why
	} else if f.Rule != "" {
		sentence += "; " + f.Rule + " allows it"
	}
	sentence = strings.TrimSuffix(sentence, ".")
	if !strings.HasSuffix(sentence, "?") {
		sentence += "."
	}
	if f.Hint != "" && f.Verdict != Allow {
		sentence += " " + f.Hint
	}
	return sentence
}

func quote(s string) string { return `"` + text.Line(s, maxText) + `"` }
