package wrappers

import (
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func sudo(c *pdk.Call) {
	if c.Has("-e", "-l") {
		return
	}
	variables, args := assignments(c, c.Operands)
	if len(args) == 0 && c.Has("-s", "-i") {
		args = []string{"sh"}
	}
	if len(args) > 0 {
		report.Run(c, pdk.Command{Args: args, Env: variables, Dir: c.Value("-D")})
	}
}

func su(c *pdk.Call) {
	switch {
	case c.Has("-c", "--session-command"):
	case c.Has("-u") && len(c.Operands) > 0: // runuser's form
		report.Run(c, pdk.Command{Args: c.Operands})
	default:
		report.Run(c, pdk.Command{Args: []string{"sh"}})
	}
}
