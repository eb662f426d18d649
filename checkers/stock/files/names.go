package files

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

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
		report.Line(c, "/"+pdk.Any)
	}
}

func stat(c *pdk.Call) {
	isNumber := slices.Contains([]string{"%s", "%Y", "%X", "%Z", "%a", "%u", "%g", "%h", "%i"}, c.Value("-c"))
	// GNU's stat rejects BSD's format only if that is attached.
	isBSDNumber := len(c.Flags) == 1 && slices.Contains([]string{"%z", "%m", "%B"}, c.Value("-f"))
	printsNumbers := isNumber && c.Only("-c", "-L") || isBSDNumber
	if printsNumbers && !slices.ContainsFunc(c.Operands, pdk.MayBeOption) {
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
		isInCluster := at > 0 && arg[0] == '-' && arg[1] != '-'
		if !isInCluster || at+1 == len(arg) {
			continue
		}
		if isDepth := arg[at] == 'L' && is.Number(arg[at+1:]); !isDepth {
			c.NotUnderstood("the options " + arg)
		}
	}
}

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
	report.Line(c, pdk.Any)
	if len(c.Flags) > 0 || len(c.Operands) != 1 {
		return
	}
	if dir, _, ok := splitPath(c.Operands[0]); ok {
		report.Line(c, dir)
	}
}

func basename(c *pdk.Call) {
	report.Line(c, pdk.Any)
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
		report.Line(c, stem)
	case pdk.Known(base):
		report.Line(c, base)
	}
}
