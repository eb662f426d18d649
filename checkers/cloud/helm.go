package cloud

import (
	"strings"

	"cchost/pdk"
)

func helm(c *pdk.Call) {
	for _, address := range c.Values("--kube-apiserver") {
		addEndpoint(c, address, pdk.Medium)
	}
	addEndpointVariables(c, "HELM_KUBEAPISERVER", pdk.Medium)
	addValueFiles(c)
	switch c.Verb {
	case "status":
		// Any form but the plain table holds the values and the manifests.
		if c.Has("--debug") || c.Has("--output") && c.Value("--output") != "table" {
			addSecret(c, "prints a release's manifests, its Secrets included")
		}
	case "lint":
		for _, chart := range c.OperandsOr(".") {
			addChart(c, chart)
		}
	case "template", "install", "upgrade", "show chart":
		if len(c.Operands) > 0 {
			addChart(c, c.Operands[len(c.Operands)-1])
		}
	}
}

// addChart records a chart, which is a folder if one of that name exists. Its
// templates can print any file in it, and helm follows links.
func addChart(c *pdk.Call, chart string) {
	if addIfRemote(c, chart) {
		return
	}
	reached := &pdk.Filter{Follow: true}
	if c.Verb == "show chart" { // it renders nothing
		reached.Include = []string{"*.yaml", "*.yml", "*.json", "README*"}
	}
	c.Add(pdk.Effect{Kind: pdk.Read, ID: c.ID("chart"), Paths: []string{chart}, Tree: reached})
}

// addValueFiles reads -f a,b and --set-file key=a,other=b.
func addValueFiles(c *pdk.Call) {
	for _, f := range c.Flags {
		if !f.Is("--values", "--set-file") {
			continue
		}
		if strings.ContainsAny(f.Value(), `"\{`) || !pdk.Within(f.Value(), pdk.PlainWord) {
			c.NotUnderstood("which files " + f.Value() + " names")
		}
		for path := range strings.SplitSeq(f.Value(), ",") {
			if f.Is("--set-file") {
				_, path, _ = strings.Cut(path, "=")
			}
			if strings.TrimSpace(path) == "-" {
				c.Add(pdk.Effect{Kind: pdk.Read, ID: c.ID("values")})
			} else if path != "" && !addIfRemote(c, path) {
				c.Add(pdk.Effect{Kind: pdk.Read, ID: c.ID("values"), Paths: []string{path}})
			}
		}
	}
}

// addIfRemote reports whether name is a URL. A plugin serves any scheme but helm's own.
func addIfRemote(c *pdk.Call, name string) bool {
	if isWebAddress(name) || strings.HasPrefix(name, "oci://") {
		c.Add(pdk.Effect{Kind: pdk.Fetch, Data: []string{name}})
		return true
	}
	if strings.Contains(name, ":") {
		c.NotUnderstood("where " + name + " comes from")
	}
	return false
}
