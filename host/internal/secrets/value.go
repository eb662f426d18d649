package secrets

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"cchost/host/internal/text"
	"cchost/pdk"
)

// noCredential matches a variable, a template, an encrypted value, a switch or a placeholder.
var noCredential = text.Regexp(`^(?:$|[{}\[\]<]|[$%#][{(]|\$env:|\$+[A-Z_][A-Z0-9_]*(?:$|[\s/])|%\w+%|ENC[\[(]|(?i:your[ _-]|(?:true|false|null)(?:$|[\s}])))`)

func isSpelledOut(value string) bool { return !noCredential().MatchString(strings.TrimSpace(value)) }

var (
	// reference matches more ways to say where a value is: in a template, a call, an alias, a variable, a file or a vault.
	reference = text.Regexp(`\{\{|\$\{|<%|\$\(|^[*&!$@:?][a-zA-Z_.-]+(?:$|\s)|^[\w.:]+[(\[].*[)\]]|^([@%_]).*[@%_]$|^%\w$|^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$|` +
		`^(?:[~.#]*/|[A-Z]:\\)[\w./\\@ -]*$|^(?:\w+://|(?:arn|env|file|vault|ssm|secret|classpath|workspace|npm|secure|encrypted):|projects/|@Microsoft\.)|` +
		`\.(?:pem|key|crt|json|ya?ml|txt|[cm]?[jt]s|html|p12|jks)$|^(?:var|local|env|process|secrets|data|module)\.|^[a-z]+(?:\.[a-z-]+\d?){2,}$`)
	// number matches versions, durations and small numbers too.
	number = text.Regexp(`^(?:[~^<>=v ]*\d+(?:\.[\dx*]+)+(?:[-+ ].*)?|[~^-]?\d{1,5}[a-z]{0,2})$`)
	// placeholder matches what people write for a reader to replace, and the hash of a password.
	placeholder = text.Regexp(`(?i)example|change[_ -]?(?:me|it|this)|placeholder|dummy|fake|sample|redacted|replace|insecure|your|not[_ -]?(?:a[_ -])?(?:real|secret|used)|` +
		`[_ -]here$|xxxx|\*\*\*|\.\.\.|…|<.*>|\$(?:2[aby]|[156y]|argon2\w*|apr1)\$`)
	// standInWords make up the defaults of development and tests, and the words that settings take.
	standInWords = sync.OnceValue(func() map[string]bool {
		return set(`password passwd pass pwd pw passphrase secret token key api access auth client jwt app user username admin root guest default
			test testing dev development local demo ci mock my the a some super new old wrong bad invalid foo bar baz foobar abc todo tbd value db database
			postgres postgresql pg mysql mariadb mongo mongodb redis rabbitmq rabbit minio minioadmin elastic keycloak grafana airflow wordpress
			docker vagrant sa oracle cassandra neo j influxdb clickhouse localstack android masterkey prisma rails django laravel homestead sail
			none nil no yes on off required optional string str text boolean bool int integer object any read write inherit always never auto
			enabled disabled prompt ask hidden empty unset undefined latest env bearer basic x oauth`)
	})
	standInNumbers = []string{"1", "2", "4", "123", "1234", "12345", "123456", "12345678"}
)

// isStandIn reports whether a value is a placeholder or a well-known default.
func isStandIn(value string) bool {
	const longestWithMarks = 60 // a long random value spells anything by chance
	if len(value) <= longestWithMarks && placeholder().MatchString(value) {
		return true
	}
	isKnown := func(piece string) bool {
		piece = strings.ToLower(piece)
		return standInWords()[piece] || slices.Contains(standInNumbers, piece) || isCompound(piece)
	}
	// Capitals with digits and signs are what a password policy asks for, so that is somebody's password.
	meetsPolicy := hasBothCases(value) && hasDigit(value)
	return !meetsPolicy && !slices.ContainsFunc(pieces(value), func(piece string) bool { return !isKnown(piece) })
}

// isCompound finds two stand-in words in one: rootpassword.
func isCompound(word string) bool {
	for i := 2; i < min(len(word)-1, len("development")+1); i++ {
		if standInWords()[word[:i]] && standInWords()[word[i:]] {
			return true
		}
	}
	return false
}

// gradeValue judges the value of a setting by its form and by the kind of its name.
func gradeValue(value string, kind pdk.Holds) Likelihood {
	const shortestRandom, shortestKey, shortestPassword = 10, 16, 4
	isOneWord := !strings.ContainsFunc(value, func(r rune) bool { return r == ' ' || r > unicode.MaxASCII })
	switch {
	case kind == pdk.HoldsNoSecret || !isSpelledOut(value):
		return None
	case reference().MatchString(value), number().MatchString(value), isStandIn(value), len(value) < shortestPassword:
		return Faint
	case kind == pdk.HoldsAnything:
		if isOneWord && isRandom(value, shortestKey) {
			return Possible
		}
	case isOneWord && (isRandom(value, shortestRandom) || hasTokenPrefix(value)):
		return Certain
	case kind == pdk.HoldsPassword && (isOneWord || isPassphrase(value)), isOneWord && isUnlikeName(value):
		return Possible
	}
	return Faint
}

// isPassphrase tells "correct horse battery staple" from a label or a message.
func isPassphrase(value string) bool {
	const fewestWords = 3
	words := strings.Fields(value)
	isSmallTalk := func(word string) bool { return len(word) < 3 || standInWords()[word] }
	return len(words) >= fewestWords && strings.Trim(value, "abcdefghijklmnopqrstuvwxyz0123456789 ") == "" && !slices.ContainsFunc(words, isSmallTalk)
}

// isUnlikeName tells a token from the name of one, which is words, and at most a short number among them.
func isUnlikeName(value string) bool {
	const shortest = 8
	numbers := slices.DeleteFunc(pieces(value), func(piece string) bool { return !isDigit(piece[0]) })
	return len(value) >= shortest && (len(numbers) > 1 || len(numbers) == 1 && (looksGenerated(value) || len(numbers[0]) > len("2024")))
}

// looksGenerated tells a value such as a1b2c3 from a sentence, a path, or a name such as color.blue.500.
func looksGenerated(value string) bool {
	const shortest = 6
	first, _, _ := strings.Cut(strings.TrimSpace(value), " ")
	return !strings.HasPrefix(strings.TrimLeft(first, "~."), "/") && hasGeneratedRun(first, shortest)
}
