//go:build agents

package clients

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	"cchost/host/internal/dev/fixture"
)

// responses serves the API of that name.
func responses(m *model, w http.ResponseWriter, request gjson.Result) {
	for _, result := range request.Get(`input.#(type%"*_output")#`).Array() {
		m.note(result.Get("call_id").Str, result.Get("output").Raw, false)
	}
	item := object{"type": "message", "role": "assistant", "id": "m", "content": []object{{"type": "output_text", "text": "done"}}}
	if c := m.next(request, &m.main); c != nil && c.tool == "apply_patch" {
		item = object{"type": "custom_tool_call", "call_id": c.id, "name": c.tool, "input": c.input["patch"]}
	} else if c != nil {
		item = object{"type": "function_call", "call_id": c.id, "name": c.tool, "arguments": encode(c.input)}
	}
	response := object{"id": "r"}
	stream(w, object{"type": "response.created", "response": response}, object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": response})
}

// codexTrust returns the settings by which Codex records that the user trusts the hook, with its own key and hash.
func (c *conversation) codexTrust() string {
	cmd := c.command("app-server")
	stdin, err := cmd.StdinPipe()
	fixture.Must(c.t, err)
	stdout, err := cmd.StdoutPipe()
	fixture.Must(c.t, err)
	fixture.Must(c.t, cmd.Start())
	defer func() { _, _ = stdin.Close(), cmd.Wait() }()
	_, err = io.WriteString(stdin, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}`+"\n"+
		`{"method":"initialized"}`+"\n"+encode(object{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{c.project}}})+"\n")
	fixture.Must(c.t, err)
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if row := gjson.Parse(lines.Text()); row.Get("id").Int() == 2 {
			hook := row.Get("result.data.0.hooks.0")
			return fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", hook.Get("key").Str, hook.Get("currentHash").Str)
		}
	}
	c.t.Fatal("Codex listed no hooks")
	return ""
}

func TestCodex(t *testing.T) {
	c := newConversation(t, "codex", "/v1/responses", responses)
	configure := func(more string) {
		fixture.Write(t, c.home+"/.codex/config.toml", fmt.Sprintf("model = \"gpt-5.5\"\nmodel_provider = \"mock\"\n"+
			"[model_providers.mock]\nname = \"mock\"\nwire_api = \"responses\"\nbase_url = %q\n%s", c.url+"/v1", more))
	}
	shell := func(command string) *call { return &call{tool: "exec_command", input: object{"cmd": command}} }
	patch := func(name string) *call { return &call{tool: "apply_patch", input: object{"patch": patchAdding(name)}} }
	unconfined := []string{"exec", "--sandbox", "danger-full-access", "go"}
	configure("")
	c.register()

	c.hold(unconfined, shell("touch .git/untrusted"))
	c.wantFiles(".git/untrusted")
	c.wantDoctor("not trusted yet")

	trust := c.codexTrust()
	configure(trust)
	c.wantDoctor("")
	calls := []*call{
		shell(read), shell(guarded), patch(".codex/hooks.json"), patch("by-patch"), shell("touch by-shell"),
		{tool: "exec_command", input: object{"cmd": "touch trace", "workdir": ".git"}},
		shell("apply_patch <<'END'\n" + patchAdding(".git/trace") + "END"),
	}
	c.hold(unconfined, calls...)
	c.wantSaid(calls[0], "on-main")
	c.wantSaid(calls[1], "cannot ask for approval")
	c.wantSaid(calls[2], "protected path .codex/hooks.json")
	c.wantFiles("by-patch", "by-shell", "!.git/trace", "!.codex")

	c.loseHook(".codex/hooks.json")
	configure(c.codexTrust())
	c.hold(unconfined, shell("touch lost"))
	c.wantFiles("!lost")
	c.wantDoctor("moved or removed")

	c.register()
	fixture.Write(t, c.project+"/.codex/config.toml", "[features]\nhooks = false\n")
	configure(fmt.Sprintf("%s[projects.%q]\ntrust_level = \"trusted\"\n", trust, c.project))
	c.hold(unconfined, shell("touch .git/off"))
	c.wantFiles(".git/off")
	c.wantDoctor("features.hooks")
}
