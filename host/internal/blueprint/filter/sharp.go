package filter

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cchost/host/internal/finding"
	"cchost/host/internal/steps"
	"cchost/host/internal/text"
	"cchost/pdk"
)

const (
	anySubcommand = "its subcommand could be any"
	notReplayable = "it is not safe to repeat"
)

// sharpEdge returns why no origin lifts a finding, or "".
func (f *Filter) sharpEdge(step *steps.Step, found *finding.Finding) string {
	switch {
	case found.Class.WorseThan(finding.Other) && !f.keepsOwnData(step, found):
		return "nothing lifts a " + string(found.Class)
	case step == nil:
		return ""
	}
	for i := range step.Effects {
		if e := &step.Effects[i]; f.Holds(step, e.When) {
			if why := sharpEffect(e); why != "" {
				return why
			}
		}
	}
	switch {
	case slices.ContainsFunc(step.Sources, printsUnsafely):
		return notReplayable
	case step.Checker != "" && !slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { return e.Kind != pdk.Unknown }):
		return anySubcommand
	case f.namesSharpProgram(step) || slices.ContainsFunc(f.opaqueTexts(step), sharpCommand().MatchString):
		return "it may run a command that deletes, commits, pushes or kills"
	}
	return ""
}

// printsUnsafely reports whether a step that changes nothing itself is unsafe by where its output goes.
func printsUnsafely(step *steps.Step) bool {
	return slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool {
		return e.Replay == pdk.Unsafe && (e.Kind == pdk.Read || e.Kind == pdk.Compute)
	})
}

// sharpEffect returns why an effect stays with a person, or "". Reviewed text can be replayed at the wrong moment.
func sharpEffect(e *pdk.Effect) string {
	switch {
	case e.Replay == pdk.Safe:
	case e.Kind == pdk.Unknown && (e.Cause == pdk.UnknownVerb || e.Cause == ""):
		return anySubcommand
	case e.Kind == pdk.Delete:
		return "it deletes"
	case e.Kind == pdk.Write && e.How == pdk.Attributes:
		return "it changes permissions"
	case e.Kind == pdk.Service || e.Kind == pdk.Send:
		return "it can change a service"
	case e.Kind == pdk.System:
		return "it changes processes or the system"
	case e.Kind == pdk.Repository && (e.Replay == pdk.Unsafe || e.Danger == pdk.Medium):
		return "it changes the repository's history, or discards from it"
	case e.Replay == pdk.Unsafe:
		return notReplayable
	}
	return ""
}

// standIn finds the program that a variable or a lookup is named after: $GIT, ${GH_BIN}, $(which rm).
var standIn = text.Regexp(`^\$(?:\{?|\((?:which|command -v|type -p) )([a-z0-9]+)(?:_bin|_cmd|_path)?\b`)

// namesSharpProgram judges a command whose name is not known as the program that it is called after.
func (f *Filter) namesSharpProgram(step *steps.Step) bool {
	if len(step.Args) == 0 {
		return false
	}
	found := standIn().FindStringSubmatch(strings.ToLower(f.Show(path.Base(step.Args[0]))))
	if found == nil {
		return false
	}
	guess := append([]string{found[1]}, step.Args[1:]...)
	return sharpCommand().MatchString(strings.Join(guess, "\n")) || slices.ContainsFunc(f.checkers.Effects(found[1], step.Args[1:]), func(e pdk.Effect) bool {
		return f.Holds(step, e.When) && (e.Danger == pdk.High || sharpEffect(&e) != "")
	})
}

// sharpCommand finds such a command in text that has no effects to go by: code, or arguments with one on each line.
var sharpCommand = sync.OnceValue(func() *regexp.Regexp {
	const (
		start   = `(?:^|[;&|({=` + "`" + `"']|\b(?:then|do|else|xargs|sudo|exec) )[ \t]*(?:\S*/)?`
		program = `(?:rm|unlink|shred|trash|dd|chmod|chown|chattr|kill|pkill|killall|shutdown|mkfs|git-push|git-commit)(?:["']|$|[ \t]+[^= \t])`
		gap     = `[\s"',]+`
		options = `(?:` + gap + `(?:-[Cc]` + gap + `|-)\S+)*`
		git     = `git(?:` + options + gap + `(?:push|commit|reset|revert|clean)|` + gap + `[^;&|)\]]*[\s"'](?:-f|--force\S*))(?:[\s"';)]|$)`
		// What Python, JavaScript and Ruby call the same things.
		function = `\b(?:rmtree|os\.(?:remove|removedirs|killpg)|FileUtils\.(?:rm|remove)\w*|File\.delete)\b|` +
			`(?:\.(?:rm|rmdir|unlink|chmod|chown|kill)|\b(?:rm|rmdir|unlink|chmod|chown)Sync)\(`
	)
	return regexp.MustCompile(`(?m)` + start + `(?:` + program + `|` + git + `)|` + function)
})

// opaqueTexts returns the text that a step may run, and that the analysis could not follow.
func (f *Filter) opaqueTexts(step *steps.Step) (texts []string) {
	if step.Args == nil && strings.HasPrefix(step.Text, "alias ") {
		return []string{step.Text}
	}
	hasUncheckedArgs := step.Checker == "" && len(step.Args) > 1
	for _, e := range step.Effects {
		switch {
		case (e.Kind == pdk.Unknown || e.ID == "shell.computed") && hasUncheckedArgs && !f.runsReviewedFile(step):
			if verb := step.Args[1]; verb == "push" || verb == "commit" { // other programs do that too
				texts = append(texts, "git "+verb)
			}
		case steps.RunsCode(&e):
			texts = append(texts, f.codeOf(step, &e)...)
		}
		mayWrap := hasUncheckedArgs || e.Kind == pdk.Exec && len(step.Args) > 1
		if isOpaque(e) && mayWrap {
			texts = append(texts, strings.Join(withoutProse(step.Args), "\n"))
		}
	}
	return texts
}

// codeOf returns the inline code of an effect, and the text that other steps may have made its code from.
func (f *Filter) codeOf(step *steps.Step, e *pdk.Effect) []string {
	code := slices.Clone(e.Data)
	if runsInput(e) {
		code = append(code, step.Input...)
	}
	sources := f.Sources(steps.Holes(code...), nil, f.FilesRun(step))
	if slices.ContainsFunc(steps.Holes(e.Paths...), func(h pdk.Hole) bool { return f.Origin(h).Pipe }) {
		code = append(code, step.Text) // which holds the <(...)
	}
	for _, source := range sources {
		code = append(code, source.Input...)
		if len(source.Args) > 1 {
			code = append(code, withoutProse(source.Args[1:])...)
		}
	}
	return code
}

func runsInput(e *pdk.Effect) bool {
	return e.Kind == pdk.Exec && len(e.Paths)+len(e.Data) == 0 || slices.ContainsFunc(e.Paths, pdk.IsStdin)
}

// withoutProse leaves out the values of the options that take a sentence.
func withoutProse(args []string) (kept []string) {
	for i, arg := range args {
		if i == 0 || !slices.Contains([]string{"--message", "--title", "--body", "--label", "--note", "--reason", "--summary", "--description", "--prompt"}, args[i-1]) {
			kept = append(kept, arg)
		}
	}
	return kept
}
