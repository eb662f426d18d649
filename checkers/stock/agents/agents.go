package agents

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/pdk"
)

// agent judges the start of a coding agent, whose settings the variables replace.
func agent(variables string) pdk.Handler {
	return func(c *pdk.Call) {
		if !c.Does(pdk.Exec) {
			return
		}
		unguarded := slices.ContainsFunc(c.Flags, dropsGuard)
		for _, name := range strings.Fields(variables + " HOME") {
			_, isSet := c.Getenv(name)
			unguarded = unguarded || isSet
		}
		if unguarded {
			c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("unguarded"), Danger: pdk.High, Phrase: "starts an agent without the user's hooks or permissions"})
		}
	}
}

func dropsGuard(f pdk.Flag) bool {
	name, _, _ := strings.Cut(f.Value(), "=")
	mentions := func(words string) bool {
		return !pdk.Known(name) || has.Part(f.Value(), strings.Fields(words)...)
	}
	switch {
	case f.Is("--permission-mode", "--approval-mode", "--sandbox", "--ask-for-approval"):
		return mentions("bypassPermissions yolo danger-full-access never")
	case f.Is("--config", "--disable"):
		return mentions("hooks plugins mcp_servers approval danger-full-access trust_level")
	}
	return false
}
