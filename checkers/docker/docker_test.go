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
	return src.Check(pdk.Request{Program: "docker", Args: strings.Fields(args)})
}

// FuzzCheck checks that any arguments get a reply that the host accepts.
func FuzzCheck(f *testing.F) {
	for _, seed := range []string{"run -v a:b:ro --mount type=bind,src=. a -- b", "compose -f a --env-file b config", "cp a b:c", "inspect -f {{.Id}} a"} {
		f.Add(seed)
	}
	src := packtest.Read(f, ".")
	f.Fuzz(func(t *testing.T, args string) {
		reply := ask(src, args)
		if err := reply.Validate(); err != nil {
			t.Errorf("docker %s: %v", args, err)
		}
	})
}

// Users' rules name these ids.
func TestIDs(t *testing.T) {
	src := packtest.Read(t, ".")
	for args, id := range map[string]string{
		"container ps":         "docker.container.ls",
		"run --privileged a":   "docker.run.privileged",
		"run -v /:/a b":        "docker.run.mount",
		"compose down -v":      "docker.compose.down.volumes",
		"inspect -f {{.Id}} a": "docker.inspect.fields",
		"-H example.com ps":    "docker.ps.host",
	} {
		if !slices.ContainsFunc(ask(src, args).Effects, func(e pdk.Effect) bool { return e.ID == id }) {
			t.Errorf("docker %s has no effect %s", args, id)
		}
	}
}

func TestPrints(t *testing.T) {
	line := func(text string) *pdk.Output { return &pdk.Output{Kind: pdk.Line, Text: text} }
	lines := func(text string) *pdk.Output { return &pdk.Output{Kind: pdk.Line, Text: text, Many: true} }
	src := packtest.Read(t, ".")
	for args, want := range map[string]*pdk.Output{
		"ps -aq":                            lines(pdk.Token),
		"ps -q --format {{.Command}}":       nil,
		"ps --format {{.Names}}":            lines(pdk.Token),
		"ps --format {{.Names}} --no-trunc": nil,
		"-H example.com ps -q":              nil,
		"compose ps -q web":                 lines(pdk.Token),
		"context show":                      line(pdk.Token),
	} {
		if got := ask(src, args).Prints; !reflect.DeepEqual(got, want) {
			t.Errorf("docker %s prints %+v, want %+v", args, got, want)
		}
	}
}

func TestNestedCommandsAreRemote(t *testing.T) {
	src := packtest.Read(t, ".")
	for args, want := range map[string]string{
		"exec -it -u root web ls -u":     "ls -u",
		"container exec web ls":          "ls",
		"compose -f a exec -T web -- ls": "ls",
		"run --rm -e A=b demo ls -l":     "ls -l",
		"run --entrypoint sh demo -c ls": "sh -c ls",
		"run demo":                       "",
	} {
		var got string
		for _, e := range ask(src, args).Effects {
			if e.Kind == pdk.Run && e.Command.Remote {
				got += strings.Join(e.Command.Args, " ")
			}
		}
		if got != want {
			t.Errorf("docker %s runs %q remotely, want %q", args, got, want)
		}
	}
}

func TestPicksPlainFields(t *testing.T) {
	for template, want := range map[string]bool{
		`{{- .State.Status -}}`: true,
		`{{if .State.Running}}up{{else}}{{.State.ExitCode}}{{end}}`:    true,
		`{{range $port, $to := .NetworkSettings.Ports}}{{$to}}{{end}}`: true,
		`{{with .State}}{{if .Health}}{{json .}}{{end}}{{end}}`:        true,
		``:                                   false,
		`{{.StateSecrets}}`:                  false,
		`{{.Id}}` + pdk.Any:                  false,
		`{{if .State}}{{.}}{{end}}`:          false,
		`{{with .State}}{{end}}{{.}}`:        false,
		`{{with .State}}{{$.Config}}{{end}}`: false,
		`{{with .State}}{{else if .Config}}{{end}}`: false,
		`{{index . "Config"}}`:                      false,
		`{{print "}}" .Config}}`:                    false,
		`{{block "a" .}}{{end}}`:                    false,
	} {
		if got := picksPlainFields(template); got != want {
			t.Errorf("picksPlainFields(%q) = %t", template, got)
		}
	}
}
