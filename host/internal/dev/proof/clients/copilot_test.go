//go:build agents

package clients

import "testing"

func TestCopilot(t *testing.T) {
	c := newConversation(t, "copilot", "/v1/chat/completions", chatCompletions)
	// With exactly "true", the variable also trusts the project's settings.
	c.env = append(c.env, "COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL="+c.url+"/v1", "COPILOT_ALLOW_ALL=true")
	shell := func(command string) *call {
		return &call{tool: "bash", input: object{"command": command, "description": "step"}}
	}
	create := func(name string) *call {
		return &call{tool: "create", input: object{"path": c.project + "/" + name, "file_text": "x"}}
	}
	patch := func(name string) *call { return &call{tool: "apply_patch", input: object{"input": patchAdding(name)}} }
	model := func(name string) []string {
		return []string{"--model", name, "--deny-tool", "shell(wc)", "--prompt", "go"}
	}
	c.register()
	c.wantDoctor("")
	c.cchost("deny", "mkdir", "--message", "not here")

	calls := []*call{shell(read), shell("mkdir made"), shell("wc notes.txt"), shell(guarded), create("checkers.toml"), create("by-tool")}
	c.hold(model("m"), calls...)
	c.wantSaid(calls[0], "on-main")
	c.wantSaid(calls[1], "not here")
	c.wantSaid(calls[2], "shell(wc)")
	c.wantFiles("by-tool", "!made", "!.git/trace", "!checkers.toml")

	c.loseHook(".copilot/hooks/cchost.json")
	c.hold(model("m"), shell("touch lost"))
	c.wantFiles("!lost")

	// Copilot also runs a project's hooks for Claude Code, in another dialect.
	c.cchost("init", "--undo")
	hook := object{"matcher": "*", "hooks": []object{{"type": "command", "command": scratch + "/cchost-hook"}}}
	c.write("project/.claude/settings.json", object{"hooks": object{"PreToolUse": []object{hook}}})
	calls = []*call{shell("mkdir made"), shell("wc notes.txt"), patch("checkers.toml"), patch("by-patch")}
	c.hold(model("gpt-5.3-codex"), calls...)
	c.wantSaid(calls[0], "not here")
	c.wantSaid(calls[1], "shell(wc)")
	c.wantFiles("by-patch", "!made", "!checkers.toml")

	c.register()
	c.write("project/.github/copilot/settings.json", object{"disableAllHooks": true})
	c.hold(model("m"), shell(guarded))
	c.wantFiles(".git/trace")
	c.wantDoctor("disableAllHooks")
}
