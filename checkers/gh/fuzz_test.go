package main

import (
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// FuzzGraphQL holds readGraphQL to a full parser.
func FuzzGraphQL(f *testing.F) {
	for _, seed := range []string{
		`{a}`, `query Q($a: T = {b: "}"}) {a} mutation {b}`, `{a(b: """ } mutation { """)}`,
		"{a} # x\rmutation {b}", `fragment F on T {a} subscription {b}`, `{a(b: "\\")} mutation {b(c: "")}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, document string) {
		if readGraphQL(document) != onlyQueries {
			return
		}
		parsed, err := parser.ParseQuery(&ast.Source{Input: document})
		if err != nil {
			return
		}
		for _, operation := range parsed.Operations {
			if operation.Operation != ast.Query {
				t.Errorf("%q holds a %s", document, operation.Operation)
			}
		}
	})
}

// FuzzPickedField checks that a program taken for a path computes nothing.
func FuzzPickedField(f *testing.F) {
	for _, seed := range []string{`.[0].number`, `.jobs[] | .databaseId`, `.a // empty`, `.a,.b`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, program string) {
		path := strings.TrimSuffix(strings.TrimSpace(program), " // empty")
		if _, _, ok := pickedField(program); ok && strings.ContainsAny(path, `"$(),/:+*{`) {
			t.Errorf("%q is more than a path", program)
		}
	})
}
