package pdk

import (
	"slices"
	"strings"
)

var (
	// secretParts mark a secret wherever they stand in a name, secretWords only alone, and secretEndings at its end.
	secretParts   = strings.Fields("TOKEN SECRET PASSWORD PASSWD PASSPHRASE CREDENTIAL APIKEY PRIVATEKEY ACCESSKEY MNEMONIC")
	secretWords   = strings.Fields("KEY KEYS PASS PW PAT AUTH AUTHORIZATION BEARER JWT COOKIE CREDS DSN WEBHOOK SALT")
	secretEndings = strings.Fields("PASS PWD PASSCODE AUTHKEY CONNECTION_STRING CONNECTIONSTRING CONN_STR CONNSTR")
	// These only look like one of secretEndings.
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
	hasWord := func(list []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) })
	}
	switch {
	case len(words) > 1 && slices.Contains(harmlessEndings, last), name == "PWD":
		return false
	case endsIn(name, secretEndings) && !endsIn(name, lookalikes), (last == "URL" || last == "URI") && hasWord(databases):
		return true
	}
	return hasWord(secretWords) || slices.ContainsFunc(secretParts, func(part string) bool { return strings.Contains(name, part) })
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
	return isScriptsOwn || endsIn(name, publicEndings) || strings.HasPrefix(name, "LC_") ||
		slices.Contains(publicWords, name[strings.LastIndexByte(name, '_')+1:])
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
