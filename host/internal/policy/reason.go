package policy

import (
	"strings"

	"cchost/host/internal/text"
)

// How much of a step's text, and of a phrase, is shown.
const (
	maxText   = 120
	maxPhrase = 600
)

// reason words the ruling that decides.
func reason(part *Part, r *Ruling) string {
	subject := "`" + part.Text + "`"
	if part.prose {
		subject = strings.ToUpper(part.Text[:1]) + part.Text[1:]
	}
	sentence := subject + " " + r.Phrase
	if r.Quoted {
		sentence += " (says " + part.Checker + ")"
	}
	if r.why != "" {
		sentence += "; " + r.why
	} else if r.Rule != "" {
		sentence += "; " + r.Rule + " allows it"
	}
	if r.withheld != "" && r.Verdict != Allow {
		sentence += "; it is reviewed text, but " + r.withheld
	}
	sentence = strings.TrimSuffix(sentence, ".")
	if !strings.HasSuffix(sentence, "?") {
		sentence += "."
	}
	if r.Hint != "" && r.Verdict != Allow {
		sentence += " " + r.Hint
	}
	return sentence
}

func (j *judge) planReason() string {
	given := j.Call.Mode
	if given == j.mode || j.modes[given] != "" {
		return "plan mode is read-only. Put the change in the plan"
	}
	name := text.Quote(string(given))
	return "the mode " + name + " is not known, and so is read-only like plan. Map it in checkers.toml: [modes] " + name + ` = "default"`
}
