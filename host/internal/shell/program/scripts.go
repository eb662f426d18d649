package program

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/shell/budget"
	"cchost/host/internal/shell/files"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// A Script is text that may be run. File is absolute, or "" if the call spells the text out.
type Script struct{ File, Text string }

func (s Script) source() *pdk.Source {
	return &pdk.Source{File: s.File, Line: 1}
}

// Open returns what a path may yield: a file's text, or what the command feeds into it.
func (r *Runner) Open(dir, name string) []Script {
	if _, h, after, found := steps.CutHole(name); found && after == "" && r.Holes.Origin(h).Pipe {
		return r.Behind(r.Holes.Origin(h).Contents)
	}
	if pdk.IsStdinPath(name) {
		return r.Behind(r.Scope.Stdin.Texts)
	}
	names := r.Files.Members(name)
	if names == nil {
		names = []string{name}
	}
	var scripts []Script
	for _, name := range names {
		if text, ok := r.Scripts.Text(dir, name); ok {
			scripts = append(scripts, Script{files.Join(dir, name), text})
		}
	}
	return scripts
}

// Behind returns the texts that are spelled out, and for each other one the files that it was read from.
func (r *Runner) Behind(texts []string) (scripts []Script) {
	for _, text := range texts {
		if !pdk.MayBeEmpty(strings.TrimSpace(text)) {
			scripts = append(scripts, Script{Text: text})
			continue
		}
		for _, printer := range r.printersOf(text) {
			for _, e := range printer.Effects {
				if e.Kind != pdk.Read || e.Tree != nil {
					continue
				}
				for _, name := range e.Paths {
					if pdk.Known(name) && !pdk.IsStdinPath(name) {
						scripts = append(scripts, r.Open(printer.Dir, name)...)
					}
				}
			}
		}
	}
	return scripts
}

// printersOf returns the steps whose output may be in a text, if they do nothing but read.
func (r *Runner) printersOf(text string) (printers []*steps.Step) {
	doesMore := func(e pdk.Effect) bool { return e.Kind != pdk.Read && e.Kind != pdk.Compute }
	seen := map[pdk.Hole]bool{}
	for pending := steps.Holes(text); len(pending) > 0; pending = pending[1:] {
		if h := pending[0]; !seen[h] {
			seen[h], pending = true, append(pending, r.Holes.Origin(h).Parts...)
			for _, step := range r.Holes.Origin(h).Steps {
				if !slices.ContainsFunc(step.Effects, doesMore) && !slices.Contains(printers, step) {
					printers, pending = append(printers, step), append(pending, steps.Holes(step.Input...)...)
				}
			}
		}
	}
	return printers
}

// withScripts adds what the scripts do that a step runs. Checkers have done that for files in other languages than the shell's.
func (r *Runner) withScripts(step *steps.Step, reply *pdk.Reply) *pdk.Reply {
	var more []pdk.Effect
	run := func(script Script, command pdk.Command) {
		more = append(more, pdk.Effect{Kind: pdk.Run, Command: &command, Source: script.source()})
	}
	dir := files.Join(step.Dir, reply.Dir)
	for _, e := range step.Effects {
		switch {
		case e.Code.IsStored() && e.Code.Language == pdk.ShellLanguage:
			for _, script := range r.Open(dir, e.Code.File) {
				run(script, pdk.Command{Shell: cmp.Or(e.Code.Dialect, "sh"), Script: script.Text, Args: slices.Concat([]string{e.Code.File}, e.Code.Args)})
			}
		case e.Kind == pdk.Run && e.Command.Shell != "" && pdk.MayBeEmpty(e.Command.Script):
			for _, script := range r.Behind([]string{e.Command.Script}) {
				command := *e.Command
				command.Script = script.Text
				run(script, command)
			}
		case e.ID == steps.FileID:
			for _, script := range r.Open(dir, e.Paths[0]) {
				run(script, startOf(script, step.Args))
			}
		}
	}
	if slices.ContainsFunc(step.Effects, steps.RunsInput) && step.Checker != "" {
		more = append(more, r.effectsOfInput(step)...)
	}
	if more == nil {
		return reply
	}
	step.Effects = slices.Concat(step.Effects, more)
	return &pdk.Reply{Dir: reply.Dir, Effects: step.Effects}
}

