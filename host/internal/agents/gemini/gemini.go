// Package gemini speaks to Gemini CLI.
package gemini

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cchost/host/internal/agents/adapter"
	"cchost/host/internal/engine"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/link"
	"cchost/host/internal/policy"
	"cchost/pdk"
)

const (
	// Name identifies the agent in flags and in the audit log.
	Name = "gemini"
	// Event comes before a tool is used.
	Event = "BeforeTool"

	shellTool = "run_shell_command"
)

// An Adapter answers Gemini's hook calls.
type Adapter struct{ adapter.Base }

var tools = adapter.Tools{
	shellTool:           adapter.ShellTool,
	"read_file":         adapter.Reads("file_path"),
	"read_many_files":   adapter.Reads("include"),
	"list_directory":    adapter.Lists("dir_path"),
	"glob":              adapter.Lists("dir_path"),
	"grep_search":       adapter.Searches("dir_path", "include_pattern"),
	"write_file":        adapter.Writes("file_path"),
	"replace":           adapter.Writes("file_path"),
	"web_fetch":         adapter.Fetches("prompt"),
	"google_web_search": adapter.Fetches("query"),
}.Leaving("update_topic", "write_todos", "ask_user", "enter_plan_mode", "exit_plan_mode", "invoke_agent", "activate_skill",
	"list_background_processes", "read_background_output", "get_internal_docs", "complete_task")

// Powers implements [adapter.Adapter]. Gemini takes an allow for silence. An ask
// hangs a headless run, and replaces a denial by the user's own policy.
func (Adapter) Powers() adapter.Powers { return adapter.Powers{} }

// Read implements [adapter.Adapter].
func (Adapter) Read(_ link.Env, p *adapter.Payload) (*adapter.Call, error) {
	return p.Call(policy.Default)
}

// Describe implements [adapter.Adapter].
func (a Adapter) Describe(env link.Env, call adapter.Call) *engine.Request {
	r := a.NewRequest(env, call, "")
	r.Shell = "/bin/bash" // whatever the user's is
	tools.Describe(r)
	adapter.MoveTo(r, "dir_path")
	if r.Metadata == nil {
		return r
	}
	if r.Input["no_ignore"] == true {
		r.Metadata.Include = ""
	}
	if file, ok := r.Input[r.Metadata.Path].(string); ok {
		if all := possiblePaths(call, file); len(all) > 1 {
			adapter.Rewrite(r, r.Metadata.Path, all)
		}
	}
	return r
}

// possiblePaths returns the paths that Gemini's tools may take a text for.
func possiblePaths(call adapter.Call, file string) []any {
	tidy := strings.ReplaceAll(file, "\x00", "")
	if rest, marked := strings.CutPrefix(tidy, "@"); marked {
		tidy = strings.TrimLeft(rest, `/\`)
	}
	all := []any{file}
	add := func(name string) {
		if name != "" && pdk.Known(name) && !slices.Contains(all, any(name)) {
			all = append(all, name)
		}
	}
	add(tidy)
	decoded, _ := url.PathUnescape(strings.TrimPrefix(tidy, "file://"))
	add(decoded)
	// For a file that is not there, replace looks in the nearest folders for a path that ends so.
	if _, missing := os.Stat(disk.Join(call.Dir, tidy)); call.Tool == "replace" && missing != nil && !path.IsAbs(tidy) {
		for _, folders := range []string{"/*/", "/*/*/"} {
			found, _ := filepath.Glob(disk.Escape(call.Dir) + folders + disk.Escape(tidy))
			for _, name := range found {
				add(name)
			}
		}
	}
	return all
}

// Reply implements [adapter.Adapter].
func (Adapter) Reply(_ *adapter.Payload, d *policy.Decision, warning string) link.Reply {
	answer := adapter.FlatAnswer{Warning: warning}
	if d.Verdict == policy.Deny {
		answer.Verdict, answer.Reason = d.Verdict, adapter.Reason(d)
	}
	return adapter.JSON(answer)
}
