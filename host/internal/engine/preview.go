package engine

import (
	"cchost/host/internal/blueprint"
	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/host/internal/shell"
)

// An Outcome is what becomes of a plugin's block once the plugin is trusted.
type Outcome string

// The outcomes.
const (
	ByProvenance Outcome = "provenance"
	ByShape      Outcome = "shape"
	ByBoth       Outcome = "both"
	Gated        Outcome = "gated"
	LeftOver     Outcome = "left-over"
)

// A BlockReport is the outcome for one block, and the reason if it is not cleared.
type BlockReport struct {
	blueprint.Block
	Outcome Outcome
	Reason  string
	// Vouched says that the block, or some statements of it, can run by provenance where shape would not let them.
	Vouched bool
}

// Preview judges each block of a plugin as if it were trusted: in default mode, and in an empty project that is not.
func (e *Engine) Preview(t blueprint.Trust, p *blueprint.Plugin) (reports []BlockReport) {
	plugins, project := blueprint.Preview(t, p), e.Project(e.Home+"/cchost-preview", "/")
	for _, block := range p.Blocks() {
		r := &Request{Session: "00000000-0000-4000-8000-000000000000", Project: project, ConfigHome: project + "-config", Shell: "/bin/bash", previewed: plugins}
		command := t.AsSeen(block, r.Session, project)
		r.Call = Call{
			Tool: "Bash", Input: map[string]any{"command": command}, Mode: policy.Default, Dir: project,
		}
		d := e.Decide(r)
		report := BlockReport{Block: block, Vouched: r.review.source != "" && d.Class != finding.Read}
		report.Outcome, report.Reason = outcomeOf(block, command, d, r.review)
		reports = append(reports, report)
	}
	return reports
}

func outcomeOf(block blueprint.Block, command string, d *policy.Decision, review review) (_ Outcome, reason string) {
	switch byShape := d.Verdict == policy.Allow && d.Source == ""; {
	case byShape && (review.source == "" || block.TakesArguments()):
		return ByShape, ""
	case byShape:
		return ByBoth, ""
	case block.Marked:
		return Gated, "its author has marked it " + blueprint.Marker
	case d.Verdict != policy.Allow && review.withheld != "" && d.Class != finding.Failure:
		return Gated, review.withheld
	case block.TakesArguments():
		return LeftOver, "the agent fills in $ARGUMENTS, which is an adjustment"
	case d.Verdict == policy.Allow:
		return ByProvenance, ""
	}
	if _, err := shell.OutlineOf(command); err != nil {
		return LeftOver, "it does not parse as shell: " + err.Error()
	}
	return LeftOver, d.Reason
}
