// Package secrets is the one vocabulary of secret names and values, for zones, searches and the log.
package secrets

import (
	"strings"

	"cchost/host/internal/text"
	"cchost/pdk"
)

// IsName reports whether the name of a variable, flag or setting suggests that it holds a credential.
func IsName(name string) bool { return pdk.SecretName(wordBreaks.Replace(strings.TrimLeft(name, "-"))) }

var wordBreaks = strings.NewReplacer("-", "_", ".", "_")

var login = text.Regexp(`://([^/\s:@]*)(?::([^/\s]*))?@`)

// InURL reports whether text has an address with a password, or with a token for its user.
func InURL(text string) bool {
	for _, match := range login().FindAllStringSubmatch(text, -1) {
		if user, password := match[1], match[2]; isSpelledOut(password) || isSpelledOut(user) && looksGenerated(user) {
			return true
		}
	}
	return false
}
