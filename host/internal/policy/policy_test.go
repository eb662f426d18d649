package policy

import (
	"errors"
	"strings"
	"testing"

	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// callOf is a call of one known program in the project, with one finding.
func callOf(mode Mode, class finding.Class, rules ...Match) *Call {
	f := &finding.Finding{ID: "acme.run", Kind: pdk.Service, Class: class, Phrase: "does something"}
	step := &steps.Step{Text: "acme run", Args: []string{"acme", "run"}, Checker: "acme"}
	return &Call{Tool: "Bash", Mode: mode, Subjects: []Subject{{Step: step, Text: step.Text, InProject: true, Findings: []Matched{{Finding: f, Rules: rules}}}}}
}

func match(verdict Verdict, scope Scope, fit Fit) Match {
	return Match{&Rule{Verdict: verdict, Scope: scope, Text: "acme.run", Source: "f"}, fit}
}

func agents(m Match) Match {
	m.Agent = true
	return m
}

func profile(p Profile) []Layer { return []Layer{{Profile: p, Loosens: true}} }

// rowOf returns the verdict of each class, from the mildest.
func rowOf(p *Policy, mode Mode, rules ...Match) string {
	var row []string
	for _, class := range finding.Classes {
		row = append(row, string(p.Decide(callOf(mode, class, rules...)).Verdict))
	}
	return strings.Join(row, " ")
}

func TestEveryClassHasARow(t *testing.T) {
	for _, class := range finding.Classes {
		if r := table[class]; r.untrusted == "" || r.trusted == "" || r.acceptEdits == "" || r.plan == "" || r.ci == "" {
			t.Errorf("the table lacks a verdict for %s", class)
		}
	}
	if d := New(nil, true).Decide(callOf(Default, "new")); d.Verdict != Ask {
		t.Errorf("a class without a row gets %s", d.Verdict)
	}
}

func TestClassesAndModes(t *testing.T) {
	allow, ask, deny := match(Allow, OnEffect, LooseFit), match(Ask, OnEffect, LooseFit), match(Deny, OnEffect, LooseFit)
	for name, c := range map[string]struct {
		layers  []Layer
		trusted bool
		mode    Mode
		rules   []Match
		// read, wide-read, edit, task, other, danger, failure, catastrophe
		want string
	}{
		"default":             {mode: Default, want: "allow pass pass pass pass ask ask deny"},
		"default, trusted":    {mode: Default, trusted: true, want: "allow pass allow allow pass ask ask deny"},
		"acceptEdits":         {mode: AcceptEdits, want: "allow pass allow pass pass ask ask deny"},
		"bypass":              {mode: BypassPermissions, want: "allow pass pass pass pass ask ask deny"},
		"auto ignores trust":  {mode: Auto, trusted: true, want: "allow pass pass pass pass ask ask deny"},
		"dontAsk":             {mode: DontAsk, trusted: true, want: "allow pass allow allow pass deny deny deny"},
		"plan":                {mode: Plan, trusted: true, want: "allow pass deny deny deny deny deny deny"},
		"an unknown mode":     {mode: "yolo", trusted: true, want: "allow pass deny deny deny deny deny deny"},
		"a mapped mode":       {mode: "yolo", layers: []Layer{{Loosens: true, Modes: map[string]string{"yolo": "default"}}}, want: "allow pass pass pass pass ask ask deny"},
		"an untrusted map":    {mode: "yolo", layers: []Layer{{Modes: map[string]string{"yolo": "default"}}}, want: "allow pass deny deny deny deny deny deny"},
		"plan asks for tasks": {mode: Plan, layers: []Layer{{Loosens: true, PlanAsks: []string{"task"}}}, want: "allow pass deny ask deny deny deny deny"},
		"ci":                  {mode: Default, layers: profile(CI), want: "allow deny allow allow deny deny deny deny"},
		"ci in plan mode":     {mode: Plan, layers: profile(CI), want: "allow deny deny deny deny deny deny deny"},
		"ci only tightens":    {mode: Default, layers: []Layer{{Profile: CI}}, want: "allow deny pass pass deny deny deny deny"},
		"prod":                {mode: Default, layers: profile(Prod), trusted: true, want: "allow deny deny deny deny deny deny deny"},

		"allow":               {mode: Default, rules: []Match{allow}, want: "allow allow allow allow allow ask ask deny"},
		"allow, by exact id":  {mode: Default, rules: []Match{match(Allow, OnEffect, ExactFit)}, want: "allow allow allow allow allow allow ask deny"},
		"allow, if it fits":   {mode: Default, rules: []Match{match(Allow, OnCommand, PossibleFit)}, want: "allow pass pass pass pass ask ask deny"},
		"allow in plan mode":  {mode: Plan, rules: []Match{allow}, want: "allow allow deny deny deny deny deny deny"},
		"allow in ci":         {mode: Default, layers: profile(CI), rules: []Match{allow}, want: "allow allow allow allow allow deny deny deny"},
		"allow in prod":       {mode: Default, layers: profile(Prod), rules: []Match{allow}, want: "allow allow deny deny deny deny deny deny"},
		"ask beats allow":     {mode: Default, rules: []Match{allow, ask}, want: "ask ask ask ask ask ask ask deny"},
		"ask in plan mode":    {mode: Plan, rules: []Match{ask}, want: "ask ask deny deny deny deny deny deny"},
		"ask, with nobody":    {mode: DontAsk, rules: []Match{ask}, want: "deny deny deny deny deny deny deny deny"},
		"deny beats the rest": {mode: Default, rules: []Match{deny, ask, allow}, want: "deny deny deny deny deny deny deny deny"},
		"deny, if it fits":    {mode: Default, rules: []Match{match(Deny, OnCommand, PossibleFit)}, want: "ask ask ask ask ask ask ask deny"},

		"the agent's allow":         {mode: Default, rules: []Match{agents(match(Allow, OnCommand, ExactFit))}, want: "allow allow allow allow allow ask ask deny"},
		"the agent's allow in auto": {mode: Auto, rules: []Match{agents(match(Allow, OnCommand, ExactFit))}, want: "allow pass pass pass pass ask ask deny"},
		"the agent's allow in ci":   {mode: Default, layers: profile(CI), rules: []Match{agents(match(Allow, OnCommand, ExactFit))}, want: "allow deny allow allow deny deny deny deny"},
		"the agent's path":          {mode: Default, rules: []Match{agents(match(Allow, OnPath, ExactFit))}, want: "allow allow allow pass pass ask ask deny"},
	} {
		if got := rowOf(New(c.layers, c.trusted), c.mode, c.rules...); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

// Each change turns a call that the rule lifts into one that it does not.
func TestWhatAnAllowRuleDoesNotLift(t *testing.T) {
	type subject struct {
		*Subject
		*finding.Finding
	}
	variable := []pdk.Variable{{Name: "A", Value: "b"}}
	onFile := func(s subject) { s.Kind, s.ByZone = pdk.Delete, true }
	for name, c := range map[string]struct {
		rule           Match
		class          finding.Class
		before, change func(subject)
	}{
		"what could be anything":    {match(Allow, OnEffect, ExactFit), finding.Other, nil, func(s subject) { s.Blind = true }},
		"what is not understood":    {match(Allow, OnEffect, LooseFit), finding.Other, nil, func(s subject) { s.Kind = pdk.Unknown }},
		"code under a verb's id":    {match(Allow, OnEffect, LooseFit), finding.Other, nil, func(s subject) { s.Kind = pdk.Exec }},
		"code in another spelling":  {match(Allow, OnCommand, LooseFit), finding.Other, nil, func(s subject) { s.Kind = pdk.Exec }},
		"a task in scratch":         {match(Allow, OnCommand, ExactFit), finding.Task, nil, func(s subject) { s.Kind, s.InScratch = pdk.Task, true }},
		"a command with variables":  {match(Allow, OnCommand, ExactFit), finding.Other, nil, func(s subject) { s.Step.Env = variable }},
		"a danger that is fed":      {match(Allow, OnCommand, ExactFit), finding.Danger, nil, func(s subject) { s.Step.Input = []string{"x"} }},
		"a danger from other steps": {match(Allow, OnCommand, ExactFit), finding.Danger, nil, func(s subject) { s.ByFlow = true }},
		"a danger to other files":   {match(Allow, OnCommand, ExactFit), finding.Danger, onFile, func(s subject) { s.InProject = false }},
		"a whole folder":            {match(Allow, OnPath, ExactFit), finding.Danger, onFile, func(s subject) { s.ID = finding.TreeDelete }},
		"running a file":            {match(Allow, OnPath, ExactFit), finding.Other, onFile, func(s subject) { s.Kind = pdk.Exec }},
		"the agent's, elsewhere":    {agents(match(Allow, OnCommand, LiteralFit)), finding.Other, nil, func(s subject) { s.InProject = false }},
		"a tool's command": {
			match(Allow, OnTool, ExactFit), finding.Other,
			func(s subject) { s.Step.Args, s.Step.Text = nil, "Bash" }, func(s subject) { s.Step.Args = []string{"Bash"} },
		},
	} {
		call := callOf(Default, c.class, c.rule)
		s := subject{&call.Subjects[0], call.Subjects[0].Findings[0].Finding}
		if c.before != nil {
			c.before(s)
		}
		before := New(nil, false).Decide(call).Verdict
		c.change(s)
		if after := New(nil, false).Decide(call).Verdict; before != Allow || after == Allow {
			t.Errorf("%s: got %s, and then %s", name, before, after)
		}
	}
}

func TestProvenance(t *testing.T) {
	for name, c := range map[string]struct {
		layers []Layer
		mode   Mode
		rules  []Match
		want   Verdict
	}{
		"lifts":            {mode: Default, want: Allow},
		"not in plan mode": {mode: Plan, want: Deny},
		"not unattended":   {mode: Default, layers: profile(CI), want: Deny},
		"not over a rule":  {mode: Default, rules: []Match{match(Ask, OnEffect, LooseFit)}, want: Ask},
	} {
		call := callOf(c.mode, finding.Other, c.rules...)
		call.Source, call.Subjects[0].Findings[0].Vouched = "plugin a.md:1", true
		if d := New(c.layers, false).Decide(call); d.Verdict != c.want || (d.Source != "") != (c.want == Allow) {
			t.Errorf("%s: got %s, from %q", name, d.Verdict, d.Source)
		}
	}
}

func TestStrictestFindingDecides(t *testing.T) {
	call := callOf(Default, finding.Danger, match(Allow, OnEffect, ExactFit))
	other := callOf(Default, finding.Edit).Subjects[0]
	other.Findings[0].ID = "acme.edit"
	call.Subjects = append(call.Subjects, other, callOf(Default, finding.Read).Subjects[0])
	d := New(nil, false).Decide(call)
	if d.Verdict != Pass || d.Class != finding.Danger || d.Effect != "acme.edit" || d.Reason != "`acme run` does something." {
		t.Errorf("got %+v", d)
	}
}

func TestLeavingTheSandboxIsNeverAllowed(t *testing.T) {
	call := callOf(Default, finding.Read)
	call.Unconfined = true
	if dev, ci := New(nil, true).Decide(call), New(profile(CI), true).Decide(call); dev.Verdict != Pass || ci.Verdict != Deny {
		t.Errorf("got %s, and in ci %s", dev.Verdict, ci.Verdict)
	}
}

func TestFailedNeverAllows(t *testing.T) {
	for _, c := range []struct {
		policy *Policy
		mode   Mode
		want   Verdict
	}{
		{New(nil, true), BypassPermissions, Ask},
		{New(nil, true), DontAsk, Deny},
		{New(nil, true), "yolo", Deny},
		{New(profile(CI), true), Default, Deny},
		{nil, Default, Deny},
	} {
		if d := c.policy.Failed(c.mode, errors.New("broken")); d.Verdict != c.want || d.Class != finding.Failure {
			t.Errorf("%s: got %+v", c.mode, d)
		}
	}
}
