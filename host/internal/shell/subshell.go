package shell

import (
	"path"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/match"
	"cchost/host/internal/shell/program"
	"cchost/host/internal/shell/record"
	"cchost/host/internal/shell/state"
	"cchost/host/internal/shell/value"
	"cchost/host/internal/steps"
	"cchost/pdk"
)

// subshell runs a command in a copy of the shell, and returns the state in which that ends.
func (in *interp) subshell(run func() state.Outcome) *state.Snapshot {
	entry, outer, pending, outerJobs := in.state.Current, in.scope, in.state.Jumps, in.jobs
	in.state.Jumps, in.scope.Loops, in.scope.Traps, in.jobs = state.Jumps{}, 0, &state.Traps{Outer: in.scope.Traps}, nil
	result := run()
	end := in.state.Join(in.state.Join(in.state.Jumps[:]...), result.OK, result.Fail)
	in.runTraps(end)
	if in.jobs != nil && (end == nil || !value.Unset.Covers(in.state.LookupIn(end, state.RunningKey).Value)) {
		in.result.Jobs = append(in.result.Jobs, in.jobs...)
	}
	in.state.Current, in.scope, in.state.Jumps, in.jobs = entry, outer, pending, outerJobs
	if end == nil {
		return entry
	}
	return end
}

// InSubshell runs a command of which only the output is left afterwards.
func (in *interp) InSubshell(run func() state.Outcome) {
	if end := in.subshell(run); in.scope.Stdout != nil {
		in.state.Set(state.OutputKey, in.state.LookupIn(end, state.OutputKey).Value)
	}
}

// concurrently runs a command that shares input and output with those that follow it, and returns its steps.
func (in *interp) concurrently(run func() state.Outcome) []*steps.Step {
	firstStep := len(in.record.Trail)
	in.scope.Stdout.MarkIncomplete()
	in.scope.Stdin.Consume(state.UsedBytes)
	in.result.Detaches = true
	in.scope.Forks++
	in.subshell(run)
	in.scope.Forks--
	return in.record.Trail[firstStep:]
}

func (in *interp) background(s *syntax.Stmt) state.Outcome {
	in.state.Set(state.RunningKey, value.EmptyText)
	entry := in.state.Current
	job := in.concurrently(func() state.Outcome { return in.foreground(s) })
	in.jobs = append(in.jobs, job)
	// zsh puts only the last pipeline of "a && b &" in the background.
	if list, ok := s.Cmd.(*syntax.BinaryCmd); ok && in.scope.IsZsh() && match.OneOf(list.Op, syntax.AndStmt, syntax.OrStmt) {
		return state.Regardless(in.state.Join(entry, in.state.After(in.stmt(list.X))))
	}
	return state.Outcome{OK: entry}
}

func (in *interp) pipeline(c *syntax.BinaryCmd) state.Outcome {
	outer, firstStep := in.scope, len(in.record.Trail)
	in.scope.Forks++
	texts := in.capture(c, func() state.Outcome {
		in.scope.Stdout.Pipe = true
		if c.Op == syntax.PipeAll {
			in.scope.Stdout.MarkIncomplete()
		}
		return in.stmt(c.X)
	})
	in.scope.Stdin = &state.Stream{Texts: texts, Pipe: true, Before: outer.Stdin}
	secondStage := len(in.record.Trail)
	var end *state.Snapshot
	if in.scope.IsZsh() { // the last stage runs in the current shell
		end = in.state.After(in.stmt(c.Y))
	} else {
		in.InSubshell(func() state.Outcome { return in.stmt(c.Y) })
		end = in.state.Current
	}
	in.scope = outer
	in.runAlongside(in.record.Trail[secondStage:], in.record.Trail[firstStep:secondStage])
	return state.Regardless(end)
}

func (in *interp) runTraps(end *state.Snapshot) {
	start := in.state.Join(in.scope.Traps.Seen, end)
	for _, h := range in.scope.Traps.Handlers {
		in.state.Current, in.scope.Script = start, h.SetIn
		in.state.ShareStdin(h.Site, in.scope.Stdin.Texts...)
		after := in.subshell(func() state.Outcome { return in.RunScript(h.Action) })
		changes := slices.ContainsFunc(in.state.Differences(start, after), func(name string) bool { return name != state.OutputKey })
		if changes && (!h.OnlyAtExit || len(in.scope.Traps.Handlers) > 1) {
			in.record.Unknown(h.Site, "a trap that changes variables or the folder")
		}
	}
}

