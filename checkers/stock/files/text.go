package files

import (
	"strings"
	"unicode/utf8"

	"cchost/pdk"
)

func init() {
	pdk.Handle("bat", bat)
	pdk.Handle("diff", diff)
	pdk.Handle("less", less)
	pdk.Handle("sdiff", diff)
	pdk.Handle("sort", sort)
	for _, program := range []string{"strings", "nm", "objdump", "readelf"} {
		pdk.Handle(program, argumentFiles)
	}
}

func bat(c *pdk.Call) {
	if len(c.Operands) > 0 && c.Operands[0] == "cache" {
		c.NotUnderstood("the subcommand cache")
	}
}

// diff compares the files directly in a folder even without -r.
func diff(c *pdk.Call) {
	filter := excluding(c.Values("-x"))
	filter.Follow = !c.Has("--no-dereference")
	if !c.Has("-r") {
		filter.Depth = 1
	}
	for i := range c.Effects {
		if e := &c.Effects[i]; e.Tree != nil {
			e.Tree, e.Quiet = filter, c.Has("-q")
		}
	}
}

// less runs an argument that starts with a plus as a command.
func less(c *pdk.Call) {
	for _, arg := range c.Operands {
		if command, ok := strings.CutPrefix(arg, "+"); ok && command != "G" && command != "F" && isNotNumber(command) {
			c.NotUnderstood("the command " + arg)
		}
	}
}

func sort(c *pdk.Call) {
	if c.Prints != nil && c.Has("-z") {
		c.Prints.Split = pdk.Nul
	}
}

// argumentFiles is for programs that take more arguments from @file, and quote them in errors.
func argumentFiles(c *pdk.Call) {
	for _, arg := range c.Request.Args {
		if file, ok := strings.CutPrefix(arg, "@"); ok {
			read(c, []string{file}, nil)
			c.NotUnderstood("the arguments in " + file)
		} else if mayStartWithAt(arg) {
			c.NotUnderstood("whether " + arg + " names a file of arguments")
		}
	}
}

func mayStartWithAt(arg string) bool {
	first, _ := utf8.DecodeRuneInString(arg)
	return pdk.IsHole(first) && (pdk.Hole(first).Shape() == pdk.AnyText || pdk.Hole(first).Shape() == pdk.RefName)
}
