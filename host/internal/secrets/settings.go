package secrets

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"cchost/host/internal/text"
	"cchost/pdk"
)

// A scanner finds the credentials in a file of settings. It knows no format, only how formats put a value behind a name.
type scanner struct {
	// path and file are in lower case.
	path, file, text string
	// isStore says that faint finds are wanted too.
	isStore bool
	finds   []find
	// skipTo is the end of the last value, if that was too long to look for names in.
	skipTo int
}

func newScanner(name string, contents []byte) *scanner {
	name = strings.ToLower(name)
	return &scanner{path: name, file: path.Base(name), text: strings.ReplaceAll(string(contents), "\x00", "")} // so that UTF-16 can be searched too
}

func (s *scanner) scan() []find {
	for _, l := range logins(s.text) {
		s.add(l.find)
	}
	s.scanForms()
	for word := range runs(s.text, isNamePart) {
		s.scanWord(word)
	}
	if len(s.finds) > 0 && samples().MatchString(lastParts(s.path, 4)) {
		for i := range s.finds {
			s.finds[i].Likelihood = min(s.finds[i].Likelihood, Possible)
		}
	}
	return s.finds
}

func (s *scanner) add(f find) {
	if f.Likelihood > Faint || f.Likelihood == Faint && s.isStore {
		s.finds = append(s.finds, f)
	}
}

// settingForms are places for a credential that no name gives away. Each is for the files whose names
// have its file and whose contents have its hint. Its expression's one group is the credential.
var settingForms = []struct {
	file, hint string
	expression func() *regexp.Regexp
}{
	{"", "@tcp(", text.Regexp(`\w:([^\s"':]+)@tcp\(`)},
	{"", "hooks.slack.com", text.Regexp(`hooks\.slack\.com/services/\w+/\w+/(\w+)`)},
	{"", "/api/webhooks/", text.Regexp(`/api/webhooks/\d+/([\w-]+)`)},
	{"", "BUNDLE_", text.Regexp(`(?m)BUNDLE_\S*__(?:COM|ORG|IO|NET|DEV)(?:/\S*)?: *["']?([^\s"'/]+)["']?\s*$`)},
	{".curlrc", "", text.Regexp(`(?:-[uU]|user)[ \t=:]*"?[^\s:"]*:([^\s"]+)`)},
	{"credentials", "", text.Regexp(`\A\s*([^\s#]\S*)\s*\z`)},
}

// These find the block of values in a Kubernetes Secret, and each value.
var (
	secretData  = text.Regexp(`(?m)^(?:data|stringData):[ \t]*\r?\n(?:(?:[ \t#{].*|\r?)(?:\n|\z))*`)
	secretValue = text.Regexp(`(?m)^[ \t]+"?[\w.-]+"?:[ \t]+["']?([^\s"'{$<][^\r\n"']*)`)
	privateKey  = text.Regexp(`PRIVATE KEY(?: BLOCK)?-----((?:[^-]|-[^-])*)`)
)

func (s *scanner) scanForms() {
	for _, form := range settingForms {
		if strings.Contains(s.file, form.file) && strings.Contains(s.text, form.hint) {
			s.addMatches(form.expression(), span{0, len(s.text)})
		}
	}
	if s.isStore && strings.Contains(s.file, "secret") || strings.Contains(s.text, "kind: Secret") {
		for _, document := range s.documents() {
			contents := s.text[document.start:document.end]
			if at := secretData().FindStringIndex(contents); at != nil && (s.isStore || strings.Contains(contents, "kind: Secret")) {
				s.addMatches(secretValue(), span{document.start + at[0], document.start + at[1]})
			}
		}
	}
	if strings.Contains(s.text, "PRIVATE KEY") {
		for _, at := range privateKey().FindAllStringSubmatchIndex(s.text, -1) {
			f := find{span{at[2], at[3]}, Faint}
			const shortestKey = 40
			if begins := strings.Contains(s.text[max(0, at[0]-len("BEGIN ENCRYPTED ")):at[0]], "BEGIN"); begins && isRandom(s.text[at[2]:at[3]], shortestKey) {
				f.Likelihood = Certain
			}
			s.add(f)
		}
	}
}

