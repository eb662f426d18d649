// The kubectl checker speaks for kubectl. specs/kubectl.toml lists the verbs;
// the code judges what depends on a value: a resource, a format, a dry run.
package main

import (
	"slices"
	"strings"

	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func init() {
	pdk.Register(pdk.Handlers{
		"kubectl": check,
	})
}

func main() {}

func check(c *pdk.Call) {
	checkManifests(c)
	checkOutput(c)
	checkSecrets(c)
	addEquivalents(c)
	switch c.Verb {
	case "get":
		checkRawPath(c)
		c.Prints = printed(c)
	case "exec":
		checkExec(c)
	case "run":
		runInPod(c, c.Operands[len(c.Operands)-c.AfterDashes:])
	case "cp":
		checkCopy(c)
	case "debug":
		checkDebug(c)
	case "config view":
		checkConfigView(c)
	}
	checkDryRun(c)
	checkConnection(c)
}

// group returns the first word of the verb.
func group(c *pdk.Call) string {
	first, _, _ := strings.Cut(c.Verb, " ")
	return first
}

// checkExec hands the host the command. Old versions take it without "--".
func checkExec(c *pdk.Call) {
	start := min(1, len(c.Operands))
	if c.Separated {
		start = len(c.Operands) - c.AfterDashes
	}
	runInPod(c, c.Operands[start:])
}

func runInPod(c *pdk.Call, args []string) {
	if len(args) > 0 {
		report.Run(c, pdk.Command{Args: args, Remote: true})
	}
}

// checkCopy tells a path from POD:PATH.
func checkCopy(c *pdk.Call) {
	report.CopyAcross(c, func(arg string) bool { return !strings.Contains(arg, ":") })
}

func checkDebug(c *pdk.Call) {
	dashes := len(c.Operands) - c.AfterDashes
	runInPod(c, c.Operands[dashes:])
	onNode := slices.ContainsFunc(resourceTypes(c.Operands[:dashes]), func(t string) bool {
		return t == "node" || t == "nodes" || t == "no"
	})
	if onNode || c.Value("--profile") == "sysadmin" {
		c.Add(pdk.Effect{Kind: pdk.Service, ID: c.ID("privileged"), Danger: pdk.High, Phrase: "starts a container that controls its node"})
	}
}

// harmlessViews pick one name out of the kubeconfig.
var harmlessViews = []string{
	"{..namespace}", "{.current-context}", "{.contexts[0].context.namespace}", "{.contexts[*].name}",
	"{.clusters[0].cluster.server}", "{.clusters[0].name}", "{.clusters[*].name}",
}

func checkConfigView(c *pdk.Call) {
	if slices.Contains(harmlessViews, jsonPath(c)) {
		c.Drop(pdk.Inspect)
	}
}