// startOf returns what the system runs for an executable text. Without a first line that says so, the shell runs it itself.
func startOf(script Script, args []string) pdk.Command {
	first, _, _ := strings.Cut(script.Text, "\n")
	if interpreter, ok := strings.CutPrefix(first, "#!"); ok && strings.TrimSpace(interpreter) != "" {
		return pdk.Command{Args: slices.Concat(strings.Fields(interpreter), []string{script.File}, args[1:])}
	}
	return pdk.Command{Shell: "sh", Script: script.Text, Args: args}
}

// effectsOfInput asks a step's checker about each text that it may be fed.
func (r *Runner) effectsOfInput(step *steps.Step) (effects []pdk.Effect) {
	for _, script := range r.Behind(r.Scope.Stdin.Texts) {
		request := pdk.Request{Program: steps.ProgramName(step.Args[0]), Args: step.Args[1:], Env: step.Env, Stdin: &script.Text}
		answer := r.Checkers.Check(request, steps.Place{Dir: step.Dir})
		if answer == nil {
			continue
		}
		if step.Err = cmp.Or(step.Err, answer.Err); answer.Err != nil {
			continue
		}
		for _, e := range answer.Reply.Effects {
			if e.Source == nil {
				e.Source = &pdk.Source{File: script.File}
			}
			if e.Kind == pdk.Run && e.Command.Script == script.Text {
				e.Source = script.source()
			}
			effects = append(effects, e)
		}
	}
	return effects
}

// atSourceOf runs a nested command at the place where it stands.
func (r *Runner) atSourceOf(step *steps.Step, e *pdk.Effect, run func() state.Outcome) state.Outcome {
	if e.Source == nil || r.Scripts == nil {
		return run()
	}
	if r.isSaved(step.Dir, e.When) || !r.isFirstRun(step, e) {
		return r.State.Done()
	}
	r.State.ShareStdin(e.Command, r.Scope.Stdin.Texts...)
	return r.At(*step.SourceOf(e), run)
}

// isSaved reports whether a command is only for a file that is missing, and that file exists.
func (r *Runner) isSaved(dir string, when *pdk.Condition) bool {
	return when != nil && when.Test == pdk.Exists && when.Not && r.Files.Disk.Resolve(files.Join(dir, when.Arg)).Info != nil
}

// isFirstRun keeps a loop, or tasks that need the same, from reading a script again and again.
func (r *Runner) isFirstRun(step *steps.Step, e *pdk.Effect) bool {
	dir := path.Clean(files.Join(step.Dir, e.Command.Dir))
	key := fmt.Sprintf("%q", []any{r.Scope.Origin.Caller, dir, step.Env, path.Base(e.Source.File), e.Command.Args, e.Command.Env, e.Command.Script})
	r.Budget.Spend(len(key) / 64)
	if r.followed[key] {
		return false
	}
	if r.followed == nil {
		r.followed = map[string]bool{}
	}
	r.followed[key] = true
	return true
}

// At runs text that stands in a script.
func (r *Runner) At(source steps.Source, run func() state.Outcome) state.Outcome {
	outer := r.Scope.Origin
	if outer.Depth == budget.MaxScriptDepth {
		budget.Exceed("its scripts run each other more than %d levels deep", budget.MaxScriptDepth)
	}
	origin := state.Origin{Source: source, InScript: true, Depth: outer.Depth + 1, FirstLine: source.Line}
	if source.File == "" && outer.InScript { // text that a script computes
		origin.Source, origin.FirstLine = outer.Source, 0
	}
	origin.Caller = outer.Caller
	r.Scope.Origin = origin
	defer func() { r.Scope.Origin = outer }()
	return run()
}
