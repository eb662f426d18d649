// Package program asks the checkers what a program does and prints, and follows the commands that it starts.
package program

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/budget"
	"cchost/host/internal/shell/files"
	"cchost/host/internal/shell/input"
	"cchost/host/internal/shell/record"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A Runner runs programs.
type Runner struct {
	Budget   *budget.Meter
	Holes    *value.Holes
	Scope    *state.Scope
	State    *state.Tracker
	Record   *record.Recorder
	Files    *files.View
	Input    *input.Reader
	Checkers steps.Checkers
	// Scripts is nil unless files are followed.
	Scripts steps.Scripts
	Shell   Shell

	// followed has the runs of scripts so far.
	followed map[string]bool
	// given is the argument list of which the current program's arguments are a sample.
	given value.List
	// refining is set within one of [Runner.refinedCalls].
	refining bool
	// failing holds those of fallible that fail in this run.
	fallible, failing []fallible
}

// Shell runs what a program starts.
type Shell interface {
	InSubshell(run func() state.Outcome)
	StartShell(site syntax.Node, command *pdk.Command, args value.List, env []pdk.Variable)
	MayHandle(name string) bool
}

// Run runs something that is not part of the shell.
func (r *Runner) Run(site syntax.Node, args value.List, env []pdk.Variable) state.Outcome {
	outer := r.given
	r.given = args
	defer func() { r.given = outer }()
	if len(args) > 0 && args.Known() {
		return r.invoke(site, args.Texts(), env)
	}
	var samples [][]string
	for _, variant := range r.cutAtNuls(site, args) {
		more, complete := variant.Samples()
		if samples = append(samples, more...); !complete {
			r.Record.Unknown(site, "so many unquoted values at once")
		}
	}
	return r.State.Branches(len(samples), func(i int) state.Outcome {
		if len(samples[i]) == 0 {
			return r.State.Done()
		}
		return r.invoke(site, samples[i], env)
	})
}

// cutAtNuls adds that in zsh, or from xargs, unknown text can hold a NUL, at which an argument ends.
func (r *Runner) cutAtNuls(site syntax.Node, args value.List) value.Set {
	variants := value.Set{args}
	if !r.Scope.IsZsh() && r.Scope.Parent == nil {
		return variants
	}
	for i, arg := range args {
		at := strings.IndexFunc(arg.Text, r.mayHoldNul)
		if at < 0 || at+len(pdk.Any) == len(arg.Text) {
			continue
		}
		if len(variants) >= value.MaxAlternatives {
			r.Record.Unknown(site, "so many unknown values at once")
			break
		}
		for _, variant := range variants {
			cut := slices.Clone(variant)
			cut[i].Text = arg.Text[:at+len(pdk.Any)]
			variants = append(variants, cut)
		}
	}
	return variants
}

func (r *Runner) mayHoldNul(char rune) bool {
	if !pdk.IsHole(char) || pdk.Hole(char).Shape() != pdk.AnyText {
		return false
	}
	origin := r.Holes.Origin(pdk.Hole(char))
	return !origin.Inherited && origin.OneOf == nil && origin.Glob == ""
}

func (r *Runner) invoke(site syntax.Node, args []string, env []pdk.Variable) state.Outcome {
	defer r.Budget.Descend().Ascend()
	r.Budget.Spend(20 + len(args))
	for parent := r.Scope.Parent; parent != nil; parent = parent.Parent {
		// A script that starts itself ends in [Runner.isFirstRun], which minds the folder.
		if slices.Equal(parent.Args, args) && slices.Equal(parent.Env, env) && !r.Scope.Origin.InScript {
			r.Record.Unknown(site, "a command that starts itself")
			return r.State.Done()
		}
	}
	step := steps.Step{Args: args, Shown: args, Env: env, Dir: r.State.Dir()}
	reply := r.check(&step)
	if step.Obeys && len(r.State.Unexported) > 0 {
		if own := r.State.VariablesOf(path.Base(args[0])); own != nil {
			step = steps.Step{Args: args, Shown: args, Env: slices.Concat(own, env), Dir: step.Dir}
			reply = r.check(&step)
		}
	}
	if calls := r.refinedCalls(site, &step); calls != nil {
		r.refining = true
		defer func() { r.refining = false }()
		return r.State.Branches(len(calls), func(i int) state.Outcome { return r.invoke(site, calls[i], env) })
	}
	if r.Scripts != nil && !r.Scope.Remote {
		reply = r.withScripts(&step, reply)
	}
	if reply.Dir != "" {
		step.Dir = files.Join(step.Dir, reply.Dir)
	}
	recorded := r.Record.Step(site, step)
	recorded.Input = value.AddTexts(recorded.Input, r.Scope.Stdin.Texts...)

	outer, firstStep := *r.Scope, len(r.Record.Trail)
	passesOutput := reply.Prints != nil && reply.Prints.Kind == pdk.Nested
	var nested []*pdk.Effect
	for i := range reply.Effects {
		if e := &reply.Effects[i]; e.Kind == pdk.Run {
			nested = append(nested, e)
		}
	}
	if len(nested) != 1 || nested[0].Command.Shell != "" || nested[0].Command.Items != nil || nested[0].Command.Remote {
		passesOutput = false
	}
	if r.fails(site, recorded, reply.Prints) {
		return state.Outcome{Fail: r.State.Current}
	}
	printed := r.output(site, recorded, reply.Prints, passesOutput)
	if len(nested) > 0 {
		if r.Scope.Parent = recorded; !passesOutput {
			r.Scope.Stdout = nil
		}
		entry := r.State.Current
		end := r.State.Branches(len(nested), func(i int) state.Outcome {
			return r.atSourceOf(recorded, nested[i], func() state.Outcome { return r.nested(site, recorded, nested[i].Command, len(nested) > 1) })
		})
		r.State.Current, *r.Scope = r.State.Join(entry, r.State.After(end)), outer
		recorded.Sources = r.Holes.AddSteps(recorded.Sources, r.Record.Trail[firstStep:])
	}
	var copied []string
	if reply.Prints != nil && reply.Prints.Kind == pdk.Input && r.Scope.Stdin.Used == state.Unused {
		copied = r.Scope.Stdin.Texts
		noteCopies(recorded, copied)
	}
	if !passesOutput && !reply.IgnoresStdin {
		r.Scope.Stdin.Consume(state.UsedBytes)
	}
	outcome := r.printOutcome(reply.Prints, printed)
	r.State.LastPrinted = copied
	return outcome
}

