package wrappers

import (
	"slices"
	"strings"

	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func watch(c *pdk.Call) {
	switch {
	case len(c.Operands) == 0:
	case c.Has("-x"):
		report.Run(c, pdk.Command{Args: c.Operands})
	default:
		report.Shell(c, "sh", strings.Join(c.Operands, " "))
	}
}

func flock(c *pdk.Call) {
	if len(c.Operands) < 2 {
		return // it locks an open descriptor
	}
	c.Add(pdk.Effect{Kind: pdk.Write, How: pdk.Create, Paths: c.Operands[:1], Phrase: "creates the lock file"})
	command := c.Operands[1:]
	if len(command) == 2 && (command[0] == "-c" || command[0] == "--command") {
		// The text goes to the user's login shell, which may be either.
		report.Shell(c, "bash", command[1])
		report.Shell(c, "zsh", command[1])
		return
	}
	report.Run(c, pdk.Command{Args: command})
}

func recordTerminal(c *pdk.Call) {
	if len(c.Operands) > 0 {
		c.Add(pdk.Effect{Kind: pdk.Write, Paths: c.Operands[:1]})
	}
	if len(c.Operands) > 1 && !c.Has("-c") {
		report.Run(c, pdk.Command{Args: c.Operands[1:]})
	}
}

// parallel is never understood. Its plain forms are followed for their dangers.
func parallel(c *pdk.Call) {
	command, items := c.Operands, []string{pdk.Any}
	if at := slices.Index(command, ":::"); at >= 0 {
		command, items = command[:at], command[at+1:]
	}
	if len(command) == 0 {
		for _, item := range items {
			report.Shell(c, "sh", item)
		}
		return
	}
	text := strings.Join(command, " ")
	if !strings.Contains(text, "{}") {
		text += " {}"
	}
	for _, item := range items {
		report.Shell(c, "sh", strings.ReplaceAll(text, "{}", `"$1"`), "sh", item)
	}
}