// capture runs a command in a subshell and returns what it may print.
func (in *interp) capture(site any, run func() state.Outcome) []string {
	entry, outer, firstStep := in.state.Current, in.scope.Stdout, len(in.record.Trail)
	in.scope.Stdout = &state.Sink{Incomplete: in.state.TrapsErrors} // a handler may print at any point
	in.state.Set(state.OutputKey, value.EmptyText)
	texts := program.WithoutMissingToolchains(in.state.LookupIn(in.subshell(run), state.OutputKey).Value.Texts())
	if in.scope.Stdout.Incomplete {
		texts = []string{in.holes.MarkPrinted(in.holes.AnyText(site, texts...), in.record.Trail[firstStep:]...)}
	}
	in.state.Current, in.scope.Stdout = entry, outer
	return texts
}

// Substitute returns what $(...) may yield.
func (in *interp) Substitute(c *syntax.CmdSubst) []string {
	// zsh may expand the words of a pipeline's stage before it connects the pipe.
	if pipe := in.scope.Stdin; in.scope.IsZsh() && pipe.Before != nil {
		var either []string
		for s := pipe; s != nil; s = s.Before {
			either = append(either, s.Texts...)
		}
		in.state.ShareStdin(c, either...)
		defer func() {
			if in.scope.Stdin.Used != state.Unused {
				pipe.ConsumeAll()
			}
			in.scope.Stdin = pipe
		}()
	}
	var texts []string
	for _, text := range in.capture(c, func() state.Outcome {
		in.scope.Substituted = true
		if len(c.Stmts) == 1 && isFileContents(c.Stmts[0]) {
			in.scope.Stdout.MarkIncomplete()
			return in.redirected(c.Stmts[0], in.state.Done)
		}
		result := in.stmts(c.Stmts)
		in.substitutionFailed = in.state.Supposing && result.OK == nil
		return result
	}) {
		text = strings.TrimRight(text, "\n")
		// A file's name can end in a line end too.
		if holes := steps.Holes(text); strings.Contains(text, "\x00") || len(holes) > 0 && !in.keepsItsEnd(text, holes[len(holes)-1]) {
			text = in.holes.AnyText(c, text)
		}
		texts = value.AddTexts(texts, text)
	}
	if in.state.Following && slices.ContainsFunc(texts, path.IsAbs) { // what names a folder does not fail
		texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
	}
	return texts
}

// isFileContents reports whether s is the inside of $(<file).
func isFileContents(s *syntax.Stmt) bool {
	isBare := s.Cmd == nil && !s.Negated && !s.Semicolon.IsValid()
	readsFile := len(s.Redirs) == 1 && s.Redirs[0].Op == syntax.RdrIn && s.Redirs[0].N == nil
	return isBare && readsFile
}

// keepsItsEnd reports whether trimming line ends leaves text what its last hole says it is.
func (in *interp) keepsItsEnd(text string, last pdk.Hole) bool {
	hole := string(rune(last))
	if !strings.HasSuffix(text, hole) {
		return true
	}
	if last.Shape() == pdk.AnyText && in.holes.Origin(last).OneOf == nil {
		return !strings.HasSuffix(strings.TrimRightFunc(text, pdk.IsHole), "\n") || in.holes.Origin(last).Item != ""
	}
	return in.files.HolesLack(hole, "\n")
}

// ProcessSubstitution returns the path that stands for the command, and for <(...) its output.
func (in *interp) ProcessSubstitution(p *syntax.ProcSubst) (path string, texts []string) {
	in.record.NotPOSIX(p)
	descriptor, origin := in.holes.At(p, pdk.Digits, "pipe", steps.Origin{Pipe: true, Label: "63"})
	run := func() state.Outcome { return in.stmts(p.Stmts) }
	outer := in.scope.Stdin
	in.result.Detaches = true
	in.scope.Forks++
	if p.Op == syntax.CmdIn {
		// It races with the rest of the script for the input.
		in.state.ShareStdin(p, outer.Texts...)
		firstStep := len(in.record.Trail)
		texts = in.capture(p, func() state.Outcome {
			in.scope.Substituted = true
			return run()
		})
		origin.Contents = value.AddTexts(origin.Contents, texts...)
		// Once the call is over, only a file can take what it finds.
		if job := in.record.Trail[firstStep:]; record.AnyCreatesFiles(job) {
			in.result.Jobs = append(in.result.Jobs, job)
		}
		in.holes.AddParts(origin, texts...)
		if in.scope.Stdin.Used != state.Unused {
			outer.ConsumeAll()
		}
	} else {
		in.state.ShareStdin(p)
		in.receivers = append(in.receivers, in.scope.Stdin.Texts[0])
		job := in.concurrently(run) // it may add jobs itself
		in.result.Jobs = append(in.result.Jobs, job)
	}
	in.scope.Forks--
	in.scope.Stdin = outer
	if in.scope.IsZsh() && runtime.GOOS == "linux" {
		return "/proc/self/fd/" + descriptor, texts
	}
	return "/dev/fd/" + descriptor, texts
}
