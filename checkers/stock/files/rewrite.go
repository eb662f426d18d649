package files

import (
	"slices"
	"strings"

	"cchost/checkers/internal/report"
	"cchost/pdk"
)

var ddSettings = []string{"bs", "cbs", "conv", "count", "ibs", "iflag", "iseek", "obs", "oflag", "oseek", "seek", "skip", "status"}

func dd(c *pdk.Call) {
	c.Replay = pdk.Unsafe // it overwrites in place, and fills disks
	var inputs []string
	for _, arg := range c.Operands {
		switch key, value, _ := strings.Cut(arg, "="); {
		case key == "if":
			inputs = append(inputs, value)
		case key == "of":
			c.Add(pdk.Effect{Kind: pdk.Write, Danger: pdk.Low, Paths: []string{value}, Truncates: true})
		case !slices.Contains(ddSettings, key):
			c.NotUnderstood("the argument " + arg)
		}
	}
	c.Add(pdk.Effect{Kind: pdk.Read, Paths: inputs})
}

func patch(c *pdk.Call) {
	if !c.Has("--dry-run") || !c.Understood() {
		report.WriteUnnamed(c, "apply", "changes the files that the patch names")
	} else if c.Has("-o", "--verbose", "--merge") {
		c.NotUnderstood("which files' lines it shows")
	}
}

func split(c *pdk.Call) {
	prefix := "x"
	if len(c.Operands) > 1 {
		prefix = c.Operands[1]
	}
	report.Write(c, "", prefix+pdk.Token+c.Value("--additional-suffix"))
}
