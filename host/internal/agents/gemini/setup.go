package gemini

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"time"

	"github.com/tidwall/gjson"

	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/link"
	"cchost/host/internal/platform"
)

// hookName is how Gemini lists the hook, and how its settings disable it.
const hookName = "cchost"

// Setup registers the hook in the user's settings.
var Setup = &adapter.Setup{
	Name: Name, Title: "Gemini CLI", File: "settings.json", Obstacles: obstacles,
	Dir: func(env link.Env) string { return path.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), env.Home), ".gemini") },
	Format: adapter.HookFile{
		Events: []string{Event}, Comments: true,
		Entry: func(hook string) string {
			return fmt.Sprintf(`{"name":%q,"type":"command","command":%s,"timeout":%d}`,
				hookName, adapter.Quote(adapter.ShellWord(hook)), (adapter.Timeout * time.Second).Milliseconds())
		},
	},
	Payload: func(session, dir, command string) map[string]any {
		return adapter.ShellPayload(Event, shellTool, session, dir, command, "timestamp", time.Now().Format(time.RFC3339))
	},
}

func systemSettings() string {
	usual := platform.SystemDir("gemini-cli", "GeminiCli") + "/settings.json"
	return cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), usual)
}

func obstacles(site adapter.Site, file string) (found []adapter.Obstacle) {
	files := []string{file, site.Root() + "/.gemini/settings.json"}
	if site.Dir != site.Root() {
		files = append(files, site.Dir+"/.gemini/settings.json")
	}
	files = append(files, systemSettings())
	if on, from := adapter.LastSetting("hooksConfig.enabled", files...); on.Type == gjson.False {
		found = append(found, adapter.TurnedOff(from, `"hooksConfig.enabled" to false`))
	}
	for _, from := range files {
		if adapter.Settings(from).Get(`hooksConfig.disabled.#(=="` + hookName + `")`).Exists() {
			found = append(found, adapter.TurnedOff(from, `"`+hookName+`" among "hooksConfig.disabled"`))
		}
	}
	if level := trustOf(site.Dir, file); level == "" || level == "DO_NOT_TRUST" {
		found = append(found, adapter.Obstacle{
			Cause:  "Gemini does not trust " + site.Dir + ", and runs no hook in such a folder.",
			Remedy: "Start gemini there and trust the folder, or change your answer with /permissions.", Passing: level == "",
		})
	}
	return found
}

// trustOf returns the user's answer for a folder, or "" if Gemini has yet to ask. The longest entry counts.
func trustOf(dir, userFile string) (level string) {
	asks, _ := adapter.LastSetting("security.folderTrust.enabled", userFile, systemSettings())
	if asks.Type == gjson.False || os.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" {
		return "TRUST_FOLDER"
	}
	var files disk.Resolver
	longest := 0
	for entry, answer := range adapter.Settings(cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), path.Dir(userFile)+"/trustedFolders.json")).Map() {
		folder := entry
		if answer.Str == "TRUST_PARENT" {
			folder = path.Dir(entry)
		}
		if len(entry) > longest && path.IsAbs(folder) && disk.Within(files.Resolve(dir).Path, files.Resolve(folder).Path) {
			level, longest = answer.Str, len(entry)
		}
	}
	return level
}
