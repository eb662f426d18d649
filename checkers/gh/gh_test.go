package main

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack"
	"cchost/pdk/pack/packtest"
)

func ask(src *pack.Source, args string) pdk.Reply {
	return src.Check(pdk.Request{Program: "gh", Args: strings.Fields(args)})
}

// FuzzCheck checks that any arguments get a reply that the host accepts.
func FuzzCheck(f *testing.F) {
	for _, seed := range []string{"api graphql -F query={a}", "api -X PATCH repos/a/b -f private=", "pr view a:b --json a -q .a[0]", "gist create a#b"} {
		f.Add(seed)
	}
	src := packtest.Read(f, ".")
	f.Fuzz(func(t *testing.T, args string) {
		reply := ask(src, args)
		if err := reply.Validate(); err != nil {
			t.Errorf("gh %s: %v", args, err)
		}
	})
}

// Users' rules name these ids.
func TestIDs(t *testing.T) {
	src := packtest.Read(t, ".")
	for args, id := range map[string]string{
		"pr merge 7":                       "gh.pr.merge",
		"pr merge 7 --admin":               "gh.pr.merge.admin",
		"api user":                         "gh.api.get",
		"api user -f a=b":                  "gh.api.change",
		"api user -X DELETE":               "gh.api.delete",
		"api graphql -f query={a}":         "gh.api.graphql.query",
		"api graphql -f query=mutation{a}": "gh.api.graphql.mutation",
		"api user -q env":                  "gh.api.jq.env",
		"pr list -R example.com/a/b":       "gh.pr.list.host",
		"gist create a":                    "gh.gist.create.upload",
	} {
		if !slices.ContainsFunc(ask(src, args).Effects, func(e pdk.Effect) bool { return e.ID == id }) {
			t.Errorf("gh %s has no effect %s", args, id)
		}
	}
}

func TestPrints(t *testing.T) {
	line := func(text string) *pdk.Output { return &pdk.Output{Kind: pdk.Line, Text: text} }
	lines := func(text string) *pdk.Output { return &pdk.Output{Kind: pdk.Line, Text: text, Many: true} }
	src := packtest.Read(t, ".")
	for args, want := range map[string]*pdk.Output{
		"pr view --json number -q .number":                    line(pdk.Number),
		"pr list --json number -q .[].number":                 lines(pdk.Number),
		"pr view --json headRefName -q .headRefName":          line(pdk.Name),
		"pr view 7 --json headRefName -q .headRefName":        nil,
		"pr view --json number,title -q .number,.title":       nil,
		"pr view --json number -q .number -R example.com/a/b": nil,
		"repo view --json name -q .name":                      line(pdk.Token),
		"repo view a/b --json name -q .name":                  nil,
		"api user -q .login":                                  line(pdk.Token),
		"api repos/a/b/contents/c -q .login":                  nil,
	} {
		if got := ask(src, args).Prints; !reflect.DeepEqual(got, want) {
			t.Errorf("gh %s prints %+v, want %+v", args, got, want)
		}
	}
}

func TestReadGraphQL(t *testing.T) {
	for document, want := range map[string]verdict{
		`{a}`: onlyQueries,
		`query mutation($a: T = {b: "}"}) {mutation}`: onlyQueries,
		`{a(b: """ } mutation { """)}`:                onlyQueries,
		`{a(b: ` + pdk.Number + `)}`:                  onlyQueries,
		`{a(b: "` + pdk.Name + `")}`:                  unreadable,
		pdk.Token + ` {a}`:                            unreadable,
		"{a} # b\rmutation {c}":                       unreadable,
		`{a(b: """\""") }`:                            unreadable,
		`subscription {a}`:                            unreadable,
		`{a}}`:                                        unreadable,
		`{a(b: "\\")} mutation {c(d: "")}`:            mutates,
		`mutation {a(deleteBranch: true) {deleted}}`:  mutates,
		`mutation {a: deleteRef}`:                     destroys,
	} {
		if got := readGraphQL(document); got != want {
			t.Errorf("readGraphQL(%q) = %d, want %d", document, got, want)
		}
	}
}
