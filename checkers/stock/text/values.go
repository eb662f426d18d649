package text

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func echo(c *pdk.Call) {
	text := strings.Join(c.Operands, " ")
	// Implementations disagree about options and escapes.
	if !strings.HasPrefix(text, "-") && !pdk.MayBeOption(text) && !strings.Contains(text, `\`) {
		report.Line(c, text)
	}
}

func seq(c *pdk.Call) {
	if c.Only("-w") && !slices.ContainsFunc(c.Operands, func(arg string) bool { return !is.Number(arg) }) {
		c.Prints = &pdk.Output{Kind: pdk.Line, Text: pdk.Number, Many: true}
	}
}

// expr prints a number if it only adds, multiplies and divides numbers.
func expr(c *pdk.Call) {
	for i, arg := range c.Operands {
		fits := is.Number(arg)
		if i%2 == 1 {
			fits = is.OneOf(arg, "+ * / %")
		}
		if !fits {
			return
		}
	}
	report.Line(c, pdk.Number)
}
