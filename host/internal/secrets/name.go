package secrets

import (
	"slices"
	"strings"
	"sync"

	"cchost/pdk"
)

// IsName reports whether the name of a variable, flag or setting suggests that it holds a credential.
func IsName(name string) bool { return pdk.SecretSetting(name) }

// loginWords are commands and verbs that take a credential.
var loginWords = strings.Fields("login signin authenticate chpasswd kinit cryptsetup unseal unlock")

// IsLoginWord reports whether a word of a command says that it deals with credentials.
func IsLoginWord(word string) bool { return slices.Contains(loginWords, word) || IsName(word) }

var (
	// A setting's name ends in these, without its punctuation.
	passwordEndings = settingWords(pdk.HoldsPassword, false)
	tokenEndings    = settingWords(pdk.HoldsToken, false)
	// These count only as a word of their own.
	passwordWords = settingWords(pdk.HoldsPassword, true)
	tokenWords    = settingWords(pdk.HoldsToken, true)
	doubtfulWords = settingWords(pdk.HoldsAnything, true)
	// Keys with these words before them open nothing.
	openKeys = strings.Fields("public pub publishable anon site signing gpg host cache partition row primary sort object idempotency search project")
	// Nor do these tokens.
	openTokens = strings.Fields("publickeytoken pagetoken nexttoken continuationtoken clienttoken requesttoken idempotencytoken synctoken changetoken")
	qualifiers = strings.Fields("prod production live staging value string")
)

func settingWords(holds pdk.Holds, standApart bool) (words []string) {
	for _, row := range pdk.SecretWords {
		if row.InSetting == holds && row.StandsApart == standApart {
			words = append(words, strings.Fields(strings.ToLower(row.Words))...)
		}
	}
	return words
}

// mayEndName rules out most names by their last two letters.
var mayEndName = sync.OnceValue(func() (table *[32][32]bool) {
	table = new([32][32]bool)
	for _, ending := range slices.Concat(passwordEndings, tokenEndings, passwordWords, tokenWords, doubtfulWords) {
		table[ending[len(ending)-2]%32][ending[len(ending)-1]%32] = true
	}
	return table
})

// withoutQualifier cuts what tells several credentials apart: the end of password2 and of DB_PASSWORD_PROD.
func withoutQualifier(name string) string {
	for name != "" && (isDigit(name[len(name)-1]) || !isAlphanumeric(name[len(name)-1])) {
		name = name[:len(name)-1]
	}
	for _, qualifier := range qualifiers {
		if at := len(name) - len(qualifier); at > 1 && name[at]%32 == qualifier[0]%32 && strings.EqualFold(name[at:], qualifier) {
			return strings.TrimRight(name[:at], "_-.")
		}
	}
	return name
}

func kindOfName(name string) pdk.Holds {
	name = withoutQualifier(name)
	if len(name) < 2 || !mayEndName()[name[len(name)-2]%32][name[len(name)-1]%32] {
		return pdk.HoldsNoSecret
	}
	words := pieces(name)
	if len(words) == 0 {
		return pdk.HoldsNoSecret
	}
	joined, last := strings.ToLower(strings.Join(words, "")), strings.ToLower(words[len(words)-1])
	isQualified := len(words) > 1 || name[0] == '_'
	switch {
	case hasSuffix(joined, openTokens...):
		return pdk.HoldsNoSecret
	case name == "secretKey": // in Kubernetes, the name of a Secret's entry
		return pdk.HoldsAnything
	case hasSuffix(joined, passwordEndings...), slices.Contains(passwordWords, last) && (isQualified || name == "pass"):
		return pdk.HoldsPassword
	case hasSuffix(joined, tokenEndings...), slices.Contains(passwordWords, last), slices.Contains(tokenWords, last) && isQualified:
		return pdk.HoldsToken
	case last == "key" && hasSuffix(strings.TrimSuffix(joined, last), openKeys...):
		return pdk.HoldsNoSecret
	case slices.Contains(doubtfulWords, last), last == "auth":
		return pdk.HoldsAnything
	}
	return pdk.HoldsNoSecret
}
