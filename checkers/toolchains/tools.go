package toolchains

import (
	"strings"

	"cchost/pdk"
)

func javaScriptTool(c *pdk.Call) {
	checkValues(c)
	toolOnFiles(c)
}

func pythonTool(c *pdk.Call) {
	addImportPaths(c)
	checkArgumentFiles(c)
	toolOnFiles(c)
}

func ktlint(c *pdk.Call) {
	checkArgumentFiles(c)
	toolOnFiles(c)
}

// toolOnFiles is for a linter or a test runner. It loads code, or settings that
// name code, from beside the files that it is given.
func toolOnFiles(c *pdk.Call) {
	runsCodeIn(c, outsidePaths(c.Operands)...)
	for _, operand := range c.Operands {
		if strings.HasPrefix(operand, "@") {
			c.NotUnderstood("the arguments in the file " + operand[1:])
		} else if mayExpandOutside(operand) {
			c.NotUnderstood("which files " + operand + " matches")
		}
	}
}

// checkArgumentFiles is for a tool that replaces @file by the file's lines even
// where a value is due, and quotes them in its errors.
func checkArgumentFiles(c *pdk.Call) {
	for _, arg := range c.Request.Args {
		if file, ok := strings.CutPrefix(arg, "@"); ok {
			c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{file}})
			c.NotUnderstood("the arguments in the file " + file)
		}
	}
}

func prettier(c *pdk.Call) {
	checkValues(c)
	toolOnFiles(c)
	if !c.Has("--check", "--list-different", "--write") {
		showsDocuments(c, c.Operands, true)
	}
}

// biome shows how each file differs from its formatted self. By default it does not look at .gitignore.
func biome(c *pdk.Call) {
	checkValues(c)
	toolOnFiles(c)
	if c.Does(pdk.Task) && c.Verb != "lint" && !c.Has("--write", "--apply", "--apply-unsafe") {
		showsDocuments(c, c.OperandsOr("."), false)
	}
}

// showsDocuments is for a formatter that prints the JSON or YAML files in folders, or
// those that match a pattern. Unlike source code, such a file may be a secret.
func showsDocuments(c *pdk.Call, operands []string, skipIgnored bool) {
	for _, operand := range operands {
		reached := &pdk.Filter{Include: []string{"*.json", "*.jsonc", "*.tfstate", "*.yaml", "*.yml"}, Prune: []string{"node_modules"}, SkipIgnored: skipIgnored}
		if wild := strings.IndexAny(operand, "*?[{("); wild >= 0 {
			if name := operand[strings.LastIndexByte(operand, '/')+1:]; !strings.ContainsAny(operand, "{(") && !strings.HasSuffix(name, "*") {
				reached.Include = []string{name}
			}
			operand = operand[:strings.LastIndexByte(operand[:wild], '/')+1] + "."
		}
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{operand}, Tree: reached})
	}
}

// walksOnly is for a formatter that, beneath a folder, only opens its own kind of file.
func walksOnly(patterns ...string) pdk.Handler {
	return func(c *pdk.Call) {
		for _, e := range c.Effects {
			if e.Tree != nil {
				e.Tree.Include = patterns
			}
		}
	}
}

// mayExpandOutside reports whether an alternative of a pattern that the tool
// expands by itself, such as {src,/etc}/*.js, leaves the folder.
func mayExpandOutside(pattern string) bool {
	start := strings.IndexAny(pattern, "{(")
	if start < 0 {
		return false
	}
	alternatives := strings.FieldsFunc(pattern[start:], func(r rune) bool { return strings.ContainsRune("{(,|", r) })
	for _, alternative := range alternatives {
		if start == 0 && strings.HasPrefix(alternative, "/") || strings.Contains(alternative, "..") {
			return true
		}
	}
	return false
}
