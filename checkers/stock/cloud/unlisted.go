package cloud

import (
	"slices"
	"strings"

	"cchost/pdk"
)

var (
	destructiveWords = []string{"delete", "terminate", "destroy", "purge", "drop", "flush", "reimage", "deregister"}
	// bulkWords may stand before a destructive one, as in batch-delete-image.
	bulkWords = []string{"batch", "bulk", "admin", "force", "request"}

	revealingWords  = []string{"get", "list", "show", "print", "create", "generate", "regenerate", "renew", "reset", "fetch", "export"}
	credentialNouns = []string{
		"-token", "-password", "-credential", "-credentials", "-secret", "-secrets", "-keys", "-api-key", "-access-key", "-auth-key",
		"-admin-key", "-query-key", "-shared-key", "-sas", "-connection-string", "-connection-strings",
	}

	// ordinaryActions end a command's name; what follows them names a resource.
	ordinaryActions = []string{
		"list", "describe", "show", "get", "create", "update", "set", "add", "remove", "deploy", "start", "stop", "restart",
		"enable", "disable", "import", "export", "submit", "execute", "call", "renew", "regenerate", "reset",
	}
)

// isUnlisted reports whether the call stopped at a verb that only groups others.
// Such a verb has no effect under its own id.
func isUnlisted(c *pdk.Call) bool {
	return len(c.Operands) > 0 && !slices.ContainsFunc(c.Effects, func(e pdk.Effect) bool { return e.ID == c.ID() && e.Kind != pdk.Read })
}

// commandWords returns the words of an unlisted command of gcloud or az, up to
// its action if one can be told.
func commandWords(c *pdk.Call) []string {
	words := slices.Concat(strings.Fields(c.Verb), c.Operands)
	for i, word := range words {
		if slices.Contains(ordinaryActions, word) || isDestructive(word) || isRevealing(word) {
			return words[:i+1]
		}
	}
	return words
}

// addUnlisted records an operation that the spec lacks, whose name is words.
func addUnlisted(c *pdk.Call, words []string, reveals bool) {
	if c.Has("--help", "-h") {
		return // it stays unknown, but is no danger
	}
	e := pdk.Effect{Kind: pdk.Service, ID: c.ID(), Danger: pdk.Medium, Phrase: "may change something in the service"}
	if path := strings.Join(words, "."); isIDPart(path) {
		e.ID = c.Request.Program + "." + path
	}
	switch action := words[len(words)-1]; {
	case isDestructive(action):
		e.Danger, e.Phrase = pdk.High, "destroys resources or their data"
	case reveals || isRevealing(action):
		e.Kind, e.Danger, e.Phrase = pdk.Secret, pdk.High, "by its name prints a credential"
	}
	c.Add(e)
}

// isIDPart reports whether the host would take s as the rest of an id.
func isIDPart(s string) bool {
	return s != "" && len(s) < 150 && !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' || r == '*' })
}

func isDestructive(action string) bool {
	first, rest, _ := strings.Cut(action, "-")
	if slices.Contains(bulkWords, first) {
		first, _, _ = strings.Cut(rest, "-")
	}
	return slices.Contains(destructiveWords, first)
}

func isRevealing(action string) bool {
	first, _, _ := strings.Cut(action, "-")
	return hasPrefix(action, "assume-", "create-presigned-") ||
		slices.Contains(revealingWords, first) && hasSuffix(action, credentialNouns...) && !hasSuffix(action, "-public-keys", "-tag-keys")
}
