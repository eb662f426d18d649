package clients

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"testing"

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

// A model makes its calls one at a time, and then ends its turn.
type model struct {
	mu             sync.Mutex
	main, subagent []*call
	made           map[string]*call
}

// note keeps what the client says became of a call.
func (m *model) note(id, result string, failed bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if c := m.made[id]; c != nil {
		c.result, c.failed = result, failed
	}
}

// next returns the call of a script that answers a request, if any. A request with no tools is a client's own errand.
func (m *model) next(request gjson.Result, script *[]*call) *call {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(*script) == 0 || !request.Get("tools.0").Exists() {
		return nil
	}
	if m.made == nil {
		m.made = map[string]*call{}
	}
	c := (*script)[0]
	*script, c.id = (*script)[1:], callID(len(m.made))
	m.made[c.id] = c
	return c
}

// wantResults ends the test unless the client has answered every call.
func (m *model) wantResults(t *testing.T, calls []*call, clientSaid string) {
	t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range calls {
		if c.result == "" {
			t.Fatalf("%s %v got no result\n%s", c.tool, c.input, clientSaid)
		}
	}
}

// stream answers with server-sent events.
func stream(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if event["type"] != nil {
			_, _ = fmt.Fprintf(w, "event: %s\n", event["type"])
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func callID(n int) string { return fmt.Sprint("toolu_", n) }
