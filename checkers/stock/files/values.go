package files

import (
	"slices"
	"strings"

	"cchost/checkers/stock/is"
	"cchost/pdk"
)

func init() {
	pdk.Handle("basename", basename)
	pdk.Handle("dirname", dirname)
	pdk.Handle("echo", echo)
	pdk.Handle("expr", expr)
	pdk.Handle("seq", seq)
}

func printLine(c *pdk.Call, text string) { c.Prints = &pdk.Output{Kind: pdk.Line, Text: text} }

// splitPath cuts a path as dirname and basename do. It fails if a hole in the
// last component could hold a slash.
func splitPath(name string) (dir, base string, ok bool) {
	trimmed := strings.TrimRight(name, "/")
	if trimmed == "" {
		return "/", "/", name != ""
	}
	dir, base = ".", trimmed
	if i := strings.LastIndexByte(trimmed, '/'); i >= 0 {
		if dir, base = strings.TrimRight(trimmed[:i], "/"), trimmed[i+1:]; dir == "" {
			dir = "/"
		}
	}
	return dir, base, pdk.Within(base, pdk.PlainWord)
}

func dirname(c *pdk.Call) {
	printLine(c, pdk.Any)
	if len(c.Flags) > 0 || len(c.Operands) != 1 {
		return
	}
	if dir, _, ok := splitPath(c.Operands[0]); ok {
		printLine(c, dir)
	}
}

func basename(c *pdk.Call) {
	printLine(c, pdk.Any)
	var suffix string
	switch {
	case len(c.Operands) == 1 && c.Only("-a", "-s"):
		suffix = c.Value("-s")
	case len(c.Operands) == 2 && len(c.Flags) == 0:
		suffix = c.Operands[1]
	default:
		return
	}
	_, base, ok := splitPath(c.Operands[0])
	stem, cut := strings.CutSuffix(base, suffix)
	switch {
	case !ok || !pdk.Known(suffix) || pdk.MayBeOption(c.Operands[0]):
	case cut && stem != "":
		printLine(c, stem)
	case pdk.Known(base):
		printLine(c, base)
	}
}

func echo(c *pdk.Call) {
	text := strings.Join(c.Operands, " ")
	// Implementations disagree about options and escapes.
	if !strings.HasPrefix(text, "-") && !pdk.MayBeOption(text) && !strings.Contains(text, `\`) {
		printLine(c, text)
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
		if i%2 == 0 && !is.Number(arg) || i%2 == 1 && !slices.Contains([]string{"+", "*", "/", "%"}, arg) {
			return
		}
	}
	printLine(c, pdk.Number)
}
