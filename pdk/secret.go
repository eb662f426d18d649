package pdk

import (
	"slices"
	"strings"
)

// SecretWords is the one list of the words that mark a name as a credential's.
//
// Its two uses differ on purpose. A variable's value is not seen, so any likely name counts. A setting's
// value is seen, and most files have harmless keys and tokens, so the name only says how odd the value must look.
var SecretWords = []SecretWord{
	{Words: "PASSWORD PASSWD PASSPHRASE APIKEY", InVariable: AnyPlace, InSetting: HoldsPassword},
	{Words: "TOKEN SECRET ACCESSKEY PRIVATEKEY", InVariable: AnyPlace, InSetting: HoldsToken},
	{Words: "CREDENTIAL", InVariable: AnyPlace, InSetting: HoldsAnything, StandsApart: true},
	{Words: "MNEMONIC", InVariable: AnyPlace},

	{Words: "PASS", InVariable: WholeWord | Ending, InSetting: HoldsPassword, StandsApart: true},
	{Words: "PWD", InVariable: Ending, InSetting: HoldsPassword, StandsApart: true},
	{Words: "PASSCODE AUTHKEY CONNECTION_STRING CONNECTIONSTRING CONN_STR CONNSTR", InVariable: Ending},

	{Words: "PW", InVariable: WholeWord, InSetting: HoldsPassword, StandsApart: true},
	{Words: "AUTHORIZATION", InVariable: WholeWord, InSetting: HoldsToken},
	{Words: "PAT AUTH", InVariable: WholeWord, InSetting: HoldsToken, StandsApart: true},
	{Words: "KEY KEYS BEARER JWT COOKIE DSN SALT", InVariable: WholeWord, InSetting: HoldsAnything, StandsApart: true},
	{Words: "CREDS WEBHOOK", InVariable: WholeWord},

	{Words: "REQUIREPASS MASTERAUTH STOREPASS KEYPASS DBPASS AUTHTOKEN APITOKEN ACCESSTOKEN", InSetting: HoldsPassword},
	{Words: "CLIENTSECRET APPSECRET JWTSECRET SESSIONSECRET APISECRET SECRETKEY SECRETACCESSKEY SECRETKEYBASE", InSetting: HoldsPassword},
	{Words: "AUTHIDENT ENCRYPTIONKEY MASTERKEY ACCOUNTKEY LICENSEKEY CLIENTKEYDATA GITHUBCOM GITLABCOM", InSetting: HoldsToken},
	{Words: "LOGIN CREDENTIALS TOKENS SECRETS", InSetting: HoldsAnything, StandsApart: true},
}

// A SecretWord is a row of [SecretWords].
type SecretWord struct {
	// Words are in capitals, with blanks between them.
	Words string
	// InVariable is where in its name one of them makes a variable secret.
	InVariable Place
	// InSetting is what a setting holds if its name, without punctuation, ends in one of them.
	InSetting Holds
	// StandsApart says that in a setting's name it must be a whole word: db_pass, and not bypass.
	StandsApart bool
}

// A Place is a set of positions in a name.
type Place int

// The places.
const (
	AnyPlace  Place = 1 << iota
	WholeWord       // between underscores
	Ending
)

// Holds is what a setting's name says of its value.
type Holds int

// What a name can say, from the weakest.
const (
	HoldsNoSecret Holds = iota
	HoldsAnything       // the word has many other uses
	HoldsToken          // a token, or only the name of one
	HoldsPassword       // a credential, even one of plain words
)

var (
	// These only look like an [Ending].
	lookalikes = strings.Fields("BYPASS COMPASS ASKPASS OLDPWD")
	// A name that ends so says where or how big a secret is, not what it is.
	harmlessEndings = strings.Fields("FILE PATH DIR SOCK NAME COUNT LIMIT TOKENS ENABLED")
	// Addresses of these hold a password as a rule.
	databases = strings.Fields("DATABASE DB POSTGRES POSTGRESQL PG MYSQL MONGO MONGODB REDIS AMQP")
)

