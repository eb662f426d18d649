package files

import (
	"slices"
	"strings"

	"cchost/checkers/stock/is"
	"cchost/pdk"
)

func init() {
	pdk.Handle("ls", ls)
	pdk.Handle("readlink", resolve)
	pdk.Handle("realpath", resolve)
	pdk.Handle("stat", stat)
	pdk.Handle("tree", tree)
	pdk.Handle("wc", wc)
	pdk.Handle("which", which)
}

// ls prints a file's path, and the bare names in a folder.
func ls(c *pdk.Call) {
	switch {
	case !c.Only("-1", "-A", "-d", "-r", "-S", "-t", "-U", "-v", "-X") || slices.ContainsFunc(c.Operands, pdk.MayBeOption):
	case len(c.Operands) > 0 && c.Has("-d"):
		c.Prints = &pdk.Output{Kind: pdk.PathList, Paths: c.Operands}
	case len(c.Operands) == 0:
		c.Prints = &pdk.Output{Kind: pdk.PathList, Paths: []string{"."}, Bare: true, Filter: &pdk.Filter{Depth: 1, SkipHidden: !c.Has("-A")}}
	case !c.Has("-A"):
		c.Prints = &pdk.Output{Kind: pdk.PathList, Paths: c.Operands, NamesInFolders: true}
	}
}

// resolve prints an absolute path. Without an option, readlink prints a link's own text.
func resolve(c *pdk.Call) {
	canonical := c.Only("-f", "-e", "-m") && (len(c.Flags) > 0 || c.Request.Program == "realpath")
	if canonical && len(c.Operands) == 1 && !pdk.MayBeOption(c.Operands[0]) {
		printLine(c, "/"+pdk.Any)
	}
}

// which prints a path made of the user's text, which counts as a plain name.
func which(c *pdk.Call) {
	isOdd := func(name string) bool { return !pdk.Known(name) || strings.ContainsAny(name, "/ \t\n*?[") }
	if c.Only("-a") && !c.Separated && !slices.ContainsFunc(c.Operands, isOdd) {
		c.Prints = &pdk.Output{Kind: pdk.Line, Text: "/" + pdk.Name, Many: len(c.Flags) > 0 || len(c.Operands) > 1}
	}
}

func stat(c *pdk.Call) {
	isNumber := slices.Contains([]string{"%s", "%Y", "%X", "%Z", "%a", "%u", "%g", "%h", "%i"}, c.Value("-c"))
	// GNU's stat rejects BSD's format only if that is attached.
	isBSDNumber := len(c.Flags) == 1 && slices.Contains([]string{"%z", "%m", "%B"}, c.Value("-f"))
	if (isNumber && c.Only("-c", "-L") || isBSDNumber) && !slices.ContainsFunc(c.Operands, pdk.MayBeOption) {
		c.Prints = &pdk.Output{Kind: pdk.Line, Text: pdk.Number, Many: len(c.Operands) > 1}
	}
}

// tree takes values from the following arguments even in the middle of a
// cluster, so `-Lo 2 out` writes to out.
func tree(c *pdk.Call) { doubtAttachedValues(c, "LPIo") }

// doubtAttachedValues is for short options whose value is always the next argument.
// Only a depth, as in -L2, may be attached.
func doubtAttachedValues(c *pdk.Call, letters string) {
	for _, arg := range c.Request.Args {
		at := strings.IndexAny(arg, letters)
		if at > 0 && arg[0] == '-' && arg[1] != '-' && at+1 < len(arg) && (arg[at] != 'L' || !is.Number(arg[at+1:])) {
			c.NotUnderstood("the options " + arg)
		}
	}
}

func wc(c *pdk.Call) {
	switch {
	case len(c.Flags) != 1 || !c.Only("-l", "-w", "-c", "-m", "-L"):
	case len(c.Operands) == 0:
		printLine(c, pdk.Number)
	case len(c.Operands) == 1:
		printLine(c, pdk.Number+" "+c.Operands[0])
	}
}
