package policy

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

// Reviewed text can be replayed at the wrong moment, so some effects stay with a person. The words are those of their ids.
var (
	repositoryWords = []string{"commit", "push", "reset", "revert", "merge", "rebase", "cherry", "am", "delete", "remove", "drop", "force"}
	// These changes to a repository lose nothing, though they are no tasks.
	setupWords = []string{"url", "clone", "init", "add", "config", "relocated"}
	// Of the changes to the system, only these are lifted.
	installWords = []string{"install", "add", "ci", "sync", "get", "restore", "venv", "lock", "download"}
	// These effects are milder than their kind or their words say.
	bluntIDs = []string{
		"git.stash.push", "git.apply", "git.merge-tree", "git.submodule.update", "gh.pr.checkout", "docker.build", "docker.pull",
		"open", "pbcopy", "perl.in-place", "ruby.in-place",
	}
	// With one of these, git merge makes no commit.
	mergeOnlyFlags = []string{"--ff-only", "--no-commit", "--squash"}
	// An argument with one of these in it undoes that, or sends an image away.
	sharpeningTexts = []string{"--commit", "--no-ff", "--no-squash", "--push", "push=", "type=registry"}
)

const anySubcommand = "its subcommand could be any"

// sharpEdge returns why no origin lifts a finding, or "".
func (j *judge) sharpEdge(step *steps.Step, f *Finding) string {
	switch {
	case f.Class.worse(Other) && !j.keepsOwnData(step, f):
		return "nothing lifts a " + string(f.Class)
	case step == nil:
		return ""
	}
	for i := range step.Effects {
		if e := &step.Effects[i]; j.holds(step, e.When) {
			if why := sharpEffect(step, e); why != "" {
				return why
			}
		}
	}
	switch {
	case isProgram(step, "dd") || slices.ContainsFunc(step.Sources, func(s *steps.Step) bool { return isProgram(s, "dd") }):
		return "it uses dd"
	case isProgram(step, "install"):
		return "it changes permissions"
	case isProgram(step, "git") && j.isForced(step):
		return "it forces git"
	case step.Checker != "" && !slices.ContainsFunc(step.Effects, func(e pdk.Effect) bool { return e.Kind != pdk.Unknown }):
		return anySubcommand
	case j.namesSharpProgram(step) || slices.ContainsFunc(j.opaqueTexts(step), sharpCommand().MatchString):
		return "it may run a command that deletes, commits, pushes or kills"
	}
	return ""
}

func isProgram(step *steps.Step, name string) bool {
	return len(step.Args) > 0 && strings.EqualFold(path.Base(step.Args[0]), name)
}

func sharpEffect(step *steps.Step, e *pdk.Effect) string {
	words := strings.FieldsFunc(e.ID, func(r rune) bool { return r == '.' || r == '-' })
	switch {
	case e.Kind == pdk.Unknown && (strings.Contains(pdk.Prefix(e.Phrase), "subcommand") || strings.HasPrefix(e.Phrase, "the SQL statement")):
		return anySubcommand
	case isBlunt(step, e):
	case e.Kind == pdk.Delete:
		return "it deletes"
	case e.Kind == pdk.Write && e.How == pdk.Attributes && !isProgram(step, "ln"): // ln -n only stands for replacing a link
		return "it changes permissions"
	case e.Kind == pdk.Service || e.Kind == pdk.Send:
		return "it can change a service"
	case e.Kind == pdk.System && !hasAny(strings.Split(e.ID, ".")[1:], installWords):
		return "it changes processes or the system"
	case e.Kind == pdk.Repository && (hasAny(words, repositoryWords) || e.Danger == pdk.Medium && !hasAny(words, setupWords)):
		return "it changes the repository's history, or discards from it"
	}
	return ""
}

func isBlunt(step *steps.Step, e *pdk.Effect) bool {
	args := strings.Join(step.Args, " ")
	return (slices.Contains(bluntIDs, e.ID) || e.ID == "git.merge" && hasAny(step.Args, mergeOnlyFlags)) &&
		!slices.ContainsFunc(sharpeningTexts, func(part string) bool { return strings.Contains(args, part) })
}

func hasAny(words, among []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(among, word) })
}

func (j *judge) isForced(step *steps.Step) bool {
	readings, err := j.checkers.Parse("git", step.Args[1:])
	isForce := func(name string) bool { return strings.HasPrefix(name, "--force") }
	return err != nil || slices.ContainsFunc(step.Args, isForce) || slices.ContainsFunc(readings, func(p pdk.Parsed) bool {
		return slices.ContainsFunc(p.Flags, func(f pdk.Flag) bool { return slices.ContainsFunc(f.Names, isForce) })
	})
}

// standIn finds the program that a variable or a lookup is named after: $GIT, ${GH_BIN}, $(which rm).
var standIn = text.Regexp(`^\$(?:\{?|\((?:which|command -v|type -p) )([a-z0-9]+)(?:_bin|_cmd|_path)?\b`)

// namesSharpProgram judges a command whose name is not known as the program that it is called after.
func (j *judge) namesSharpProgram(step *steps.Step) bool {
	if len(step.Args) == 0 {
		return false
	}
	found := standIn().FindStringSubmatch(strings.ToLower(j.Show(path.Base(step.Args[0]))))
	if found == nil {
		return false
	}
	guess := &steps.Step{Args: append([]string{found[1]}, step.Args[1:]...)}
	return sharpCommand().MatchString(strings.Join(guess.Args, "\n")) || slices.ContainsFunc(j.Provenance.Effects(found[1], step.Args[1:]), func(e pdk.Effect) bool {
		return j.holds(step, e.When) && (e.Danger == pdk.High || sharpEffect(guess, &e) != "")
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
func (j *judge) opaqueTexts(step *steps.Step) (texts []string) {
	if step.Args == nil && strings.HasPrefix(step.Text, "alias ") {
		return []string{step.Text}
	}
	for _, e := range step.Effects {
		switch {
		case (e.Kind == pdk.Unknown || e.ID == "shell.computed") && step.Checker == "" && len(step.Args) > 1 && !j.runsReviewedFile(step):
			if verb := step.Args[1]; verb == "push" || verb == "commit" { // other programs do that too
				texts = append(texts, "git "+verb)
			}
		case e.Kind == pdk.Exec && e.When == nil:
			texts = append(texts, j.codeOf(step, &e)...)
		}
		if isOpaque(e) && len(step.Args) > 1 && (e.Kind == pdk.Exec || step.Checker == "") { // it may be a wrapper
			texts = append(texts, strings.Join(withoutProse(step.Args), "\n"))
		}
	}
	return texts
}

// codeOf returns the inline code of an effect, and the text that other steps may have made its code from.
func (j *judge) codeOf(step *steps.Step, e *pdk.Effect) []string {
	code := e.Data
	if runsInput(e) {
		code = slices.Concat(code, step.Input)
	}
	t := j.newTrace()
	t.followHoles(steps.Holes(code...))
	t.followFiles(j.flowOf(step).runs)
	if code = slices.Clone(code); slices.ContainsFunc(steps.Holes(e.Paths...), func(h pdk.Hole) bool { return j.Origin(h).Pipe }) {
		code = append(code, step.Text) // which holds the <(...)
	}
	for source := range t.steps {
		if code = append(code, source.Input...); len(source.Args) > 1 {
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
