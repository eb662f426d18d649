package cli_test

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"cchost/host/internal/dev/fixture"
)

// TestReplayAgreesWithTheHook sends calls to cchost-hook, and then replays them from a transcript and from the audit log.
func TestReplayAgreesWithTheHook(t *testing.T) {
	t.Parallel()
	type object = map[string]any
	encode := func(row object) string {
		data, _ := json.Marshal(row)
		return string(data) + "\n"
	}
	u := newUser(t)
	project := u.home + "/project"
	fixture.Write(t, u.home+"/.config/cchost/checkers.toml", "[[ask]]\neffect = 'git.log'\n")
	fixture.Write(t, u.home+"/.claude/settings.json", `{"permissions": {"allow": ["Bash(npm test:*)"], "deny": ["Read(./data.json)"]}}`)
	type call struct {
		tool  string
		input object
	}
	calls := []call{{"Read", object{"file_path": project + "/data.json"}}, {"Write", object{"file_path": project + "/new", "content": "x"}}, {"mcp__a__b", object{}}}
	step := 6
	if os.Getenv("CCHOST_TEST_ALL") != "" {
		step = 1
	}
	for i, shape := range fixture.Shapes(t) {
		if i%step == 0 {
			calls = append(calls, call{"Bash", object{"command": shape.Command}})
		}
	}

	var claude, codex strings.Builder
	var claudeSaid, codexSaid []string
	hook := func(payload object) string {
		payload["hook_event_name"], payload["session_id"] = "PreToolUse", "s"
		reply := gjson.Get(u.run("cchost-hook", encode(payload)).stdout, "hookSpecificOutput")
		return strings.TrimSpace(cmp.Or(reply.Get("permissionDecision").Str, "pass") + " " + strings.TrimPrefix(reply.Get("permissionDecisionReason").Str, "cchost: "))
	}
	for i, c := range calls {
		mode := []string{"default", "acceptEdits", "plan", "dontAsk", "auto"}[i%5]
		claudeSaid = append(claudeSaid, hook(object{"cwd": project, "permission_mode": mode, "tool_name": c.tool, "tool_input": c.input}))
		claude.WriteString(encode(object{"type": "permission-mode", "sessionId": "s", "permissionMode": mode}) + encode(object{
			"type": "assistant", "sessionId": "s", "cwd": project, "message": object{"content": []object{{"type": "tool_use", "name": c.tool, "input": c.input}}},
		}))
	}
	codex.WriteString(encode(object{"type": "turn_context", "payload": object{"cwd": project, "approval_policy": "on-request"}}))
	for _, c := range calls[3:] {
		codexSaid = append(codexSaid, hook(object{"turn_id": "t", "cwd": project, "permission_mode": "default", "tool_name": c.tool, "tool_input": c.input}))
		codex.WriteString(encode(object{"type": "response_item", "payload": object{
			"type": "function_call", "name": "exec_command", "arguments": encode(object{"cmd": c.input["command"]}),
		}}))
	}
	u.stopServer() // which writes the log's last entry
	fixture.Write(t, u.home+"/.claude/projects/p/s.jsonl", claude.String())
	fixture.Write(t, u.home+"/.codex/sessions/rollout.jsonl", codex.String())

	replayed := func(flags string) []string {
		return strings.Split(strings.TrimSpace(u.run("cchost replay --calls --json "+flags, "").stdout), "\n")
	}
	for agent, said := range map[string][]string{"claude": claudeSaid, "codex": codexSaid} {
		lines, logged := replayed("--agent "+agent), replayed("--log --agent "+agent)
		if len(lines) != len(said) || len(logged) != len(said) {
			t.Fatalf("%s: %d and %d calls of %d", agent, len(lines), len(logged), len(said))
		}
		// The server logs after it has replied, so entries may swap places.
		fromLog := map[string]gjson.Result{}
		for _, line := range logged {
			fromLog[gjson.Get(line, "[mode,subject]").Raw] = gjson.Parse(line)
		}
		for i, line := range lines {
			verdict, reason := gjson.Get(line, "verdict").Str, gjson.Get(line, "reason").Str
			if entry := fromLog[gjson.Get(line, "[mode,subject]").Raw]; entry.Get("verdict").Str != verdict && !entry.Get("altered_in_log").Bool() {
				t.Errorf("%s\nfrom the log: %s", line, entry.Raw)
			}
			switch {
			case verdict == "pass", verdict == "allow" && agent == "codex": // the hook says nothing
				verdict, reason = "pass", ""
			case strings.Contains(line, "***"):
				said[i], _, _ = strings.Cut(said[i], " ")
				reason = ""
			}
			if got := strings.TrimSpace(verdict + " " + reason); got != said[i] {
				t.Errorf("%s\nthe hook said: %s", line, said[i])
			}
		}
	}
}