// noteCopies takes a program that prints its input to put the same into the files that it writes. With any option it may append.
func noteCopies(step *steps.Step, texts []string) {
	if !step.Does(pdk.Write) {
		return
	}
	step.Contents, step.Appends = value.AddTexts(step.Contents, texts...), slices.ContainsFunc(step.Args, value.IsOptionLike)
}

var noReply = &pdk.Reply{}

// check fills in what the step's program does, and returns the reply to build on.
func (r *Runner) check(step *steps.Step) *pdk.Reply {
	command := step.Args[0]
	name := steps.ProgramName(command)
	request := pdk.Request{Program: name, Args: step.Args[1:], Env: step.Env}
	if texts := r.Scope.Stdin.Texts; r.Scope.Stdin.Used == state.Unused && len(texts) == 1 && !pdk.MayBeEmpty(texts[0]) {
		request.Stdin = &texts[0]
	}
	place := steps.Place{Dir: step.Dir, Remote: r.Scope.Remote}
	answer := r.Checkers.Check(request, place)
	switch {
	case answer != nil:
	case !pdk.Known(command) && (pdk.MayBeOption(command) || !strings.Contains(command, "/")):
		step.Effects = []pdk.Effect{{Kind: pdk.Exec, ID: "shell.computed", Data: step.Args[:1], Phrase: "runs a command whose name is not known in advance"}}
	case name == "" && command != "":
		step.Effects = []pdk.Effect{{Kind: pdk.Exec, ID: steps.FileID, Paths: step.Args[:1], Phrase: "runs"}}
	default:
		step.Effects = []pdk.Effect{{Kind: pdk.Unknown, Cause: pdk.UnknownProgram, ID: name, Phrase: "the program " + command}}
	}
	if answer == nil {
		// Another file of a known name, or the name in other letter case, may be that program or anything else.
		if request.Program = strings.ToLower(path.Base(command)); request.Program != name {
			answer = r.Checkers.Check(request, place)
		}
	}
	if answer == nil {
		return r.guessWrapped(step, place)
	}
	step.Checker, step.Digest, step.Facts, step.Err = answer.Checker, answer.Digest, answer.Facts, answer.Err
	if answer.Err != nil {
		return noReply
	}
	step.HasInlineCode = answer.HasInlineCode
	step.Obeys, step.Credentials, step.Equivalents = !answer.Reply.ObeysNothing, answer.Reply.Credentials, answer.Reply.Equivalents
	if step.Effects == nil {
		step.Effects = answer.Reply.Effects
		return answer.Reply
	}
	// The reply's folder must not move the path of the program itself.
	if paths := step.Effects[0].Paths; paths != nil {
		step.Effects[0].Paths = []string{files.Join(step.Dir, paths[0])}
	}
	step.Effects = append(step.Effects, answer.Reply.Effects...)
	return &pdk.Reply{Dir: answer.Reply.Dir, Effects: step.Effects}
}

// IsName reports whether a name has nothing but letters, digits, "_" and inner dashes.
func IsName(name string) bool {
	return syntax.ValidName(strings.ReplaceAll(name, "-", "_")) && name[0] != '-'
}
