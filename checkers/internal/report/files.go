// Package report adds to a call the effects that programs of several families have.
package report

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cchost/pdk"
)

// Read reports that the contents of paths are used. "-" is standard input.
func Read(c *pdk.Call, paths []string, tree *pdk.Filter) {
	if slices.Contains(paths, "-") {
		c.Add(pdk.Effect{Kind: pdk.Read})
	}
	if files := WithoutDash(paths); len(files) > 0 {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: files, Tree: tree})
	}
}

func Write(c *pdk.Call, how pdk.WriteMode, paths ...string) {
	c.Add(pdk.Effect{Kind: pdk.Write, How: how, Danger: pdk.Low, Paths: paths})
}

// WriteUnnamed reports writes to files that the arguments do not name.
func WriteUnnamed(c *pdk.Call, id, phrase string) {
	c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID(id), Danger: pdk.Low, Phrase: phrase})
}

func WithoutDash(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return name == "-" })
}

// Excluding returns the filter that exclusion patterns amount to. Those with a
// slash depend on where a file is, so they are not relied on.
func Excluding(patterns []string) *pdk.Filter {
	names := slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return strings.Contains(pattern, "/") })
	return &pdk.Filter{Exclude: names, Prune: names}
}

// ArgumentFiles is for programs that take more arguments from @file, and quote them in errors.
func ArgumentFiles(c *pdk.Call) {
	for _, arg := range c.Request.Args {
		if file, ok := strings.CutPrefix(arg, "@"); ok {
			Read(c, []string{file}, nil)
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

func Line(c *pdk.Call, text string) { c.Prints = &pdk.Output{Kind: pdk.Line, Text: text} }

// CopyAcross reports the sides of a copy to or from a container that are on this machine.
func CopyAcross(c *pdk.Call, isLocal func(operand string) bool) {
	if len(c.Operands) != 2 {
		return
	}
	if source := c.Operands[0]; isLocal(source) {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{source}, Tree: &pdk.Filter{}})
	}
	if target := c.Operands[1]; isLocal(target) {
		c.Add(pdk.Effect{Kind: pdk.Write, Paths: []string{target}})
	}
}
