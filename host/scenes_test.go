package host_test

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"cchost/host/internal/agents"
	"cchost/host/internal/agents/variables"
	"cchost/host/internal/dev/fixture"
	"cchost/host/internal/embedded"
	"cchost/host/internal/engine"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
	"cchost/host/internal/sandbox"
)

// A scene holds Claude Code's calls whose verdict depends on more than their text.
// In its texts /home/dev is the home folder, and /tmp/scene a new scratch folder.
type scene struct {
	Name string
	// Committed files are written and committed, and then Files are written.
	Committed, Files map[string]string
	// Setup is shell text, which runs after the engine has seen the project.
	Trusted bool
	Setup   string
	// Started is where the agent was started, and Cwd the call's folder, from there.
	Mode         policy.Mode
	Started, Cwd string
	// Env has variables of the hook's environment.
	Env map[string]string
	// A call is a command, or a table with a tool and its input. Stop is ask or deny, and quiet is allow or pass.
	Allow, Pass, Ask, Deny, Stop, Quiet []any
	NotAllow                            []any `toml:"not-allow"`
}

func TestScenes(t *testing.T) {
	checkers, err := sandbox.Open(filepath.Join(fixture.Root(), "bin/test-cache"), embedded.Checkers())
	fixture.Must(t, err)
	t.Cleanup(checkers.Close)
	files, _ := filepath.Glob(filepath.Join(fixture.Root(), "testdata/scenes/*.toml"))
	if len(files) == 0 {
		t.Fatal("no scenes")
	}
	for _, name := range files {
		var file struct{ Scene []scene }
		meta, err := toml.DecodeFile(name, &file)
		fixture.Must(t, err)
		for _, key := range meta.Undecoded() {
			if len(key) <= 2 {
				t.Errorf("%s: there is no key %s", name, key)
			}
		}
		for _, s := range file.Scene {
			t.Run(strings.TrimSuffix(filepath.Base(name), ".toml")+"/"+s.Name, func(t *testing.T) { s.play(t, checkers) })
		}
	}
}

func (s scene) play(t *testing.T, checkers *sandbox.Set) {
	home := fixture.Home(t)
	local := strings.NewReplacer("/home/dev", home, "/tmp/scene", tempFolder(t)).Replace
	within := func(dir, name string) string {
		if name = local(name); filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(dir, name)
	}
	write := func(files map[string]string) {
		for name, text := range files {
			name = within(home+"/project", name)
			if fixture.Write(t, name, local(text)); strings.HasPrefix(text, "#!") {
				fixture.Must(t, os.Chmod(name, 0o755))
			}
		}
	}
	run := func(script string) {
		fixture.Shell(t, home, "PATH="+fixture.Root()+"/bin:$PATH\nexport GIT_{AUTHOR,COMMITTER}_{NAME=dev,EMAIL=dev@example.com}\n"+local(script))
	}
	write(s.Committed)
	run("echo more >>README.md && git add -A && git commit -qm scene")
	write(s.Files)

	e := engine.With(home, checkers)
	e.ManagedDir, e.MaxTime = home+"/managed", 0
	hook, started := agents.New(e, home+"/bin"), within(home+"/project", s.Started)
	env := link.Env{Home: home, Shell: "/bin/bash", ConfigHome: local(s.Env["XDG_CONFIG_HOME"])}.With(variables.ClaudeProject, started)
	for name, value := range s.Env {
		env = env.With(name, local(value))
	}
	decide := func(call any) *policy.Decision {
		input := map[string]any{"command": call}
		if table, ok := call.(map[string]any); ok {
			input = maps.Clone(table)
		}
		tool, _ := input["tool"].(string)
		delete(input, "tool")
		encoded, err := json.Marshal(input)
		fixture.Must(t, err)
		fixture.Must(t, json.Unmarshal([]byte(local(string(encoded))), &input))
		return hook.Decide(env, agents.Call{Tool: cmp.Or(tool, "Bash"), Input: input, Mode: s.Mode, Dir: within(started, s.Cwd)})
	}
	decide("ls")
	if s.Trusted {
		run("cchost trust --yes")
	}
	run(s.Setup)

	for _, want := range []struct {
		calls    []any
		verdicts []policy.Verdict
	}{
		{s.Allow, []policy.Verdict{policy.Allow}},
		{s.Pass, []policy.Verdict{policy.Pass}},
		{s.Ask, []policy.Verdict{policy.Ask}},
		{s.Deny, []policy.Verdict{policy.Deny}},
		{s.Stop, []policy.Verdict{policy.Ask, policy.Deny}},
		{s.Quiet, []policy.Verdict{policy.Allow, policy.Pass}},
		{s.NotAllow, []policy.Verdict{policy.Pass, policy.Ask, policy.Deny}},
	} {
		for _, call := range want.calls {
			if d := decide(call); !slices.Contains(want.verdicts, d.Verdict) {
				t.Errorf("want %s, got %s: %v\n\t%s", want.verdicts, d.Verdict, call, d.Reason)
			}
		}
	}
}
