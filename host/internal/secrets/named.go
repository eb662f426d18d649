package secrets

import (
	"slices"
	"strings"

	"cchost/host/internal/text"
	"cchost/pdk"
)

var (
	// afterName matches what stands between a name and its value in NAME=value, "name": "value" and Name: value.
	afterName    = text.Regexp(`^(?:\\?["']?\]? ?(?:=>|:=|[=:]) *|\\?["'], *\\?|>)(?:Bearer |Basic )?`)
	leadingValue = text.Regexp(`^\\?` + shellWord)
	// In ${NAME:-word} only the word can be a credential, and most often it just says that there is none.
	defaultValue = text.Regexp(`^:?[-=]"?([^}$"][^}]*)`)
	saysUnset    = text.Regexp(`(?i)^\W*(?:un(?:set|defined)|not[ _-]?(?:set|found)|missing|absent|empty|none|null|no|false|0)?\W*$`)
	// code matches an expression in a program, and a pattern in a search.
	code = text.Regexp(`^[!(\[{<=>/*.^]|^[A-Za-z_][\w.?]*[(\[<]|^[A-Za-z_]+(?:\??\.[A-Za-z_]+)+\W*$|\\\||^[A-Za-z_]+[,)]+$`)
)

// typedKind is what a name in a command says of its value. A variable's name says more than a word in a program does.
func typedKind(name string) pdk.Holds {
	kind := kindOfName(name)
	if kind == pdk.HoldsPassword || len(name) < 2 {
		return kind
	}
	if isVariable := name == strings.ToUpper(name); isVariable && IsName(name) {
		return pdk.HoldsPassword
	}
	if kind == pdk.HoldsNoSecret && contains(strings.ToLower(name), "token", "secret", "passw", "sig") {
		return pdk.HoldsAnything
	}
	return kind
}

