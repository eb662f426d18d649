package state

// An Outcome holds the states after a command that succeeded and one that failed.
type Outcome struct{ OK, Fail *Snapshot }

// Done is the outcome of a command that may succeed or fail.
func (tr *Tracker) Done() Outcome { return Regardless(tr.Current) }

// Regardless is the outcome of a command that leaves one state, whether it succeeds or fails.
func Regardless(s *Snapshot) Outcome { return Outcome{s, s} }

// After returns the state after a command, however it ended.
func (tr *Tracker) After(o Outcome) *Snapshot { return tr.Join(o.OK, o.Fail) }

// Merge returns an outcome that covers both.
func (tr *Tracker) Merge(a, b Outcome) Outcome {
	if a.OK == a.Fail && b.OK == b.Fail {
		return Regardless(tr.Join(a.OK, b.OK))
	}
	return Outcome{tr.Join(a.OK, b.OK), tr.Join(a.Fail, b.Fail)}
}

// A Jump is a way of leaving a command other than by its end.
type Jump int

const (
	Break Jump = iota
	Continue
	// LeaveLoops is a break or continue that may reach any enclosing loop.
	LeaveLoops
	Return
	Exit
	// Abort is an error in an expansion: bash drops the rest of the line and goes on.
	Abort
	jumpKinds
)

// Jumps holds the states that are on their way to a jump's target.
type Jumps [jumpKinds]*Snapshot

// Jump notes that the script may leave from here.
func (tr *Tracker) Jump(kind Jump) { tr.JumpFrom(kind, tr.Current) }

// JumpFrom notes that the script may leave in that state.
func (tr *Tracker) JumpFrom(kind Jump, s *Snapshot) { tr.Jumps[kind] = tr.Join(tr.Jumps[kind], s) }

// Scoped runs a command and applies leave to every state that comes out of it.
func (tr *Tracker) Scoped(run func() Outcome, leave func(*Snapshot) *Snapshot) Outcome {
	outer := tr.Jumps
	tr.Jumps = Jumps{}
	result := run()
	apply := func(s *Snapshot) *Snapshot {
		if s == nil {
			return nil
		}
		return leave(s)
	}
	for kind, s := range tr.Jumps {
		tr.Jumps[kind] = tr.Join(outer[kind], apply(s))
	}
	ok := apply(result.OK)
	if result.Fail == result.OK {
		return Regardless(ok)
	}
	return Outcome{ok, apply(result.Fail)}
}

// Branches runs n alternatives, of which one happens, from the current state.
func (tr *Tracker) Branches(n int, run func(i int) Outcome) Outcome {
	if n == 1 {
		return run(0)
	}
	var result Outcome
	entry, stdin := tr.Current, tr.Scope.Stdin
	before, most := stdin.Used, stdin.Used
	for i := range n {
		tr.Current, stdin.Used = entry, before
		result = tr.Merge(result, run(i))
		most = max(most, stdin.Used)
	}
	stdin.Used = most
	return result
}

// RunFrom runs a command from the given state. Code that seems unreachable is
// judged all the same, and leads nowhere.
func (tr *Tracker) RunFrom(s *Snapshot, run func() Outcome) Outcome {
	if s == nil && tr.Decides() {
		return Outcome{}
	} else if s == nil {
		live, pending := tr.Current, tr.Jumps
		run()
		tr.Current, tr.Jumps = live, pending
		return Outcome{}
	}
	tr.Current = s
	return run()
}
