// Package shell works out everything that a shell command could do, without running it.
//
// It interprets the syntax tree abstractly. A value is a set of strings, in
// which holes (see [pdk.Hole]) stand for text that is not known. Both sides of
// every branch run, and loops run until nothing changes. Each program goes to
// its checker; whatever is not modelled becomes a step with an unknown effect.
package shell

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// Limits of one analysis.
const (
	MaxScript = 4 << 20
	maxSteps  = 10_000
	maxWork   = 1_500_000
	maxDepth  = 1000
)

// Config is what is believed about the shell that will run a command.
type Config struct {
	Dir, Home, TmpDir, User, Shell string
	// CDPath says that cd may search other folders.
	CDPath   bool
	Checkers Checkers
	Index    *disk.Index
	// Files has what was looked up for this call so far.
	Files disk.Resolver
}

// Checkers says what programs do.
type Checkers interface {
	// Check returns nil for a program that has no checker.
	Check(pdk.Request) *Answer
}

// An Answer is a checker's reply, or its failure.
type Answer struct {
	Checker, Digest string
	Reply           *pdk.Reply
	Err             error
}

// An Analysis is the steps of a command, and its syntax.
type Analysis struct {
	steps.Analysis
	command *script
}

type (
	// Step is [steps.Step].
	Step = steps.Step
	// Origin is [steps.Origin].
	Origin = steps.Origin
	// Tree is [steps.Tree].
	Tree = steps.Tree
)

// limitError unwinds the interpreter.
type limitError struct{ error }

func overLimit(format string, args ...any) {
	panic(limitError{fmt.Errorf(format, args...)})
}

// refuse is for an expansion that would keep the shell itself busy. The analysis goes on, since worse may follow.
func (in *interp) refuse(limit error) { in.Err = cmp.Or(in.Err, limit) }

// A dialect is one real shell's reading of a script.
type dialect int

const (
	bash dialect = iota
	zsh
	posix
)

// dialects returns every reading that a shell of that name could have.
func dialects(shell string) []dialect {
	switch path.Base(shell) {
	case "bash":
		return []dialect{bash}
	case "zsh":
		return []dialect{zsh}
	case "sh":
		return []dialect{bash, posix}
	}
	return []dialect{bash, zsh}
}

// interp is the state of one analysis.
type interp struct {
	Config
	*Analysis
	context

	st    *state
	jumps jumps

	holes     map[holeKey]pdk.Hole
	steps     map[stepKey]*Step
	scripts   map[string]*script
	functions []*function
	// functionIndex finds a definition in functions.
	functionIndex map[*syntax.FuncDecl]int
	// trail lists steps as they are reached, with repeats.
	trail []*Step
	// receivers are the inputs of the current statement's >(...) commands.
	receivers []string
	// openFiles are the redirects of exec, which may get the output of any later step.
	openFiles []*Step

	// usedNames says that the names of files were followed one by one, which createsFiles forbids.
	usedNames, createsFiles bool

	// unexported has the names that were assigned without an export, and that could be a program's.
	unexported map[string]bool
	// jobs holds the steps of what the current shell has put in the background.
	jobs [][]*Step
	failures
	learned
	// revision counts the changes of what is learned, so that loops run again.
	revision int

	work, depth int
	globber     disk.Globber
}

// learned holds the facts that are true from the moment that any path makes them so.
type learned struct {
	tracing, strict, filesChanged, madeFolders bool
	nullglob, globstar, trapsErrors            bool
	descriptors                                map[string]access
}

// context is what a construct sets for its inner commands, and puts back after them.
type context struct {
	script  *script
	dialect dialect
	remote  bool
	timed   bool
	// guessing is set within [interp.mayRun].
	guessing bool
	// refining is set within one of [interp.plainerCalls].
	refining bool
	parent   *Step
	// given is the argument list of which the current program's arguments are a sample.
	given list
	stdin *stream
	// stdout is nil unless the output is used.
	stdout *sink
	frame  *frame
	traps  *traps
	// loops counts the loops that a break can leave; forks and conditions count
	// the enclosing concurrent and conditional constructs.
	loops, forks, conditions int
}

// Analyze interprets command.
func Analyze(command string, config Config) *Analysis {
	in := analyze(command, config, false)
	if in.usedNames && (in.Err != nil || slices.ContainsFunc(in.Steps, createsFiles)) {
		in = analyze(command, config, true)
	}
	in.Order = in.order
	in.markAssigned()
	return in.Analysis
}

func analyze(command string, config Config, createsFiles bool) (in *interp) {
	const fewSteps = 4
	in = &interp{
		Config: config, Analysis: &Analysis{Analysis: steps.Analysis{Steps: make([]*Step, 0, fewSteps)}}, createsFiles: createsFiles,
		st: startIn(scalar(config.Dir)), trail: make([]*Step, 0, fewSteps), steps: map[stepKey]*Step{},
	}
	defer in.stopAtLimit()
	in.stdin = &stream{texts: []string{pdk.Any}}
	shell := config.Shell
	if path.Base(shell) == "sh" {
		shell = "" // agents replace it with bash or zsh
	}
	in.Analysis.command = in.parse(command, false)
	in.runShell(in.Analysis.command, shell)
	in.tryFailures(shell)
	return in
}

// stopAtLimit, when deferred, turns [overLimit] into the analysis's error.
func (a *Analysis) stopAtLimit() {
	if r := recover(); r != nil {
		limit, ok := r.(limitError)
		if !ok {
			panic(r)
		}
		a.Err = limit.error
	}
}

// spend bounds the time and memory of an analysis.
func (in *interp) spend(work int) {
	if in.work += work; in.work > maxWork {
		overLimit("the command is too complex to analyse")
	}
}

// descend counts a level of nesting, as in: defer in.descend().ascend()
func (in *interp) descend() *interp {
	if in.depth++; in.depth > maxDepth {
		overLimit("the command nests more than %d levels deep", maxDepth)
	}
	in.spend(1)
	return in
}

func (in *interp) ascend() { in.depth-- }

// learn sets one of the facts that hold from then on.
func (in *interp) learn(fact *bool) {
	if !*fact {
		*fact = true
		in.revision++
	}
}
