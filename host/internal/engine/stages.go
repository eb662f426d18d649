package engine

import (
	"path"
	"strings"

	"cchost/host/internal/blueprint"
	"cchost/host/internal/config"
	"cchost/host/internal/facts"
	"cchost/host/internal/facts/watch"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/finding"
	"cchost/host/internal/policy"
	"cchost/host/internal/rules"
	"cchost/host/internal/sandbox"
	"cchost/host/internal/shell"
	"cchost/host/internal/text"
	"cchost/host/internal/tooluse"
	"cchost/pdk"
)

// A project is what judges the calls of one project: its configuration, made ready for each stage.
type project struct {
	config    *config.Config
	checkers  *sandbox.Set
	zones     *zone.Zones
	checkouts *watch.Checkouts
	rules     *rules.Set
	// plugins is nil if the user trusts none.
	plugins *blueprint.Set
	policy  *policy.Policy
}

func newProject(c *config.Config, site zone.Site, checkers *sandbox.Set, plugins *blueprint.Set) *project {
	layers := make([]policy.Layer, len(c.Layers))
	for i, layer := range c.Layers {
		layers[i] = policy.Layer{Profile: policy.Profile(layer.Profile), Loosens: layer.Loosens, Modes: layer.Modes, PlanAsks: layer.Plan.Ask}
	}
	zones := zone.New(c, site)
	return &project{
		config: c, checkers: checkers, zones: zones, checkouts: watch.NewCheckouts(site.Top(), zones.RealHome),
		rules: rules.NewSet(c.Layers, site, describer{checkers}), plugins: plugins, policy: policy.New(layers, c.Trusted),
	}
}

// A run is one request on its way through the stages.
type run struct {
	*project
	*Request
	// tool has no metadata if none is declared.
	tool    tooluse.Call
	inForce rules.List
	around  facts.Surroundings
}

func (p *project) newRun(r *Request, home string) *run {
	files, inForce := new(r.Files), p.rules.With(r.Rules)
	watched := watch.NewList(inForce.Paths(), p.checkouts)
	return &run{
		project: p, Request: r, inForce: inForce,
		tool:   tooluse.Call{Name: r.Tool, Tool: tooluse.Metadata(p.config.Layers, r.Tool, r.Metadata), Input: r.Input, Dir: r.Dir, Home: home},
		around: facts.Surroundings{Dir: r.Dir, Files: files, Zones: p.zones.Map(files, r.TmpDir, r.AddedDirs), Watched: watched, Index: watched.Index(p.zones)},
	}
}

// decide takes the call through the stages, in their order.
func (r *run) decide(journalDir string) (*policy.Decision, review) {
	if reason := r.leftToAgent(); reason != "" {
		return &policy.Decision{Verdict: policy.Pass, Class: finding.Read, Reason: reason, Mode: r.policy.Mode(r.Mode), Metadata: r.tool.Tool}, review{}
	}

	// The front ends, with the checkers, yield steps. They do so again if a checker
	// was told something that the call itself turns out to change.
	checkers := &Checkers{Set: r.checkers, Answerer: &facts.Answerer{Surroundings: r.around}}
	analysis, problems := r.analyze(checkers)
	survey := facts.NewSurvey(&analysis.Analysis, r.around)
	for checkers.Answerer.Revise(survey) {
		analysis, problems = r.analyze(checkers)
		survey = facts.NewSurvey(&analysis.Analysis, r.around)
	}

	inScripts := r.followScripts(survey)

	// The facts make findings of their effects.
	matcher := r.rules.NewMatcher(r.inForce, r.Tool, survey)
	matcher.Annotate()
	findings := survey.Findings()

	// The rules and provenance say what they know of each finding.
	provenance := r.provenance(analysis, survey, journalDir)
	call := &policy.Call{Tool: r.Tool, Mode: r.Mode, Unconfined: r.Unconfined, Source: provenance.source}
	add := func(subject policy.Subject, findings ...*finding.Finding) {
		matcher.Match(&subject, findings)
		provenance.vouch(&subject)
		withScripts(&subject, inScripts[subject.Step], matcher.Match)
		call.Subjects = append(call.Subjects, subject)
	}
	for _, err := range []error{r.config.Err, r.Err} {
		if err != nil {
			add(policy.Subject{Text: "the configuration", Prose: true}, finding.Failed("cannot be used, so nothing is allowed: "+err.Error()))
		}
	}
	for _, problem := range problems {
		add(policy.Subject{Text: r.Tool}, problem)
	}
	for i, step := range survey.Steps {
		add(policy.Subject{Step: step, Text: survey.Subject(step)}, findings[i]...)
	}
	wholeCommand := policy.Subject{Text: "the command", Prose: true}
	if interference := survey.Interference(); interference != nil {
		add(wholeCommand, interference)
	}
	if survey.Err != nil { // last, since any stage may meet a limit
		add(wholeCommand, finding.Failed("was not checked: "+survey.Err.Error()))
	}

	// The policy decides.
	d := r.policy.Decide(call)
	d.Metadata, d.Credentials = r.tool.Tool, survey.Credentials
	reviewed := provenance.conclude(d)
	if r.around.Session != nil && d.Verdict != policy.Deny {
		reviewed.made = survey.Made()
	}
	return d, reviewed
}

// analyze runs the front ends. problems are about the call as a whole.
func (r *run) analyze(checkers *Checkers) (analysis *shell.Analysis, problems []*finding.Finding) {
	analysis = &shell.Analysis{}
	if r.tool.Tool == nil {
		return analysis, []*finding.Finding{{
			ID: finding.UnknownTool, EffectID: "tool." + r.Tool, Kind: pdk.Unknown, Class: finding.Other, Phrase: "is a tool that cchost has no metadata for",
			Hint: "If it only reads, run: cchost allow --read-only --tool " + text.ShellWord(r.Tool),
		}}
	}
	reading := r.tool.Read()
	if r.tool.Tool.Command != "" {
		setup := shell.Config{
			Dir: path.Clean(r.Dir), Home: r.tool.Home, TmpDir: r.TmpDir, User: r.User, Shell: r.Shell, CDPath: r.CDPath,
			Checkers: checkers, Index: r.around.Index, Files: r.Files,
		}
		if checkers.Scripts != nil {
			setup.Scripts = checkers.Scripts
		}
		analysis = shell.Analyze(reading.Script, setup)
	}
	analysis.Script, analysis.Background = strings.TrimSpace(reading.Script), reading.Background
	if !reading.Idle || len(analysis.Steps) == 0 {
		analysis.Steps = append(analysis.Steps, reading.Step)
	}
	for _, problem := range reading.Problems {
		problems = append(problems, finding.Failed(problem))
	}
	return analysis, problems
}
