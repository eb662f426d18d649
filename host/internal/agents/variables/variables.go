// Package variables names the environment variables that the agents' adapters read.
// It is all that the hook knows of any agent, so it imports nothing.
package variables

// None of these may hold a secret, since they are sent to the server.
const (
	ClaudeProject  = "CLAUDE_PROJECT_DIR"
	ClaudeConfig   = "CLAUDE_CONFIG_DIR"
	ClaudeShell    = "CLAUDE_CODE_SHELL"
	ClaudePlugins  = "CLAUDE_CODE_PLUGIN_CACHE_DIR"
	CodexHome      = "CODEX_HOME"
	CopilotHome    = "COPILOT_HOME"
	OpenCodeConfig = "OPENCODE_CONFIG_DIR"
	KubeConfig     = "KUBECONFIG"
)

// All are those that travel with each call.
var All = []string{ClaudeProject, ClaudeConfig, ClaudeShell, ClaudePlugins, CodexHome, CopilotHome, OpenCodeConfig, KubeConfig}
