package history

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"cchost/host/internal/agents"
	"cchost/host/internal/audit"
	"cchost/host/internal/policy"
)

// commandLine takes a line of plain text as one command.
func (r *Reader) commandLine(line string) {
	switch line = strings.TrimRight(line, "\r\n"); {
	case strings.ContainsRune(line, 0):
		r.Stats.Damaged++
	case !strings.HasPrefix(strings.TrimSpace(line), "#"):
		r.command(line, "", "")
	}
}

// commandRow takes {"command": ..., "cwd": ..., "mode": ...}, of which only the first is needed.
func (r *Reader) commandRow(f *fields, row gjson.Result) {
	r.command(f.command.Str, f.dir, row.Get("mode").Str)
}

func (r *Reader) command(command, dir, mode string) {
	r.emit(r.newCall(agents.Call{Agent: agents.Claude, Mode: policy.Mode(mode), Dir: dir, Tool: "Bash", Input: commandInput(command)}, "", len(command)))
}

// withheld is how earlier versions ended the reason of a masked call.
const withheld = "The details would show a secret."

// auditRow takes an [audit.Entry]. The log knows what cchost said, and not what the agent then did.
func (r *Reader) auditRow(f *fields, row gjson.Result) {
	tool, raw, when := row.Get("tool").Str, row.Get("input"), row.Get("time").Str
	if row.Get("session").Str == agents.ProbeSession {
		return
	}
	// An entry without an input is that of a payload which the hook refused.
	hasCall := tool != "" && f.dir != "" && raw.IsObject()
	if f.format.Int() != audit.Format || !hasCall {
		r.Stats.Unknown++
		return
	}
	if input := r.object(raw.Raw); input != nil && r.isFirstCopy(row.Get("id").Str, when, raw.Raw) {
		c := r.newCall(agents.Call{
			Agent: cmp.Or(row.Get("agent").Str, agents.Claude), Session: row.Get("session").Str,
			Mode: policy.Mode(row.Get("agent_mode").Str), Dir: f.dir, Tool: tool, Input: input,
		}, when, len(raw.Raw))
		subject, _ := input[row.Get("metadata.command").Str].(string)
		c.Altered = row.Get("masked").Bool() || strings.HasSuffix(row.Get("reason").Str, withheld) || strings.HasSuffix(subject, "…")
		r.emit(c)
	}
}
