//go:build agents

package clients

import (
	"bufio"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"cchost/host/internal/dev/fixture"
)

func newOpenCode(t *testing.T, permission string) *conversation {
	c := newConversation(t, "opencode", "/v1/chat/completions", chatCompletions)
	c.env = append(c.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_PERMISSION="+permission)
	c.write(".config/opencode/opencode.json", object{
		"model": "mock/m", "experimental": object{"continue_loop_on_deny": true},
		"provider": object{"mock": object{"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": c.url + "/v1"}, "models": object{"m": object{}}}},
	})
	c.register()
	return c
}

func openCodeShell(command string) *call {
	return &call{tool: "bash", input: object{"command": command}}
}

func TestOpenCode(t *testing.T) {
	c := newOpenCode(t, "{}")
	c.wantDoctor("")
	write := func(name string) *call {
		return &call{tool: "write", input: object{"filePath": c.project + "/" + name, "content": "x"}}
	}
	calls := []*call{
		openCodeShell(read), openCodeShell(guarded), write(".opencode/plugins/other.js"), write("by-tool"), openCodeShell("touch by-shell"),
		{tool: "bash", input: object{"command": "touch trace", "workdir": ".git"}},
	}
	c.hold([]string{"run", "go"}, calls...)
	c.wantSaid(calls[0], "on-main")
	c.wantSaid(calls[1], "cannot ask for approval")
	c.wantFiles("by-tool", "by-shell", "!.git/trace", "!.opencode/plugins")

	calls = []*call{openCodeShell("touch planned"), openCodeShell(read), write(".opencode/plans/a.md")}
	c.hold([]string{"run", "--agent", "plan", "go"}, calls...)
	c.wantSaid(calls[0], "plan mode is read-only")
	c.wantSaid(calls[1], "on-main")
	c.wantFiles("!planned", ".opencode/plans/a.md")

	c.loseHook(".config/opencode/plugins/cchost.js")
	c.hold([]string{"run", "go"}, openCodeShell("touch lost"))
	c.wantFiles("!lost")
	c.wantDoctor("moved or removed")
}

// TestOpenCodePrompts uses the server, since `opencode run` rejects every prompt at once.
func TestOpenCodePrompts(t *testing.T) {
	c := newOpenCode(t, `{"bash": {"*": "ask", "git log *": "ask", "wc *": "deny"}, "read": {"*notes.txt": "deny"}}`)
	cleared := openCodeShell(read)
	refused := []*call{openCodeShell("touch made"), openCodeShell("git log -1"), openCodeShell("cat notes.txt"), openCodeShell("env wc src/main.go")}
	denied := openCodeShell("wc src/main.go")
	calls := append([]*call{cleared, denied}, refused...)
	c.script(calls)

	server := c.command("serve", "--hostname", "127.0.0.1", "--port", "0")
	stdout, err := server.StdoutPipe()
	fixture.Must(t, err)
	fixture.Must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has ended it
	address := ""
	for lines := bufio.NewScanner(stdout); address == "" && lines.Scan(); {
		address = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(lines.Text())
	}
	request := func(method, route string, body object) gjson.Result {
		r, err := http.NewRequestWithContext(t.Context(), method, address+route, strings.NewReader(strings.TrimPrefix(encode(body), "null")))
		fixture.Must(t, err)
		r.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(r)
		fixture.Must(t, err)
		defer response.Body.Close()
		data, err := io.ReadAll(response.Body)
		fixture.Must(t, err)
		return gjson.ParseBytes(data)
	}
	session := "/session/" + request("POST", "/session", object{}).Get("id").Str
	request("POST", session+"/prompt_async", object{"parts": []object{{"type": "text", "text": "go"}}})
	for done := false; !done; time.Sleep(100 * time.Millisecond) {
		for _, prompt := range request("GET", "/permission", nil).Array() {
			if prompt.Get("metadata.command").Str != read {
				time.Sleep(2 * time.Second) // as a person would, which leaves the plugin time to be first
				request("POST", "/permission/"+prompt.Get("id").Str+"/reply", object{"reply": "reject", "message": refusal})
			}
		}
		c.model.mu.Lock()
		done = calls[len(calls)-1].result != ""
		c.model.mu.Unlock()
	}
	c.wantSaid(cleared, "on-main")
	c.wantSaid(denied, "rule which prevents")
	for _, made := range refused {
		c.wantSaid(made, refusal)
	}
}
