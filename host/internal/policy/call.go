package policy

import (
	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
)

// A Call is all that the earlier stages have found out about one use of a tool.
type Call struct {
	Tool string
	// Mode is as the agent gave it.
	Mode Mode
	// Unconfined says that the call asks to leave the agent's sandbox.
	Unconfined bool
	// Source is the plugin, file and line in which the command stands, if it is reviewed text.
	Source   string
	Subjects []Subject
}

// A Subject is a step with its findings, or else the call as a whole.
type Subject struct {
	// Step is nil for the call as a whole.
	Step *steps.Step
	// Text is how people are shown it. Prose says that this is no command but words, such as "the configuration".
	Text  string
	Prose bool
	// InProject and InScratch say where the step runs. They only matter to allow rules.
	InProject, InScratch bool
	Findings             []Matched
}

// Matched is a finding with what the rules and provenance say of it.
type Matched struct {
	*finding.Finding
	Rules []Match
	// Vouched says that the finding is safe in reviewed text. Otherwise Withheld may say why not.
	Vouched  bool
	Withheld string
}
