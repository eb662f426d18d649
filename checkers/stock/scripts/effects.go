package scripts

import (
	"slices"
	"strings"

	"cchost/checkers/stock/is"
	"cchost/pdk"
)

// readInputs reports a filter's input files. With none, or "-", it reads standard input.
func readInputs(c *pdk.Call, files []string) {
	paths := files
	if slices.ContainsFunc(files, pdk.IsStdin) {
		paths = slices.DeleteFunc(slices.Clone(files), pdk.IsStdin)
	}
	if len(paths) > 0 {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: paths})
	}
	if len(files) == 0 || len(paths) < len(files) {
		c.Add(pdk.Effect{Kind: pdk.Read})
	}
}

// writeOutput reports a file that a script writes.
func writeOutput(c *pdk.Call, file string) {
	if file != "/dev/null" {
		c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("write"), Paths: []string{file}})
	}
}

func editInPlace(c *pdk.Call, files []string) {
	if len(files) > 0 {
		c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("in-place"), Paths: files, Phrase: "edits"})
	}
}

// runScriptFile reports a script that the checker cannot see.
func runScriptFile(c *pdk.Call, file string) {
	if pdk.IsStdin(file) {
		runInput(c)
		return
	}
	c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("script"), Paths: []string{file}, Phrase: "runs the script"})
	// A syntax error quotes its line.
	c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{file}})
}

func runInput(c *pdk.Call) {
	c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("input"), Phrase: "runs commands that can come from its input"})
}

// runShell reports shell text that a script starts. The text counts for its
// dangers, but stays opaque: the script decides what it is fed.
func runShell(c *pdk.Call, text string) {
	c.Add(pdk.Effect{Kind: pdk.Run, ID: c.ID("shell"), Command: &pdk.Command{Shell: "sh", Script: text}})
	c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("shell"), Data: []string{text}, Phrase: "runs a shell command from its script"})
}

// readVariable reports that a script reads a variable, or with "" any of them.
func readVariable(c *pdk.Call, name string) {
	if name == "" || !pdk.Known(name) || pdk.SecretName(name) {
		c.Add(pdk.Effect{
			Kind: pdk.Secret, ID: c.ID("env"), Danger: pdk.High,
			Phrase: "can print the credentials in its environment", Hint: "Name the one harmless variable that is needed.",
		})
	} else {
		c.ShowVariable(name)
	}
}

// checkLocale doubts encodings such as Big5, in which a character can swallow
// the backslash that follows it.
func checkLocale(c *pdk.Call) {
	for _, v := range c.Request.Env {
		if !is.OneOf(v.Name, "LANG LC_ALL LC_CTYPE") || v.Value == "" || is.OneOf(v.Value, "C POSIX") {
			continue
		}
		if value := strings.ToLower(v.Value); !strings.HasSuffix(value, ".utf-8") && !strings.HasSuffix(value, ".utf8") {
			c.NotUnderstood("its script in the locale " + v.Value)
		}
	}
}
