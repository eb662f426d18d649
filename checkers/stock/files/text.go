package files

import (
	"strings"

	"cchost/pdk"
)

func init() {
	pdk.Handle("bat", bat)
	pdk.Handle("diff", diff)
	pdk.Handle("less", less)
	pdk.Handle("sort", sort)
	pdk.Handle("strings", stringsProgram)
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

// stringsProgram takes more arguments from @file, and quotes them in its errors.
func stringsProgram(c *pdk.Call) {
	for _, arg := range c.Request.Args {
		if file, ok := strings.CutPrefix(arg, "@"); ok {
			read(c, []string{file}, nil)
			c.NotUnderstood("the arguments in " + file)
		}
	}
}
