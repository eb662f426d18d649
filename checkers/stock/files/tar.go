package files

import (
	"slices"
	"strings"

	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func tar(c *pdk.Call) {
	archives := report.WithoutDash(c.Values("-f"))
	if slices.ContainsFunc(archives, mayBeRemote) {
		c.NotUnderstood("an archive that could be on another machine")
	}
	if !c.Has("-c", "-r", "-u", "-t", "-x") {
		c.NotUnderstood("what it does to the archive")
	}
	if c.Has("-t") {
		c.Add(pdk.Effect{Kind: pdk.List, Paths: archives})
	}
	if c.Has("-x") {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: archives})
		if !c.Has("-O") {
			extract(c, tarFolders(c), c.Operands)
		}
	}
	if c.Has("-c", "-r", "-u") {
		tarCreate(c, archives)
	}
}

func tarCreate(c *pdk.Call, archives []string) {
	filter := &pdk.Filter{}
	// An exclusion holds only for the names after it.
	if optionsComeFirst(c) {
		filter = report.Excluding(c.Values("--exclude"))
	}
	filter.Follow = c.Has("-h")
	members := within(tarFolders(c), c.Operands)
	c.Add(pdk.Effect{Kind: pdk.Read, Paths: members, Tree: filter})
	if slices.ContainsFunc(c.Operands, func(name string) bool { return strings.HasPrefix(name, "@") }) {
		c.NotUnderstood("the entries that it takes from another archive")
	}
	if len(archives) > 0 {
		c.Add(pdk.Effect{Kind: pdk.Write, Danger: pdk.Low, Paths: archives, Truncates: c.Has("-c")})
	}
	if c.Has("--remove-files") {
		remove(c, members, filter)
	}
}

// tarFolders returns the folders in which a member's name may start. Each -C
// continues from the last, and holds for the names after it.
func tarFolders(c *pdk.Call) []string {
	folders := []string{""}
	for _, dir := range c.Values("-C") {
		folders = append(folders, pdk.Join(folders[len(folders)-1], dir))
	}
	if optionsComeFirst(c) {
		return folders[len(folders)-1:]
	}
	return folders
}

// optionsComeFirst reports whether every operand is sure to follow every option.
func optionsComeFirst(c *pdk.Call) bool {
	args := c.Request.Args
	at := len(args) - len(c.Operands)
	// In `a -C a`, the last argument only looks like the operand.
	return slices.Equal(args[at:], c.Operands) && (len(c.Operands) == 0 || !slices.Contains(args[:at], c.Operands[0]))
}

func within(folders, names []string) []string {
	var paths []string
	for _, folder := range folders {
		for _, name := range names {
			paths = append(paths, pdk.Join(folder, name))
		}
	}
	return paths
}

// extract reports unpacking. An archive can hold any name, and links that lead
// anywhere, so even a scratch folder does not make it harmless.
func extract(c *pdk.Call, folders, members []string) {
	report.WriteUnnamed(c, "extract", "writes the files that the archive holds")
	report.Write(c, pdk.Create, within(folders, []string{"."})...)
	if len(members) > 0 {
		report.Write(c, "", within(folders, members)...)
	}
}