// SecretName reports whether an environment variable's name suggests that it holds a credential.
func SecretName(name string) bool {
	name = strings.ToUpper(name)
	words := strings.Split(name, "_")
	last := words[len(words)-1]
	if name == "PWD" || len(words) > 1 && slices.Contains(harmlessEndings, last) {
		return false
	}
	isDatabase := func(word string) bool { return slices.Contains(databases, word) }
	if isAddress := last == "URL" || last == "URI"; isAddress && slices.ContainsFunc(words, isDatabase) {
		return true
	}
	return slices.ContainsFunc(SecretWords, func(row SecretWord) bool { return row.marks(name, words) })
}

func (row SecretWord) marks(variable string, words []string) bool {
	if row.InVariable == 0 {
		return false
	}
	for word := range strings.SplitSeq(row.Words, " ") {
		switch {
		case row.InVariable&AnyPlace != 0 && strings.Contains(variable, word),
			row.InVariable&WholeWord != 0 && slices.Contains(words, word),
			row.InVariable&Ending != 0 && strings.HasSuffix(variable, word) && !endsIn(variable, lookalikes):
			return true
		}
	}
	return false
}

// SecretSetting is [SecretName] for the name of a flag or a setting, such as --api-key or db.password.
func SecretSetting(name string) bool {
	return SecretName(strings.ReplaceAll(strings.ReplaceAll(strings.TrimLeft(name, "-"), "-", "_"), ".", "_"))
}

var (
	// carrierEndings are those of addresses, headers and lists of options, any of which can hold a login.
	carrierEndings = strings.Fields(`URL URLS URI URIS PROXY INDEX REGISTRY MIRROR ENDPOINT REMOTE REPOSITORY CONNECTION CONN HEADER HEADERS
		OPTS OPTIONS ARGS LOGIN AUTH KEY`)
	// publicEndings are those of places, sizes, switches and names.
	publicEndings = strings.Fields(`PATH HOME DIR DIRS FILE ROOT PREFIX BIN PWD SOCK SOCKET FOLDER DIRECTORY WORKSPACE
		ENV ENVIRONMENT MODE LEVEL PROFILE STAGE TYPE FORMAT STYLE THEME VERSION ARCH PLATFORM TARGET TOOLCHAIN FLAGS BACKTRACE
		NAME USER HOST PORT REGION ZONE PROJECT NAMESPACE CONTEXT CLUSTER BUCKET DATABASE MODEL BRANCH REF SHA TAG COMMIT
		COUNT LIMIT SIZE NUMBER TIMEOUT THREADS JOBS WORKERS DEVICES TOKENS ENABLED DISABLED DEBUG VERBOSE COLOR COLORS
		SHELL TERM TTY EDITOR PAGER BROWSER DISPLAY DESKTOP PROGRAM ENTRYPOINT ASKPASS LANG LANGUAGE LOCALE ENCODING NO_PROXY`)
	// publicWords count only as a name's last word.
	publicWords = strings.Fields("ID PID UID GID OS CC CXX CI LOG TMP TEMP PANE ACTIONS")
)

// CarrierName reports whether a variable's name says that it holds text in which a login has a place, such as an address.
func CarrierName(name string) bool {
	name = strings.ToUpper(name)
	return endsIn(name, carrierEndings) && name != "NO_PROXY"
}

// PublicName reports whether an environment variable's name says that it holds no credential.
// Most names say neither that nor the opposite.
func PublicName(name string) bool {
	if SecretName(name) || CarrierName(name) || !Known(name) {
		return false
	}
	// Programs are given their settings under names in capitals, whose first word tells whose they are.
	isScriptsOwn := !strings.Contains(name, "_") || name == strings.ToLower(name) && !strings.HasPrefix(name, "npm_config_")
	name = strings.ToUpper(name)
	endsPublicly := endsIn(name, publicEndings) || slices.Contains(publicWords, name[strings.LastIndexByte(name, '_')+1:])
	return isScriptsOwn || endsPublicly || strings.HasPrefix(name, "LC_")
}

func endsIn(name string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// ShowVariable records that the program prints a variable whose name is no [SecretName].
// Unless the name is a [PublicName], that is more than a read.
func (c *Call) ShowVariable(name string) {
	if _, isGiven := c.Getenv(name); !isGiven && !PublicName(name) {
		c.Add(Effect{Kind: Inspect, Danger: Low, Phrase: "prints the variable " + name + ", which may hold a credential"})
	}
}
