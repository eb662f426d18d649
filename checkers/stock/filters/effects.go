package filters

import (
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func editInPlace(c *pdk.Call, files []string) {
	if len(files) > 0 {
		c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("in-place"), Paths: files, Phrase: "edits"})
	}
}

// runScriptFile reports a script that the checker cannot see.
func runScriptFile(c *pdk.Call, file string) {
	if pdk.IsStdin(file) {
		report.CommandsFromInput(c)
		return
	}
	c.Add(pdk.Effect{Kind: pdk.Exec, ID: c.ID("script"), Paths: []string{file}, Phrase: "runs the script"})
	// A syntax error quotes its line.
	c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{file}})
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
		if value := strings.ToLower(v.Value); !has.Suffix(value, ".utf-8", ".utf8") {
			c.NotUnderstood("its script in the locale " + v.Value)
		}
	}
}
