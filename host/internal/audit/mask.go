package audit

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"cchost/pdk"
)

const mask = "***"

// A secretForm is a way in which secrets are written. Its expression is tried
// only on text that has one of its hints, and its one group is the secret.
type secretForm struct {
	hints []string
	expr  func() *regexp.Regexp
}

func form(hints, expr string) secretForm {
	return secretForm{strings.Fields(hints), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })}
}

// A value may be cut off, so no form needs its closing quote.
const value = `("(?:[^"\\]|\\.)*"?|'[^']*'?|[^\s"'&;|]+)`

var forms = []secretForm{
	form("private", `(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.*?)(?:-----END|$)`),
	form("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox sk- sk_ rk_ akia asia aiza npm_ pypi- hf_ eyj ya29. hvs. dop_v1_ sg.",
		`\b((?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk-|[sr]k_(?:live|test)_|AKIA|ASIA|AIza|npm_|pypi-|hf_|eyJ|ya29\.|hvs\.|dop_v1_|SG\.)[\w.-]{12,})`),
	form("://", `://[^\s/:@]*:([^\s/]+)@`),
	form("hooks.slack.com api/webhooks", `(?:hooks\.slack\.com/services|api/webhooks)/([\w/-]+)`),
	form("authorization cookie", `(?i)\b(?:authorization|cookie)["']?: *["']?(?:(?:bearer|basic|token) +)?([^"'\n]+)`),
	form("bearer", `(?i)\bbearer +([\w.~+/=-]{6,})`),
	form("curl", `\s(?:-[a-zA-Z]*[uU]|--user|--proxy-user)[ =]?["']?[^\s:"']*:([^\s"']+)`),
	form("mysql mariadb", `\s-p`+value),
	form("sshpass login mongo", `\s-p ?`+value),
	form("redis-cli", `\s-a ?`+value),
	form("secret", `\s(?:--body|-b|--value|--secret-string|--from-literal[= ][\w.-]+)[ =]`+value),
	form("pass:", `\bpass:`+value),
	form("password identified", `(?i)\b(?:password|identified by) ('[^']*'?)`),
}

// named finds what leads up to the value in NAME=value, "name": "value", Name: value and --name value.
// The value is no part of it, since the value of a harmless name may hold further names.
var (
	named = form("token secret pass key auth pat cred jwt cookie dsn webhook salt pwd connection_string bearer _url _uri -url -uri .url .uri",
		`([\w.-]+)\\?["']? ?[=:] *\\?(?:Bearer |Basic )?|(--[\w.-]+) +|\bset ([\w.-]+) +`)
	leadingValue = form("", `^`+value)
)

// Mask hides what looks like a secret in text. It takes linear time.
func Mask(s string) string {
	present := hintsIn(s)
	applies := func(f secretForm) bool {
		return len(present) > 0 && slices.ContainsFunc(f.hints, func(hint string) bool { return slices.Contains(present, hint) })
	}
	for _, f := range forms {
		if applies(f) {
			var secrets []span
			for _, m := range f.expr().FindAllStringSubmatchIndex(s, -1) {
				if !isReference(s[m[2]:]) {
					secrets = append(secrets, span{m[2], m[3]})
				}
			}
			s = hide(s, secrets)
		}
	}
	if applies(named) {
		s = hide(s, namedSecrets(s))
	}
	return s
}

// hintsByStart indexes every form's hints by their first byte.
var hintsByStart = sync.OnceValue(func() (index *[256][]string) {
	index = new([256][]string)
	for _, f := range append(slices.Clip(forms), named) {
		for _, hint := range f.hints {
			index[hint[0]] = append(index[hint[0]], hint)
		}
	}
	return index
})

// hintsIn finds the hints in one pass, since every call logs many short texts and few have any.
func hintsIn(s string) (present []string) {
	s, index := strings.ToLower(s), hintsByStart()
	for i := range len(s) - 1 {
		for _, hint := range index[s[i]] {
			if hint[1] == s[i+1] && strings.HasPrefix(s[i:], hint) && !slices.Contains(present, hint) {
				present = append(present, hint)
			}
		}
	}
	return present
}

type span struct{ start, end int }

func namedSecrets(s string) (secrets []span) {
	done := 0
	for _, m := range named.expr().FindAllStringSubmatchIndex(s, -1) {
		name, rest := s[max(m[2], m[4], m[6]):max(m[3], m[5], m[7])], s[m[1]:]
		if m[1] >= done && isSecretName(name) && !isReference(rest) {
			if done = m[1] + len(leadingValue.expr().FindString(rest)); done > m[1] {
				secrets = append(secrets, span{m[1], done})
			}
		}
	}
	return secrets
}

// isReference reports whether a value starts with a variable or a substitution, which is no secret.
func isReference(value string) bool { return strings.HasPrefix(strings.TrimPrefix(value, `"`), "$") }

var wordBreaks = strings.NewReplacer("-", "_", ".", "_")

func isSecretName(name string) bool {
	return pdk.SecretName(wordBreaks.Replace(strings.TrimLeft(name, "-")))
}

func hide(s string, secrets []span) string {
	var b strings.Builder
	done := 0
	for _, secret := range secrets {
		b.WriteString(s[done:secret.start])
		b.WriteString(mask)
		done = secret.end
	}
	return b.String() + s[done:]
}
