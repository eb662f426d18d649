package main

import (
	"slices"
	"strings"

	"cchost/pdk"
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

var secretKeyParts = []string{"token", "secret", "pass", "extraheader", "apikey", "api-key", "oauth"}

func readConfig(c *pdk.Call) {
	for _, file := range c.Values("--file") {
		if file == "-" {
			c.Add(pdk.Effect{Kind: pdk.Read})
		} else {
			c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{file}})
		}
	}
	if c.Has("--blob") {
		readTracked(c, namedFiles(c.Values("--blob")), false)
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
	case slices.ContainsFunc(secretKeyParts, func(part string) bool { return strings.Contains(key, part) && !strings.Contains(key, "askpass") }):
		c.Add(pdk.Effect{Kind: pdk.Secret, ID: "git.config.secret", Phrase: "prints a credential from git's configuration"})
	case !pdk.Known(key):
		c.Add(pdk.Effect{Kind: pdk.Inspect, Phrase: "prints a setting that could be a credential"})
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
	isLever := key.in(commandKeys) || key.in(bangKeys) || key.in(leverKeys) || !pdk.Known(string(key))
	if isLever && !isIdle(key, c.Operands[1]) {
		plant(c, "sets "+c.Operands[0]+", which can make later git commands run other code or reach other hosts")
	}
}

func renameSection(c *pdk.Call) {
	writeConfig(c)
	plant(c, "renames a section, which can turn its settings into commands that git runs")
}

func plant(c *pdk.Call, phrase string) {
	c.Add(pdk.Effect{Kind: pdk.Repository, ID: "git.config.code", Danger: pdk.High, Phrase: phrase})
}
