package cloud

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/pdk"
)

func isBucketURL(path string) bool { return has.Prefix(path, "s3://", "gs://") }

// transfer adds the local side of a cp, mv or sync between buckets and files.
func transfer(c *pdk.Call) {
	if len(c.Operands) < 2 {
		return
	}
	last := len(c.Operands) - 1
	sources, target := c.Operands[:last], c.Operands[last]
	moves := strings.HasSuffix(c.Verb, "mv")
	recursive := c.Has("--recursive") || strings.HasSuffix(c.Verb, "sync")

	local := slices.DeleteFunc(slices.Clone(sources), isBucketURL)
	for _, source := range local {
		addLocalSource(c, strings.TrimPrefix(source, "file://"), target, recursive)
	}
	if moves && len(local) > 0 {
		c.Add(pdk.Effect{Kind: pdk.Delete, Paths: local, Tree: treeIf(recursive)})
	}
	switch {
	case isBucketURL(target):
	case target != "-":
		c.Add(pdk.Effect{Kind: pdk.Write, Paths: localTargets(sources, strings.TrimPrefix(target, "file://")), Tree: treeIf(recursive)})
	case !moves && !recursive && len(local) == 0:
		onlyQueries(c, pdk.Service)
		addInspect(c, "prints objects")
	}
}

func addLocalSource(c *pdk.Call, source, target string, recursive bool) {
	var paths []string
	if source != "-" {
		paths = []string{source}
	}
	read := pdk.Effect{Kind: pdk.Read, ID: c.ID("upload"), Paths: paths}
	if recursive {
		// Filters may leave a secret out, so a tree is not proven to be sent.
		read.Tree = &pdk.Filter{Follow: true}
	} else if isBucketURL(target) {
		c.Add(pdk.Effect{Kind: pdk.Send, ID: c.ID("upload"), Danger: pdk.Medium, Paths: paths, Phrase: "uploads"})
	}
	c.Add(read)
}

// localTargets adds the files that a target receives if it is plainly a folder.
func localTargets(sources []string, target string) []string {
	paths := []string{target}
	if target == "." || strings.HasSuffix(target, "/") {
		for _, source := range sources {
			paths = append(paths, pdk.Join(strings.TrimSuffix(target, "/"), source[strings.LastIndexByte(source, '/')+1:]))
		}
	}
	return paths
}

func treeIf(recursive bool) *pdk.Filter {
	if recursive {
		return &pdk.Filter{}
	}
	return nil
}

// checkBucketURLs is for a verb that should get nothing else.
func checkBucketURLs(c *pdk.Call) {
	for _, operand := range c.Operands {
		if !isBucketURL(operand) {
			c.NotUnderstood("whether " + operand + " is in a bucket")
		}
	}
}