// documents splits YAML.
func (s *scanner) documents() (all []span) {
	start := 0
	for document := range strings.SplitAfterSeq(s.text, "\n---") {
		all, start = append(all, span{start, start + len(document)}), start+len(document)
	}
	return all
}

func (s *scanner) addMatches(expression *regexp.Regexp, within span) {
	for _, at := range expression.FindAllStringSubmatchIndex(s.text[within.start:within.end], -1) {
		value := span{within.start + at[2], within.start + at[3]}
		s.add(find{value, gradeValue(s.text[value.start:value.end], pdk.HoldsPassword)})
	}
}

func (s *scanner) scanWord(at span) {
	word := s.text[at.start:at.end]
	switch {
	case hasTokenPrefix(word):
		s.add(find{at, gradeValue(word, pdk.HoldsToken)})
	case s.isStore && hasMixedRandomRun(word):
		s.add(find{at, Faint})
	}
	kind := kindOfName(word)
	isXMLKey := word == "key" && strings.HasPrefix(s.text[at.end:], `="`) // which names a setting
	if kind == pdk.HoldsNoSecret || at.start < s.skipTo || isXMLKey {
		return
	}
	if value, ok := s.valueBehind(at); ok {
		s.add(find{value, s.grade(word, kind, s.text[value.start:value.end])})
		if value.end-value.start > lookahead/2 {
			s.skipTo = value.end
		}
	}
}

// lookahead is how far behind a name its value is read, which keeps a long line linear.
const lookahead = 400

// hasMixedRandomRun finds a token whatever it is called. Checksums have one case.
func hasMixedRandomRun(word string) bool {
	const shortest = 20
	for at := range runs(word, isAlphanumeric) {
		if run := word[at.start:at.end]; len(run) >= shortest && hasBothCases(run) && !strings.HasPrefix(run, "0x") && isRandom(run, shortest) {
			return true
		}
	}
	return false
}

// grade lowers the grade of a value that the file around it explains otherwise.
func (s *scanner) grade(name string, kind pdk.Holds, value string) Likelihood {
	grade := gradeValue(value, kind)
	switch {
	case grade == Certain || grade == None:
		return grade
	case grade == Faint && !s.isStore, (kind == pdk.HoldsAnything || s.isText()) && !looksGenerated(value):
		return None
	case name == "key", name == "passwd" && s.file == "nsswitch.conf", isSwitch(name), isIdentifier(value), s.namesUser(value):
		return Faint
	}
	return grade
}

// isSwitch reports whether a name starts with a verb, as those of options and of the labels of forms do.
func isSwitch(name string) bool {
	return slices.Contains(switchWords, strings.ToLower(pieces(name)[0]))
}

var switchWords = strings.Fields("update confirm show hide change reset forgot enter repeat require use allow invalid")

// isText reports whether the file is translations or a design system's, with settings such as "password": "Passwort".
func (s *scanner) isText() bool {
	if !s.isStore {
		return translations().MatchString(lastParts(s.path, 3))
	}
	return strings.HasPrefix(s.file, "auth.json") && !contains(s.text, `"http-basic"`, `-oauth"`) ||
		strings.HasPrefix(s.file, "tokens.json") || strings.HasSuffix(strings.TrimSpace(s.text), "</resources>")
}

// isIdentifier finds the name of a field, a class or a secret that is kept elsewhere: db-password, ResetPasswordForm.
func isIdentifier(value string) bool {
	words := pieces(value)
	namesCredential := func(word string) bool {
		return hasPrefix(strings.ToLower(word), "password", "passwd", "secret", "token", "key", "credential")
	}
	return len(words) > 1 && !strings.ContainsAny(value, "0123456789!@#$%^&*") && slices.ContainsFunc(words, namesCredential)
}

var userSetting = text.Regexp(`(?i)(?:user|name|db|database)["']?[ \t]*[:=][ \t]*["']?$`)

// namesUser reports whether a password is also the name of a user or a database, as it is only in development.
func (s *scanner) namesUser(value string) bool {
	const enough, mostTries = 24, 20
	for at, tries := 0, 0; tries < mostTries; tries++ {
		skipped := strings.Index(s.text[at:], value)
		if skipped < 0 {
			break
		}
		start := at + skipped
		if at = start + len(value); runLength(s.text[at:], isAlphanumeric) == 0 && userSetting().MatchString(s.text[max(0, start-enough):start]) {
			return true
		}
	}
	return false
}

