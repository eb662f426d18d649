package toolchains

import (
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// checkPackageNames doubts a package that a query is given as a file or an
// address: even `brew info` would fetch it and run it as Ruby.
func checkPackageNames(c *pdk.Call) {
	if !c.Does(pdk.Query) || is.OneOf(c.Verb, "provides what-provides") {
		return
	}
	for _, name := range c.Operands {
		isFile := is.OneOf(name[strings.LastIndexByte(name, '.')+1:], "rb json gz gem rpm") && strings.Contains(name, ".")
		isPattern := c.Verb == "search" && strings.HasPrefix(name, "/") && strings.HasSuffix(name, "/")
		mayNameSource := isFile || has.Part(name, "/", "::") || !pdk.Within(name, pdk.PlainWord)
		if mayNameSource && !isPattern {
			c.NotUnderstood("where the package " + name + " comes from")
		}
	}
}

func brew(c *pdk.Call) {
	// `brew --prefix` is a command of its own, but only as the first word.
	hasOptionAndOperand := len(c.Operands) > 0 && len(c.Flags) > 0
	if c.Verb == "" && hasOptionAndOperand && !is.OneOf(c.Request.Args[0], "--prefix --cellar") {
		c.DoubtVerb(c.Operands[0])
	}
	checkPackageNames(c)
}

func conda(c *pdk.Call) {
	if c.Verb == "info" && c.Has("--json") && !c.Has("--base", "--envs") {
		c.Add(pdk.Effect{Kind: pdk.Inspect, ID: c.ID("system"), Danger: pdk.Low, Phrase: "prints variables that may hold credentials"})
	}
	checkPackageNames(c)
}

// checkLiteralOperands is for programs that fetch a URL given as an operand.
// rpm also expands macros in some, and %(...) runs a command.
func checkLiteralOperands(c *pdk.Call) {
	for _, operand := range c.Operands {
		if strings.ContainsAny(operand, "%:") || strings.HasPrefix(operand, "@") || !pdk.Within(operand, pdk.PlainWord) {
			c.NotUnderstood("what " + operand + " expands to")
		}
	}
}
