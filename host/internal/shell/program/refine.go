package program

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A checker sees only the shape of a hole. Where the analysis knows more, and
// the answer was vague, it asks again for each thing that the hole can be.

func replacing(args []string, i int, text string) []string {
	return slices.Replace(slices.Clone(args), i, i+1, text)
}

// refinedCalls returns the calls that a step stands for, if its checker blames a hole of which more is known.
func (r *Runner) refinedCalls(site syntax.Node, step *steps.Step) (calls [][]string) {
	if r.refining || step.Checker == "" {
		return nil
	}
	blamed := func(h pdk.Hole) bool {
		return h.Shape() == pdk.FilePath && slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool {
			return slices.ContainsFunc(e.Blame, func(arg string) bool { return strings.ContainsRune(arg, rune(h)) })
		})
	}
	for i, arg := range step.Args {
		before, h, after, found := steps.CutHole(arg)
		if !found || !blamed(h) || r.repeats(arg) {
			continue
		}
		texts := r.Files.Members(arg)
		if r.Holes.Origin(h).Toolchain && strings.HasSuffix(before, "/") {
			// Its name is the user's text, so it counts as plain tokens. It is empty if the toolchain is missing.
			token := r.Holes.Derive(site, pdk.PlainWord)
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
func (r *Runner) repeats(arg string) bool {
	return slices.ContainsFunc(r.given, func(f value.Field) bool { return f.Text == arg && f.Count != value.One })
}

// refinedOutput returns what a program may print, if asking case by case tells more than o does.
func (r *Runner) refinedOutput(site syntax.Node, step *steps.Step, o *pdk.Output) []string {
	switch {
	case o == nil:
		return r.outputForEachInput(site, step)
	case o.Kind == pdk.Line && o.Text == pdk.Any && onlyComputes(step.Effects):
		return r.outputForEachMember(site, step)
	}
	return nil
}

func onlyComputes(effects []pdk.Effect) bool {
	return !slices.ContainsFunc(effects, func(e pdk.Effect) bool { return e.Kind != pdk.Compute })
}

func (r *Runner) askOutput(step *steps.Step, args []string, stdin *string) pdk.Output {
	r.Budget.Spend(20)
	answer := r.Checkers.Check(pdk.Request{Program: steps.ProgramName(args[0]), Args: args[1:], Env: step.Env, Stdin: stdin}, steps.Place{})
	if answer == nil || answer.Err != nil || answer.Reply.Prints == nil {
		return pdk.Output{}
	}
	return *answer.Reply.Prints
}

// outputForEachMember follows a file's name through a program such as basename.
func (r *Runner) outputForEachMember(site syntax.Node, step *steps.Step) []string {
	i := slices.IndexFunc(step.Args, func(arg string) bool { return !pdk.Known(arg) })
	if i < 0 || r.repeats(step.Args[i]) {
		return nil
	}
	var lines []string
	for _, member := range r.Files.Members(step.Args[i]) {
		o := r.askOutput(step, replacing(step.Args, i, member), nil)
		if o.Kind != pdk.Line || o.Many || o.Split != "" || !pdk.Known(o.Text) {
			return nil
		}
		lines = append(lines, o.Text)
	}
	if lines == nil {
		return nil
	}
	return []string{r.Holes.OneOf(site, lines) + "\n"}
}

// outputForEachInput follows a count, or its absence, through a filter such as cut.
func (r *Runner) outputForEachInput(site syntax.Node, step *steps.Step) (texts []string) {
	const most = 4
	inputs := r.Scope.Stdin.Texts
	isVague := func(text string) bool { return len(text) > value.MaxFolded || !pdk.Within(text, pdk.Digits) }
	if r.Scope.Stdin.Used != state.Unused || len(inputs) < 2 || len(inputs) > most || slices.ContainsFunc(inputs, isVague) {
		return nil
	}
	for _, input := range inputs {
		switch o := r.askOutput(step, step.Args, &input); o.Kind {
		case pdk.Input:
			texts = value.AddTexts(texts, input, "")
		case pdk.Line:
			lines := r.describedOutput(site, step, &o)
			if lines == nil {
				return nil
			}
			texts = value.AddTexts(texts, lines...)
		default:
			return nil
		}
	}
	return texts
}
