package shell

import (
	"slices"
	"strings"
)

// Besides variables, the state holds these. No variable can have their names,
// except that assigning PWD is not understood.
const (
	cwd         = "PWD"
	positionals = "@"
	scriptName  = " name"
	dirStack    = " dirs"
	lastDir     = " last folder"
	output      = " output"
	// running is set while a job may not have been waited for.
	running = " running"
	// functionKey precedes a function's name. The value holds indexes into interp.functions.
	functionKey = " function "
)

// A variable is what a name may hold at one point of the script.
type variable struct {
	value value
	attributes
	surelyExported bool
	// owner is the function call to which it is surely local.
	owner *frame
}

// attributes are what may be true of a variable.
type attributes struct{ exported, array, readonly, integer, keyed bool }

// A state is one binding on top of an earlier state. States never change, so
// branches share them, and joining two looks only at what differs.
// A nil state is a point that cannot be reached.
type state struct {
	parent *state
	depth  int
	name   string
	variable
	// lastExport chains the earlier bindings of exported variables. Some may be hidden by later ones.
	lastExport *state

	// These only save work. index is made on demand, and covered is the last state that was joined into this one.
	index   *index
	covered *state
}

// blank binds nothing. It is the root of every state, and never one that a script is in.
var blank = &state{}

// startIn returns the state of a new shell.
func startIn(dir value) *state { return blank.with(cwd, variable{value: dir}) }

func (s *state) with(name string, v variable) *state {
	if s == nil {
		return nil
	}
	last := s.latestExport()
	for last != nil && last.name == name {
		last = last.lastExport
	}
	return &state{parent: s, depth: s.depth + 1, name: name, variable: v, lastExport: last}
}

func (s *state) latestExport() *state {
	if s.exported {
		return s
	}
	return s.lastExport
}

func (in *interp) lookupIn(s *state, name string) variable {
	if binding := s.binding(name); binding != nil {
		return binding.variable
	}
	return in.initial(name)
}

func (in *interp) lookup(name string) variable { return in.lookupIn(in.st, name) }

func (in *interp) get(name string) value { return in.lookup(name).value }

// set changes a name's value and keeps its attributes, with none of an assignment's checks.
func (in *interp) set(name string, v value) {
	changed := in.lookup(name)
	changed.value = v
	in.st = in.st.with(name, changed)
}

// dir returns the current folder. Each statement runs once for each that it may start in.
func (in *interp) dir() string {
	dirs := in.get(cwd)
	if dir, ok := dirs.single(); ok {
		return dir
	}
	return in.merged(cwd, dirs.texts())
}

// A climb goes from two states up to their common ancestor.
type climb struct {
	a, b *state
	// names are those that were bound on the way.
	names []string
}

// step reports whether there was still a way to go.
func (c *climb) step() bool {
	if c.a == c.b {
		return false
	}
	if c.a.depth < c.b.depth {
		c.a, c.b = c.b, c.a
	}
	c.names, c.a = append(c.names, c.a.name), c.a.parent
	return true
}

func (in *interp) distinct(names []string) []string {
	in.spend(len(names) / 8)
	slices.Sort(names)
	return slices.Compact(names)
}

// differences returns the names that a or b bound since their common ancestor.
func (in *interp) differences(a, b *state) []string {
	c := climb{a: a, b: b}
	for c.step() {
	}
	return in.distinct(c.names)
}

// uncovered returns the names in which a may not cover b. Where one state collects
// those of a whole script, as at each "|| exit", only what is new since the last can matter.
func (in *interp) uncovered(a, b *state) []string {
	if a.covered == nil {
		return in.differences(a, b)
	}
	direct, recent := climb{a: a, b: b}, climb{a: a.covered, b: b}
	for direct.step() {
		if !recent.step() {
			return in.distinct(recent.names)
		}
	}
	return in.distinct(direct.names)
}

