package audit

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cchost/host/internal/text"
	"cchost/pdk"
)

const mask = "***"

// Limits on what an entry keeps.
const (
	maxValue   = 32 << 10
	maxMembers = 64
	maxParts   = 32
	maxNesting = 4
)

// bodies are inputs that hold a file's contents. Only their size is logged.
var bodies = []string{"content", "old_string", "new_string", "new_source", "edits"}

// A secretForm is a way in which secrets are written. Its expression is tried
// only on text that has one of its hints, and its group "s" is the secret.
type secretForm struct {
	hints []string
	expr  func() *regexp.Regexp
}

func form(hints, expr string) secretForm {
	return secretForm{strings.Fields(hints), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })}
}

// A value may be cut off, so no form needs its closing quote.
const value = `(?P<s>"(?:[^"\\]|\\.)*"?|'[^']*'?|[^\s"'&;|]+)`

var forms = []secretForm{
	form("private", `(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?P<s>.*?)(?:-----END|$)`),
	form("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox sk- sk_ rk_ akia asia aiza npm_ pypi- hf_ eyj ya29. hvs. dop_v1_ sg.",
		`\b(?P<s>(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk-|[sr]k_(?:live|test)_|AKIA|ASIA|AIza|npm_|pypi-|hf_|eyJ|ya29\.|hvs\.|dop_v1_|SG\.)[\w.-]{12,})`),
	form("://", `://[^\s/:@]*:(?P<s>[^\s/]+)@`),
	form("hooks.slack.com api/webhooks", `(?:hooks\.slack\.com/services|api/webhooks)/(?P<s>[\w/-]+)`),
	form("authorization cookie", `(?i)\b(?:authorization|cookie)["']?: *["']?(?:(?:bearer|basic|token) +)?(?P<s>[^"'\n]+)`),
	form("bearer", `(?i)\bbearer +(?P<s>[\w.~+/=-]{6,})`),
	form("curl", `\s(?:-[a-zA-Z]*[uU]|--user|--proxy-user)[ =]?["']?[^\s:"']*:(?P<s>[^\s"']+)`),
	form("mysql mariadb", `\s-p`+value),
	form("sshpass login mongo", `\s-p ?`+value),
	form("redis-cli", `\s-a ?`+value),
	form("secret", `\s(?:--body|-b|--value|--secret-string|--from-literal[= ][\w.-]+)[ =]`+value),
	form("pass:", `\bpass:`+value),
	form("password identified", `(?i)\b(?:password|identified by) (?P<s>'[^']*'?)`),
}

// named finds NAME=value, "name": "value", Name: value and --name value.
var named = form("token secret pass key auth pat cred jwt cookie dsn webhook salt pwd connection_string bearer",
	`(?:(?P<n>[\w.-]+)\\?["']? ?[=:] *\\?|(?:--|set )(?P<n>[\w.-]+) +)`+value)

// Mask hides what looks like a secret in text.
func Mask(s string) string {
	lower := strings.ToLower(s)
	applies := func(f secretForm) bool {
		return slices.ContainsFunc(f.hints, func(hint string) bool { return strings.Contains(lower, hint) })
	}
	for _, f := range forms {
		if applies(f) {
			s = maskGroup(s, f.expr(), nil)
		}
	}
	if applies(named) {
		s = maskGroup(s, named.expr(), isSecretName)
	}
	return s
}

var wordBreaks = strings.NewReplacer("-", "_", ".", "_")

func isSecretName(name string) bool {
	return pdk.SecretName(wordBreaks.Replace(strings.TrimLeft(name, "-")))
}

// maskGroup hides the last group of each match, if isSecret is nil or accepts one of the groups before it.
func maskGroup(s string, re *regexp.Regexp, isSecret func(name string) bool) string {
	var b strings.Builder
	for {
		m := re.FindStringSubmatchIndex(s)
		if m == nil {
			return b.String() + s
		}
		start, end := m[len(m)-2], m[len(m)-1]
		secret := isSecret == nil
		for i := 2; i < len(m)-2; i += 2 {
			secret = secret || m[i] >= 0 && isSecret(s[m[i]:m[i+1]])
		}
		b.WriteString(s[:start])
		// A reference to a variable is no secret, and the value of another name may hold one.
		if !secret || strings.HasPrefix(strings.TrimPrefix(s[start:end], `"`), "$") {
			s = s[start:]
			continue
		}
		b.WriteString(mask)
		s = s[end:]
	}
}

func masked(e *Entry) *Entry {
	m := *e
	m.Input, _ = maskValue("", e.Input, 0).(map[string]any)
	m.Tool, m.Session, m.Dir = text.Clip(e.Tool, 200), text.Clip(e.Session, 200), text.Clip(e.Dir, 4096)
	m.Parts = nil
	// Parts and reasons quote pieces of the input without the words around them that mark a secret.
	if command, _ := m.Input[commandKey(e)].(string); strings.Contains(command, mask) {
		m.Reason = fmt.Sprintf("The effect %s is of the class %s. The details would show a secret.", e.Effect, e.Class)
		return &m
	}
	m.Reason = Mask(e.Reason)
	for _, part := range e.Parts[:min(maxParts, len(e.Parts))] {
		p := *part
		p.Text, p.Digest, p.Findings = Mask(p.Text), "", slices.Clone(p.Findings)
		for i, finding := range p.Findings {
			f := *finding
			f.Phrase, f.Hint = Mask(f.Phrase), ""
			p.Findings[i] = &f
		}
		m.Parts = append(m.Parts, &p)
	}
	return &m
}

func maskValue(key string, v any, depth int) any {
	switch v := v.(type) {
	case nil, bool:
		return v
	case string:
		if slices.Contains(bodies, key) {
			return fmt.Sprintf("(%d bytes)", len(v))
		}
	}
	if isSecretName(key) {
		return mask
	}
	if depth > maxNesting || slices.Contains(bodies, key) {
		return "(left out)"
	}
	switch v := v.(type) {
	case string:
		return Mask(text.Clip(v, maxValue>>(2*max(0, depth-1))))
	case []any:
		items := make([]any, min(len(v), maxMembers>>depth))
		for i := range items {
			items[i] = maskValue("", v[i], depth+1)
		}
		return items
	case map[string]any:
		members := map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(v))[:min(len(v), maxMembers>>depth)] {
			members[text.Clip(name, 200)] = maskValue(name, v[name], depth+1)
		}
		return members
	}
	return v
}

func commandKey(e *Entry) string {
	if e.Metadata == nil {
		return ""
	}
	return e.Metadata.Command
}
