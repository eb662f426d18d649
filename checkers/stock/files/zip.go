package files

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func zip(c *pdk.Call) {
	if len(c.Operands) == 0 {
		c.Add(pdk.Effect{Kind: pdk.Read})
		return
	}
	archive, members := c.Operands[0], c.Operands[1:]
	// The patterns of -x run to the next option, or to the end.
	args := c.Request.Args
	if at := slices.Index(args, "-x"); at >= 0 && c.Understood() && !c.Separated {
		patterns := args[at+1:]
		if len(patterns) < len(members) && !slices.ContainsFunc(patterns, endsZipList) {
			members = members[:len(members)-len(patterns)]
		}
	}
	if slices.ContainsFunc(members, func(name string) bool { return strings.ContainsAny(name, "*?[") }) || c.Has("-u") && len(members) == 0 {
		c.NotUnderstood("which files it packs")
	}
	var tree *pdk.Filter
	if c.Has("-r") {
		tree = &pdk.Filter{Follow: !c.Has("-y")}
	}
	report.Read(c, members, tree)
	if _, base, _ := splitPath(archive); archive != "-" {
		if !strings.Contains(base, ".") {
			archive += ".zip"
		}
		report.Write(c, "", archive)
	}
	if c.Has("-m") {
		remove(c, members, tree)
	}
}

func endsZipList(arg string) bool { return has.Prefix(arg, "-", "@") }

func unzip(c *pdk.Call) {
	if c.Separated {
		c.NotUnderstood("--, which turns an option off")
	}
	if len(c.Operands) == 0 {
		return
	}
	archive := c.Operands[:1]
	// -Z counts only as the first option.
	if c.Has("-l", "-t", "-v", "-z") && !c.Has("-p", "-c") || strings.HasPrefix(c.Request.Args[0], "-Z") {
		c.Add(pdk.Effect{Kind: pdk.List, Paths: archive})
		return
	}
	report.Read(c, archive, nil)
	if c.Has("-p", "-c") {
		return
	}
	// After the archive, only -d and -x are options.
	folder, members := c.Value("-d"), []string(nil)
	for rest, excluded := c.Operands[1:], false; len(rest) > 0; rest = rest[1:] {
		switch arg := rest[0]; {
		case arg == "-d" && len(rest) > 1:
			folder, rest = rest[1], rest[1:]
		case strings.HasPrefix(arg, "-d"):
			folder = arg[len("-d"):]
		case arg == "-x":
			excluded = true
		case !excluded:
			members = append(members, arg)
		}
	}
	extract(c, []string{folder}, members)
}
