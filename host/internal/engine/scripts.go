package engine

import (
	"slices"
	"strings"

	"cchost/host/internal/facts"
	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/host/internal/secrets"
	"cchost/host/internal/steps"
	"cchost/host/internal/text"
)

// How much is told of what a step's scripts do.
const (
	maxQuoted         = 100
	maxScriptFindings = 32
)

// followScripts analyses the command again, this time into the files that it runs, and returns what that adds to
// each of its steps. Nothing else is kept of that analysis, so a file's text cannot loosen a verdict.
func (r *run) followScripts(call *facts.Survey) map[*steps.Step][]policy.Matched {
	scripts := call.Scripts()
	if scripts == nil {
		return nil
	}
	added := map[*steps.Step][]policy.Matched{}
	add := func(caller string, found policy.Matched) {
		step := scripts.Caller(caller)
		isAlike := func(old policy.Matched) bool {
			return old.ID == found.ID && old.Class == found.Class && slices.Equal(old.Rules, found.Rules)
		}
		if len(added[step]) < maxScriptFindings || !slices.ContainsFunc(added[step], isAlike) {
			added[step] = append(added[step], found)
		}
	}
	checkers := &Checkers{Set: r.checkers, Answerer: &facts.Answerer{Surroundings: r.around}, Scripts: scripts}
	for more := true; more; more = scripts.Next() {
		analysis, _ := r.analyze(checkers)
		survey := facts.NewSurvey(&analysis.Analysis, r.around)
		if findings := survey.ScriptFindings(); findings != nil {
			matcher, masker := r.rules.NewMatcher(r.inForce, r.Tool, survey), newMasker(findings, scripts)
			for _, f := range findings {
				inner := policy.Subject{Step: f.Step}
				matcher.Match(&inner, []*finding.Finding{f.Finding})
				f.Phrase, f.Hint, f.Quoted = masker.Mask(phraseOf(f, survey, masker)), masker.Mask(f.Hint), false
				add(f.Source.Caller, inner.Findings[0])
			}
		}
		if survey.Err != nil {
			add("", policy.Matched{Finding: finding.Failed("runs scripts that were not checked: " + survey.Err.Error())})
			break
		}
	}
	for _, f := range scripts.Unread {
		add("", policy.Matched{Finding: f})
	}
	return added
}

// newMasker hides the credentials that stand in the scripts.
func newMasker(findings []facts.ScriptFinding, scripts *facts.Scripts) *secrets.Masker {
	masker := new(secrets.Masker)
	for _, f := range findings {
		masker.Add(f.Step.Credentials...)
	}
	for _, script := range scripts.Texts() {
		masker.Learn(script)
	}
	return masker
}

// phraseOf words a finding for the step of the call that leads to it.
func phraseOf(f facts.ScriptFinding, survey *facts.Survey, masker *secrets.Masker) string {
	phrase := f.Phrase
	if f.Quoted {
		phrase += " (says " + f.Step.Checker + ")"
	}
	if f.Source != f.Step.Source { // it is in the code that the step runs
		return "runs " + survey.Place(f.Source) + ", which " + phrase
	}
	command := f.Step.Text
	if f.Step.Args != nil && (f.Step.Parent == nil || f.Step.Parent.Text == command) {
		command = strings.Join(f.Step.Args, " ")
	}
	command = strings.Join(strings.Fields(text.Clip(masker.Mask(survey.Show(command)), maxQuoted)), " ")
	return "runs `" + command + "` in " + survey.Place(f.Source) + ", which " + phrase
}

// withScripts adds to a subject what its scripts do. The rules on its own command count for that too.
func withScripts(subject *policy.Subject, found []policy.Matched, match func(*policy.Subject, []*finding.Finding)) {
	// Reviewed text may well make the script that it runs.
	isReviewed := slices.ContainsFunc(subject.Findings, func(f policy.Matched) bool { return f.Vouched })
	for _, f := range found {
		f.Vouched = isReviewed && f.ID == finding.UnreadScript
		own := policy.Subject{Step: subject.Step}
		match(&own, []*finding.Finding{f.Finding})
		f.Rules = slices.Concat(own.Findings[0].Rules, f.Rules)
		subject.Findings = append(subject.Findings, f)
		subject.InProject, subject.InScratch = subject.InProject || own.InProject, subject.InScratch || own.InScratch
	}
}
