package wrappers

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func init() {
	pdk.Handle("flock", flock)
	pdk.Handle("parallel", parallel)
	pdk.Handle("script", recordTerminal)
	pdk.Handle("watch", watch)
}

func run(c *pdk.Call, command pdk.Command) {
	c.Add(pdk.Effect{Kind: pdk.Run, Command: &command})
}

// runScript runs shell text. A hole in it may hold shell syntax, which makes
// the text opaque code; the known parts still count for their dangers.
func runScript(c *pdk.Call, shell, script string, args ...string) {
	run(c, pdk.Command{Shell: shell, Script: script, Args: args})
	if !pdk.Within(script, pdk.PlainWord) {
		c.Add(pdk.Effect{
			Kind: pdk.Exec, ID: c.ID("computed"), Data: []string{script},
			Phrase: "runs shell text that is not known in advance",
			Hint:   `Pass values as arguments: sh -c 'cat "$1"' sh FILE.`,
		})
	}
}

func watch(c *pdk.Call) {
	switch {
	case len(c.Operands) == 0:
	case c.Has("-x"):
		run(c, pdk.Command{Args: c.Operands})
	default:
		runScript(c, "sh", strings.Join(c.Operands, " "))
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
		runScript(c, "bash", command[1])
		runScript(c, "zsh", command[1])
		return
	}
	run(c, pdk.Command{Args: command})
}

func recordTerminal(c *pdk.Call) {
	if len(c.Operands) > 0 {
		c.Add(pdk.Effect{Kind: pdk.Write, Paths: c.Operands[:1]})
	}
	if len(c.Operands) > 1 && !c.Has("-c") {
		run(c, pdk.Command{Args: c.Operands[1:]})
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
			runScript(c, "sh", item)
		}
		return
	}
	text := strings.Join(command, " ")
	if !strings.Contains(text, "{}") {
		text += " {}"
	}
	for _, item := range items {
		runScript(c, "sh", strings.ReplaceAll(text, "{}", `"$1"`), "sh", item)
	}
}