// These match what stands between a name and its value.
var (
	// INI, YAML, TOML, JSON, XML and code; then a name and a value that are settings of their own.
	assignment = text.Regexp(`^(?:\\?["']?,?\s*["']?(?:Parameter)?[vV]alue["']?[ \t]*[=:]|</\w+>\s*<(?:value|string)>|` +
		`\\?["']?\]?[ \t]*(?:=>|:=|[=:])(?:[ \t]*[|>][+-]?\r?\n)?|>(?:\s*<!\[CDATA\[)?)[ \t]*`)
	indentedElement = text.Regexp(`^(>\s+)[^\s<]+\s*</`)
	afterOption     = text.Regexp(`^["']?[=,\s]+(?:- )?`)
	// A value behind a blank is quoted, or the last word of its line.
	afterBlank = text.Regexp(`^([ \t]+)(?:["']|[^\s=:]+;?[ \t]*\r?(?:\n|$))`)
	scheme     = text.Regexp(`^(?i:bearer|basic|token) +`)
	// fallback is the default of a variable, in the shell's, Compose's and Spring's notation.
	fallback = text.Regexp(`^\$\{[\w.-]+:?[-:=]([^{}$]+)\}`)
)

// valueBehind finds the value of the setting whose name is at that span.
func (s *scanner) valueBehind(name span) (value span, ok bool) {
	rest := s.text[name.end:min(name.end+lookahead, len(s.text))]
	start := s.gapBehind(name, rest)
	if start == 0 {
		return span{}, false
	}
	closers := "\r\n\"'<"
	if rest = strings.TrimPrefix(rest[start:], `\`); hasPrefix(rest, `"`, `'`) {
		closers, rest = "\r\n"+rest[:1], rest[1:]
	} else if isSettingsCode(s.file) && !strings.HasSuffix(s.file, ".sh") {
		return span{}, false
	} else if name.start > 0 && strings.IndexByte(";&?-", s.text[name.start-1]) >= 0 || s.text[name.start] == '-' {
		closers += ";& " // in a connection string, an address or a command
	}
	rest = rest[len(scheme().FindString(rest)):]
	if at := fallback().FindStringSubmatchIndex(rest); at != nil {
		closers, rest = "}", rest[at[2]:]
	}
	start = min(name.end+lookahead, len(s.text)) - len(rest)
	if end := strings.IndexAny(rest, closers); end >= 0 {
		rest = rest[:end]
	}
	rest, _, _ = strings.Cut(rest, " #")
	rest, _, _ = strings.Cut(rest, ", ")
	if !strings.Contains(rest, "{") {
		rest = strings.TrimRight(rest, " }")
	}
	return span{start, start + len(strings.TrimRight(rest, " \t,;\\"))}, true
}

// gapBehind measures what stands between a name and its value, or returns 0.
func (s *scanner) gapBehind(name span, rest string) int {
	// In arn:aws:secret:name and git@github.com:name, a colon joins the parts of one name.
	goesOn := len(rest) > 1 && rest[0] == ':' && isAlphanumeric(rest[1])
	if goesOn && hasSuffix(s.text[:name.start], ":", `"`, "'", "/", "@") {
		return 0
	}
	if s.text[name.start] == '-' {
		return len(afterOption().FindString(rest))
	}
	if gap := indentedElement().FindStringSubmatch(rest); gap != nil {
		return len(gap[1])
	}
	if gap := assignment().FindString(rest); gap != "" {
		return len(gap)
	}
	const enough = 40
	before := s.text[max(0, name.start-enough):name.start]
	before = strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
	startsLine, isDirective := before == "" || before == "ENV", runLength(before, isNamePart) == len(before)
	at := afterBlank().FindStringSubmatchIndex(rest)
	if at == nil {
		return 0
	}
	takesQuoted, isQuoted := s.isStore || isDirective, hasPrefix(rest[at[3]:], `"`, `'`)
	if startsLine || takesQuoted && isQuoted {
		return at[3]
	}
	return 0
}
