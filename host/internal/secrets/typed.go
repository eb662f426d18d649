package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"cchost/host/internal/text"
)

// typedIn finds the credentials in any text, such as a command, by the names before them and by their looks.
func typedIn(text string) (spans []span) {
	if strings.Contains(text, "@") {
		for _, l := range logins(text) {
			if l.hasPassword || l.Likelihood > Faint || l.isWholeLogin {
				spans = append(spans, l.span)
			}
		}
	}
	var hinted []*typedForm
	done := 0
	for word := range runs(text, isNamePart) {
		name := text[word.start:word.end]
		for _, form := range formsFor(name) {
			if !slices.Contains(hinted, form) {
				hinted = append(hinted, form)
			}
		}
		if hasTokenPrefix(name) {
			spans = append(spans, word)
		}
		if word.start < done {
			continue
		}
		if value, ok := namedValue(text, word); ok {
			spans, done = append(spans, value), value.end
		}
	}
	for _, form := range hinted {
		spans = append(spans, form.findIn(text)...)
	}
	return append(spans, randomTokens(text)...)
}

// A typedForm is a way to write a credential that no name gives away. It is tried
// only on a text that has one of its words, and its expression's one group is the credential.
type typedForm struct {
	words      []string
	expression func() *regexp.Regexp
}

const (
	// shellWord needs no closing quote, since it may be cut off.
	shellWord = `((?:"(?:[^"\\]|\\.)*"?|'[^']*'?|\\.|[^\s"'&;|\\])(?:\\.|[^\s"'&;|\\]|'[^\s']*'|"[^\s"]*")*)`
	// arguments stays within one command.
	arguments = `(?:[^\n;|&]|\\\n)*?`
)

func form(words, expression string) *typedForm {
	return &typedForm{strings.Fields(words), text.Regexp(expression)}
}

// after is the form of a value behind an option of some programs.
func after(programs, option string) *typedForm {
	return form(programs, `\b(?:`+strings.Join(strings.Fields(programs), "|")+`)\b`+arguments+`\s`+option+shellWord)
}

// Checkers say which arguments of a command are credentials. These forms are for the text that
// none of them sees, such as a script that is being written, and for programs that have none.
var typedForms = []*typedForm{
	form("private", `(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.+?)(?:-----END|$)`),
	form("hooks.slack.com webhooks", `(?:hooks\.slack\.com/services|api/webhooks)/([\w/-]+)`),
	form("authorization proxy-authorization cookie", `(?i)\b(?:authorization|cookie)\\?["']?: *\\?["']?(?:[a-z]+ +)?([^\s"'\\]*[\d=][^"'\n\\]*|[^\s"'\\]+(?:["'\\]|$))`),
	form("bearer", `(?i)\bbearer +([\w.~+/=-]*\d[\w.~+/=-]*)`),
	form("tcp", `\w:([^\s"':]+)@tcp\(`),
	form("pass", `\bpass:`+shellWord),
	form("password identified", `(?i)\b(?:password|identified (?:with \w+ )?by) *\(? *\\?('[^'\s]+'?)`),
	form("machine", `\bmachine\s+\S+\s+(?:login\s+\S+\s+)?password\s+([^\s"'\\]+)`),
	form("sudo", `\b(?:echo|printf) +(?:-\w+ +|'%s\\n' +)?`+shellWord+` *\| *sudo +-\w*S`),
	form("sudo", `\bsudo +-\w*S`+arguments+`<<< *`+shellWord),
	form("vault", `\bvault login +(\w[^\s"'&;|=]*)(?:[\s"'&;|]|$)`),
	after("curl", `(?:-b|--cookie) ["']?[\w.-]+=`),
	after("curl", `(?:-[a-zA-Z]*[uU]|--user|--proxy-user)[ =]?["']?[^\s:"']*:`),
	after("mysql mysqldump mysqladmin mariadb 7z 7za rar unrar", `-p`),
	after("sshpass login mongo mongosh mongodump mongorestore cqlsh cypher-shell useradd usermod", `-p ?`),
	after("redis-cli valkey-cli", `(?:-a|AUTH(?: default)?|auth) `),
	after("sqlcmd bcp zip unzip ipmitool mosquitto_pub mosquitto_sub ssh-keygen", `-P ?`),
	after("ssh-keygen", `-N ?`),
	after("ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami add-generic-password add-internet-password", `-w ?`),
	after("openssl", `-[kK] `),
	after("smbclient rpcclient lftp", `-[uU] ?["']?[^\s%,]+[%,]`),
	after("sqlplus", `\w+/`),
	after("htpasswd", `-\w*b\w* (?:\S+ )+`),
	after("secret", `(?:--body|-b|--value|--from-literal[= ]["']?[\w.-]+)[ =]`),
}

