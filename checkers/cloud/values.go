package cloud

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/is"
	"cchost/checkers/stock/databases"
	"cchost/pdk"
)

// checkValues is for parsers such as argparse and yargs, which do not take an option as
// another's value: `--instance-ids --debug` is two options.
func checkValues(c *pdk.Call) {
	for _, f := range c.Flags {
		value := f.Value()
		isOptionLike := len(value) > 1 && value[0] == '-' && !startsWithDigit(value[1:])
		if isOptionLike && slices.Contains(c.Request.Args, value) {
			c.NotUnderstood("whether " + value + " is an option or the value of " + f.Names[0])
		}
	}
}

// checkTwoPasses is for a client that picks its global options out before it knows
// the verb's, and so finds one in another's value: `vercel ls --meta --api=URL`.
// Only the value of a global option may be unknown.
func checkTwoPasses(c *pdk.Call, global ...string) {
	checkValues(c)
	for _, f := range c.Flags {
		if value := f.Value(); !f.Is(global...) && pdk.MayBeOption(value) && slices.Contains(c.Request.Args, value) {
			c.NotUnderstood(value + ", which could be an option")
		}
	}
}

func startsWithDigit(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return is.Digit(r)
}

// addSQLChanges judges the SQL after one of the options, in a command that is no query anyway.
func addSQLChanges(c *pdk.Call, options ...string) {
	for i, arg := range c.Request.Args {
		if name, text, attached := strings.Cut(arg, "="); slices.Contains(options, name) {
			if !attached && i+1 < len(c.Request.Args) {
				text = c.Request.Args[i+1]
			}
			databases.HostedPostgres(c, []string{text}, false) // whatever its dialect
		}
	}
}

// values returns the operands and the value of every flag but those named.
func values(c *pdk.Call, except ...string) []string {
	all := slices.Clone(c.Operands)
	for _, f := range c.Flags {
		if !f.Is(except...) {
			all = append(all, f.Values...)
		}
	}
	return all
}

// checkHostLabels is for values that the client pastes into a host name, where
// "example.com/" would take the request and its token elsewhere.
func checkHostLabels(c *pdk.Call, flags ...string) {
	for _, value := range c.Values(flags...) {
		if !pdk.Within(value, pdk.Digits) || !is.MadeOf(value, "-,") {
			c.NotUnderstood("which server " + value + " leads to")
		}
	}
}

func isWebAddress(s string) bool { return has.Prefix(strings.ToLower(s), "http://", "https://") }

// isSecretName is for names such as db-password and proxy/password.
func isSecretName(name string) bool {
	return pdk.SecretSetting(strings.ReplaceAll(name, "/", "_"))
}
