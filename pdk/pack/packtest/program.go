package packtest

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack"
)

// A Program tests one program of the checker in the current folder, with the
// handlers that are linked into the test. Arguments are given as one string, and split at blanks.
type Program struct {
	t    testing.TB
	name string
	src  *pack.Source
}

// Open compiles the checker, or ends the test. With "" for the program, each string of arguments starts with one.
func Open(t testing.TB, program string) *Program {
	t.Helper()
	return &Program{t, program, Read(t, ".")}
}

// Verbs returns the program's compiled verbs, by path.
func (p *Program) Verbs() map[string]*pdk.VerbSpec { return p.src.Specs[p.name] }

// Check returns the checker's reply.
func (p *Program) Check(args string) pdk.Reply { return Check(p.src, p.name+" "+args) }

// WantIDs checks that each list of arguments has an effect with the given id.
func (p *Program) WantIDs(ids map[string]string) {
	p.t.Helper()
	for args, id := range ids {
		if !slices.ContainsFunc(p.Check(args).Effects, func(e pdk.Effect) bool { return e.ID == id }) {
			p.t.Errorf("%s %s has no effect %s", p.name, args, id)
		}
	}
}

// WantOutputs checks what each list of arguments is said to print.
func (p *Program) WantOutputs(outputs map[string]*pdk.Output) {
	p.t.Helper()
	for args, want := range outputs {
		if got := p.Check(args).Prints; !reflect.DeepEqual(got, want) {
			p.t.Errorf("%s %s prints %+v, want %+v", p.name, args, got, want)
		}
	}
}

// WantRemoteCommands checks which command each list of arguments runs on another machine.
func (p *Program) WantRemoteCommands(commands map[string]string) {
	p.t.Helper()
	for args, want := range commands {
		var got string
		for _, e := range p.Check(args).Effects {
			if e.Kind == pdk.Run && e.Command.Remote {
				got += strings.Join(e.Command.Args, " ")
			}
		}
		if got != want {
			p.t.Errorf("%s %s runs %q remotely, want %q", p.name, args, got, want)
		}
	}
}

// Line is the output of one line.
func Line(text string) *pdk.Output { return &pdk.Output{Kind: pdk.Line, Text: text} }

// Lines is the output of any number of such lines.
func Lines(text string) *pdk.Output { return &pdk.Output{Kind: pdk.Line, Text: text, Many: true} }

// Fuzz checks that any command of the checker gets a reply that the host accepts.
// Each seed is a program and its arguments. Two blanks make an empty argument.
func Fuzz(f *testing.F, seeds ...string) {
	src := Read(f, ".")
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		words := strings.Split(command, " ")
		if _, known := src.Programs[words[0]]; !known {
			t.Skip()
		}
		reply := src.Check(pdk.Request{Program: words[0], Args: words[1:]})
		if err := reply.Validate(); err != nil {
			t.Errorf("%q: %v", command, err)
		}
	})
}
