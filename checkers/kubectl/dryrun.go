package main

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// dryVerbs, and the verbs beneath them, change nothing under --dry-run.
var dryVerbs = []string{
	"annotate", "apply", "autoscale", "cordon", "create", "delete", "drain", "expose", "label", "patch",
	"replace", "run", "scale", "set", "taint", "uncordon",
}

// checkDryRun turns the verb's changes into a query.
func checkDryRun(c *pdk.Call) {
	if !isDryRun(c) || !slices.Contains(dryVerbs, group(c)) || c.Verb == "apply edit-last-applied" {
		return
	}
	// --raw ignores --dry-run, --edit runs an editor, and old versions delete under --force.
	if !c.Understood() || c.Has("--raw", "--edit", "--force", "--attach", "--stdin", "--rm") {
		return
	}
	// Both can make an error message quote a secret's value.
	mayBeOnSecret := namesSecrets(c) || c.Has("--filename", "--kustomize")
	if is.OneOf(c.Verb, "patch annotate") && mayBeOnSecret {
		return
	}
	c.Drop(pdk.Run)
	c.Effects = slices.DeleteFunc(c.Effects, func(e pdk.Effect) bool {
		return e.Kind == pdk.Service && slices.Contains([]string{"", ".prune", ".privileged"}, strings.TrimPrefix(e.ID, c.ID()))
	})
	c.Add(pdk.Effect{Kind: pdk.Query, ID: c.ID("dry-run")})
}

// isDryRun goes by the last --dry-run. A bare one means client.
func isDryRun(c *pdk.Call) bool {
	dry := false
	for _, flag := range c.Flags {
		if flag.Is("--dry-run") {
			dry = len(flag.Values) == 0 || slices.Contains([]string{"client", "server", "true"}, flag.Value())
		}
	}
	return dry
}
