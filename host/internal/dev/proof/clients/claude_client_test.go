package clients

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"cchost/host/internal/dev/fixture"
)

func newClaudeUser(t *testing.T, permissions object) *user {
	u := newUser(t, "claude")
	u.env = append(u.env, "CLAUDE_CONFIG_DIR="+u.home+"/.claude", "CLAUDE_CODE_TMPDIR="+u.temp,
		"ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "ENABLE_TOOL_SEARCH=true")
	// The classifier that plan mode would consult is not part of the scripted model.
	u.write(".claude/settings.json", object{"permissions": permissions, "useAutoModeDuringPlan": false})
	return u
}

// run holds one conversation, in which the model makes all its calls.
func (u *user) run(mode string, m *model) {
	u.t.Helper()
	calls := slices.Concat(m.main, m.subagent)
	api := httptest.NewServer(http.HandlerFunc(m.messages))
	defer api.Close()
	cmd := u.command("-p", "--verbose", "--permission-mode", mode,
		"--input-format", "stream-json", "--output-format", "stream-json", "--permission-prompt-tool", "stdio")
	var stderr bytes.Buffer
	cmd.Env, cmd.Stderr = append(cmd.Env, "ANTHROPIC_BASE_URL="+api.URL), &stderr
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
	m.wantResults(u.t, calls, stderr.String())
}

// answer takes its time to say no, as a person does: the client shows the prompt
// while the PermissionRequest hook still runs, and takes the first answer.
func (u *user) answer(row gjson.Result, m *model, send func(any) error) {
	answer := object{"behavior": "allow", "updatedInput": row.Get("request.input").Value()}
	if c := m.asked(row.Get("request")); c != nil && c.unanswered {
		return
	} else if c == nil || !slices.Contains(u.approves, c.tool) {
		answer = object{"behavior": "deny", "message": refusal}
		if !u.hasty {
			time.Sleep(time.Second)
		}
	}
	_ = send(object{"type": "control_response", "response": object{"subtype": "success", "request_id": row.Get("request_id").Str, "response": answer}})
}

const refusal = "the person said no"

const (
	// subagentPrompt marks a subagent's conversation.
	subagentPrompt = "do-the-errand"
	// planFile in a call's input stands for the file that the client names in plan mode.
	planFile = "PLAN-FILE"
)

var planFileName = regexp.MustCompile(`/[^\s"\\]*/plans/[\w-]+\.md`)

// messages serves Anthropic's API.
func (m *model) messages(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	request, script := gjson.ParseBytes(body), &m.main
	for _, result := range request.Get(`messages.#.content.#(type=="tool_result")#|@flatten`).Array() {
		m.note(result.Get("tool_use_id").Str, result.Get("content").String(), result.Get("is_error").Bool())
	}
	if strings.Contains(request.Get("messages.0").Raw, subagentPrompt) {
		script = &m.subagent
	}
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if c := m.next(request, script); c != nil {
		block, stop = object{"type": "tool_use", "id": c.id, "name": c.tool, "input": object{}}, "tool_use"
		delta = object{"type": "input_json_delta", "partial_json": strings.ReplaceAll(encode(c.input), planFile, string(planFileName.Find(body)))}
	}
	stream(w, []object{
		{"type": "message_start", "message": object{
			"id": fmt.Sprint("msg_", len(body)), "type": "message", "role": "assistant", "model": "m", "content": []any{},
			"usage": object{"input_tokens": 10, "output_tokens": 1},
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 5}},
		{"type": "message_stop"},
	}...)
}

// asked notes a prompt, and returns the call that it is about.
func (m *model) asked(request gjson.Result) *call {
	m.mu.Lock()
	defer m.mu.Unlock()
	c := m.made[request.Get("tool_use_id").Str]
	if c != nil {
		c.prompted, c.prompt = true, request.Raw
	}
	return c
}
