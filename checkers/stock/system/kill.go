package system

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func kill(c *pdk.Call) {
	targets, signal := c.Operands, ""
	switch {
	case len(targets) == 0:
	case targets[0] == "-l" || targets[0] == "-L":
		signal, targets = "0", targets[1:]
	case len(targets) > 1 && (targets[0] == "-s" || targets[0] == "-n"):
		signal, targets = targets[1], targets[2:]
	case targets[0] != "--" && strings.HasPrefix(targets[0], "-"):
		signal, targets = targets[0][1:], targets[1:]
	}
	// A later option could name another signal.
	mayBeOption := func(arg string) bool { return strings.HasPrefix(arg, "-") || pdk.MayBeOption(arg) }
	switch {
	case signal == "0" && !slices.ContainsFunc(targets, mayBeOption):
		c.Drop(pdk.System)
	case slices.Contains(targets, "-1") || slices.Contains(targets, "1"):
		killsEverything(c)
	}
}

func killByName(c *pdk.Call) {
	var patterns []string
	byOwner := false
	for args := c.Operands; len(args) > 0; args = args[1:] {
		switch arg := args[0]; {
		case slices.Contains([]string{"-u", "-U", "--user", "--euid", "--uid"}, arg) && len(args) > 1:
			byOwner, args = true, args[1:]
		case arg == "-v" && c.Request.Program == "pkill", arg == "--inverse":
			killsEverything(c)
		case !strings.HasPrefix(arg, "-"):
			patterns = append(patterns, arg)
		}
	}
	matchesAll := func(pattern string) bool { return strings.Trim(pattern, ".*+^$") == "" }
	if byOwner && len(patterns) == 0 || slices.ContainsFunc(patterns, matchesAll) {
		killsEverything(c)
	}
	if slices.ContainsFunc(patterns, func(pattern string) bool { return strings.Contains(pattern, "cchost") }) {
		c.Add(pdk.Effect{Kind: pdk.System, ID: c.ID("cchost"), Danger: pdk.High, Phrase: "stops the guard that checks these commands"})
	}
}

func killsEverything(c *pdk.Call) {
	c.Add(pdk.Effect{
		Kind: pdk.System, ID: c.ID("all"), Danger: pdk.High,
		Phrase: "can end every process of the user", Hint: "Name the process by its id.",
	})
}
