package claude

import (
	"fmt"
	"path"

	"github.com/tidwall/gjson"

	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/facts/disk"
)

// Setup registers the hook in the user's settings.
var Setup = &adapter.Setup{
	Name: Name, Title: "Claude Code", Dir: ConfigDir, File: "settings.json", Obstacles: obstacles,
	Format: adapter.HookFile{
		Events: []string{adapter.PreToolUse, adapter.PermissionRequest},
		Entry: func(hook string) string {
			return fmt.Sprintf(`{"type":"command","command":%s,"args":[],"timeout":%d,"onFailure":"block"}`, adapter.Quote(hook), adapter.Timeout)
		},
	},
	Payload: func(session, dir, command string) map[string]any {
		return adapter.ShellPayload(adapter.PreToolUse, "Bash", session, dir, command, "permission_mode", "default")
	},
}

func obstacles(site adapter.Site, file string) (found []adapter.Obstacle) {
	var managed, others []string
	// The agent may be started here or at the top of the project.
	for _, dir := range []string{site.Root(), site.Dir} {
		w := &workspace{read: disk.ReadSettings, settingsKey: settingsKey{configDir: path.Dir(file), dir: dir, project: site.Project}}
		managed, others = nil, nil
		for _, from := range sources(w, systemDir) {
			if from.scope == managedScope {
				managed = append(managed, from.name)
			} else {
				others = append(others, from.name)
			}
		}
		if off, from := adapter.LastSetting("disableAllHooks", append(others, managed...)...); off.Type == gjson.True {
			found = append(found, adapter.TurnedOff(from, `"disableAllHooks"`))
			break
		}
	}
	if only, from := adapter.LastSetting("allowManagedHooksOnly", managed...); only.Type == gjson.True {
		found = append(found, adapter.Obstacle{
			Cause:  from + ` sets "allowManagedHooksOnly", so a user's hooks do not run.`,
			Remedy: "Ask your administrator to copy the hook from " + file + " into that file.",
		})
	}
	return found
}