// formsFor returns the forms that have the word.
func formsFor(word string) (forms []*typedForm) {
	for _, form := range formsByStart()[word[0]%32] {
		if slices.ContainsFunc(form.words, func(own string) bool { return len(own) == len(word) && strings.EqualFold(own, word) }) {
			forms = append(forms, form)
		}
	}
	return forms
}

var formsByStart = sync.OnceValue(func() (index [32][]*typedForm) {
	for _, form := range typedForms {
		for _, word := range form.words {
			if list := &index[word[0]%32]; !slices.Contains(*list, form) {
				*list = append(*list, form)
			}
		}
	}
	return index
})

func (f *typedForm) findIn(text string) (spans []span) {
	for _, at := range f.expression().FindAllStringSubmatchIndex(text, -1) {
		if value := withoutQuotes(text, span{at[2], at[3]}); value.start < value.end && !isExpansion(text[at[2]:]) {
			spans = append(spans, value)
		}
	}
	return spans
}

// withoutQuotes leaves the quotes around a value in the text, so that a masked command still parses.
func withoutQuotes(text string, at span) span {
	value := strings.TrimLeft(text[at.start:at.end], `"'`)
	return span{at.end - len(value), at.end - len(value) + len(strings.TrimRight(value, `"'\`))}
}

// isExpansion reports whether a value starts with a variable or a substitution, which is no credential.
func isExpansion(value string) bool {
	value = strings.TrimLeft(value, `"\`)
	return hasPrefix(value, "$", "`") && !strings.HasPrefix(value, "$'")
}

// randomTokens finds what a generator made, but for checksums, UUIDs and the names of files.
func randomTokens(text string) (spans []span) {
	const shortest = 12
	isFieldPart := func(c byte) bool { return isNamePart(c) || c == '/' || c == '+' || c == '~' }
	for field := range runs(text, isFieldPart) {
		word := text[field.start:field.end]
		if len(word) < shortest || checksum().MatchString(text[max(0, field.start-len("sha256:")):field.start+len("sha256-")]) {
			continue
		}
		const shortestWithSlashes = 24
		isAddress := strings.HasPrefix(word, "//") && strings.HasSuffix(text[:field.start], ":")
		mayBeBase64 := !isAddress && !strings.Contains(word, ".") && hasBothCases(word)
		switch {
		case mayBeBase64 && isRandom(word, shortestWithSlashes) && !hasUUID().MatchString(word):
			spans = append(spans, field)
		case isAddress || !isPath(word):
			for part := range runs(word, func(c byte) bool { return c != '/' }) {
				if hasRandomRun(word[part.start:part.end]) {
					spans = append(spans, span{field.start + part.start, field.start + part.end})
				}
			}
		}
	}
	return spans
}

var (
	checksum = text.Regexp(`(?:sha\d+|\bh1|md5)[:-]`)
	hasUUID  = text.Regexp(`[[:xdigit:]]{8}-[[:xdigit:]]{4}-`)
	fileName = text.Regexp(`\.[a-z][a-z0-9]{0,4}$`)
)

func isPath(word string) bool {
	return strings.Contains(word, "/") || strings.HasPrefix(word, "tmp.") || fileName().MatchString(word)
}

func hasRandomRun(word string) bool {
	const shortestMixed, shortest = 12, 20
	for at := range runs(word, isAlphanumeric) {
		run := word[at.start:at.end]
		if len(run) < shortestMixed || isHex(strings.TrimPrefix(run, "0x")) {
			continue
		}
		isMixed := hasBothCases(run) && hasDigit(run) && isRandom(run, shortestMixed)
		isAWSKey := len(run) == shortest && hasPrefix(run, "AKIA", "ASIA")
		if isRandom(run, shortest) || isMixed || isAWSKey {
			return true
		}
	}
	return false
}
