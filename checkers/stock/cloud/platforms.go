package cloud

import (
	"slices"
	"strings"

	"cchost/checkers/stock/settings"
	"cchost/pdk"
)

func init() {
	pdk.Handle("flyctl", func(c *pdk.Call) { runRemotely(c, c.Values("--command")...) })
	pdk.Handle("vault", vault)
	pdk.Handle("pulumi", pulumi)
	pdk.Handle("terragrunt", func(c *pdk.Call) {
		if c.Verb == "run" && (slices.Contains(c.Operands, "apply") || slices.Contains(c.Operands, "destroy")) {
			c.Add(pdk.Effect{Kind: pdk.Service, ID: c.ID("destroy"), Danger: pdk.High, Phrase: "changes real infrastructure, which may destroy some"})
		}
	})
}

// pulumi takes its backend from the project's file, before the one that the user logged in to.
func pulumi(c *pdk.Call) {
	if c.Does(pdk.Query) || c.Does(pdk.Inspect) {
		settings.Above(c, settings.PicksServer, "Pulumi.yaml", "Pulumi.yml", "Pulumi.json")
	}
}

// vault replaces a value @path by that file.
func vault(c *pdk.Call) {
	for _, operand := range c.Operands {
		_, value, _ := strings.Cut(operand, "=")
		for _, text := range []string{operand, value} {
			if path, ok := strings.CutPrefix(text, "@"); ok {
				addLoadedFile(c, path)
			}
		}
	}
}

func runRemotely(c *pdk.Call, scripts ...string) {
	for _, script := range scripts {
		c.Add(pdk.Effect{Kind: pdk.Run, Command: &pdk.Command{Shell: "sh", Script: script, Remote: true}})
	}
}
