package shell

import (
	"mvdan.cc/sh/v3/syntax"
)

// subshell runs a command in a copy of the shell, and returns the state in which that ends.
func (in *interp) subshell(run func() outcome) *state {
	entry, outer, pending, outerJobs := in.st, in.context, in.jumps, in.jobs
	in.jumps, in.loops, in.traps, in.jobs = jumps{}, 0, &traps{outer: in.traps}, nil
	result := run()
	end := in.join(in.join(in.jumps[:]...), result.ok, result.fail)
	in.runTraps(end)
	if in.jobs != nil && (end == nil || !unset.covers(in.lookupIn(end, running).value)) {
		in.Jobs = append(in.Jobs, in.jobs...)
	}
	in.st, in.context, in.jumps, in.jobs = entry, outer, pending, outerJobs
	if end == nil {
		return entry
	}
	return end
}

// inSubshell runs a command of which only the output is left afterwards.
func (in *interp) inSubshell(run func() outcome) {
	if end := in.subshell(run); in.stdout != nil {
		in.set(output, in.lookupIn(end, output).value)
	}
}

// concurrently runs a command that shares input and output with those that follow it, and returns its steps.
func (in *interp) concurrently(run func() outcome) []*Step {
	firstStep := len(in.trail)
	in.garble()
	in.consume(usedBytes)
	in.Detaches = true
	in.forks++
	in.subshell(run)
	in.forks--
	return in.trail[firstStep:]
}

func (in *interp) background(s *syntax.Stmt) outcome {
	in.set(running, emptyText)
	entry := in.st
	job := in.concurrently(func() outcome { return in.foreground(s) })
	in.jobs = append(in.jobs, job)
	// zsh puts only the last pipeline of "a && b &" in the background.
	if list, ok := s.Cmd.(*syntax.BinaryCmd); ok && in.dialect == zsh && (list.Op == syntax.AndStmt || list.Op == syntax.OrStmt) {
		end := in.join(entry, in.after(in.stmt(list.X)))
		return outcome{end, end}
	}
	return outcome{ok: entry}
}

func (in *interp) pipeline(c *syntax.BinaryCmd) outcome {
	outer := in.context
	in.forks++
	texts := in.capture(c, func() outcome {
		in.stdout.pipe = true
		if c.Op == syntax.PipeAll {
			in.garble()
		}
		return in.stmt(c.X)
	})
	in.stdin = &stream{texts: texts, pipe: true, before: outer.stdin}
	var end *state
	if in.dialect == zsh { // the last stage runs in the current shell
		end = in.after(in.stmt(c.Y))
	} else {
		in.inSubshell(func() outcome { return in.stmt(c.Y) })
		end = in.st
	}
	in.context = outer
	return outcome{end, end}
}
