package state

import (
	"hash/maphash"
	"slices"
	"strings"

	"cchost/host/internal/shell/value"
)

// Besides variables, the state holds these. No variable can have their names,
// except that assigning PWD is not understood.
const (
	DirKey        = "PWD"
	ArgsKey       = "@"
	ScriptNameKey = " name"
	DirStackKey   = " dirs"
	LastDirKey    = " last folder"
	OutputKey     = " output"
	// RunningKey is set while a job may not have been waited for.
	RunningKey = " running"
	// FunctionKey precedes a function's name. The value holds indexes of its definitions.
	FunctionKey = " function "
)

// A Variable is what a name may hold at one point of the script.
type Variable struct {
	Value value.Set
	Attributes
	SurelyExported bool
	// Owner is the function call to which it is surely local.
	Owner *Frame
}

// Attributes are what may be true of a variable.
type Attributes struct{ Exported, Array, Readonly, Integer, Associative bool }

// A Snapshot is a state of the shell: one binding on top of an earlier state. States never change, so
// branches share them, and joining two looks only at what differs.
// A nil state is a point that cannot be reached.
type Snapshot struct {
	parent *Snapshot
	depth  int
	name   string
	Variable
	// lastExport chains the earlier bindings of exported variables. Some may be hidden by later ones.
	lastExport *Snapshot

	// These only save work. index is made on demand, and covered is the last state that was joined into this one.
	index   *index
	covered *Snapshot
}

// root binds nothing. It is beneath every state, and never one that a script is in.
var root = &Snapshot{}

// StartIn returns the state of a new shell.
func StartIn(dir value.Set) *Snapshot { return root.With(DirKey, Variable{Value: dir}) }

// With returns a state in which name is bound to v.
func (s *Snapshot) With(name string, v Variable) *Snapshot {
	if s == nil {
		return nil
	}
	last := s.latestExport()
	for last != nil && last.name == name {
		last = last.lastExport
	}
	return &Snapshot{parent: s, depth: s.depth + 1, name: name, Variable: v, lastExport: last}
}

func (s *Snapshot) latestExport() *Snapshot {
	if s.Exported {
		return s
	}
	return s.lastExport
}

// A climb goes from two states up to their common ancestor.
type climb struct {
	a, b *Snapshot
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

func (tr *Tracker) distinct(names []string) []string {
	tr.Budget.Spend(len(names) / 8)
	slices.Sort(names)
	return slices.Compact(names)
}

// Differences returns the names that a or b bound since their common ancestor.
func (tr *Tracker) Differences(a, b *Snapshot) []string {
	c := climb{a: a, b: b}
	for c.step() {
	}
	return tr.distinct(c.names)
}

// namesToJoin returns the names in which a may not cover b. Where one state collects
// those of a whole script, as at each "|| exit", only what is new since the last can matter.
func (tr *Tracker) namesToJoin(a, b *Snapshot) []string {
	if a.covered == nil {
		return tr.Differences(a, b)
	}
	direct, recent := climb{a: a, b: b}, climb{a: a.covered, b: b}
	for direct.step() {
		if !recent.step() {
			return tr.distinct(recent.names)
		}
	}
	return tr.distinct(direct.names)
}

// EarlierValues returns all that the name was bound to on the way to the current state.
func (tr *Tracker) EarlierValues(name string) (v value.Set) {
	for s := tr.Current; s != root; s = s.parent {
		if s.name == name {
			v = v.Union(s.Value)
		}
	}
	tr.Budget.Spend(tr.Current.depth / 16)
	return v
}

// Names returns every name that the state binds.
func (tr *Tracker) Names() []string { return tr.Differences(tr.Current, root) }

// IsVariable tells a variable's name from the other names that a state binds.
func IsVariable(name string) bool { return name != ArgsKey && !strings.HasPrefix(name, " ") }

// Either returns a variable that covers both.
func (tr *Tracker) Either(name string, a, b Variable) Variable {
	tr.Budget.Spend(1 + len(a.Value)*len(b.Value)/8)
	a.Value = a.Value.Union(b.Value)
	if !strings.HasPrefix(name, FunctionKey) {
		a.Value = tr.Holes.Bound(name, a.Value)
	}
	a.SurelyExported = a.SurelyExported && b.SurelyExported
	a.Exported, a.Readonly = a.Exported || b.Exported, a.Readonly || b.Readonly
	a.Array, a.Associative = a.Array || b.Array, a.Associative || b.Associative
	a.Integer = a.Integer || b.Integer
	if a.Owner != b.Owner {
		a.Owner = nil
	}
	return a
}

func (v Variable) Equal(w Variable) bool {
	sameKind := v.Owner == w.Owner && v.Attributes == w.Attributes && v.SurelyExported == w.SurelyExported
	return sameKind && len(v.Value) == len(w.Value) && v.Value.Covers(w.Value)
}

// Join returns a state that covers them all. It returns the first itself if that already does.
func (tr *Tracker) Join(states ...*Snapshot) *Snapshot {
	var joined *Snapshot
	for _, s := range states {
		joined = tr.JoinWith(joined, s, tr.Either)
	}
	return joined
}

// JoinWith is Join with another way to combine the variables that differ.
func (tr *Tracker) JoinWith(a, b *Snapshot, combine func(name string, a, b Variable) Variable) *Snapshot {
	if a == nil {
		return b
	}
	if b == nil || a == b {
		return a
	}
	joined := a
	for _, name := range tr.namesToJoin(a, b) {
		old := tr.LookupIn(a, name)
		if v := combine(name, old, tr.LookupIn(b, name)); !v.Equal(old) {
			joined = joined.With(name, v)
		}
	}
	joined.covered = b
	return joined
}

// indexEvery is how many bindings a lookup goes through, at most, before it comes to an index.
const indexEvery = 32

var nameSeed = maphash.MakeSeed()

// An index finds the latest binding of each name. It is a hash trie that never
// changes, so one state's index shares most of its nodes with an earlier one's.
type index struct {
	binding  *Snapshot
	children [4]*index
}

func (x *index) with(binding *Snapshot, hash uint64) *index {
	if x == nil {
		return &index{binding: binding}
	}
	changed := *x
	if x.binding.name == binding.name {
		changed.binding = binding
	} else {
		changed.children[hash%4] = x.children[hash%4].with(binding, hash/4)
	}
	return &changed
}

// indexed returns the index of all that s binds.
func (s *Snapshot) indexed() *index {
	if s.index != nil || s == root {
		return s.index
	}
	x := s.parent.indexed().with(s, maphash.String(nameSeed, s.name))
	if s.depth%indexEvery == 0 {
		s.index = x
	}
	return x
}

// binding returns the state that last bound the name, or nil.
func (s *Snapshot) binding(name string) *Snapshot {
	for ; s.depth%indexEvery != 0; s = s.parent {
		if s.name == name {
			return s
		}
	}
	if s == root {
		return nil
	}
	for x, hash := s.indexed(), maphash.String(nameSeed, name); x != nil; x, hash = x.children[hash%4], hash/4 {
		if x.binding.name == name {
			return x.binding
		}
	}
	return nil
}
