package main

import (
	"slices"
	"strings"

	"cchost/pdk"
)

var (
	// tableFormats show the names and states of objects, not their contents.
	tableFormats = []string{"", "wide", "name"}
	dataFormats  = []string{
		"json", "yaml", "kyaml", "jsonpath", "jsonpath-as-json", "go-template", "template", "custom-columns",
		"plaintext", "plaintext-openapiv2",
	}
	// fileFormats take a template from a file, and print whatever else it holds.
	fileFormats = []string{"go-template-file", "templatefile", "jsonpath-file", "custom-columns-file"}
)

// checkOutput reports the template files that -o reads.
func checkOutput(c *pdk.Call) {
	if c.Verb == "kustomize" { // its -o is a file
		return
	}
	switch format, argument, _ := strings.Cut(c.Value("--output"), "="); {
	case slices.Contains(fileFormats, format):
		for _, file := range []string{argument, c.Value("--template")} {
			if file != "" {
				read(c, file, nil)
			}
		}
	case !slices.Contains(tableFormats, format) && !slices.Contains(dataFormats, format):
		c.NotUnderstood("the output format " + format)
	}
}

// jsonPath returns the template of -o jsonpath=, without a final line end. It
// is empty where other flags replace the template, or make it dump the object
// into an error message.
func jsonPath(c *pdk.Call) string {
	template, ok := strings.CutPrefix(c.Value("--output"), "jsonpath=")
	if !ok || c.Has("--template", "--allow-missing-template-keys") {
		return ""
	}
	return strings.TrimSuffix(template, `{"\n"}`)
}

// showsContents reports whether more of an object can be printed than its row in a table.
func showsContents(c *pdk.Call) bool {
	switch {
	case c.Verb == "edit" || c.Verb == "apply view-last-applied" || c.Verb == "apply edit-last-applied", logsBodies(c):
		return true
	case !slices.Contains([]string{"", "metadata.name", "metadata.creationTimestamp"}, strings.Trim(c.Value("--sort-by"), "{.}")):
		return true // an error quotes the value
	case c.Verb == "annotate" && (c.Has("--list") || slices.ContainsFunc(c.Operands, setsLastApplied)):
		return true
	case c.Verb == "wait" && slices.ContainsFunc(c.Values("--for"), mayTestContents):
		return true
	case jsonPath(c) == "{.items[*].metadata.name}":
		return false
	}
	return c.Has("--template") || !slices.Contains(tableFormats, c.Value("--output"))
}

// logsBodies reports whether -v may be 8 or more.
func logsBodies(c *pdk.Call) bool {
	level := c.Value("--v")
	return len(level) > 1 || level > "7"
}

// setsLastApplied reports whether an operand sets the annotation in which `apply`
// keeps a copy of the object. The refusal to overwrite it quotes that copy.
func setsLastApplied(operand string) bool {
	return strings.Contains(operand, "last-applied-configuration=")
}

func mayTestContents(condition string) bool {
	return condition != "create" && condition != "delete" && !strings.HasPrefix(condition, "condition=")
}

// plainlyNamed holds the types whose names must be DNS names, with the prefix
// that -o name gives them. The name of a role may hold anything.
var plainlyNamed = map[string]string{
	"pod": "pod/", "pods": "pod/", "po": "pod/",
	"node": "node/", "nodes": "node/", "no": "node/",
	"service": "service/", "services": "service/", "svc": "service/",
	"namespace": "namespace/", "namespaces": "namespace/", "ns": "namespace/",
	"configmap": "configmap/", "configmaps": "configmap/", "cm": "configmap/",
	"deployment": "deployment.apps/", "deployments": "deployment.apps/", "deploy": "deployment.apps/",
	"statefulset": "statefulset.apps/", "statefulsets": "statefulset.apps/", "sts": "statefulset.apps/",
	"job": "job.batch/", "jobs": "job.batch/",
}

// printed returns what `get` prints, where that is only names.
func printed(c *pdk.Call) *pdk.Output {
	selects := c.Only("--output", "--namespace", "--context", "--selector", "--field-selector", "--sort-by", "-A", "--all-namespaces", "--no-headers")
	if !selects || len(c.Operands) == 0 || plainlyNamed[c.Operands[0]] == "" {
		return nil
	}
	switch {
	case c.Value("--output") == "name":
		return &pdk.Output{Kind: pdk.Line, Text: plainlyNamed[c.Operands[0]] + pdk.Token, Many: true}
	case jsonPath(c) == "{.items[0].metadata.name}":
		return &pdk.Output{Kind: pdk.Line, Text: pdk.Token}
	}
	return nil
}
