package files

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// shred destroys what it overwrites, whether or not it then removes the name.
func shred(c *pdk.Call) {
	if files := report.WithoutDash(c.Operands); len(files) > 0 {
		remove(c, files, nil)
	}
}

var diskutilErasers = []string{
	"erasedisk", "erasevolume", "reformat", "zerodisk", "randomdisk", "secureerase", "partitiondisk",
	"deletecontainer", "deletevolume",
}

func eraseDisk(c *pdk.Call, device string) {
	c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("erase"), Danger: pdk.High, Phrase: "erases", Paths: []string{device}})
}

func diskutil(c *pdk.Call) {
	args := c.Operands
	for len(args) > 0 && (strings.EqualFold(args[0], "quiet") || strings.EqualFold(args[0], "apfs")) {
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	switch verb := strings.ToLower(args[0]); {
	case verb == "list" || verb == "info":
		c.Drop(pdk.System)
	case slices.Contains(diskutilErasers, verb):
		c.Add(pdk.Effect{Kind: pdk.System, ID: c.ID("erase"), Danger: pdk.High, Phrase: "erases a volume"})
		for _, arg := range args[1:] {
			if device := strings.TrimPrefix(arg, "/dev/"); strings.HasPrefix(strings.TrimPrefix(device, "r"), "disk") {
				eraseDisk(c, "/dev/"+device)
			}
		}
	}
}

func parted(c *pdk.Call) {
	if len(c.Operands) == 0 {
		if c.Has("-l") && !c.Has("-f") {
			c.Drop(pdk.System)
		}
		return
	}
	switch commands := c.Operands[1:]; {
	case slices.Equal(commands, []string{"print"}) && !c.Has("-f"):
		c.Drop(pdk.System)
	case slices.ContainsFunc(commands, func(s string) bool { return has.Prefix(s, "mklabel", "mktable") }):
		eraseDisk(c, c.Operands[0])
	}
}
