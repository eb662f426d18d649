package codex

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/BurntSushi/toml"

	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/agents/variables"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/link"
	"cchost/pdk/pack"
)

// Setup registers the hook in hooks.json. Trusting it is left to the user, as Codex means it to be.
var Setup = &adapter.Setup{
	Name: Name, Title: "Codex", File: "hooks.json", Obstacles: obstacles,
	Dir: func(env link.Env) string { return cmp.Or(env.Get(variables.CodexHome), path.Join(env.Home, ".codex")) },
	Format: adapter.HookFile{
		Events: []string{adapter.PreToolUse}, KeepPlaces: true,
		Entry: func(hook string) string {
			// Any other status, such as that of a missing program, would let the call run.
			return fmt.Sprintf(`{"type":"command","command":%s,"timeout":%d}`, adapter.Quote(adapter.ShellWord(hook)+" || exit 2"), adapter.Timeout)
		},
	},
	Payload: func(session, dir, command string) map[string]any {
		payload := adapter.ShellPayload(adapter.PreToolUse, "Bash", session, dir, command, "turn_id", session)
		payload["permission_mode"] = "default"
		return payload
	},
}

// settings is what matters of a config.toml.
type settings struct {
	Features struct {
		Hooks *bool `toml:"hooks"`
	} `toml:"features"`
	Hooks struct {
		State map[string]struct {
			Enabled *bool  `toml:"enabled"`
			Hash    string `toml:"trusted_hash"`
		} `toml:"state"`
	} `toml:"hooks"`
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	} `toml:"projects"`
}

func readSettings(file string) (s settings, err error) {
	data, err := disk.ReadSettings(file)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	return s, toml.Unmarshal(bytes.TrimPrefix(data, adapter.ByteOrderMark), &s)
}

func obstacles(site adapter.Site, file string) (found []adapter.Obstacle) {
	userFile := path.Dir(file) + "/config.toml"
	user, err := readSettings(userFile)
	if err != nil {
		return []adapter.Obstacle{{Cause: fmt.Sprintf("%s cannot be read: %v.", userFile, err), Remedy: "Correct that file."}}
	}
	on, from := user.Features.Hooks, userFile
	if user.Projects[site.Root()].Trust == "trusted" { // Codex reads no other project's settings
		for _, dir := range []string{site.Root(), site.Dir} {
			if project, _ := readSettings(dir + "/.codex/config.toml"); project.Features.Hooks != nil {
				on, from = project.Features.Hooks, dir+"/.codex/config.toml"
			}
		}
	}
	if on != nil && !*on {
		found = append(found, adapter.TurnedOff(from, "features.hooks to false"))
	}
	if cause := whySkipped(user, file); cause != "" {
		found = append(found, adapter.Obstacle{Cause: cause, Remedy: "Start codex, enter /hooks, and trust and enable the hook that runs cchost-hook."})
	}
	return found
}

// whySkipped says why Codex skips the hook, or returns "".
func whySkipped(user settings, file string) (cause string) {
	resolved := new(disk.Resolver).Resolve(path.Dir(file)).Path + "/" + path.Base(file)
	for _, entry := range adapter.Entries(adapter.Settings(file), adapter.PreToolUse) {
		place := fmt.Sprintf(":pre_tool_use:%d:%d", entry.Group, entry.Index)
		switch state := cmp.Or(user.Hooks.State[file+place], user.Hooks.State[resolved+place]); {
		case state.Hash == "":
			cause = "The hook is not trusted yet, so Codex skips it without a word."
		case state.Hash != hashOf(entry):
			cause = "The hook has changed since it was trusted, so Codex skips it without a word."
		case state.Enabled != nil && !*state.Enabled:
			cause = "The hook is disabled in Codex."
		default:
			return ""
		}
	}
	return cause
}

// hashOf returns what Codex records when a hook is trusted: the digest of its JSON, with defaults filled in and keys sorted.
func hashOf(entry adapter.Entry) string {
	optional := func(key, value string, present bool) string {
		if !present {
			return ""
		}
		return `,"` + key + `":` + adapter.Quote(value)
	}
	const defaultTimeout = 600
	hook, status := entry.Hook, entry.Hook.Get("statusMessage")
	return pack.Digest(fmt.Appendf(nil, `{"event_name":"pre_tool_use","hooks":[{"async":%t,"command":%s%s,"timeout":%d,"type":"command"}]%s}`,
		hook.Get("async").Bool(), adapter.Quote(hook.Get("command").Str), optional("statusMessage", status.Str, status.Exists()),
		cmp.Or(hook.Get("timeout").Int(), defaultTimeout), optional("matcher", entry.Matcher.Str, entry.Matcher.Exists())))
}
