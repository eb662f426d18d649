package jq_test

import (
	"strings"
	"testing"

	"github.com/itchyny/gojq"

	"cchost/pdk"
	"cchost/pdk/jq"
)

var filters = map[jq.Reach][]string{
	{}: {
		`.env`, `{env}`, `{env: .a}`, `"env"`, `$env`, `env.USER`, `$ENV["TZ"]`, `. # env`, `"\\(env)"`, `{import: 1}`,
		`.[` + pdk.Number + `]`, `"` + pdk.Token + `"`,
	},
	{Secret: true}: {
		`env`, `$ ENV`, `{$ENV}`, `env.GH_TOKEN`, `env["GH_\u0054OKEN"]`, `"\("\(env)")"`, "# \"\nenv", `.[1,env:]`,
		`1as$x|env`, `1.+env`, `..|env`, `{a: if 1 then 1, env, 2 end}`, `env["` + pdk.Token + `"]`,
	},
	{Modules: true}: {`import "a" as $a; $a`, `include "a"; .`},
	{Unsure: true}:  {`"open`, "1 # \\\n", `.a` + pdk.Token, `"` + pdk.Name + `"`},
}

func TestScan(t *testing.T) {
	for want, list := range filters {
		for _, filter := range list {
			if got := jq.Scan(filter); got != want {
				t.Errorf("%q: got %+v, want %+v", filter, got, want)
			}
		}
	}
}

// FuzzScan holds Scan to gojq, which loads the environment as it compiles a filter that refers to it.
func FuzzScan(f *testing.F) {
	for _, list := range filters {
		for _, filter := range list {
			f.Add(filter)
		}
	}
	f.Fuzz(func(t *testing.T, filter string) {
		packed := strings.ToLower(strings.Join(strings.Fields(filter), ""))
		narrowed := strings.Contains(packed, "env.") || strings.Contains(packed, "env[") || strings.Contains(packed, "env#")
		if jq.Scan(filter) != (jq.Reach{}) || narrowed {
			return
		}
		if query, err := gojq.Parse(filter); err == nil {
			_, _ = gojq.Compile(query, gojq.WithEnvironLoader(func() []string {
				t.Errorf("%q reads the environment", filter)
				return nil
			}))
		}
	})
}
