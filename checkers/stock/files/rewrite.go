package files

import (
	"slices"
	"strings"

	"cchost/pdk"
)

func init() {
	pdk.Handle("dd", dd)
	pdk.Handle("patch", patch)
	pdk.Handle("split", split)
}

var ddSettings = []string{"bs", "cbs", "conv", "count", "ibs", "iflag", "iseek", "obs", "oflag", "oseek", "seek", "skip", "status"}

func dd(c *pdk.Call) {
	var inputs []string
	for _, arg := range c.Operands {
		switch key, value, _ := strings.Cut(arg, "="); {
		case key == "if":
			inputs = append(inputs, value)
		case key == "of":
			write(c, "", value)
		case !slices.Contains(ddSettings, key):
			c.NotUnderstood("the argument " + arg)
		}
	}
	c.Add(pdk.Effect{Kind: pdk.Read, Paths: inputs})
}

func patch(c *pdk.Call) {
	if !c.Has("--dry-run") || !c.Understood() {
		writeUnnamed(c, "apply", "changes the files that the patch names")
	} else if c.Has("-o", "--verbose", "--merge") {
		c.NotUnderstood("which files' lines it shows")
	}
}

func split(c *pdk.Call) {
	prefix := "x"
	if len(c.Operands) > 1 {
		prefix = c.Operands[1]
	}
	write(c, "", prefix+pdk.Token+c.Value("--additional-suffix"))
}
