package policy

import (
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/host/internal/text"
	"cchost/pdk"
)

const (
	maxText   = 120
	maxPhrase = 600
)

// conclude lets the strictest finding decide.
func (j *judge) conclude(d *Decision) {
	d.Verdict, d.Class, d.Reason = Allow, Read, "It only reads."
	var deciding *Finding
	var decidingPart *Part
	for _, part := range d.Parts {
		for _, f := range part.Findings {
			d.Class = worst(d.Class, f.Class)
			if deciding != nil && !f.outranks(deciding, d.Checker != "") {
				continue
			}
			deciding, decidingPart = f, part
			d.Verdict, d.Rule, d.Effect, d.Checker, d.Digest = f.Verdict, f.Rule, f.ID, part.Checker, part.Digest
		}
	}
	if deciding != nil && (deciding.Class != Read || deciding.Verdict != Allow) {
		d.Reason = reason(decidingPart, deciding)
	}
	if d.Verdict == Allow && j.Unconfined {
		d.Verdict, d.Reason = Pass, "The call asks to leave the agent's sandbox, which cchost never allows."
		if j.Unattended() {
			d.Verdict = Deny
		}
	}
}

// outranks reports whether f explains a decision better than an earlier finding.
// Among equals, what is understood beats what is not, and a checker's read beats the shell's.
func (f *Finding) outranks(earlier *Finding, byChecker bool) bool {
	switch {
	case f.Verdict != earlier.Verdict:
		return f.Verdict.stricter(earlier.Verdict)
	case f.Class != earlier.Class:
		return f.Class.worse(earlier.Class)
	}
	return f.Kind != pdk.Unknown && (earlier.Kind == pdk.Unknown || f.Class == Read && !byChecker)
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
	if f.withheld != "" && f.Verdict != Allow {
		sentence += "; it is reviewed text, but " + f.withheld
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

func (j *judge) planReason() string {
	if j.Mode != j.mode && j.modes[string(j.Mode)] == "" {
		return "the mode " + quote(string(j.Mode)) + " is not known, and so is read-only like plan. Map it in checkers.toml: [modes] " +
			quote(string(j.Mode)) + ` = "default"`
	}
	return "plan mode is read-only. Put the change in the plan"
}

// show returns a path as people would write it.
func (j *judge) show(name string) string {
	switch {
	case j.zones.Project != "" && name == j.zones.Project:
		return "the project folder"
	case j.zones.Project != "" && disk.Within(name, j.zones.Project):
		name = name[len(j.zones.Project)+1:]
	case disk.Within(name, j.zones.home) && j.zones.home != "/":
		name = "~" + name[len(j.zones.home):]
	case disk.Within(name, steps.RemoteHome):
		name = "~" + name[len(steps.RemoteHome):]
	}
	return j.Show(name)
}
