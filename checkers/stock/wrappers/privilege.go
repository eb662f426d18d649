package wrappers

import "cchost/pdk"

// The specs declare the danger. These handlers find the command, which may be worse.
func init() {
	pdk.Handle("sudo", sudo)
	pdk.Handle("doas", sudo)
	pdk.Handle("su", su)
}

func sudo(c *pdk.Call) {
	if c.Has("-e", "-l") {
		return
	}
	variables, args := assignments(c, c.Operands)
	if len(args) == 0 && c.Has("-s", "-i") {
		args = []string{"sh"}
	}
	if len(args) > 0 {
		run(c, pdk.Command{Args: args, Env: variables, Dir: c.Value("-D")})
	}
}

func su(c *pdk.Call) {
	switch {
	case c.Has("-c", "--session-command"):
	case c.Has("-u") && len(c.Operands) > 0: // runuser's form
		run(c, pdk.Command{Args: c.Operands})
	default:
		run(c, pdk.Command{Args: []string{"sh"}})
	}
}
