package claudecode

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// A call is one use of a tool by the model. The client's account of it is filled in by the run.
type call struct {
	tool  string
	input object
	// unanswered says that nobody answers its prompt, so that only a hook can.
	unanswered bool

	id       string
	result   string
	failed   bool
	prompted bool
	// prompt is all that the client said when it asked.
	prompt string
}

func bash(command string) *call { return &call{tool: "Bash", input: object{"command": command}} }

const (
	// subagentPrompt marks a subagent's conversation.
	subagentPrompt = "do-the-errand"
	// planFile in a call's input stands for the file that the client names in plan mode.
	planFile = "PLAN-FILE"
)

var planFileName = regexp.MustCompile(`/[^\s"\\]*/plans/[\w-]+\.md`)

// A model makes its calls one at a time, and then ends its turn.
type model struct {
	mu             sync.Mutex
	main, subagent []*call
	made           map[string]*call
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if c := m.next(gjson.ParseBytes(body)); c != nil {
		input, _ := json.Marshal(c.input)
		block, stop = object{"type": "tool_use", "id": c.id, "name": c.tool, "input": object{}}, "tool_use"
		delta = object{"type": "input_json_delta", "partial_json": strings.ReplaceAll(string(input), planFile, string(planFileName.Find(body)))}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "message_start", "message": object{
			"id": fmt.Sprint("msg_", len(body)), "type": "message", "role": "assistant", "model": "m", "content": []any{},
			"usage": object{"input_tokens": 10, "output_tokens": 1},
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 5}},
		{"type": "message_stop"},
	} {
		data, _ := json.Marshal(event)
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
	}
}

// next notes the results that a request brings, and returns the call that answers it, if any.
func (m *model) next(request gjson.Result) *call {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, result := range request.Get(`messages.#.content.#(type=="tool_result")#|@flatten`).Array() {
		if c := m.made[result.Get("tool_use_id").Str]; c != nil {
			c.result, c.failed = result.Get("content").String(), result.Get("is_error").Bool()
		}
	}
	script := &m.main
	if strings.Contains(request.Get("messages.0").Raw, subagentPrompt) {
		script = &m.subagent
	}
	if len(*script) == 0 || !request.Get("tools.0").Exists() {
		return nil
	}
	c := (*script)[0]
	*script, c.id = (*script)[1:], fmt.Sprint("toolu_", len(m.made))
	m.made[c.id] = c
	return c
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
