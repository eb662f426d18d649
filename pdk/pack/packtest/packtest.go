// Package packtest helps with a checker's unit tests.
package packtest

import (
	"strings"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack"
)

// Read compiles the checker in dir, or ends the test.
func Read(t testing.TB, dir string) *pack.Source {
	t.Helper()
	src, err := pack.Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	return src
}

// Check returns the reply to a program and its arguments, which blanks separate.
func Check(src *pack.Source, command string) pdk.Reply {
	words := strings.Fields(command)
	return src.Check(pdk.Request{Program: words[0], Args: words[1:]})
}

// FuzzArguments checks that each of the programs gives a valid reply to any arguments.
// A seed is split at the separator, and is the standard input too.
func FuzzArguments(f *testing.F, src *pack.Source, programs []string, separator string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, program := range programs {
			reply := src.Check(pdk.Request{Program: program, Args: strings.Split(text, separator), Stdin: &text})
			if err := reply.Validate(); err != nil {
				t.Fatal(program, err)
			}
		}
	})
}
