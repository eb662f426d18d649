package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cchost/host/internal/policy"
	"cchost/host/internal/secrets"
	"cchost/host/internal/text"
)

// Limits on what an entry keeps.
const (
	maxInput   = 128 << 10
	maxValue   = 32 << 10
	maxName    = 200
	maxMembers = 64
	maxParts   = 32
	maxNesting = 4
)

const leftOut = "(left out)"

// bodies are inputs that hold a file's contents. Only their size is logged.
var bodies = []string{"content", "old_string", "new_string", "new_source", "edits"}

// redacted returns the entry as it is logged: cut to size, and with no secrets.
func redacted(e *Entry) *Entry {
	r, m := *e, NewMasker(&e.Decision, e.Input)
	input := redactor{Masker: m, budget: maxInput}
	r.Input, _ = input.redact("", e.Input, 0).(map[string]any)
	r.Masked = input.masked
	r.Tool, r.Session, r.Dir = text.Clip(e.Tool, maxName), text.Clip(e.Session, maxName), text.Clip(e.Dir, 4096)
	r.AgentMode = policy.Mode(text.Clip(string(e.AgentMode), maxName))
	r.Effect, r.Rule, r.Reason, r.Parts = m.Mask(text.Clip(e.Effect, maxName)), m.Mask(e.Rule), m.Mask(text.Clip(e.Reason, maxValue)), nil
	for _, part := range e.Parts[:min(maxParts, len(e.Parts))] {
		p := *part
		p.Text, p.Digest, p.Findings = m.Mask(p.Text), "", nil
		for _, finding := range part.Findings[:min(maxParts, len(part.Findings))] {
			f := *finding
			f.ID, f.Phrase, f.Rule, f.Hint = m.Mask(text.Clip(f.ID, maxName)), m.Mask(f.Phrase), m.Mask(f.Rule), ""
			f.Targets = slices.Clone(f.Targets)
			for i := range f.Targets {
				f.Targets[i].Name = m.Mask(f.Targets[i].Name)
			}
			p.Findings = append(p.Findings, &f)
		}
		r.Parts = append(r.Parts, &p)
	}
	return &r
}

// NewMasker returns what hides the credentials of a decided call, in its input and in all that quotes it.
func NewMasker(d *policy.Decision, input map[string]any) *secrets.Masker {
	learner := redactor{Masker: new(secrets.Masker), budget: maxInput, learns: true}
	if d.Credentials != nil {
		learner.Add(d.Credentials()...)
	}
	learner.redact("", input, 0)
	return learner.Masker
}

// Subject returns the input that says most about a call: its command, file or address.
func Subject(d *policy.Decision, input map[string]any) string {
	if m := d.Metadata; m != nil {
		if subject, ok := input[cmp.Or(m.Command, m.Path, m.URL)].(string); ok {
			return subject
		}
	}
	encoded, _ := json.Marshal(input) // it was decoded from JSON
	return string(encoded)
}

// A redactor goes through a tool's input.
type redactor struct {
	*secrets.Masker
	// budget is how many more bytes are kept.
	budget int
	// learns says that this pass only collects credentials, and masked that one was hidden.
	learns, masked bool
}

func (r *redactor) text(s string, limit int) string {
	s = text.Clip(s, limit)
	if r.budget -= len(s); r.learns {
		r.Learn(s)
		return s
	}
	shown := r.Mask(s)
	r.masked = r.masked || shown != s
	return shown
}

// hide is for a value whose place says that it is a credential.
func (r *redactor) hide(v any) string {
	if s, ok := v.(string); ok && r.learns {
		r.Add(text.Clip(s, maxValue))
	}
	r.masked = true
	return secrets.Masked
}

func (r *redactor) redact(key string, v any, depth int) any {
	const overhead = 16
	r.budget -= overhead
	switch v := v.(type) {
	case nil, bool:
		return v
	case string:
		if slices.Contains(bodies, key) {
			return fmt.Sprintf("(%d bytes)", len(v))
		}
	}
	if secrets.IsMember(key, v) {
		return r.hide(v)
	}
	if r.budget < 0 || depth > maxNesting || slices.Contains(bodies, key) {
		return leftOut
	}
	switch v := v.(type) {
	case string:
		return r.text(v, maxValue)
	case []any:
		items, option := make([]any, min(len(v), maxMembers)), ""
		for i := range items {
			items[i] = r.redact(option, v[i], depth+1)
			if option, _ = v[i].(string); !strings.HasPrefix(option, "-") || strings.Contains(option, "=") {
				option = ""
			}
		}
		return items
	case map[string]any:
		members := map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(v))[:min(len(v), maxMembers)] {
			shown := r.text(name, maxName)
			if slices.Contains(valueKeys, strings.ToLower(name)) && labelsCredential(v, name) {
				members[shown] = r.hide(v[name])
			} else {
				members[shown] = r.redact(shown, v[name], depth+1)
			}
		}
		return members
	}
	return v
}

// valueKeys hold a value that another member names: {"name": "API_KEY", "value": ...}, or a field of a form and its text.
var valueKeys = []string{"value", "text"}

func labelsCredential(members map[string]any, except string) bool {
	const longestLabel = 80
	for name, member := range members {
		label, isText := member.(string)
		mayBeLabel := isText && name != except && len(label) <= longestLabel
		if mayBeLabel && secrets.IsLabel(label) {
			return true
		}
	}
	return false
}
