package wrappers

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// shellOf is for a shell whose text is read as that of the dialect.
func shellOf(dialect string) pdk.Handler {
	return func(c *pdk.Call) { shell(c, dialect) }
}

// These options change when a shell stops or what it logs, not how it reads its text.
var (
	harmlessLetters     = "euxvlEC"
	harmlessSettings    = []string{"errexit", "nounset", "xtrace", "verbose", "pipefail", "errtrace", "noclobber"}
	harmlessLongOptions = []string{"--login", "--norc", "--noprofile", "--noediting", "--verbose", "--no-rcs"}
)

// shellStart is how a shell is started.
type shellStart struct {
	inline    bool // -c
	fromInput bool // -s
	parseOnly bool // -n
	operands  []string
}

func shell(c *pdk.Call, dialect string) {
	if len(c.Operands) == 1 && (c.Operands[0] == "--version" || c.Operands[0] == "--help") {
		return
	}
	start := readShellOptions(c, dialect)
	operands := start.operands
	hasFile := len(operands) > 0 && !start.inline && !start.fromInput
	if hasFile && pdk.IsStdinPath(operands[0]) {
		operands, hasFile = operands[1:], false
	}
	switch {
	case start.parseOnly && c.Understood():
		if len(c.Request.Env) > 0 {
			// With no nested command, the host never sees the variables.
			c.DoubtVariable(c.Request.Env[0].Name)
		}
		if hasFile {
			// A syntax error quotes its line.
			c.Add(pdk.Effect{Kind: pdk.Read, Paths: operands[:1]})
		}
	case start.inline && len(operands) == 0:
		c.NotUnderstood("-c without a command")
	case start.inline:
		report.Shell(c, dialect, operands[0], operands[1:]...)
		if start.fromInput { // dash runs both
			runInput(c, dialect, nil)
		}
	case hasFile:
		code := &pdk.Code{Language: pdk.ShellLanguage, Dialect: dialect, File: operands[0], Args: operands[1:]}
		c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("script"), Paths: operands[:1], Phrase: "runs the script", Code: code})
	default:
		runInput(c, dialect, operands)
	}
}

func runInput(c *pdk.Call, dialect string, args []string) {
	if c.Request.Stdin == nil {
		c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("input"), Phrase: "runs its standard input"})
		return
	}
	script := *c.Request.Stdin
	report.Shell(c, dialect, script, slices.Concat([]string{dialect}, args)...)
	// The commands share the shell's input. After `read -n 5`, the next line
	// `echo touch x` runs touch.
	if strings.Contains(strings.TrimSpace(script), "\n") {
		c.NotUnderstood("a script on standard input, whose commands can consume its later lines; use -c")
	}
}

func readShellOptions(c *pdk.Call, dialect string) shellStart {
	var start shellStart
	rest := c.Operands
	next := func() (arg string) {
		if len(rest) > 0 {
			arg, rest = rest[0], rest[1:]
		}
		return arg
	}
	for len(rest) > 0 && has.Prefix(rest[0], "-", "+") {
		option := next()
		if option == "-" || option == "--" {
			break
		}
		if strings.HasPrefix(option, "--") || option == "+" {
			if !slices.Contains(harmlessLongOptions, option) {
				c.DoubtFlag(option)
			}
			if option == "--rcfile" || option == "--init-file" {
				next()
			}
			continue
		}
		on, letters := option[0] == '-', option[1:]
		for i, letter := range letters {
			switch {
			case letter == 'c':
				start.inline = true
			case letter == 's' && on:
				start.fromInput = true
			case letter == 'n' && on && dialect != "zsh": // zsh still expands $(<file)
				start.parseOnly = true
			case letter == 'o' || letter == 'O':
				// Shells disagree about letters that follow the o.
				if name := next(); letter == 'O' || i < len(letters)-1 || !slices.Contains(harmlessSettings, name) {
					c.NotUnderstood("the option " + option + " " + name)
				}
			case dialect == "zsh" && letter == 'f': // no start-up files; elsewhere, no globs
			case !strings.ContainsRune(harmlessLetters, letter):
				c.NotUnderstood("the option " + option[:1] + string(letter))
			}
		}
	}
	if len(rest) > 0 && pdk.MayBeOption(rest[0]) {
		c.NotUnderstood(rest[0] + ", which could be an option")
	}
	start.operands = rest
	return start
}
