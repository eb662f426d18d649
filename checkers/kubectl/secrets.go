package main

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// objectVerbs, and the verbs beneath them, take resources of any type and may
// print them, even where the type makes no sense: `scale --dry-run` does.
var objectVerbs = []string{
	"annotate", "apply", "autoscale", "delete", "describe", "diff", "edit", "expose", "get", "label", "patch",
	"replace", "rollout", "scale", "set", "taint", "wait",
}

// checkSecrets finds the ways of printing a Secret.
func checkSecrets(c *pdk.Call) {
	// The other verbs refuse a secret only after they have fetched and logged it.
	if !slices.Contains(objectVerbs, group(c)) && !logsBodies(c) {
		return
	}
	shown, named := showsContents(c), namesSecrets(c)
	switch {
	case named && shown:
		c.Add(revealsSecrets(c))
	case named && c.Verb == "describe":
		c.Add(pdk.Effect{Kind: pdk.Inspect, ID: c.ID("secret"), Phrase: "can print the token of a service account", Hint: "`kubectl get secrets` lists the names."})
	case c.Has("--filename", "--kustomize") && (shown || c.Verb == "describe"):
		c.Add(pdk.Effect{Kind: pdk.Inspect, ID: c.ID("manifests"), Phrase: "prints the live objects that manifests name, which may be secrets"})
	case logsBodies(c):
		c.Add(pdk.Effect{Kind: pdk.Inspect, ID: c.ID("verbose"), Phrase: "logs every response, which may hold credentials"})
	}
}

func namesSecrets(c *pdk.Call) bool {
	return slices.ContainsFunc(resourceTypes(c.Operands), mayBeSecrets)
}

func revealsSecrets(c *pdk.Call) pdk.Effect {
	return pdk.Effect{
		Kind: pdk.Secret, ID: c.ID("secret"), Danger: pdk.High,
		Phrase: "can print the values of secrets", Hint: "`kubectl get secrets` without -o lists the names.",
	}
}

// resourceTypes returns the types, in lower case and without version or group,
// in operands of the form TYPE[,TYPE...] [NAME...] or TYPE/NAME...
func resourceTypes(operands []string) []string {
	var types []string
	listGoesOn := true
	for _, operand := range operands {
		list, _, hasName := strings.Cut(operand, "/")
		mayHaveName := hasName || strings.Contains(operands[0], "/") && !pdk.Known(operand)
		if listGoesOn || mayHaveName {
			for full := range strings.SplitSeq(list, ",") {
				if pdk.Within(full, pdk.PlainWord) { // a wider hole could hold a comma
					full, _, _ = strings.Cut(full, ".")
				}
				types = append(types, strings.ToLower(strings.TrimSpace(full)))
			}
		}
		listGoesOn = listGoesOn && strings.HasSuffix(operand, ",")
	}
	return types
}

func mayBeSecrets(resourceType string) bool {
	return resourceType == "secret" || resourceType == "secrets" || !pdk.Within(resourceType, pdk.Digits)
}

// relayed are the subresources that pass a request on to a pod or a node,
// where even a GET can run a command.
var relayed = []string{"proxy", "exec", "attach", "portforward", "logs", "debug", ".."}

// checkRawPath judges `get --raw`.
func checkRawPath(c *pdk.Call) {
	path, _, _ := strings.Cut(strings.ToLower(c.Value("--raw")), "?")
	path, _, _ = strings.Cut(path, "#")
	segments := strings.Split(path, "/")
	if slices.Contains(segments, "secrets") || strings.Contains(path, "%") || !pdk.Within(path, pdk.Digits) {
		c.Add(revealsSecrets(c))
	}
	if slices.ContainsFunc(segments, func(segment string) bool { return slices.Contains(relayed, segment) }) {
		c.NotUnderstood("what a request for " + path + " does")
	}
}
