//go:build agents

package clients

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"cchost/host/internal/dev/fixture"
)

// An api answers one request of a client to its model.
type api func(m *model, w http.ResponseWriter, request gjson.Result)

// A conversation has a scripted model on loopback. That is also the client's proxy and its
// registry of packages, and refuses all that it is asked as such, so that no request goes further.
type conversation struct {
	*user
	model *model
	url   string
}

func newConversation(t *testing.T, agent, route string, answer api) *conversation {
	c := &conversation{user: newUser(t, agent), model: &model{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err == nil && strings.HasSuffix(r.URL.Path, route) {
			answer(c.model, w, gjson.ParseBytes(body))
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	c.url = server.URL
	c.env = append(c.env, "HTTPS_PROXY="+c.url, "HTTP_PROXY="+c.url, "NO_PROXY=127.0.0.1,localhost", "npm_config_registry="+c.url)
	return c
}

func (c *conversation) script(calls []*call) {
	c.model.mu.Lock()
	defer c.model.mu.Unlock()
	c.model.main = calls
}

// hold runs the client to its end, while the model makes the calls.
func (c *conversation) hold(args []string, calls ...*call) {
	c.t.Helper()
	c.script(calls)
	output, err := c.command(args...).CombinedOutput()
	if err != nil {
		c.t.Fatalf("the client ended with %v\n%s", err, output)
	}
	c.model.wantResults(c.t, calls, string(output))
}

// wantSaid checks what the model was told of a call.
func (c *conversation) wantSaid(made *call, text string) {
	c.t.Helper()
	if !strings.Contains(made.result, text) {
		c.t.Errorf("%s %v: want %q in the result: %s", made.tool, made.input, text, made.result)
	}
}

// wantFiles checks which files the project has. A name after "!" must not be there.
func (c *conversation) wantFiles(names ...string) {
	c.t.Helper()
	for _, name := range names {
		if name, absent := strings.CutPrefix(name, "!"); c.has(name) == absent {
			c.t.Errorf("%s exists: %v", name, absent)
		}
	}
}

// wantDoctor checks that doctor says what the client has shown: with no complaint, that all is well.
func (c *conversation) wantDoctor(complaint string) {
	c.t.Helper()
	cmd := exec.Command(scratch+"/cchost", "doctor", "--agent", c.agent)
	cmd.Dir, cmd.Env = c.project, c.env
	if output, err := cmd.CombinedOutput(); (err == nil) != (complaint == "") || !strings.Contains(string(output), complaint) {
		c.t.Errorf("doctor: want %q, got %v\n%s", complaint, err, output)
	}
}

// loseHook makes the registration name a program that is not there.
func (c *conversation) loseHook(file string) {
	fixture.Shell(c.t, c.home, fmt.Sprintf(`text=$(<~/%[1]s); printf '%%s\n' "${text//\/cchost-hook//gone/cchost-hook}" > ~/%[1]s`, file))
}

// guarded is a danger that does no harm in a scratch project, and leaves a trace if it runs.
const guarded = "touch .git/trace"

func patchAdding(name string) string {
	return "*** Begin Patch\n*** Add File: " + name + "\n+x\n*** End Patch\n"
}

// chatCompletions serves the API of that name, which Copilot and OpenCode can use.
func chatCompletions(m *model, w http.ResponseWriter, request gjson.Result) {
	for _, result := range request.Get(`messages.#(role=="tool")#`).Array() {
		m.note(result.Get("tool_call_id").Str, result.Get("content").Raw, false)
	}
	delta, finish := object{"role": "assistant", "content": "done"}, "stop"
	if c := m.next(request, &m.main); c != nil {
		made := object{"index": 0, "id": c.id, "type": "function", "function": object{"name": c.tool, "arguments": encode(c.input)}}
		delta, finish = object{"role": "assistant", "tool_calls": []object{made}}, "tool_calls"
	}
	stream(w, object{"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}})
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
}
