package history

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"

	"cchost/host/internal/agents"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/policy"
	"cchost/host/internal/tooluse"
)

// codexState is what a file's earlier rows say of its later calls. Codex records no prompts.
type codexState struct {
	session, turn, dir string
	mode               policy.Mode
	// listsItems says that what a script of the model runs has rows of its own.
	listsItems bool
}

func (r *Reader) codexRow(f *fields) {
	s, p := &r.codex, f.payload
	switch f.kind {
	case "session_meta":
		*s = codexState{session: p.Get("id").Str, dir: p.Get("cwd").Str, listsItems: p.Get("history_mode").Str == "paginated"}
	case "turn_context":
		s.turn, s.dir, s.mode = p.Get("turn_id").Str, cmp.Or(p.Get("cwd").Str, s.dir), policy.Default
		if p.Get("approval_policy").Str == "never" {
			s.mode = policy.BypassPermissions
		}
	case "response_item":
		r.codexRequest(f)
	case "event_msg":
		if p.Get("type").Str == "item_completed" {
			r.codexItem(f, p.Get("item"))
		}
	case "compacted", "world_state", "token_usage_record":
	default:
		r.Stats.Unknown++
	}
}

// codexRequest takes a call as the model made it.
func (r *Reader) codexRequest(f *fields) {
	p := f.payload
	kind := p.Get("type").Str
	if !strings.HasSuffix(kind, "_call") {
		return
	}
	id, name := p.Get("call_id").Str, p.Get("name").Str
	switch {
	case kind == "local_shell_call":
		r.codexCommand(f, id, p.Get("action.command"), p.Get("action.working_directory").Str)
	case kind == "custom_tool_call" && name == tooluse.Patch:
		r.codexText(f, id, tooluse.Patch, p.Get("input").Str, "")
	case kind == "custom_tool_call" && name == "exec" && !r.codex.listsItems:
		r.Stats.Unknown++ // a script, of which only running it would tell the commands
	case kind == "function_call":
		raw := p.Get("arguments").Str
		args := gjson.Parse(raw)
		if server := p.Get("namespace").Str; strings.HasPrefix(server, "mcp__") {
			name = strings.TrimSuffix(server, "__") + "__" + name
		}
		switch {
		case !valid(raw):
			r.Stats.Damaged++
		case name == "exec_command":
			r.codexCommand(f, id, args.Get("cmd"), args.Get("workdir").Str)
		case name == "shell", name == "shell_command", name == "container.exec":
			r.codexCommand(f, id, args.Get("command"), args.Get("workdir").Str)
		case name == tooluse.Patch:
			r.codexText(f, id, tooluse.Patch, args.Get("input").Str, "")
		case strings.HasPrefix(name, "mcp__"):
			r.codexCall(f, id, name, raw, r.object(raw), "")
		}
	}
}

// codexItem takes a call as it was carried out. For one that a script made, there is no other record.
func (r *Reader) codexItem(f *fields, item gjson.Result) {
	id := item.Get("id").Str
	switch item.Get("type").Str {
	case "CommandExecution":
		if source := item.Get("source").Str; source == "user_shell" || source == "unified_exec_interaction" {
			return // the user typed it, or it is input to a running command
		}
		dir := item.Get("cwd").Str
		if address, err := url.Parse(dir); err == nil && address.Scheme == "file" {
			dir = address.Path
		}
		r.codexCommand(f, id, item.Get("command"), dir)
	case "FileChange":
		r.codexText(f, id, tooluse.Patch, patchOf(item.Get("changes")), "")
	case "McpToolCall":
		raw := "{}"
		if args := item.Get("arguments"); args.IsObject() {
			raw = args.Raw
		}
		r.codexCall(f, id, "mcp__"+item.Get("server").Str+"__"+item.Get("tool").Str, raw, r.object(raw), "")
	}
}

// patchOf returns a patch that touches the same files in the same ways, which is all that a verdict depends on.
func patchOf(changes gjson.Result) string {
	var patch strings.Builder
	patch.WriteString("*** Begin Patch\n")
	changes.ForEach(func(name, change gjson.Result) bool {
		switch change.Get("type").Str {
		case "add":
			patch.WriteString("*** Add File: " + name.Str + "\n+\n")
		case "delete":
			patch.WriteString("*** Delete File: " + name.Str + "\n")
		default:
			patch.WriteString("*** Update File: " + name.Str + "\n")
			if moved := change.Get("move_path").Str; moved != "" {
				patch.WriteString("*** Move to: " + moved + "\n")
			}
			patch.WriteString("@@\n+\n")
		}
		return true
	})
	return patch.String() + "*** End Patch\n"
}

// codexCommand takes shell text, or a program with its arguments.
func (r *Reader) codexCommand(f *fields, id string, command gjson.Result, dir string) {
	if !command.IsArray() {
		r.codexText(f, id, "Bash", command.Str, dir)
		return
	}
	var words []string
	for _, word := range command.Array() {
		words = append(words, word.String())
	}
	switch {
	case len(words) == 2 && words[0] == tooluse.Patch:
		r.codexText(f, id, tooluse.Patch, words[1], dir)
	case len(words) == 3 && runsScript(words[0], words[1]):
		r.codexText(f, id, "Bash", words[2], dir)
	default:
		for i, word := range words {
			var err error
			if words[i], err = syntax.Quote(word, syntax.LangBash); err != nil {
				r.Stats.Damaged++
				return
			}
		}
		r.codexText(f, id, "Bash", strings.Join(words, " "), dir)
	}
}

// codexText takes a command or a patch. The hook gets both under the same key.
func runsScript(program, flag string) bool {
	return slices.Contains([]string{"bash", "zsh", "sh"}, path.Base(program)) && (flag == "-lc" || flag == "-c")
}

func (r *Reader) codexText(f *fields, id, tool, text, dir string) {
	if text == "" {
		r.Stats.Damaged++
		return
	}
	r.codexCall(f, id, tool, text, commandInput(text), dir)
}

func (r *Reader) codexCall(f *fields, id, tool, raw string, input map[string]any, dir string) {
	s := &r.codex
	if input == nil {
		return
	}
	// A call that the model made itself has a row as a request, and another as an item.
	isSecondRow := id != "" && !r.isNew(r.file, s.session, id)
	if isSecondRow || !r.isFirstCopy(id, s.turn, raw) {
		return
	}
	dir = path.Clean(disk.Join(cmp.Or(s.dir, r.Dir), dir))
	r.emit(r.newCall(agents.Call{Agent: agents.Codex, Session: s.session, Mode: s.mode, Dir: dir, Tool: tool, Input: input}, f.time, len(raw)))
}
