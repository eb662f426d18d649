// Package state holds what the shell may be like at each point of a script. snapshot.go has one such state and joins
// two, flow.go has branches and jumps, scope.go what enclosing constructs set, and variables.go the special variables.
package state

import (
	"cchost/host/internal/shell/budget"
	"cchost/host/internal/shell/value"
)

// A Tracker follows the state of the shell through a script.
type Tracker struct {
	Budget *budget.Meter
	Holes  *value.Holes
	Scope  *Scope
	Start  Start

	// Current is the state in which the next command runs.
	Current *Snapshot
	Jumps   Jumps
	Learned
	// Revision counts the changes of what is learned, so that loops run again.
	Revision int
	// Supposing is set in a further run of the script, in which a program that names a folder fails.
	Supposing bool
	// Following is set in an analysis that follows scripts. There a program that names something succeeds, and so does cd.
	Following bool
	// Unexported has the names that were assigned without an export, and that could be a program's.
	Unexported map[string]bool
	// LastPrinted holds what the last command may have printed, if that is known where nothing captures it.
	LastPrinted []string
}

// Start is what is believed about the shell before the command runs.
type Start struct {
	Dir, Home, TmpDir, User, Shell string
	CDPath                         bool
}

// Decides reports whether tests are decided where their values are known, so that what cannot be reached is left out.
func (tr *Tracker) Decides() bool { return tr.Supposing || tr.Following }

// LookupIn returns what a name may hold in a state. Lookup does so for the current state, and Get leaves out the attributes.
func (tr *Tracker) LookupIn(s *Snapshot, name string) Variable {
	if binding := s.binding(name); binding != nil {
		return binding.Variable
	}
	return tr.Initial(name)
}

func (tr *Tracker) Lookup(name string) Variable { return tr.LookupIn(tr.Current, name) }

func (tr *Tracker) Get(name string) value.Set { return tr.Lookup(name).Value }

// Set changes a name's value and keeps its attributes, with none of an assignment's checks.
func (tr *Tracker) Set(name string, v value.Set) {
	changed := tr.Lookup(name)
	changed.Value = v
	tr.Bind(name, changed)
}

// Bind replaces all that is known of a name.
func (tr *Tracker) Bind(name string, v Variable) { tr.Current = tr.Current.With(name, v) }

func (tr *Tracker) Export(name string) {
	v := tr.Lookup(name)
	v.Exported, v.SurelyExported = true, true
	tr.Bind(name, v)
}

// Dir returns the current folder. Each statement runs once for each that it may start in.
func (tr *Tracker) Dir() string {
	dirs := tr.Get(DirKey)
	if dir, ok := dirs.Single(); ok {
		return dir
	}
	return tr.Holes.Merge(DirKey, dirs.Texts())
}

// IFS returns the characters that separate fields.
func (tr *Tracker) IFS() (chars string, known bool) {
	v := tr.Get("IFS")
	if len(v) == 1 && len(v[0]) == 0 {
		return DefaultIFS, true
	}
	chars, known = v.Single()
	return chars, known && value.IsASCII(chars)
}

func (tr *Tracker) HasDefaultIFS() bool {
	chars, known := tr.IFS()
	return known && chars == DefaultIFS
}

// Print writes one of the texts.
func (tr *Tracker) Print(texts ...string) {
	tr.LastPrinted = texts
	if tr.Scope.Stdout != nil {
		tr.Set(OutputKey, value.Scalar(tr.Holes.ConcatTexts(OutputKey, tr.Get(OutputKey).Texts(), texts)...))
	}
}

// ShareStdin gives what follows an input that may be any part of the texts, since others read them too.
func (tr *Tracker) ShareStdin(site any, texts ...string) {
	tr.Scope.Stdin = &Stream{Texts: []string{tr.Holes.AnyText(site, texts...)}}
}

// MayLoseFolders reports whether a folder that exists now could be gone by then:
// through an earlier step, or through any that runs at the same time.
func (tr *Tracker) MayLoseFolders() bool { return tr.FilesChanged || tr.Scope.Forks > 0 }

// MakeLocal hides a variable until the current function returns.
func (tr *Tracker) MakeLocal(name string) {
	v := tr.Lookup(name)
	if v.Owner == tr.Scope.Frame {
		return
	}
	hidden := v
	earlier, again := tr.Scope.Frame.Hidden[name]
	if again {
		hidden = tr.Either(name, earlier, v)
	}
	tr.Scope.Frame.Hidden[name] = hidden
	// It starts unset in bash, empty in zsh, and unchanged in sh. And it may be local already.
	fresh := value.Unset.Union(value.EmptyText)
	if tr.Scope.IsPOSIX() || again || v.Readonly {
		fresh = fresh.Union(v.Value)
	}
	v.Value, v.Owner, v.SurelyExported = fresh, tr.Scope.Frame, false
	tr.Bind(name, v)
}

// WidenHidden is for a name that was assigned before a command. If that made it
// local, what it hides may be the value from before the assignment.
func (tr *Tracker) WidenHidden(name string, before Variable) {
	if tr.Scope.Frame == nil || before.Owner == tr.Scope.Frame {
		return
	}
	if hidden, ok := tr.Scope.Frame.Hidden[name]; ok {
		tr.Scope.Frame.Hidden[name] = tr.Either(name, hidden, before)
	}
}

// WatchTraps notes that a handler may run in the current state.
func (tr *Tracker) WatchTraps() {
	if t := tr.Scope.Traps; len(t.Handlers) > 0 {
		t.Seen = tr.Join(t.Seen, tr.Current)
	}
}

// WatchErrorTraps notes that a handler for ERR may run after a command.
func (tr *Tracker) WatchErrorTraps(failed *Snapshot) {
	for t := tr.Scope.Traps; t != nil && tr.TrapsErrors; t = t.Outer {
		if t.OnError {
			t.Seen = tr.Join(t.Seen, tr.Current, failed)
		}
	}
}

// Learned holds the facts that are true from the moment that any path makes them so.
type Learned struct {
	// Tracing is set -x. Strict is set -e or -u, or any other use of set.
	Tracing, Strict bool
	// Nullglob and Globstar are bash's options, and TrapsErrors says that there is a trap on ERR.
	Nullglob, Globstar, TrapsErrors bool
	// FilesChanged says that a folder may be gone, and MadeFolders that there may be a new one.
	FilesChanged, MadeFolders bool
	// Descriptors holds those that the command has opened.
	Descriptors map[string]Access
}

// Learn sets one of the facts that hold from then on.
func (tr *Tracker) Learn(fact *bool) {
	if !*fact {
		*fact = true
		tr.Revision++
	}
}
