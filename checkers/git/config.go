package main

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/pdk"
	"cchost/pdk/widen"
)

// config reads the older form of `git config`, in which options and the number
// of operands choose the action.
func config(c *pdk.Call) {
	switch {
	case c.Has("--rename-section"):
		renameSection(c)
	case c.Has("--unset", "--unset-all", "--remove-section", "--edit"):
		writeConfig(c)
	case c.Has("--add", "--replace-all"):
		setConfig(c)
	case c.Has("--list", "--get", "--get-all", "--get-regexp", "--get-urlmatch", "--get-color", "--get-colorbool"), len(c.Operands) < 2:
		onlyLists(c)
		readConfig(c)
	default:
		setConfig(c)
	}
}

// secretKeyParts are git's own words. pdk.SecretWords would take credential.helper for a secret, and miss smtpPass.
var secretKeyParts = []string{"token", "secret", "pass", "extraheader", "apikey", "api-key", "oauth"}

func readConfig(c *pdk.Call) {
	switch file := c.Value("--file"); {
	case c.Has("--blob"):
		readTracked(c, namedFiles(c.Values("--blob")), false)
		showBlobs(c, c.Values("--blob"))
		followUnseenIncludes(c)
	case file == "-":
		c.Add(pdk.Effect{Kind: pdk.Read})
		followUnseenIncludes(c)
	case file != "":
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{file}, Git: &pdk.Git{Settings: shownSettings(c)}})
	default:
		showSettings(c, shownSettings(c))
	}
	if len(c.Operands) == 0 || c.Has("--name-only") {
		return
	}
	// A subsection is a name of the user's, as in "branch.fix-token.remote".
	key := string(parseKey(c.Operands[0]))
	if c.Has("--get-regexp", "--regexp") {
		key = strings.ToLower(c.Operands[0])
	}
	switch {
	case has.Part(key, secretKeyParts...) && !strings.Contains(key, "askpass"):
		c.Add(pdk.Effect{Kind: pdk.Secret, ID: "git.config.secret", Phrase: "prints a credential from git's configuration"})
	case !pdk.Known(key):
		c.Add(pdk.Effect{Kind: pdk.Inspect, Phrase: "prints a setting that could be a credential"})
	}
}

func lastIncludes(c *pdk.Call, byDefault bool) bool {
	for _, f := range slices.Backward(c.Flags) {
		if f.Is("--includes", "--no-includes") {
			return f.Is("--includes")
		}
	}
	return byDefault
}

// followUnseenIncludes covers a configuration that the host cannot read, whose includes git follows unasked.
func followUnseenIncludes(c *pdk.Call) {
	if lastIncludes(c, true) {
		c.Add(pdk.Effect{Kind: pdk.Inspect, Phrase: "shows any file that the configuration includes", Hint: "Add --no-includes."})
	}
}

func showSettings(c *pdk.Call, settings *pdk.Settings) {
	c.Add(pdk.Effect{Kind: pdk.Compute, Git: &pdk.Git{Settings: settings}})
}

func shownSettings(c *pdk.Call) *pdk.Settings {
	settings := &pdk.Settings{File: c.Value("--file"), Keys: shownKeys(c)}
	switch {
	case c.Has("--local", "--worktree"):
		settings.Scope = pdk.LocalScope
	case c.Has("--global"):
		settings.Scope = pdk.GlobalScope
	case c.Has("--system"):
		settings.Scope = pdk.SystemScope
	}
	settings.Includes = lastIncludes(c, settings.File == "" && settings.Scope == "")
	// A pattern for the value tells what it is, even when only names are printed.
	settings.NamesOnly = c.Has("--name-only") && len(c.Operands) < 2 && !c.Has("--value")
	return settings
}

// shownKeys returns nil for all of them, and a hole for those that cannot be told.
func shownKeys(c *pdk.Call) []string {
	if len(c.Operands) == 0 {
		return nil
	}
	key := c.Operands[0]
	switch section, _, _ := strings.Cut(key, "."); {
	case c.Has("--get-regexp", "--regexp"):
		if keys := widen.Patterns([]string{key}, widen.Extended, true); keys != nil {
			return keys
		}
		return []string{pdk.Any}
	case c.Has("--get-urlmatch", "--url"):
		return []string{"(?i)^" + literal(section) + `\..*` + literal(strings.TrimPrefix(key[len(section):], "."))}
	case !pdk.Within(key, pdk.RefName):
		return []string{pdk.Any}
	}
	return []string{"(?i)^" + literal(key) + "$"}
}

// literal returns an expression for a text, whose holes may be anything.
func literal(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case pdk.IsHole(r):
			b.WriteString(".*")
		case strings.ContainsRune(`\.+*?()|[]{}^$`, r):
			b.WriteString(`\` + string(r))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func variables(c *pdk.Call) {
	if c.Has("-l") {
		showSettings(c, &pdk.Settings{Includes: true})
	}
}

func writeConfig(c *pdk.Call) {
	if c.Has("--file") {
		c.Add(pdk.Effect{Kind: pdk.Write, Paths: c.Values("--file")})
	}
	if c.Has("--global", "--system") {
		c.Add(pdk.Effect{Kind: pdk.System, ID: "git.config.global", Danger: pdk.Medium, Phrase: "changes git's configuration for every repository"})
	}
}

func setConfig(c *pdk.Call) {
	writeConfig(c)
	if len(c.Operands) < 2 {
		return
	}
	key := parseKey(c.Operands[0])
	runsOrRedirects := !pdk.Known(string(key)) || key.in(slices.Concat(commandKeys, bangKeys, redirectingKeys))
	if runsOrRedirects && !switchesOff(key, c.Operands[1]) {
		addCodeSetting(c, "sets "+c.Operands[0]+", which can make later git commands run other code or reach other hosts")
	}
}

func renameSection(c *pdk.Call) {
	writeConfig(c)
	addCodeSetting(c, "renames a section, which can turn its settings into commands that git runs")
}

func addCodeSetting(c *pdk.Call, phrase string) {
	c.Add(pdk.Effect{Kind: pdk.Repository, ID: "git.config.code", Danger: pdk.High, Phrase: phrase})
}
