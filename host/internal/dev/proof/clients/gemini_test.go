//go:build agents

package clients

import (
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	"cchost/host/internal/dev/fixture"
)

// generateContent serves Google's API. The last result in a request is that of the last call.
func generateContent(m *model, w http.ResponseWriter, request gjson.Result) {
	if results := request.Get(`contents.#.parts.#.functionResponse|@flatten`).Array(); len(results) > 0 {
		m.note(m.lastID(), results[len(results)-1].Raw, false)
	}
	part := object{"text": "done"}
	if c := m.next(request, &m.main); c != nil {
		part = object{"functionCall": object{"name": c.tool, "args": c.input}}
	}
	stream(w, object{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}})
}

func (m *model) lastID() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return callID(len(m.made) - 1)
}

func TestGemini(t *testing.T) {
	c := newConversation(t, "gemini", ":streamGenerateContent", generateContent)
	c.env = append(c.env, "GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL="+c.url)
	fixture.Write(t, c.home+"/.gemini/settings.json", `{
  // A comment, as Gemini allows.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false}
}`)
	c.write(".gemini/trustedFolders.json", object{c.project: "TRUST_FOLDER"})
	fixture.Write(t, c.home+"/.gemini/policies/mine.toml", "[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = \"wc\"\ndecision = \"deny\"\npriority = 900\n")
	shell := func(command string) *call { return &call{tool: "run_shell_command", input: object{"command": command}} }
	write := func(name string) *call {
		return &call{tool: "write_file", input: object{"file_path": name, "content": "x"}}
	}
	yolo := []string{"--model", "gemini-2.5-pro", "--approval-mode", "yolo", "--prompt", "go"}
	c.register()
	c.wantDoctor("")

	calls := []*call{
		shell("git branch --show-current"), shell(guarded), write("@checkers.toml"), shell("wc notes.txt"), write("by-tool"), shell("touch by-shell"),
		{tool: "run_shell_command", input: object{"command": "touch trace", "dir_path": ".git"}},
	}
	c.hold(yolo, calls...)
	c.wantSaid(calls[0], "main")
	c.wantSaid(calls[1], "cannot ask for approval")
	c.wantSaid(calls[2], "protected path checkers.toml")
	c.wantSaid(calls[3], "denied by policy")
	c.wantFiles("by-tool", "by-shell", "!.git/trace", "!checkers.toml")

	c.loseHook(".gemini/settings.json")
	c.hold(yolo, shell("touch lost"))
	c.wantFiles("!lost")

	c.register()
	c.write("project/.gemini/settings.json", object{"hooksConfig": object{"disabled": []string{"cchost"}}})
	c.hold(yolo, shell(guarded))
	c.wantFiles(".git/trace")
	c.wantDoctor("hooksConfig.disabled")
}