// names returns every name that the state binds.
func (in *interp) names() []string { return in.differences(in.st, blank) }

func isVariable(name string) bool { return name != positionals && !strings.HasPrefix(name, " ") }

func (in *interp) either(name string, a, b variable) variable {
	in.spend(1 + len(a.value)*len(b.value)/8)
	a.value = a.value.union(b.value)
	if !strings.HasPrefix(name, functionKey) {
		a.value = in.bounded(name, a.value)
	}
	a.exported, a.surelyExported = a.exported || b.exported, a.surelyExported && b.surelyExported
	a.array, a.readonly, a.integer = a.array || b.array, a.readonly || b.readonly, a.integer || b.integer
	a.keyed = a.keyed || b.keyed
	if a.owner != b.owner {
		a.owner = nil
	}
	return a
}

func (v variable) equal(w variable) bool {
	return len(v.value) == len(w.value) && v.value.covers(w.value) &&
		v.owner == w.owner && v.attributes == w.attributes && v.surelyExported == w.surelyExported
}

// join returns a state that covers them all. It returns the first itself if that already does.
func (in *interp) join(states ...*state) *state {
	var joined *state
	for _, s := range states {
		joined = in.joinWith(joined, s, in.either)
	}
	return joined
}

func (in *interp) joinWith(a, b *state, combine func(name string, a, b variable) variable) *state {
	if a == nil {
		return b
	}
	if b == nil || a == b {
		return a
	}
	joined := a
	for _, name := range in.uncovered(a, b) {
		old := in.lookupIn(a, name)
		if v := combine(name, old, in.lookupIn(b, name)); !v.equal(old) {
			joined = joined.with(name, v)
		}
	}
	joined.covered = b
	return joined
}

// An outcome holds the states after a command that succeeded and one that failed.
type outcome struct{ ok, fail *state }

// done is the outcome of a command that may succeed or fail.
func (in *interp) done() outcome { return outcome{in.st, in.st} }

func (in *interp) after(o outcome) *state { return in.join(o.ok, o.fail) }

func (in *interp) merge(a, b outcome) outcome {
	if a.ok == a.fail && b.ok == b.fail {
		both := in.join(a.ok, b.ok)
		return outcome{both, both}
	}
	return outcome{in.join(a.ok, b.ok), in.join(a.fail, b.fail)}
}

// A jump is a way of leaving a command other than by its end.
type jump int

const (
	breaks jump = iota
	continues
	// leavesLoops is a break or continue that may reach any enclosing loop.
	leavesLoops
	returns
	exits
	// aborts is an error in an expansion: bash drops the rest of the line and goes on.
	aborts
	jumpKinds
)

// jumps holds the states that are on their way to a jump's target.
type jumps [jumpKinds]*state

func (in *interp) jump(kind jump) { in.jumps[kind] = in.join(in.jumps[kind], in.st) }

// scoped runs a command and applies leave to every state that comes out of it.
func (in *interp) scoped(run func() outcome, leave func(*state) *state) outcome {
	outer := in.jumps
	in.jumps = jumps{}
	result := run()
	apply := func(s *state) *state {
		if s == nil {
			return nil
		}
		return leave(s)
	}
	for kind, s := range in.jumps {
		in.jumps[kind] = in.join(outer[kind], apply(s))
	}
	ok := apply(result.ok)
	if result.fail == result.ok {
		return outcome{ok, ok}
	}
	return outcome{ok, apply(result.fail)}
}

// branches runs n alternatives, of which one happens, from the current state.
func (in *interp) branches(n int, run func(i int) outcome) outcome {
	if n == 1 {
		return run(0)
	}
	var result outcome
	entry, stdin := in.st, in.stdin
	before, most := stdin.used, stdin.used
	for i := range n {
		in.st, stdin.used = entry, before
		result = in.merge(result, run(i))
		most = max(most, stdin.used)
	}
	stdin.used = most
	return result
}
