package pdk

import (
	"slices"
	"strings"
)

var (
	// secretParts mark a secret wherever they stand in a name, secretWords only alone.
	secretParts = []string{"TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "APIKEY", "PRIVATEKEY", "ACCESSKEY"}
	secretWords = []string{"KEY", "KEYS", "PASS", "PAT", "AUTH", "AUTHORIZATION", "BEARER", "JWT", "COOKIE", "CREDS", "DSN", "WEBHOOK", "SALT"}
	// A name that ends so says where or how big a secret is, not what it is.
	harmlessEndings = []string{"FILE", "PATH", "DIR", "SOCK", "NAME", "COUNT", "LIMIT", "TOKENS", "ENABLED"}
	// Addresses of these hold a password as a rule.
	databases = []string{"DATABASE", "DB", "POSTGRES", "POSTGRESQL", "PG", "MYSQL", "MONGO", "MONGODB", "REDIS", "AMQP"}
)

// SecretName reports whether an environment variable's name suggests that it holds a credential.
func SecretName(name string) bool {
	name = strings.ToUpper(name)
	words := strings.Split(name, "_")
	last := words[len(words)-1]
	hasWord := func(list []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) })
	}
	switch {
	case len(words) > 1 && slices.Contains(harmlessEndings, last):
		return false
	case len(words) > 1 && last == "PWD", strings.HasSuffix(name, "CONNECTION_STRING"):
		return true
	case last == "URL" || last == "URI":
		if hasWord(databases) {
			return true
		}
	}
	return hasWord(secretWords) || slices.ContainsFunc(secretParts, func(part string) bool { return strings.Contains(name, part) })
}
