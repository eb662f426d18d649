package engine

import (
	"cmp"

	"cchost/host/internal/blueprint"
	"cchost/host/internal/blueprint/filter"
	"cchost/host/internal/facts"
	"cchost/host/internal/facts/journal"
	"cchost/host/internal/facts/loss"
	"cchost/host/internal/policy"
	"cchost/host/internal/shell"
	"cchost/host/internal/text"
)

// maxSource is how much of a plugin's own naming reaches people and models.
const maxSource = 300

// A review is what is kept of a call besides its decision.
type review struct {
	// source names the plugin, file and line. It is "" for text that is not reviewed.
	source string
	// withheld says why reviewed text keeps its prompt.
	withheld string
	// writes is for the journal, if the call may change any file and is not refused.
	writes *journal.Call
	// made is for the session, likewise.
	made *loss.Call
}

// provenance is that stage of one run.
type provenance struct {
	review
	// filter is nil if the user trusts no plugin.
	filter *filter.Filter
}

// provenance looks for the command in the trusted plugins. Without a journalDir, scratch files are taken for reviewed ones.
func (r *run) provenance(analysis *shell.Analysis, survey *facts.Survey, journalDir string) *provenance {
	p, plugins := &provenance{}, cmp.Or(r.previewed, r.plugins)
	if plugins == nil {
		return p
	}
	var origin *blueprint.Match
	if analysis.Script != "" {
		outline, _ := analysis.Outline() // without statements nothing matches
		origin = plugins.Match(outline, r.Session, r.Project)
	}
	if origin != nil {
		p.source = text.Line(origin.Source, maxSource)
	}
	p.filter = filter.New(survey, origin, r.Session, describer{r.checkers}, func() *journal.Journal {
		if journalDir == "" {
			return nil
		}
		return journal.Read(journalDir)
	})
	return p
}

func (p *provenance) vouch(subject *policy.Subject) {
	if p.filter == nil {
		return
	}
	for i := range subject.Findings {
		f := &subject.Findings[i]
		f.Vouched, f.Withheld = p.filter.Vouches(subject.Step, f.Finding)
		if p.withheld == "" && f.Withheld != "" {
			p.withheld = text.Line("`"+subject.Text+"` "+f.Phrase+"; "+f.Withheld, 4*maxSource)
		}
	}
}

func (p *provenance) conclude(d *policy.Decision) review {
	if p.filter != nil && d.Verdict != policy.Deny {
		p.writes = p.filter.ScratchWrites()
	}
	return p.review
}
