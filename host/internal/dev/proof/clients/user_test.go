package clients

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	_ "cchost/host/cli" // so that a cached result does not outlive a change of the programs
	"cchost/host/internal/dev/fixture"
)

// scratch holds the programs and the sockets, whose paths must be short.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("/tmp", "cchost-test"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

var build = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-trimpath", "-tags=prebuilt", "-ldflags=-s -w", "-o", scratch+"/", "cchost/cmd/...").CombinedOutput()
})

// A user has a home folder with a project, the client, and cchost not yet registered.
type user struct {
	t                                  *testing.T
	agent, client, home, project, temp string
	env                                []string
	// approves lists the tools whose prompts get a yes.
	approves []string
	// hasty says that a no need not wait for a hook.
	hasty bool
}

func newUser(t *testing.T, agent string) *user {
	// Never from PATH: that could be a wrapper that brings someone's real account.
	variable := "CCHOST_TEST_" + strings.ToUpper(agent)
	client := os.Getenv(variable)
	if !filepath.IsAbs(client) {
		fixture.Skip(t, "needs the absolute path of the client in "+variable)
	}
	if output, err := build(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	home := fixture.Home(t)
	temp := filepath.Dir(home) + "/tmp"
	fixture.Must(t, os.Mkdir(temp, 0o700))
	return &user{
		t: t, agent: agent, client: client, home: home, project: home + "/project", temp: temp,
		env: append(fixture.Env(home), "TMPDIR="+temp, "XDG_RUNTIME_DIR="+scratch),
	}
}

func (u *user) write(name string, value object) {
	data, err := json.Marshal(value)
	fixture.Must(u.t, err)
	fixture.Write(u.t, u.home+"/"+name, string(data))
}

func (u *user) cchost(args ...string) string {
	u.t.Helper()
	cmd := exec.Command(scratch+"/cchost", args...)
	cmd.Dir, cmd.Env = u.project, u.env
	output, err := cmd.CombinedOutput()
	if err != nil {
		u.t.Fatalf("cchost %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (u *user) register() {
	u.cchost("init", "--agent", u.agent)
	u.t.Cleanup(func() { u.cchost("server", "stop") })
}

func (u *user) has(name string) bool {
	_, err := os.Stat(u.project + "/" + name)
	return err == nil
}

// command returns the client, to be started in the project. It is ended with the test.
func (u *user) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(u.t.Context(), 3*time.Minute)
	u.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, u.client, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = u.project, slices.Clip(u.env), 5*time.Second
	return cmd
}
