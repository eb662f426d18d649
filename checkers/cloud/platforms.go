package cloud

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/report"
	"cchost/checkers/internal/settings"
	"cchost/pdk"
)

func vercel(c *pdk.Call) {
	checkTwoPasses(c, "--scope", "--token", "--cwd")
	// `help VERB` runs the verb with -h at the end.
	if c.Verb == "help" && c.Separated {
		c.NotUnderstood("whether it shows help or runs the command")
	}
}

func wrangler(c *pdk.Call) {
	checkValues(c)
	// yargs takes the word after a switch for its value.
	if c.Has("--dry-run") && slices.ContainsFunc(c.Operands, func(word string) bool { return word == "false" || !pdk.Known(word) }) {
		c.NotUnderstood("whether it is a dry run")
	}
	wranglerSQL(c)
}

// pulumi takes its backend from the project's file, before the one that the user logged in to.
func pulumi(c *pdk.Call) {
	if c.Does(pdk.Query) || c.Does(pdk.Inspect) {
		settings.Above(c, settings.PicksServer, "Pulumi.yaml", "Pulumi.yml", "Pulumi.json")
	}
}

// vault replaces a value @path by that file. It also resolves ".." in a name,
// which takes a query to any path, that of a secret too.
func vault(c *pdk.Call) {
	for _, name := range slices.Concat(c.Operands, c.Values("-mount")) {
		if c.Does(pdk.Query) && (strings.Contains(name, "..") || !pdk.Known(name)) {
			c.NotUnderstood("which path " + name + " leads to")
		}
	}
	for _, operand := range c.Operands {
		_, value, _ := strings.Cut(operand, "=")
		for _, text := range []string{operand, value} {
			if path, ok := strings.CutPrefix(text, "@"); ok {
				addLoadedFile(c, path)
			}
		}
	}
}

func runRemotely(c *pdk.Call, commands ...string) {
	for _, script := range commands {
		report.Run(c, pdk.Command{Shell: "sh", Script: script, Remote: true})
	}
}

func flyctl(c *pdk.Call) { runRemotely(c, c.Values("--command")...) }

func firebase(c *pdk.Call) { checkTwoPasses(c, "--project") }

func argocd(c *pdk.Call) {
	if has.Prefix(c.Verb, "app ", "appset ", "repo ", "cluster ") {
		checkWholeObjects(c)
	}
}

func terragrunt(c *pdk.Call) {
	if c.Verb == "run" && (slices.Contains(c.Operands, "apply") || slices.Contains(c.Operands, "destroy")) {
		c.Add(pdk.Effect{Kind: pdk.Service, ID: c.ID("destroy"), Danger: pdk.High, Phrase: "changes real infrastructure, which may destroy some"})
	}
}
