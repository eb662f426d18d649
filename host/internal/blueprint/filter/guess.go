package filter

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cchost/host/internal/steps"
	"cchost/host/internal/text"
	"cchost/pdk"
)

// standIn finds the program that a variable or a lookup is named after: $GIT, ${GH_BIN}, $(which rm).
var standIn = text.Regexp(`^\$(?:\{?|\((?:which|command -v|type -p) )([a-z0-9]+)(?:_bin|_cmd|_path)?\b`)

// namesUnsafeProgram judges a command whose name is not known as the program that it is called after.
func (f *Filter) namesUnsafeProgram(step *steps.Step) bool {
	if len(step.Args) == 0 {
		return false
	}
	found := standIn().FindStringSubmatch(strings.ToLower(f.Show(path.Base(step.Args[0]))))
	if found == nil {
		return false
	}
	guess := append([]string{found[1]}, step.Args[1:]...)
	return unsafeCommand().MatchString(strings.Join(guess, "\n")) || slices.ContainsFunc(f.checkers.Effects(found[1], step.Args[1:]), func(e pdk.Effect) bool {
		return f.Holds(step, e.When) && (e.Danger == pdk.High || whyUnsafeToReplay(&e) != "")
	})
}

// unsafeCommand finds a command that is unsafe to replay, in text that has no effects to go by: code, or arguments with one on each line.
var unsafeCommand = sync.OnceValue(func() *regexp.Regexp {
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
