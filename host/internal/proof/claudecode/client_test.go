package claudecode

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	_ "cchost/host/cli" // so that a cached result does not outlive a change of the programs
	"cchost/host/internal/fixture"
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
	return exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", scratch+"/", "cchost/cmd/...").CombinedOutput()
})

// A user has a home folder with a project, the client, and cchost not yet registered.
type user struct {
	t                     *testing.T
	client, home, project string
	env                   []string
	// approves lists the tools whose prompts get a yes.
	approves []string
}

func newUser(t *testing.T, permissions object) *user {
	// Never from PATH: that could be a wrapper that brings someone's real account.
	client := os.Getenv("CCHOST_TEST_CLAUDE")
	if !filepath.IsAbs(client) {
		fixture.Skip(t, "needs the absolute path of the Claude Code client in CCHOST_TEST_CLAUDE")
	}
	if output, err := build(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	home := fixture.Home(t)
	temp := filepath.Dir(home) + "/tmp"
	fixture.Must(t, os.Mkdir(temp, 0o700))
	u := &user{t: t, client: client, home: home, project: home + "/project", env: append(fixture.Env(home),
		"CLAUDE_CONFIG_DIR="+home+"/.claude", "TMPDIR="+temp, "CLAUDE_CODE_TMPDIR="+temp, "XDG_RUNTIME_DIR="+scratch,
		"ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "ENABLE_TOOL_SEARCH=true")}
	// The classifier that plan mode would consult is not part of the scripted model.
	u.write(".claude/settings.json", object{"permissions": permissions, "useAutoModeDuringPlan": false})
	return u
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
	u.cchost("init")
	u.t.Cleanup(func() { u.cchost("server", "stop") })
}

func (u *user) has(name string) bool {
	_, err := os.Stat(u.project + "/" + name)
	return err == nil
}

// run holds one conversation, in which the model makes all its calls.
func (u *user) run(mode string, m *model) {
	u.t.Helper()
	m.made = map[string]*call{}
	calls := slices.Concat(m.main, m.subagent)
	api := httptest.NewServer(m)
	defer api.Close()
	ctx, cancel := context.WithTimeout(u.t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, u.client, "-p", "--verbose", "--permission-mode", mode,
		"--input-format", "stream-json", "--output-format", "stream-json", "--permission-prompt-tool", "stdio")
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = u.project, append(slices.Clip(u.env), "ANTHROPIC_BASE_URL="+api.URL), &stderr
	stdin, err := cmd.StdinPipe()
	fixture.Must(u.t, err)
	stdout, err := cmd.StdoutPipe()
	fixture.Must(u.t, err)
	fixture.Must(u.t, cmd.Start())
	send := func(row any) error { return json.NewEncoder(stdin).Encode(row) }
	fixture.Must(u.t, send(object{"type": "user", "message": object{"role": "user", "content": "go"}}))
	lines := bufio.NewScanner(stdout)
	for lines.Buffer(nil, 16<<20); lines.Scan(); {
		switch row := gjson.Parse(lines.Text()); row.Get("type").Str {
		case "result":
			_ = stdin.Close()
		case "control_request":
			go u.answer(row, m, send)
		}
	}
	if err := cmd.Wait(); err != nil {
		u.t.Fatalf("the client ended with %v\n%s", err, &stderr)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range calls {
		if c.result == "" {
			u.t.Fatalf("%s %v got no result\n%s", c.tool, c.input, &stderr)
		}
	}
}

// answer takes its time to say no, as a person does: the client shows the prompt
// while the PermissionRequest hook still runs, and takes the first answer.
func (u *user) answer(row gjson.Result, m *model, send func(any) error) {
	answer := object{"behavior": "allow", "updatedInput": row.Get("request.input").Value()}
	if c := m.asked(row.Get("request")); c != nil && c.unanswered {
		return
	} else if c == nil || !slices.Contains(u.approves, c.tool) {
		answer = object{"behavior": "deny", "message": refusal}
		time.Sleep(time.Second)
	}
	_ = send(object{"type": "control_response", "response": object{"subtype": "success", "request_id": row.Get("request_id").Str, "response": answer}})
}

const refusal = "the person said no"
