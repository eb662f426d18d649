package cloud

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/pdk"
)

func az(c *pdk.Call) {
	// Before its command is complete, az may take an option's value for a word of it.
	if words := strings.Fields(c.Verb); !slices.Equal(c.Request.Args[:len(words)], words) {
		c.NotUnderstood("an option before the end of the command's name")
	}
	checkValues(c)
	if selectsPlainFields(c.Value("--query")) {
		onlyQueries(c, pdk.Inspect)
	}
	for _, arg := range c.Request.Args {
		azArgument(c, arg)
	}
	checkHostLabels(c, "--vault-name", "--account-name", "--account")
	switch {
	case c.Verb == "rest":
		azRest(c)
		return
	case c.Verb == "storage blob upload" && c.Has("--file"):
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: c.Values("--file")})
		c.Add(pdk.Effect{Kind: pdk.Send, ID: c.ID("file"), Danger: pdk.Medium, Paths: c.Values("--file"), Phrase: "uploads"})
	case strings.HasPrefix(c.Verb, "acr "):
		checkHostLabels(c, "--name", "-n", "--registry", "-r")
	case c.Verb == "deployment group create" && strings.EqualFold(c.Value("--mode"), "complete"):
		c.Add(pdk.Effect{Kind: pdk.Service, ID: c.ID("complete"), Danger: pdk.High, Phrase: "deletes every resource that the template lacks"})
	}
	for _, value := range values(c, "--query") {
		if strings.Contains(value, "//") {
			c.NotUnderstood("which server " + value + " leads to")
		}
	}
}

// azArgument looks for @path, which az replaces by the file, also after a "=".
func azArgument(c *pdk.Call, arg string) {
	_, value, _ := strings.Cut(arg, "=")
	for _, text := range []string{arg, value} {
		if path, ok := strings.CutPrefix(text, "@"); ok && path != "" && path != "-" {
			addLoadedFile(c, path)
		}
	}
	// Loading comes before parsing, so a file can hold an option or a server's name.
	if strings.HasPrefix(arg, "@") || strings.HasPrefix(value, "@") || !pdk.Within(arg, pdk.PlainWord) {
		c.NotUnderstood("what " + arg + " stands for")
	}
}

func azRest(c *pdk.Call) {
	address, method := c.Value("--url"), strings.ToLower(c.Value("--method"))
	isAzure := has.Prefix(address, "/subscriptions", "/providers", "https://management.azure.com/", "https://graph.microsoft.com/")
	path, _, _ := strings.Cut(strings.ToLower(address), "?")
	switch {
	case !isAzure && c.Has("--resource"):
		addEndpoint(c, address, pdk.High)
	case !isAzure:
		addEndpoint(c, address, pdk.Medium)
	case (method == "" || method == "get") && c.Only("--url", "--method", "--query", "--output"):
		onlyQueries(c, pdk.Service)
		addInspect(c, "prints an answer that may hold credentials")
	}
	if method == "delete" {
		c.Add(pdk.Effect{Kind: pdk.Service, ID: c.ID("delete"), Danger: pdk.High, Phrase: "destroys resources or their data"})
	}
	if has.Suffix(path, "keys", "secrets", "credential", "credentials", "connectionstrings", "password") || strings.Contains(path, ".vault.azure.net/secrets/") {
		addSecret(c, "by its address prints a credential")
	}
}
