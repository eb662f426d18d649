package wrappers

import (
	"path"
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func env(c *pdk.Call) {
	if c.Has("-S") {
		splitString(c)
		return
	}
	operands, cleared := c.Operands, c.Has("-i")
	if len(operands) > 0 && operands[0] == "-" {
		operands, cleared = operands[1:], true
	}
	variables, args := assignments(c, operands)
	if len(args) == 0 {
		if !cleared {
			report.EnvironmentDump(c)
		}
		return
	}
	// A reply cannot unset a variable, so the host would read nested shell
	// text with a value that is gone.
	if (cleared || unsetsKnownVariable(c)) && slices.ContainsFunc(args, mayStartShell) {
		c.NotUnderstood("shell text that runs without the usual variables")
	}
	report.Run(c, pdk.Command{Args: args, Env: variables, Dir: c.Value("-C")})
}

// assignments splits the leading NAME=VALUE operands from the command.
func assignments(c *pdk.Call, operands []string) (variables []pdk.Variable, command []string) {
	for i, operand := range operands {
		name, value, ok := strings.Cut(operand, "=")
		switch {
		case !ok:
			return variables, operands[i:]
		case !isVariableName(name):
			c.NotUnderstood("the variable " + name)
		default:
			variables = append(variables, pdk.Variable{Name: name, Value: value})
		}
	}
	return variables, nil
}

func isVariableName(name string) bool {
	return name != "" && pdk.Known(name) && is.MadeOf(name, "_")
}

func unsetsKnownVariable(c *pdk.Call) bool {
	return slices.ContainsFunc(c.Values("-u"), func(name string) bool {
		_, set := c.Getenv(name)
		return set || !pdk.Known(name) || slices.Contains([]string{"HOME", "TMPDIR", "USER", "SHELL", "PATH"}, name)
	})
}

func mayStartShell(arg string) bool {
	return slices.Contains([]string{"sh", "dash", "bash", "zsh", "watch", "flock", "env", "genv"}, path.Base(arg))
}

// splitString handles -S, whose words take its place among env's own arguments.
func splitString(c *pdk.Call) {
	text := c.Value("-S")
	if len(c.Flags) > 1 || c.Separated {
		c.NotUnderstood("-S together with other options")
	}
	if strings.ContainsAny(text, `\$#'"`) || !pdk.Within(text, pdk.PlainWord) {
		// Its quoting is close enough to the shell's to show dangers, no closer.
		c.NotUnderstood("how -S splits " + text)
		report.Run(c, pdk.Command{Shell: "sh", Script: "env " + text + ` "$@"`, Args: slices.Concat([]string{"env"}, c.Operands)})
		return
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n\v\f\r", r) })
	report.Run(c, pdk.Command{Args: slices.Concat([]string{"env"}, words, c.Operands)})
}
