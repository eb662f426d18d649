package shell

import (
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/steps"
	"cchost/pdk"
)

// substitute returns what $(...) may yield.
func (in *interp) substitute(c *syntax.CmdSubst) []string {
	// zsh may expand the words of a pipeline's stage before it connects the pipe.
	if pipe := in.stdin; in.dialect == zsh && pipe.before != nil {
		var either []string
		for s := pipe; s != nil; s = s.before {
			either = append(either, s.texts...)
		}
		in.stdin = &stream{texts: []string{in.opaque(c, either...)}}
		defer func() {
			if in.stdin.used != unused {
				pipe.spoil()
			}
			in.stdin = pipe
		}()
	}
	var texts []string
	for _, text := range in.capture(c, func() outcome {
		if len(c.Stmts) == 1 && isFileContents(c.Stmts[0]) {
			in.garble()
			return in.redirected(c.Stmts[0], in.done)
		}
		result := in.stmts(c.Stmts)
		in.substitutionFailed = in.supposing() && result.ok == nil
		return result
	}) {
		text = strings.TrimRight(text, "\n")
		// A file's name can end in a line end too.
		if holes := steps.Holes(text); strings.Contains(text, "\x00") || len(holes) > 0 && !in.keepsItsEnd(text, holes[len(holes)-1]) {
			text = in.opaque(c, text)
		}
		texts = addText(texts, text)
	}
	return texts
}

// isFileContents reports whether s is the inside of $(<file).
func isFileContents(s *syntax.Stmt) bool {
	return s.Cmd == nil && len(s.Redirs) == 1 && s.Redirs[0].Op == syntax.RdrIn && s.Redirs[0].N == nil && !s.Negated && !s.Semicolon.IsValid()
}

// keepsItsEnd reports whether trimming line ends leaves text what its last hole says it is.
func (in *interp) keepsItsEnd(text string, last pdk.Hole) bool {
	hole := string(rune(last))
	if !strings.HasSuffix(text, hole) {
		return true
	}
	if last.Shape() == pdk.AnyText && in.Origin(last).OneOf == nil {
		return !strings.HasSuffix(strings.TrimRightFunc(text, pdk.IsHole), "\n") || in.Origin(last).Item != ""
	}
	return in.lacks(hole, "\n")
}

// processSubstitution returns the path that stands for the command, and for <(...) its output.
func (in *interp) processSubstitution(p *syntax.ProcSubst) (path string, texts []string) {
	in.notPOSIX(p)
	descriptor, origin := in.hole(holeKey{p, pdk.Digits, "pipe"}, Origin{Pipe: true, Label: "63"})
	run := func() outcome { return in.stmts(p.Stmts) }
	outer := in.stdin
	in.Detaches = true
	in.forks++
	if p.Op == syntax.CmdIn {
		// It races with the rest of the script for the input.
		in.stdin = &stream{texts: []string{in.opaque(p, outer.texts...)}}
		firstStep := len(in.trail)
		texts = in.capture(p, run)
		// Once the call is over, only a file can take what it finds.
		if steps := in.trail[firstStep:]; slices.ContainsFunc(steps, createsFiles) {
			in.Jobs = append(in.Jobs, steps)
		}
		in.addParts(origin, texts...)
		if in.stdin.used != unused {
			outer.spoil()
		}
	} else {
		in.stdin = &stream{texts: []string{in.opaque(p)}}
		in.receivers = append(in.receivers, in.stdin.texts[0])
		job := in.concurrently(run)
		in.Jobs = append(in.Jobs, job)
	}
	in.forks--
	in.stdin = outer
	if in.dialect == zsh && runtime.GOOS == "linux" {
		return "/proc/self/fd/" + descriptor, texts
	}
	return "/dev/fd/" + descriptor, texts
}
