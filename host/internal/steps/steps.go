// Package steps holds what a front end makes of a call: each thing that may happen, and what is known of the text that is not.
package steps

import (
	"path"
	"slices"
	"strings"

	"cchost/host/internal/text"
	"cchost/pdk"
)

// RemoteHome stands for the home folder on another machine.
const RemoteHome = "/home/~"

// FileID is the id of running a file by its path.
const FileID = "shell.file"

// A Step is one thing that may happen: a program, a builtin, a redirect, or
// something that is not understood. Its strings may contain holes.
type Step struct {
	// Text is the source of the step, or of the outermost command that starts it.
	Text string
	// Args is nil for what is not a command.
	Args []string
	Env  []pdk.Variable
	// Dir is where the relative paths of Effects start.
	Dir     string
	Remote  bool
	Builtin bool
	// Parent is the step that runs this one, such as xargs.
	Parent *Step
	// Source is set if the step stands in a script, and not in the call. Substituted says that it is within $(...).
	Source      *Source
	Substituted bool
	// Prints says that it shows its arguments, and that nothing captures them.
	Prints bool

	Checker, Digest string
	Effects         []pdk.Effect
	// Obeys says that files around the program, or given to it, may steer it.
	Obeys bool
	// HasInlineCode says that the program runs code from its arguments or its input, whose effects are among the step's.
	HasInlineCode bool
	// DeclaredReadOnly says that the user vouches that the program's own code only reads.
	DeclaredReadOnly bool
	// Readings are the ways in which the program's spec reads Args. They are filled in only where a rule needs them.
	Readings []pdk.Parsed
	// Credentials and Equivalents are as in [pdk.Reply].
	Credentials []string
	Equivalents [][]string
	// Facts are the answers that its checker was given.
	Facts []Fact
	// Err is the checker's failure.
	Err      error
	ForkBomb bool
	// OnFailure holds the further steps that follow if this one fails, and prints nothing where a folder is expected.
	OnFailure []*Step

	// Shown holds the values that the step could disclose, Input what it could
	// read, and Sources other steps whose output passes through it.
	Shown, Input []string
	Sources      []*Step
	// Alongside holds, for a step that empties a file, the steps that start only then or at the same time.
	Alongside []*Step
	// Contents, if set, has each text that the step may put into the files that it writes. Appends says that the old text stays.
	Contents []string
	Appends  bool
	// Written holds lines that a tool other than the shell puts into its files.
	Written []string
}

// IsFed reports whether the command itself gives the step its input.
func (s *Step) IsFed() bool {
	return slices.ContainsFunc(s.Input, func(text string) bool { return text != pdk.Any })
}

// Does reports whether the step has an effect of one of the kinds, whatever the disk holds.
func (s *Step) Does(kinds ...pdk.Kind) bool {
	return slices.ContainsFunc(s.Effects, func(e pdk.Effect) bool { return e.When == nil && slices.Contains(kinds, e.Kind) })
}

// MayDo is Does for effects that depend on the disk too.
func (s *Step) MayDo(kind pdk.Kind) bool {
	return slices.ContainsFunc(s.Effects, func(e pdk.Effect) bool { return e.Kind == kind })
}

// RunsCode reports whether an effect runs code, whatever the disk holds.
func RunsCode(e *pdk.Effect) bool { return e.Kind == pdk.Exec && e.When == nil }

// Code returns the text or the paths of the code that an effect of the step runs.
func (s *Step) Code(e *pdk.Effect) []string {
	if len(e.Data)+len(e.Paths) == 0 {
		return s.Input
	}
	return slices.Concat(e.Data, e.Paths)
}

// An Analysis is all that a command could do.
type Analysis struct {
	// Script is the call's shell text, if it has any.
	Script string
	Steps  []*Step
	// Background says that the agent itself leaves the whole call running.
	Background bool
	// Listed says that the analysis relied on which files exist, and Counted holds
	// the name patterns whose every match it took as known. Both are void if
	// the command creates such a file.
	Listed  bool
	Counted []string
	// Unmatched holds the absolute patterns that matched nothing, and so stand for themselves.
	Unmatched []string
	// Loops says that the shell itself may take any time, and Detaches that some of the command may outlive it.
	Loops, Detaches bool
	// Jobs holds the steps of each part that the shell may leave running, and that could still do anything then.
	Jobs [][]*Step
	// Err says that the command is over a limit. Steps may then be incomplete.
	Err error

	// Order tells which steps come before others.
	Order func() Order
	HoleTable
}

// systemFolders hold programs that are what their names say.
var systemFolders = []string{"/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/usr/libexec/", "/usr/local/bin/", "/opt/homebrew/bin/"}

// ProgramName returns the name by which a command is a well-known program, or "".
func ProgramName(command string) string {
	if folder, name := path.Split(command); pdk.Known(command) && (folder == "" || slices.Contains(systemFolders, folder)) {
		return name
	}
	return ""
}

// maxSubject is how much of a step's text is looked at to show it.
const maxSubject = 240

// Subject returns how people are shown a step.
func (a *Analysis) Subject(step *Step) string {
	subject := step.Text
	if step.Parent != nil && step.Args != nil {
		subject = a.Show(strings.Join(step.Args, " "))
	}
	return strings.ReplaceAll(a.Show(text.Clip(subject, maxSubject)), "\n", " ")
}
