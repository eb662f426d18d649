package secrets

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"cchost/host/internal/text"
)

// InSettings reports whether a file of settings spells out a credential, as opposed to naming a variable that has one.
func InSettings(name string, contents []byte) bool {
	file, settings := strings.ToLower(path.Base(name)), strings.ReplaceAll(string(contents), "\x00", "") // so that UTF-16 can be searched too
	return hasCredentialForm(file, settings) || hasCredentialSetting(file, settings)
}

// credentialForms are places for a credential that no name gives away. Each is for the
// files whose names have its text, and its expression's one group is the credential.
var credentialForms = []struct {
	file       string
	expression func() *regexp.Regexp
}{
	{"", text.Regexp(`PRIVATE (KEY)-----`)},
	{"", text.Regexp(`://[^/\s:@]*:([^/\s@]+)@`)},
	{"", text.Regexp(`://([^/\s:@]{12,})@`)},
	{"", text.Regexp(`(?m)BUNDLE_\S*__(?:COM|ORG|IO|NET|DEV)(?:/\S*)?: *["']?([^\s"'/]+)["']?\s*$`)},
	{".curlrc", text.Regexp(`(?:-[uU]|user)[ \t=:]*"?[^\s:"]*:([^\s"]+)`)},
	{"credentials", text.Regexp(`\A\s*([^\s#]\S*)\s*\z`)},
	// The values of a Kubernetes Secret.
	{"secret", text.Regexp(`(?m)^(?:data|stringData):[ \t]*\r?\n(?:(?:[ \t#{].*|\r?)\n)*?[ \t]+"?[\w.-]+"?:[ \t]+["']?([^\s"'{$<][^\n"']*)`)},
}

func hasCredentialForm(file, contents string) bool {
	for _, form := range credentialForms {
		if strings.Contains(file, form.file) &&
			slices.ContainsFunc(form.expression().FindAllStringSubmatch(contents, -1), func(match []string) bool { return isSpelledOut(match[1]) }) {
			return true
		}
	}
	return false
}

// A setting whose name ends in one of the first holds a credential. With one of the second, it depends on the value.
var (
	credentialNames = strings.Fields("token password passwd passphrase secret _auth authident authorization " +
		"apikey api_key accesskey access_key privatekey private_key secret_key signingkey signing_key _pass _pwd _pat github_com gitlab_com")
	doubtfulNames = strings.Fields("key keys key_base pass pwd auth login bearer jwt cookie credential credentials dsn")
	nameBreaks    = strings.NewReplacer("-", "_", ".", "_")
)

const settingValue = `[ \t]*["']?(?i:(?:bearer|basic|token) )?([^\n"'<,]*)`

// These find the value behind a name: in INI, YAML, TOML, JSON or XML, and in a list of arguments.
var (
	afterName   = text.Regexp(`^["']?(?:[ \t]*[=:]|[ \t]+value=|[ \t]+["']|>\s*(?:<!\[CDATA\[)?)` + settingValue)
	afterOption = text.Regexp(`^["']?[=,\s]+` + settingValue)
)

func hasCredentialSetting(file, contents string) bool {
	// Files of these names are often translations or a design system's, with settings such as "password": "Password".
	mayBeText := strings.HasPrefix(file, "auth.json") && !strings.Contains(contents, `"http-basic"`) && !strings.Contains(contents, `-oauth"`) ||
		strings.HasPrefix(file, "tokens.json") || strings.HasSuffix(strings.TrimSpace(contents), "</resources>")
	isNamePart := func(r rune) bool { return isLetterOrDigit(r) || r == '_' || r == '-' || r == '.' }
	for rest := contents; rest != ""; {
		start := strings.TrimLeftFunc(rest, func(r rune) bool { return !isNamePart(r) })
		rest = strings.TrimLeftFunc(start, isNamePart)
		word := start[:len(start)-len(rest)]
		if looksRandom(word) {
			return true
		}
		name := "_" + nameBreaks.Replace(strings.ToLower(word))
		ends := func(ending string) bool { return strings.HasSuffix(name, ending) }
		certain := slices.ContainsFunc(credentialNames, ends)
		if !certain && !slices.ContainsFunc(doubtfulNames, ends) || word == "key" && strings.HasPrefix(rest, `="`) { // XML's names a setting
			continue
		}
		after := afterName
		if word[0] == '-' {
			after = afterOption
		}
		const enough = 200 // which keeps a long line linear
		match := after().FindStringSubmatch(rest[:min(enough, len(rest))])
		if match != nil && isSpelledOut(match[1]) && (certain && !mayBeText || looksGenerated(match[1])) {
			return true
		}
	}
	return false
}

// noCredential matches a variable, a template, an encrypted value, a switch or a placeholder.
var noCredential = text.Regexp(`^(?:$|[{}\[\]<]|[$%][{(]|\$env:|\$[A-Z_][A-Z0-9_]*(?:$|[\s/])|%\w+%|ENC\[|(?i:your[ _-]|(?:true|false|null)(?:$|[\s}])))`)

func isSpelledOut(value string) bool { return !noCredential().MatchString(strings.TrimSpace(value)) }

func isLetterOrDigit(r rune) bool {
	return isDigit(r) || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// looksGenerated tells a value such as a1b2c3 from a sentence, a path, or a name such as color.blue.500.
func looksGenerated(value string) bool {
	const shortest, longestWord = 6, 30
	first, _, _ := strings.Cut(strings.TrimSpace(value), " ")
	isPath := strings.HasPrefix(strings.TrimLeft(first, "~."), "/")
	return !isPath && slices.ContainsFunc(strings.FieldsFunc(first, func(r rune) bool { return !isLetterOrDigit(r) }), func(run string) bool {
		return len(run) > longestWord || len(run) >= shortest && strings.ContainsFunc(run, isDigit)
	})
}

// looksRandom finds a token whatever it is called: it has both cases, and digits all over. Checksums have one case.
func looksRandom(word string) bool {
	const shortest, fewestNumbers = 20, 3
	for run := range strings.FieldsFuncSeq(word, func(r rune) bool { return !isLetterOrDigit(r) }) {
		if len(run) >= shortest && !strings.HasPrefix(run, "0x") && run != strings.ToLower(run) && run != strings.ToUpper(run) &&
			len(strings.FieldsFunc(run, func(r rune) bool { return !isDigit(r) })) >= fewestNumbers {
			return true
		}
	}
	return false
}
