package files

import (
	"slices"
	"strings"

	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// transfer splits the operands into sources and a target. Without both, the program only complains.
func transfer(c *pdk.Call) (sources []string, target string, ok bool) {
	if c.Has("-t") {
		return c.Operands, c.Value("-t") + "/", len(c.Operands) > 0
	}
	last := len(c.Operands) - 1
	if last < 1 {
		c.NotUnderstood("it without a source and a target")
		return nil, "", false
	}
	return c.Operands[:last:last], c.Operands[last], true
}

func place(c *pdk.Call, how pdk.WriteMode, sources []string, target string, tree *pdk.Filter) {
	c.Add(pdk.Effect{Kind: pdk.Write, How: how, Danger: pdk.Low, Paths: []string{target}, From: sources, Tree: tree, NoClobber: sparesFiles(c)})
}

// sparesFiles reports whether cp or mv leaves a file that exists. Of -n and -f, the later one may win.
func sparesFiles(c *pdk.Call) bool {
	return c.Has("--no-clobber") && !c.Has("-f", "-i", "-u", "--update")
}

// contentsOf names a folder so that a copy puts what it holds straight into the target.
func contentsOf(folder string) string { return strings.TrimRight(folder, "/") + "/." }

func cp(c *pdk.Call) {
	sources, target, ok := transfer(c)
	if !ok {
		return
	}
	var tree *pdk.Filter
	if c.Has("-r", "-a") {
		tree = &pdk.Filter{Follow: c.Has("-L")}
	}
	c.Add(pdk.Effect{Kind: pdk.Read, Paths: sources, Tree: tree})
	how := pdk.Copy
	if c.Has("-l", "-s") {
		how = pdk.Link
	}
	place(c, how, sources, target, tree)
	for _, source := range sources {
		// BSD reads a final slash as GNU reads -T.
		if tree != nil && (c.Has("-T") || strings.HasSuffix(source, "/")) {
			place(c, how, []string{contentsOf(source)}, target, tree)
		}
		if c.Has("--parents") {
			report.Write(c, "", target+"/"+source)
		}
	}
}

func mv(c *pdk.Call) {
	sources, target, ok := transfer(c)
	if !ok {
		return
	}
	place(c, pdk.Move, sources, target, nil)
	if c.Has("-T", "-h") {
		// The target itself is replaced, even if it is a folder or a link to one.
		report.Write(c, "", target)
		report.WriteUnnamed(c, "replace", "can replace a folder")
	}
}

func ln(c *pdk.Call) {
	if len(c.Operands) == 1 && !c.Has("-t") {
		place(c, pdk.Link, c.Operands, ".", nil)
		return
	}
	sources, target, ok := transfer(c)
	if !ok {
		return
	}
	if c.Has("-s") && !c.Has("-r") {
		sources = linkDestinations(sources, target)
	}
	place(c, pdk.Link, sources, target, nil)
	if c.Has("-n", "-T") {
		// This stands for replacing a link, and changes no permissions.
		c.Add(pdk.Effect{Kind: pdk.Write, How: pdk.Attributes, Paths: []string{target}, Replay: pdk.Safe})
	}
}

// linkDestinations returns where symbolic links can lead. A relative one starts
// in the link's folder, which is the target or else its parent.
func linkDestinations(sources []string, target string) []string {
	parent, _, ok := splitPath(target)
	if !ok {
		parent = pdk.Any
	}
	var destinations []string
	for _, source := range sources {
		destinations = append(destinations, pdk.Join(parent, source), pdk.Join(target, source))
	}
	return slices.Compact(destinations)
}

func install(c *pdk.Call) {
	c.Replay = pdk.Unsafe // it sets permissions
	checkMode(c, c.Value("-m"))
	if c.Has("-d") {
		report.Write(c, pdk.Attributes, c.Operands...)
	} else if sources, target, ok := transfer(c); ok {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: sources})
		place(c, pdk.Copy, sources, target, nil)
	}
}
