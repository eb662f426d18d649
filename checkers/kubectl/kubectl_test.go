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
	return src.Check(pdk.Request{Program: "kubectl", Args: strings.Fields(args)})
}

// FuzzCheck checks that any arguments get a reply that the host accepts.
func FuzzCheck(f *testing.F) {
	for _, seed := range []string{"get a, b/c -o jsonpath={.a}", "debug node/a -- b", "exec a -- b", "apply -f a,b --dry-run", "cp a b:c"} {
		f.Add(seed)
	}
	src := packtest.Read(f, ".")
	f.Fuzz(func(t *testing.T, args string) {
		reply := ask(src, args)
		if err := reply.Validate(); err != nil {
			t.Errorf("kubectl %s: %v", args, err)
		}
	})
}

// Users' rules name these ids.
func TestIDs(t *testing.T) {
	src := packtest.Read(t, ".")
	for args, id := range map[string]string{
		"delete pod a":                  "kubectl.delete",
		"delete pod a --dry-run=client": "kubectl.delete.dry-run",
		"apply -f a --prune":            "kubectl.apply.prune",
		"get secrets -o yaml":           "kubectl.get.secret",
		"get pods -s example.com":       "kubectl.get.server",
		"config view --raw":             "kubectl.config.view.raw",
	} {
		if !slices.ContainsFunc(ask(src, args).Effects, func(e pdk.Effect) bool { return e.ID == id }) {
			t.Errorf("kubectl %s has no effect %s", args, id)
		}
	}
}

func TestPrints(t *testing.T) {
	line := func(text string) *pdk.Output { return &pdk.Output{Kind: pdk.Line, Text: text} }
	lines := func(text string) *pdk.Output { return &pdk.Output{Kind: pdk.Line, Text: text, Many: true} }
	src := packtest.Read(t, ".")
	for args, want := range map[string]*pdk.Output{
		"get pods -o name": lines("pod/" + pdk.Token),
		"get po -n a -o jsonpath={.items[0].metadata.name}": line(pdk.Token),
		"get roles -o name":                                           nil,
		"get pods -o name -s example.com":                             nil,
		"get pods -o jsonpath={.items[0].metadata.name} --template a": nil,
	} {
		if got := ask(src, args).Prints; !reflect.DeepEqual(got, want) {
			t.Errorf("kubectl %s prints %+v, want %+v", args, got, want)
		}
	}
}

func TestNestedCommandsAreRemote(t *testing.T) {
	src := packtest.Read(t, ".")
	for args, want := range map[string]string{
		"exec -it web -c app -- ls -c":                "ls -c",
		"exec web ls":                                 "ls",
		"run web --image demo -- ls":                  "ls",
		"run web --image demo --dry-run=client -- ls": "",
		"debug web --image demo -- ls":                "ls",
	} {
		var got string
		for _, e := range ask(src, args).Effects {
			if e.Kind == pdk.Run && e.Command.Remote {
				got += strings.Join(e.Command.Args, " ")
			}
		}
		if got != want {
			t.Errorf("kubectl %s runs %q remotely, want %q", args, got, want)
		}
	}
}

func TestListedVerbsExist(t *testing.T) {
	specs := packtest.Read(t, ".").Specs["kubectl"]
	for _, verb := range slices.Concat(objectVerbs, dryVerbs) {
		if specs[verb] == nil {
			t.Errorf("the spec has no verb %q", verb)
		}
	}
}
