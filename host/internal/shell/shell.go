// Package shell works out everything that a shell command could do, without running it.
//
// It interprets the syntax tree abstractly. A value is a set of strings, in
// which holes (see [pdk.Hole]) stand for text that is not known. Both sides of
// every branch run, and loops run until nothing changes. Each program goes to
// its checker; whatever is not modelled becomes a step with an unknown effect.
//
// This package walks the tree: script.go, statement.go, loop.go, call.go (simple commands and functions),
// redirect.go, subshell.go (pipelines, jobs and substitutions too) and follow.go (files that are run). outline.go, order.go and assigned.go
// answer questions about the syntax afterwards. The packages beneath it do the rest, and each imports only earlier ones:
//
//	match    short forms of long conditions
//	budget   the limits on work and nesting
//	parse    parsing, and where real shells disagree with the parser
//	value    values and holes
//	state    variables, streams, branches and jumps
//	record   the steps
//	files    the names that a hole may stand for
//	input    standard input
//	expand   words, assignments and arithmetic
//	program  programs, through their checkers
//	builtin  builtins
package shell

import (
	"path"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/shell/budget"
	"cchost/host/internal/shell/builtin"
	"cchost/host/internal/shell/expand"
	"cchost/host/internal/shell/files"
	"cchost/host/internal/shell/input"
	"cchost/host/internal/shell/parse"
	"cchost/host/internal/shell/program"
	"cchost/host/internal/shell/record"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// Config is what is believed about the shell that will run a command.
type Config struct {
	Dir, Home, TmpDir, User, Shell string
	// CDPath says that cd may search other folders.
	CDPath   bool
	Checkers steps.Checkers
	// Scripts, if set, makes the analysis follow the files that are run. It then leaves out what the
	// arguments cannot reach and what is unlikely, so its steps may tighten a verdict and never loosen one.
	Scripts steps.Scripts
	// Index and Files answer the questions about the disk. Files has what was looked up for this call so far.
	Index *disk.Index
	Files disk.Resolver
}

// An Analysis is the steps of a command, and its syntax.
type Analysis struct {
	steps.Analysis
	command *parse.Script
}

// Analyze interprets command.
func Analyze(command string, config Config) *Analysis {
	in := newInterp(config)
	a := in.analyze(command)
	if in.files.UsedNames && !in.state.Following && (a.Err != nil || record.AnyCreatesFiles(a.Steps)) {
		in = newInterp(config)
		in.files.NamesMayChange = true
		a = in.analyze(command)
	}
	a.Order = a.order
	a.markAssigned()
	return a
}

// An interp walks the syntax of one command, and owns the parts that do the rest.
type interp struct {
	budget   budget.Meter
	parser   parse.Parser
	holes    value.Holes
	scope    state.Scope
	state    state.Tracker
	record   record.Recorder
	files    files.View
	input    input.Reader
	expand   expand.Expander
	programs program.Runner
	builtins builtin.Runner
	result   *Analysis

	functions []*function
	// functionIndex finds a definition in functions.
	functionIndex map[*syntax.FuncDecl]int
	// receivers are the inputs of the current statement's >(...) commands.
	receivers []string
	// jobs holds the steps of what the current shell has put in the background.
	jobs [][]*steps.Step
	// substitutionFailed says that the last $(...) has surely failed.
	substitutionFailed bool
	// guessing is set within [interp.JudgeCode].
	guessing bool
}

func newInterp(c Config) *interp {
	const fewSteps = 4
	in := &interp{result: &Analysis{Analysis: steps.Analysis{Steps: make([]*steps.Step, 0, fewSteps)}}}
	meter, holes, scope, tracker, result := &in.budget, &in.holes, &in.scope, &in.state, &in.result.Analysis
	start := state.Start{Dir: c.Dir, Home: c.Home, TmpDir: c.TmpDir, User: c.User, Shell: c.Shell, CDPath: c.CDPath}

	in.parser = parse.Parser{Budget: meter}
	in.holes = value.Holes{HoleTable: &result.HoleTable, Budget: meter, Label: in.label}
	in.scope = state.Scope{Stdin: &state.Stream{Texts: []string{pdk.Any}}}
	in.state = state.Tracker{Budget: meter, Holes: holes, Scope: scope, Start: start, Current: state.StartIn(value.Scalar(c.Dir))}
	in.state.Following = c.Scripts != nil
	in.record = record.Recorder{Budget: meter, Holes: holes, Scope: scope, State: tracker, Result: result, Trail: make([]*steps.Step, 0, fewSteps)}
	in.files = files.View{Budget: meter, Holes: holes, Scope: scope, Learned: &tracker.Learned, Result: result, Disk: c.Files, Index: c.Index}
	in.input = input.Reader{Budget: meter, Holes: holes, Scope: scope, Files: &in.files}
	in.expand = expand.Expander{Budget: meter, Holes: holes, Scope: scope, State: tracker, Record: &in.record, Files: &in.files, Result: result, Shell: in}
	in.programs = program.Runner{
		Budget: meter, Holes: holes, Scope: scope, State: tracker, Record: &in.record, Files: &in.files,
		Input: &in.input, Checkers: c.Checkers, Scripts: c.Scripts, Shell: in,
	}
	in.builtins = builtin.Runner{
		Budget: meter, Holes: holes, Scope: scope, State: tracker, Record: &in.record, Files: &in.files,
		Input: &in.input, Parser: &in.parser, Expand: &in.expand, Programs: &in.programs, Shell: in,
	}
	return in
}

func (in *interp) analyze(command string) *Analysis {
	shell := in.state.Start.Shell
	if path.Base(shell) == "sh" {
		shell = "" // agents replace it with bash or zsh
	}
	in.result.Err = in.budget.Run(func() {
		in.result.command = in.parser.Parse(command, false)
		in.runShell(in.result.command, shell)
		in.programs.EachFailure(func(blamed *steps.Step) { in.supposeFailure(shell, blamed) })
	})
	return in.result
}

// label names a hole after the syntax or the variable that yields it.
func (in *interp) label(site any) string {
	const longest = 40
	switch site := site.(type) {
	case string:
		if state.IsVariable(site) {
			return "$" + site
		}
	case *syntax.CallExpr:
		if text := in.scope.Script.Source(site); len(text) <= longest {
			return "$(" + text + ")"
		}
	case syntax.WordPart, *syntax.Word:
		if text := in.scope.Script.Source(site.(syntax.Node)); len(text) <= longest {
			return text
		}
	}
	return steps.Anonymous.Label
}
