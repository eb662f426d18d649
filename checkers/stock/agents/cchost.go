package agents

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// check minds that the verdict on a search tells whether a secret has a line that matches.
func check(c *pdk.Call, command string) {
	words := strings.FieldsFunc(unquote.Replace(command), func(r rune) bool { return strings.ContainsRune(" \t\n;&|()<>=/", r) })
	isOneCommand := pdk.Known(command) && !strings.ContainsAny(command, "\n;&|<>`$")
	switch {
	case isOneCommand && len(words) > 0 && isSearch(words[0]):
		// It tells no more than the search would.
		report.Run(c, pdk.Command{Shell: "bash", Script: command})
	case slices.ContainsFunc(words, isSearch) || maySpellAnything(command, words):
		c.Add(pdk.Effect{Kind: pdk.Inspect, Danger: pdk.Low, Phrase: "can tell whether a search matches a secret"})
	}
}

var (
	unquote            = strings.NewReplacer(`"`, "", `'`, "")
	withoutCommonPaths = strings.NewReplacer("$HOME", "", "$PWD", "")
)

func isSearch(program string) bool {
	return strings.Contains(program, "grep") || is.OneOf(program, "rg ag ack")
}

// maySpellAnything reports whether a command can make the name of a program out of pieces.
func maySpellAnything(command string, words []string) bool {
	runsText := func(word string) bool { return is.OneOf(word, "eval source sh bash zsh dash xargs") }
	makesText := func(word string) bool { return is.OneOf(word, "echo printf") }
	return !pdk.Known(command) || strings.ContainsAny(withoutCommonPaths.Replace(command), "$`\\{") ||
		slices.ContainsFunc(words, runsText) && slices.ContainsFunc(words, makesText)
}

func cchost(c *pdk.Call) {
	switch c.Verb {
	case "check":
		check(c, strings.Join(c.Operands, " "))
	case "replay":
		if c.Has("--log") || len(c.Operands) == 0 {
			c.Add(pdk.Effect{Kind: pdk.Inspect, Danger: pdk.High, Phrase: "shows commands from the user's other sessions", Hint: "Ask the user to run it."})
		}
	}
}
