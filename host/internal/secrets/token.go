package secrets

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isAlphanumeric(c byte) bool { return isLower(c) || isDigit(c) || isUpper(c) }
func isNamePart(c byte) bool     { return isAlphanumeric(c) || c == '_' || c == '-' || c == '.' }

// runLength counts the leading bytes of text that pass the test.
func runLength(text string, test func(byte) bool) int {
	for i := range len(text) {
		if !test(text[i]) {
			return i
		}
	}
	return len(text)
}

// runs yields each longest span of text whose bytes pass the test.
func runs(text string, test func(byte) bool) func(func(span) bool) {
	return func(yield func(span) bool) {
		for at := 0; at < len(text); at++ {
			if size := runLength(text[at:], test); size > 0 {
				if !yield(span{at, at + size}) {
					return
				}
				at += size
			}
		}
	}
}

// pieces splits text into words, acronyms and numbers: get, HTTP, 2 and Client.
func pieces(text string) (all []string) {
	for at := 0; at < len(text); {
		size := max(runLength(text[at:], isDigit), runLength(text[at:], isLower), runLength(text[at:], isUpper))
		if size == 0 {
			at++
			continue
		}
		if rest := runLength(text[at+size:], isLower); isUpper(text[at]) && rest > 0 {
			if size--; size == 0 {
				size = 1 + rest
			}
		}
		all, at = append(all, text[at:at+size]), at+size
	}
	return all
}

// isRandom reports whether text has at least that many letters and digits, and next to no words.
// People join a few long pieces, and a generator many short ones. A checksum is random too.
func isRandom(text string, shortest int) bool {
	if len(text) < shortest {
		return false
	}
	all := pieces(text)
	size, inWords, inLetters := 0, 0, 0
	for _, piece := range all {
		if size += len(piece); !isDigit(piece[0]) {
			inLetters += len(piece)
		}
		if isPronounceable(piece) {
			inWords += len(piece)
		}
	}
	joins := len(all)
	for range runs(text, isAlphanumeric) {
		joins--
	}
	const sizePerJoin = 6
	isJumbled := joins >= 3 && joins*sizePerJoin >= size
	return size >= shortest && isJumbled && 2*inWords < inLetters
}

// isPronounceable tells the words of names from chance: they have a fair share of vowels, and are no hexadecimal digits.
func isPronounceable(piece string) bool {
	vowels := 0
	for i := range len(piece) {
		if strings.IndexByte("aeiouyAEIOUY", piece[i]) >= 0 {
			vowels++
		}
	}
	shortest := 3
	if isUpper(piece[len(piece)-1]) {
		shortest = 4
	}
	return len(piece) >= shortest && 5*vowels >= len(piece) && !isHex(piece)
}

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdefABCDEF") == "" }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func hasBothCases(text string) bool {
	return text != strings.ToLower(text) && text != strings.ToUpper(text)
}

// tokenPrefixes are what services put before their tokens, so that leaks can be found.
var tokenPrefixes = strings.Fields(`ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glptt- glsa_ xoxb- xoxp- xoxa- xoxr- xoxs- xapp-
	sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ npm_ pypi- hf_ ya29. hvs. hvb. dop_v1_ SG. GOCSPX- dckr_pat_ shpat_ sbp_ sntrys_
	lin_api_ ntn_ gsk_ r8_ pul- tskey- AGE-SECRET-KEY- ATATT`)

// hasTokenPrefix reports whether a word starts as some service's tokens do, and goes on with more than words.
func hasTokenPrefix(word string) bool {
	const shortest = 16
	if len(word) < shortest {
		return false
	}
	at := slices.IndexFunc(tokenPrefixes, func(prefix string) bool { return prefix[0] == word[0] && strings.HasPrefix(word, prefix) })
	return at >= 0 && hasGeneratedRun(word[len(tokenPrefixes[at]):], 10)
}

// hasGeneratedRun finds a run of letters and digits, of at least that size, that is not just words.
func hasGeneratedRun(text string, shortest int) bool {
	for at := range runs(text, isAlphanumeric) {
		run := text[at.start:at.end]
		if len(run) >= shortest && hasDigit(run) || len(run) > 30 || isRandom(run, shortest) {
			return true
		}
	}
	return false
}

// A login is the credential in an address.
type login struct {
	find
	// isWholeLogin says that the user's name may be all that the server asks for.
	hasPassword, isWholeLogin bool
}

// logins finds the password, or the token in the user's place, of each address in text.
func logins(text string) (all []login) {
	for at := 0; ; {
		skipped := strings.Index(text[at:], "://")
		if skipped < 0 {
			return all
		}
		at += skipped + len("://")
		authority := text[at : at+runLength(text[at:], func(c byte) bool { return c > ' ' && c != '/' && c != '"' && c != '\'' })]
		end := strings.LastIndexByte(authority, '@')
		if end < 0 {
			continue
		}
		if l := loginOf(authority[:end], at); l.Likelihood != None {
			if strings.Contains(authority[end:], "sentry") { // such keys ship with the program
				l.Likelihood = Faint
			}
			l.isWholeLogin = l.isWholeLogin && !hasSuffix(text[:at], "ssh://", "ftp://")
			all = append(all, l)
		}
	}
}

// loginOf judges the user and password of an address, which start at an offset.
func loginOf(userInfo string, start int) login {
	const shortestToken = 12
	user, password, hasColon := strings.Cut(userInfo, ":")
	whole := span{start, start + len(userInfo)}
	switch {
	case isSpelledOut(user) && isToken(user):
		return login{find: find{whole, gradeValue(user, pdk.HoldsPassword)}, isWholeLogin: true}
	case isSpelledOut(password) && password == user:
		return login{find: find{span{start + len(user) + 1, whole.end}, Faint}, hasPassword: true}
	case isSpelledOut(password):
		return login{find: find{span{start + len(user) + 1, whole.end}, gradeValue(password, pdk.HoldsPassword)}, hasPassword: true}
	case isSpelledOut(user) && password == "" && (hasColon || len(user) >= shortestToken || looksGenerated(user)):
		return login{find: find{whole, Faint}, isWholeLogin: true}
	}
	return login{}
}

// isToken tells a token from the name of a user.
func isToken(text string) bool {
	return isRandom(text, 10) || hasTokenPrefix(text) || hasGeneratedRun(text, 20)
}
