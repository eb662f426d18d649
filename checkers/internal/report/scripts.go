package report

import (
	"slices"

	"cchost/pdk"
)

// Inputs reports a filter's input files. With none, or "-", it reads standard input.
func Inputs(c *pdk.Call, files []string) {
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

// ScriptOutput reports a file that a script writes.
func ScriptOutput(c *pdk.Call, file string) {
	if file != "/dev/null" {
		c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("write"), Paths: []string{file}})
	}
}

func CommandsFromInput(c *pdk.Call) {
	c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("input"), Phrase: "runs commands that can come from its input"})
}

// ScriptShell reports shell text that a script starts. The text counts for its
// dangers, but stays opaque: the script decides what it is fed.
func ScriptShell(c *pdk.Call, text string) {
	c.Add(pdk.Effect{Kind: pdk.Run, ID: c.ID("shell"), Command: &pdk.Command{Shell: "sh", Script: text}})
	c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("shell"), Data: []string{text}, Phrase: "runs a shell command from its script"})
}
