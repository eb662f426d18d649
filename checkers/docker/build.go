package main

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// checkBuild reports the files and privileges that a build is given. What lies
// beneath a context is left out, since .dockerignore decides on that.
func checkBuild(c *pdk.Call) {
	for _, context := range c.Operands {
		readSource(c, context)
	}
	for _, named := range c.Values("--build-context") {
		_, context, _ := strings.Cut(named, "=")
		readSource(c, context)
	}
	for _, secret := range c.Values("--secret") {
		options := settings(secret)
		readSource(c, options["src"])
		readSource(c, options["source"])
	}
	for _, output := range c.Values("--output") {
		if strings.Contains(output, "=") {
			output = settings(output)["dest"]
		}
		if output != "" && output != "-" {
			c.Add(pdk.Effect{Kind: pdk.Write, Paths: []string{output}})
		}
	}
	checkPush(c, c.Values("--output", "--cache-to"))
	for _, entitlement := range c.Values("--allow") {
		if strings.Contains(entitlement, "security.insecure") {
			addEscape(c, "privileged", "gives a build full control of the machine")
		}
	}
}

// checkPush finds the exporters that mean --push. A cache without a type is a registry's.
func checkPush(c *pdk.Call, exporters []string) {
	pushes := slices.ContainsFunc(exporters, func(exporter string) bool {
		options := settings(exporter)
		return options["type"] == "registry" || options["push"] != "" && options["push"] != "false"
	})
	if pushes || slices.ContainsFunc(c.Values("--cache-to"), func(cache string) bool { return !strings.Contains(cache, "=") }) {
		c.Add(pdk.Effect{Kind: pdk.Service, ID: c.ID("push"), Danger: pdk.Medium, Phrase: "pushes an image"})
	}
}

// checkBake looks at overrides such as --set '*.output=type=registry'.
func checkBake(c *pdk.Call) {
	var exporters []string
	for _, override := range c.Values("--set") {
		key, value, _ := strings.Cut(override, "=")
		if strings.HasSuffix(key, ".push") {
			value = "push=" + value
		}
		exporters = append(exporters, value)
	}
	checkPush(c, exporters)
}

// readSource reports a context or a Compose file, which may be remote.
func readSource(c *pdk.Call, source string) {
	switch {
	case source == "":
	case source == "-":
		c.Add(pdk.Effect{Kind: pdk.Read})
	case strings.Contains(source, ":") || strings.HasPrefix(source, "github.com/"):
		// Whatever is no valid address is opened as a file.
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{source}})
		c.Add(pdk.Effect{Kind: pdk.Fetch, Data: []string{source}})
	default:
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{source}})
	}
}
