package state

import (
	"path"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/parse"
	"cchost/host/internal/steps"
)

// A Dialect is one real shell's reading of a script.
type Dialect int

const (
	Bash Dialect = iota
	Zsh
	POSIX
)

// Dialects returns every reading that a shell of that name could have.
func Dialects(shell string) []Dialect {
	switch path.Base(shell) {
	case "bash":
		return []Dialect{Bash}
	case "zsh":
		return []Dialect{Zsh}
	case "sh":
		return []Dialect{Bash, POSIX}
	}
	return []Dialect{Bash, Zsh}
}

// A Scope is what a construct sets for its inner commands, and puts back after them.
type Scope struct {
	Script  *parse.Script
	Dialect Dialect
	// Remote is set on another machine, and Timed under the keyword time.
	Remote, Timed bool
	// Parent is the program that started this command, if any did.
	Parent *steps.Step
	// Origin says where the text stands. Substituted is set within $(...).
	Origin      Origin
	Substituted bool
	Stdin       *Stream
	// Stdout is nil unless the output is used.
	Stdout *Sink
	Frame  *Frame
	Traps  *Traps
	// Loops counts the loops that a break can leave; Forks and Conditions count
	// the enclosing concurrent and conditional constructs.
	Loops, Forks, Conditions int
}

// An Origin is where shell text stands.
type Origin struct {
	steps.Source
	// InScript is false for the text of the call. Depth counts the scripts that lead here.
	InScript bool
	Depth    int
	// Text is what stands in the file from FirstLine on. Text that it computes keeps the line that runs it.
	Text      *parse.Script
	FirstLine int
}

// IsBash reports whether the script is being read as bash reads it.
func (s *Scope) IsBash() bool { return s.Dialect == Bash }

// IsZsh reports whether the script is being read as zsh reads it.
func (s *Scope) IsZsh() bool { return s.Dialect == Zsh }

// IsPOSIX reports whether the script is being read as a plain sh reads it.
func (s *Scope) IsPOSIX() bool { return s.Dialect == POSIX }

// Usage is how much of a stream earlier commands may have taken.
type Usage int

const (
	Unused     Usage = iota
	UsedLines        // whole lines
	UsedFields       // whole items that end in NUL
	UsedBytes
)

// A Stream is a standard input. Commands share it, so its usage only grows.
type Stream struct {
	Texts []string
	Used  Usage
	// MayFail says that reading may give an error.
	Pipe, MayFail bool
	// Before, for a pipe, is the input of the whole pipeline.
	Before *Stream
}

// Consume records that a command has taken some of the stream.
func (s *Stream) Consume(how Usage) {
	if s.Used != Unused && s.Used != how {
		how = UsedBytes
	}
	s.Used = how
}

// ConsumeAll records that any part of the stream, or of those before it, may have been taken.
func (s *Stream) ConsumeAll() {
	for ; s != nil; s = s.Before {
		s.Used = UsedBytes
	}
}

// A Sink is a standard output whose text is used. The text itself is in the state.
type Sink struct {
	// Incomplete says that the text in the state is not all that was written.
	Incomplete bool
	Pipe       bool
}

// MarkIncomplete records that text is written which is not modelled. A nil sink ignores that.
func (s *Sink) MarkIncomplete() {
	if s != nil {
		s.Incomplete = true
	}
}

// Access is how a descriptor above 2 may have been opened.
type Access int

const (
	ForReading Access = 1 << iota
	ForWriting
)

// A Frame is one call of a function.
type Frame struct {
	Decl   *syntax.FuncDecl
	Caller *Frame
	// Hidden holds what the call's local variables hide.
	Hidden map[string]Variable
	// Forks and Conditions are those of the caller's [Scope].
	Forks, Conditions int
}

// Traps holds the handlers of one shell. They are judged when it ends, from
// every state that it was in since the first was set.
type Traps struct {
	Handlers []Handler
	Seen     *Snapshot
	// OnError says that one is for ERR, which subshells can inherit from Outer.
	OnError bool
	Outer   *Traps
}

// A Handler is the action of one use of trap.
type Handler struct {
	Site       syntax.Node
	SetIn      *parse.Script
	Action     *parse.Script
	OnlyAtExit bool
}
