package shell

import (
	"errors"
	"reflect"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/shell/budget"
	"cchost/host/internal/shell/parse"
)

// An Outline is the top-level statements of a script, for comparing it with another.
type Outline struct {
	Text       string
	Statements []Statement
	// Doubtful says that a shell may read the text otherwise than the parser did.
	Doubtful bool
}

// A Statement is a command, pipeline, list or compound command.
type Statement struct {
	// Text may lack the bodies of heredocs.
	Text string
	// Line counts from 1. SameLine says that the statement before ends on it.
	Line     int
	SameLine bool
	node     *syntax.Stmt
}

// OutlineOf parses a script. It fails unless all of it is shell.
func OutlineOf(text string) (outline Outline, err error) {
	a, work := &Analysis{}, &budget.Meter{}
	a.Err = work.Run(func() { a.command = (&parse.Parser{Budget: work}).Parse(text, false) })
	return a.Outline()
}

// Outline returns the statements of the command that was analysed.
func (a *Analysis) Outline() (Outline, error) {
	s := a.command
	if s == nil || a.Err != nil {
		return Outline{}, errors.Join(errors.New("it was not analysed"), a.Err)
	} else if s.Err != nil {
		return Outline{}, s.Err
	}
	outline, end := Outline{Text: s.Text, Doubtful: len(s.Doubts) > 0}, uint(0)
	for _, stmt := range s.Stmts {
		text := s.Source(stmt)
		if stmt.Semicolon.IsValid() {
			text = strings.TrimRight(strings.TrimSuffix(text, ";"), " \t")
		}
		outline.Statements = append(outline.Statements, Statement{text, int(stmt.Pos().Line()), stmt.Pos().Line() == end, stmt})
		end = stmt.End().Line()
	}
	return outline, nil
}

// SameTree reports whether two statements differ at most in their layout and comments.
func (s Statement) SameTree(other Statement) bool {
	a, b := *s.node, *other.node
	a.Semicolon, b.Semicolon = syntax.Pos{}, syntax.Pos{}
	return sameTree(reflect.ValueOf(a), reflect.ValueOf(b))
}

func sameTree(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return !a.IsValid() && !b.IsValid()
	}
	var size int
	var member func(reflect.Value, int) reflect.Value
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		return sameTree(a.Elem(), b.Elem())
	case reflect.Struct:
		// Of a position only this matters: whether a word such as "in" is there.
		if a.Type() == reflect.TypeFor[syntax.Pos]() {
			return a.IsZero() == b.IsZero()
		}
		size, member = a.NumField(), reflect.Value.Field
	case reflect.Slice:
		if size, member = a.Len(), reflect.Value.Index; size != b.Len() {
			return false
		}
	default:
		return a.Equal(b)
	}
	for i := range size {
		if !sameTree(member(a, i), member(b, i)) {
			return false
		}
	}
	return true
}
