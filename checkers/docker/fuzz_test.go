package main

import (
	"strings"
	"testing"
	"text/template"
)

// FuzzSettings checks that nothing before it hides the source of a mount.
func FuzzSettings(f *testing.F) {
	for _, seed := range []string{"type=bind,readonly", `"volume-opt=o=bind"`, "SRC=.,,="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, list string) {
		options := settings(list + ",src=/")
		if options["src"] != "/" {
			t.Errorf("%q hides the source", list)
		}
		for key := range options {
			if strings.Contains(key, ",") {
				t.Errorf("%q gives the key %q", list, key)
			}
		}
	})
}

// FuzzPicksPlainFields holds picksPlainFields to the template engine that docker uses.
func FuzzPicksPlainFields(f *testing.F) {
	for _, seed := range []string{
		`{{.State.Status}}`, `{{range $k, $v := .State}}{{.}}{{$v}}{{else}}{{.Name}}{{end}}`, `{{(index .State "Status").A}}`,
		`{{with .Mounts}}{{.}}{{else with .State}}{{.Name}}{{end}}`, `{{- if .Name | not -}}{{$.Config}}{{end}}`,
	} {
		f.Add(seed)
	}
	const canary = "\x00canary"
	object := map[string]any{
		"Name": "web", "Mounts": []string{}, "State": map[string]string{"Status": "up"},
		"Args": canary, "Config": map[string]any{"Env": []string{canary}},
	}
	f.Fuzz(func(t *testing.T, format string) {
		// A range over a number may take for ever.
		if !picksPlainFields(format) || strings.Contains(format, canary) || strings.ContainsAny(format, "123456789") {
			return
		}
		parsed, err := template.New("").Parse(format)
		if err != nil {
			return
		}
		var out strings.Builder
		if err := parsed.Execute(&out, object); err != nil {
			out.WriteString(err.Error())
		}
		if strings.Contains(out.String(), canary) {
			t.Errorf("%q shows the environment", format)
		}
	})
}
