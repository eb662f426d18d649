// Package agents judges coding agents, their tools, and cchost itself.
package agents

import "cchost/pdk"

// Handlers has the code of each program whose spec cannot say it all.
var Handlers = pdk.Handlers{
	// specs/agents.toml
	"claude":   agent("CLAUDE_CONFIG_DIR CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE"),
	"codex":    agent("CODEX_HOME"),
	"copilot":  agent("COPILOT_HOME COPILOT_ALLOW_ALL"),
	"gemini":   agent("GEMINI_CLI_HOME GEMINI_CLI_SYSTEM_SETTINGS_PATH"),
	"opencode": agent("XDG_CONFIG_HOME OPENCODE_CONFIG OPENCODE_CONFIG_DIR OPENCODE_CONFIG_CONTENT OPENCODE_PERMISSION OPENCODE_PURE"),

	// specs/cchost.toml
	"cchost": cchost,

	// specs/tools.toml
	"rtk": rtk,
}