// namedValue finds the credential behind a word, if that is the name of one.
func namedValue(text string, word span) (value span, ok bool) {
	name, rest := text[word.start:word.end], text[word.end:]
	isOption := name[0] == '-' || strings.HasSuffix(text[:word.start], "set ")
	mayBeAssigned := hasPrefix(rest, "=", ":", " =", " :", `"`, "'", `\`, ">", "-")
	if rest == "" || !isOption && !mayBeAssigned {
		return span{}, false
	}
	kind := typedKind(name)
	if kind == pdk.HoldsNoSecret {
		return span{}, false
	}
	if strings.HasSuffix(text[:word.start], "${") {
		at := defaultValue().FindStringSubmatchIndex(rest)
		if at == nil || saysUnset().MatchString(rest[at[2]:at[3]]) {
			return span{}, false
		}
		return span{word.end + at[2], word.end + at[3]}, true
	}
	gap := afterName().FindString(rest)
	if gap == "" && isOption {
		gap = rest[:len(rest)-len(strings.TrimLeft(rest, " "))]
	}
	const longest = 8 << 10 // which keeps a long line linear
	rest = rest[len(gap):]
	isList, isTestResult := strings.Contains(gap, ","), name == "PASS" && gap != "="
	isCode := isExpansion(rest) || isList && !hasPrefix(rest, `"`, `'`)
	if gap == "" || isCode || isTestResult {
		return span{}, false
	}
	typed := leadingValue().FindString(rest[:min(len(rest), longest)])
	start := word.end + len(gap)
	isArgument := gap == "=" || strings.TrimSpace(gap) == ""
	isQuoted := hasPrefix(strings.TrimLeft(typed, `\$`), `"`, `'`)
	if isQuoted && closesQuote(text[:word.start], typed[0]) && isArgument {
		return span{}, false
	}
	if !isArgument {
		typed = valueInText(typed)
	}
	value = withoutQuotes(text, span{start + len(typed) - len(strings.TrimPrefix(typed, `\`)), start + len(typed)})
	return value, value.start < value.end && isCredential(text[value.start:value.end], kind, isArgument, isQuoted)
}

// closesQuote reports whether a quote ends the text that the name is the last word of, as in grep "TOKEN=" file.
func closesQuote(before string, quote byte) bool {
	const enough = 200
	before = before[max(0, len(before)-enough):]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	return (quote == '"' || quote == '\'') && strings.Count(before, string(quote))%2 == 1
}

// valueInText cuts a value where JSON, XML or a program ends it, which is sooner than a shell would.
func valueInText(typed string) string {
	opening := len(typed) - len(strings.TrimLeft(typed, `\"'`))
	if opening == 0 {
		if end := strings.IndexAny(typed, `"'<\`); end >= 0 {
			typed = typed[:end]
		}
		return strings.TrimRight(typed, ",)}")
	}
	if end := strings.Index(typed[opening:], typed[:opening]); end >= 0 {
		return typed[:opening+end]
	}
	return typed
}

// isCredential judges a value by how it was given. An argument is what its name says; in a program or a sentence, few values are.
func isCredential(value string, kind pdk.Holds, isArgument, isQuoted bool) bool {
	isGenerated := isUnlikeName(value) && gradeValue(value, pdk.HoldsToken) > Faint || isRandom(value, 16) && !strings.Contains(value, " ")
	switch {
	case value == Masked, !isQuoted && code().MatchString(value) && !isRandom(value, 16):
		return false
	case isGenerated:
		return kind != pdk.HoldsAnything || isRandom(value, 10) && !strings.Contains(value, ":")
	case kind == pdk.HoldsAnything:
		return false
	case isArgument:
		isSwitch := saysUnset().MatchString(value) || value == "true" || strings.HasPrefix(value, "-")
		return !isSwitch && (kind == pdk.HoldsPassword || !isIdentifier(value))
	case kind == pdk.HoldsToken && !isQuoted:
		return false
	}
	return gradeValue(value, pdk.HoldsPassword) > Faint && !isIdentifier(value)
}

// IsPasswordName reports whether a word, as an argument, announces that the next one is a credential.
func IsPasswordName(word string) bool {
	name := word[strings.LastIndexByte(word, ':')+1:]
	if runLength(name, isNamePart) < len(name) {
		return false
	}
	kind := kindOfName(name)
	return kind == pdk.HoldsPassword || kind == pdk.HoldsToken && strings.Contains(name, ".") // a bare "token" is a subcommand
}

// IsPasswordLike reports whether an argument is more like a password or a token than like a name, a path or a number.
func IsPasswordLike(word string) bool {
	isMixed := looksGenerated(word) || hasDigit(word) && strings.ContainsAny(word, "!#%&*$")
	const mostWords = 3
	words := slices.DeleteFunc(pieces(word), func(piece string) bool { return !isPronounceable(piece) })
	isPhrase := len(words) > mostWords && !isRandom(word, 16)
	if !isMixed || isPhrase || strings.HasPrefix(word, "-") {
		return false
	}
	return gradeValue(word, pdk.HoldsPassword) > Faint && (isRandom(word, 16) || !isPath(word))
}

// leadingName matches the name that starts a line of settings.
var leadingName = text.Regexp(`^(?:export +|- +)?["']?([A-Za-z_][\w.-]{0,39})["']? *[=:] *([^=]|$)`)

// ValuesIn returns what must be hidden of a text that is all secret: each line, but for comments, headings, names and harmless settings.
func ValuesIn(text string) (values []string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if at := leadingName().FindStringSubmatchIndex(line); at != nil && !isRandom(line[at[2]:at[3]], 10) {
			name := line[at[2]:at[3]]
			if line = strings.Trim(line[at[4]:], `"',`); isHarmless(name, line) {
				continue
			}
		} else if hasPrefix(line, "# ", "-----") || strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") {
			continue
		}
		if len(pieces(line)) > 0 {
			values = append(values, line)
		}
	}
	return values
}

// WithoutName returns what must be hidden of a credential that may be given as NAME=value. Of a NAME alone, that is nothing.
func WithoutName(credential string) string {
	name, value, _ := strings.Cut(credential, "=")
	isVariable := strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" && (strings.Contains(name, "_") || value != "")
	isSetting := value != "" && value[0] != '=' && IsName(name)
	if isVariable || isSetting {
		return value
	}
	return credential
}

func isHarmless(name, value string) bool {
	isVariable := name == strings.ToUpper(name) && (strings.Contains(name, "_") || slices.Contains([]string{"PORT", "HOST"}, name))
	if isVariable && pdk.PublicName(name) && !IsPasswordLike(value) {
		return true
	}
	return !IsName(name) && (number().MatchString(value) || !isSpelledOut(value))
}

// IsMember reports whether a member of a tool's input is a credential, by its name and its value.
func IsMember(name string, value any) bool {
	kind := typedKind(name)
	if text, ok := value.(string); ok && kind == pdk.HoldsAnything && len(pieces(name)) == 1 { // the key of an issue, or of a keyboard
		return IsPasswordLike(text)
	}
	return kind > pdk.HoldsAnything || IsName(name)
}

// IsLabel reports whether a few words, such as those beside a field, name a credential.
func IsLabel(text string) bool {
	for word := range runs(text, isNamePart) {
		if typedKind(text[word.start:word.end]) > pdk.HoldsAnything {
			return true
		}
	}
	return strings.Contains(strings.ToLower(text), "api key")
}
