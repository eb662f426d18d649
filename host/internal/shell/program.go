package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/steps"
	"cchost/pdk"
)

// program runs something that is not part of the shell.
func (in *interp) program(site syntax.Node, args list, env []pdk.Variable) outcome {
	outer := in.given
	in.given = args
	defer func() { in.given = outer }()
	if len(args) > 0 && args.known() {
		return in.invoke(site, args.texts(), env)
	}
	var samples [][]string
	for _, variant := range in.cutAtNuls(site, args) {
		more, complete := variant.samples()
		if samples = append(samples, more...); !complete {
			in.unknown(site, "so many unquoted values at once")
		}
	}
	return in.branches(len(samples), func(i int) outcome {
		if len(samples[i]) == 0 {
			return in.done()
		}
		return in.invoke(site, samples[i], env)
	})
}

// cutAtNuls adds that in zsh, or from xargs, unknown text can hold a NUL, at which an argument ends.
func (in *interp) cutAtNuls(site syntax.Node, args list) value {
	variants := value{args}
	if in.dialect != zsh && in.parent == nil {
		return variants
	}
	for i, arg := range args {
		at := strings.IndexFunc(arg.text, func(r rune) bool {
			origin := in.Origin(pdk.Hole(r))
			return pdk.IsHole(r) && pdk.Hole(r).Shape() == pdk.AnyText && !origin.Inherited && origin.OneOf == nil && origin.Glob == ""
		})
		if at < 0 || at+len(pdk.Any) == len(arg.text) {
			continue
		}
		if len(variants) >= maxAlternatives {
			in.unknown(site, "so many unknown values at once")
			break
		}
		for _, variant := range variants {
			cut := slices.Clone(variant)
			cut[i].text = arg.text[:at+len(pdk.Any)]
			variants = append(variants, cut)
		}
	}
	return variants
}

func (in *interp) invoke(site syntax.Node, args []string, env []pdk.Variable) outcome {
	defer in.descend().ascend()
	in.spend(20 + len(args))
	for parent := in.parent; parent != nil; parent = parent.Parent {
		if slices.Equal(parent.Args, args) && slices.Equal(parent.Env, env) {
			in.unknown(site, "a command that starts itself")
			return in.done()
		}
	}
	step := Step{Args: args, Shown: args, Env: env, Dir: in.dir()}
	reply := in.check(&step)
	if step.Obeys && len(in.unexported) > 0 {
		if own := in.ownVariables(path.Base(args[0])); own != nil {
			step = Step{Args: args, Shown: args, Env: slices.Concat(own, env), Dir: step.Dir}
			reply = in.check(&step)
		}
	}
	if calls := in.plainerCalls(site, &step); calls != nil {
		in.refining = true
		defer func() { in.refining = false }()
		return in.branches(len(calls), func(i int) outcome { return in.invoke(site, calls[i], env) })
	}
	if reply.Dir != "" {
		step.Dir = joinDir(step.Dir, reply.Dir)
	}
	recorded := in.record(site, step)
	recorded.Input = addText(recorded.Input, in.stdin.texts...)

	outer, firstStep := in.context, len(in.trail)
	passesOutput := reply.Prints != nil && reply.Prints.Kind == pdk.Nested
	var nested []*pdk.Command
	for _, e := range reply.Effects {
		if e.Kind == pdk.Run {
			nested = append(nested, e.Command)
		}
	}
	if len(nested) != 1 || nested[0].Shell != "" || nested[0].Items != nil || nested[0].Remote {
		passesOutput = false
	}
	if in.fails(site, recorded, reply.Prints) {
		return outcome{fail: in.st}
	}
	printed := in.prints(site, recorded, reply.Prints, passesOutput)
	if len(nested) > 0 {
		if in.parent = recorded; !passesOutput {
			in.stdout = nil
		}
		entry := in.st
		end := in.branches(len(nested), func(i int) outcome { return in.nested(site, recorded, nested[i], len(nested) > 1) })
		in.st, in.context = in.join(entry, in.after(end)), outer
		recorded.Sources = in.addSteps(recorded.Sources, in.trail[firstStep:])
	}
	if !passesOutput && !reply.IgnoresStdin {
		in.consume(usedBytes)
	}
	return in.printOutcome(reply.Prints, printed)
}

var noReply = &pdk.Reply{}

// check fills in what the step's program does, and returns the reply to build on.
func (in *interp) check(step *Step) *pdk.Reply {
	command := step.Args[0]
	name := steps.ProgramName(command)
	request := pdk.Request{Program: name, Args: step.Args[1:], Env: step.Env}
	if texts := in.stdin.texts; in.stdin.used == unused && len(texts) == 1 && !pdk.MayBeEmpty(texts[0]) {
		request.Stdin = &texts[0]
	}
	answer := in.Checkers.Check(request)
	switch {
	case answer != nil:
	case !pdk.Known(command) && (pdk.MayBeOption(command) || !strings.Contains(command, "/")):
		step.Effects = []pdk.Effect{{Kind: pdk.Exec, ID: "shell.computed", Data: step.Args[:1], Phrase: "runs a command whose name is not known in advance"}}
	case name == "" && command != "":
		step.Effects = []pdk.Effect{{Kind: pdk.Exec, ID: "shell.file", Paths: step.Args[:1], Phrase: "runs"}}
	default:
		step.Effects = []pdk.Effect{{Kind: pdk.Unknown, Cause: pdk.UnknownProgram, ID: name, Phrase: "the program " + command}}
	}
	if answer == nil {
		// Another file of a known name, or the name in other letter case, may be that program or anything else.
		if request.Program = strings.ToLower(path.Base(command)); request.Program != name {
			answer = in.Checkers.Check(request)
		}
	}
	if answer == nil {
		return noReply
	}
	step.Checker, step.Digest, step.Err = answer.Checker, answer.Digest, answer.Err
	if answer.Err != nil {
		return noReply
	}
	step.Obeys, step.Credentials, step.Equivalents = !answer.Reply.ObeysNothing, answer.Reply.Credentials, answer.Reply.Equivalents
	if step.Effects == nil {
		step.Effects = answer.Reply.Effects
		return answer.Reply
	}
	// The reply's folder must not move the path of the program itself.
	if paths := step.Effects[0].Paths; paths != nil {
		step.Effects[0].Paths = []string{joinDir(step.Dir, paths[0])}
	}
	step.Effects = append(step.Effects, answer.Reply.Effects...)
	return &pdk.Reply{Dir: answer.Reply.Dir, Effects: step.Effects}
}

func joinDir(dir, name string) string {
	if dir == "/" && name != "" && name[0] != '/' && !pdk.MayBeOption(name) {
		return "/" + name
	}
	return pdk.Join(dir, name)
}
