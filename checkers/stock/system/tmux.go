package system

import (
	"strings"

	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func tmux(c *pdk.Call) {
	for _, arg := range c.Request.Args {
		// A semicolon starts another command.
		if strings.HasSuffix(arg, ";") || !pdk.Within(arg, pdk.PlainWord) || !isPlainFormat(arg) {
			c.NotUnderstood("what tmux makes of " + arg)
		}
	}
	switch c.Verb {
	case "new-session", "new-window", "split-window", "run-shell":
		if len(c.Operands) == 1 {
			report.Shell(c, "sh", c.Operands[0])
		} else if len(c.Operands) > 1 {
			report.Run(c, pdk.Command{Args: c.Operands})
		}
	case "send-keys":
		// The keys are as a rule a command for a shell.
		if n := len(c.Operands) - 1; n > 0 && (c.Operands[n] == "Enter" || c.Operands[n] == "C-m") {
			report.Shell(c, "bash", strings.Join(c.Operands[:n], ""))
		}
	}
}

// isPlainFormat reports whether each # in arg names a variable of tmux's own.
// #(...) runs a shell, and a name in capitals reads the environment.
func isPlainFormat(arg string) bool {
	for _, rest := range strings.Split(arg, "#")[1:] {
		name, _, closed := strings.Cut(rest, "}")
		name, braced := strings.CutPrefix(name, "{")
		isTmuxName := strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") == "" && !pdk.SecretName(name)
		isVariable := braced && closed && isTmuxName
		if isAlias := rest != "" && strings.Contains("DFHIPSTW", rest[:1]); !isVariable && !isAlias {
			return false
		}
	}
	return true
}
