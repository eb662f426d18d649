package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A checker sees only the shape of a hole. Where the analysis knows more, and
// the answer was vague, it asks again for each thing that the hole can be.

func replacing(args []string, i int, text string) []string {
	return slices.Replace(slices.Clone(args), i, i+1, text)
}

// plainerCalls returns the calls that a step stands for, if its checker blames a hole of which more is known.
func (in *interp) plainerCalls(site syntax.Node, step *Step) (calls [][]string) {
	if in.refining || step.Checker == "" {
		return nil
	}
	blamed := func(h pdk.Hole) bool {
		return h.Shape() == pdk.FilePath && slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool {
			return slices.ContainsFunc(e.Blame, func(arg string) bool { return strings.ContainsRune(arg, rune(h)) })
		})
	}
	for i, arg := range step.Args {
		before, h, after, found := steps.CutHole(arg)
		if !found || !blamed(h) || in.repeats(arg) {
			continue
		}
		texts := in.members(arg)
		if in.Origin(h).Toolchain && strings.HasSuffix(before, "/") {
			// Its name is the user's text, so it counts as plain tokens. It is empty if the toolchain is missing.
			token := in.derive(site, pdk.PlainWord)
			texts = []string{before + token + "/" + token + after, strings.TrimSuffix(before, "/") + after}
		}
		for _, text := range texts {
			calls = append(calls, replacing(step.Args, i, text))
		}
		break
	}
	return calls
}

// repeats reports whether an argument of the current program stands for any number of them.
func (in *interp) repeats(arg string) bool {
	return slices.ContainsFunc(in.given, func(f field) bool { return f.text == arg && f.count != one })
}

// plainerOutput returns what a program may print, if asking case by case tells more than o does.
func (in *interp) plainerOutput(site syntax.Node, step *Step, o *pdk.Output) []string {
	switch {
	case o == nil:
		return in.outputForEachInput(site, step)
	case o.Kind == pdk.Line && o.Text == pdk.Any && onlyComputes(step.Effects):
		return in.outputForEachMember(site, step)
	}
	return nil
}

func onlyComputes(effects []pdk.Effect) bool {
	return !slices.ContainsFunc(effects, func(e pdk.Effect) bool { return e.Kind != pdk.Compute })
}

func (in *interp) askOutput(step *Step, args []string, stdin *string) pdk.Output {
	in.spend(20)
	answer := in.Checkers.Check(pdk.Request{Program: steps.ProgramName(args[0]), Args: args[1:], Env: step.Env, Stdin: stdin})
	if answer == nil || answer.Err != nil || answer.Reply.Prints == nil {
		return pdk.Output{}
	}
	return *answer.Reply.Prints
}

// outputForEachMember follows a file's name through a program such as basename.
func (in *interp) outputForEachMember(site syntax.Node, step *Step) []string {
	i := slices.IndexFunc(step.Args, func(arg string) bool { return !pdk.Known(arg) })
	if i < 0 || in.repeats(step.Args[i]) {
		return nil
	}
	var lines []string
	for _, member := range in.members(step.Args[i]) {
		o := in.askOutput(step, replacing(step.Args, i, member), nil)
		if o.Kind != pdk.Line || o.Many || o.Split != "" || !pdk.Known(o.Text) {
			return nil
		}
		lines = append(lines, o.Text)
	}
	if lines == nil {
		return nil
	}
	return []string{in.oneOf(site, lines) + "\n"}
}

// outputForEachInput follows a count, or its absence, through a filter such as cut.
func (in *interp) outputForEachInput(site syntax.Node, step *Step) (texts []string) {
	const most = 4
	inputs := in.stdin.texts
	isVague := func(text string) bool { return len(text) > maxFolded || !pdk.Within(text, pdk.Digits) }
	if in.stdin.used != unused || len(inputs) < 2 || len(inputs) > most || slices.ContainsFunc(inputs, isVague) {
		return nil
	}
	for _, input := range inputs {
		switch o := in.askOutput(step, step.Args, &input); o.Kind {
		case pdk.Input:
			texts = addText(texts, input, "")
		case pdk.Line:
			lines := in.described(site, step, &o)
			if lines == nil {
				return nil
			}
			texts = addText(texts, lines...)
		default:
			return nil
		}
	}
	return texts
}
