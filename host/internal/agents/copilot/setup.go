package copilot

import (
	"cmp"
	"fmt"
	"path"

	"github.com/tidwall/gjson"

	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/agents/variables"
	"cchost/host/internal/link"
)

// Setup gives the hook a file among the user's hooks.
var Setup = &adapter.Setup{
	Name: Name, Title: "Copilot CLI", File: "hooks/cchost.json", Obstacles: obstacles,
	Dir: func(env link.Env) string {
		return cmp.Or(env.Get(variables.CopilotHome), path.Join(env.Home, ".copilot"))
	},
	Format: adapter.OwnFile{Text: hookFile, Find: find},
	Payload: func(session, dir, command string) map[string]any {
		return map[string]any{"sessionId": session, "cwd": dir, "toolName": "bash", "toolArgs": map[string]any{"command": command}}
	},
}

func hookFile(hook string) string {
	return fmt.Sprintf(`{
  "version": 1,
  "hooks": {
    "preToolUse": [{ "type": "command", "bash": %s, "timeoutSec": %d }]
  }
}
`, adapter.Quote(adapter.ShellWord(hook)), adapter.Timeout)
}

func find(text string) *adapter.Registration {
	hooks := gjson.Get(text, "hooks")
	if !gjson.Valid(text) || len(hooks.Map()) != 1 || hooks.Get("preToolUse.#").Int() != 1 {
		return nil
	}
	found := adapter.InShell(hooks.Get("preToolUse.0.bash").Str)
	if found != nil && hooks.Get("preToolUse.0.matcher").Exists() {
		found.Flaw = `has a "matcher", so it sees only some tools`
	}
	return found
}

func obstacles(site adapter.Site, file string) []adapter.Obstacle {
	user, project := path.Dir(path.Dir(file)), site.Root()+"/.github/copilot"
	off, from := adapter.LastSetting("disableAllHooks",
		user+"/config.json", user+"/settings.json", project+"/settings.json", project+"/settings.local.json", file)
	if off.Type != gjson.True {
		return nil
	}
	return []adapter.Obstacle{adapter.TurnedOff(from, `"disableAllHooks"`)}
}
