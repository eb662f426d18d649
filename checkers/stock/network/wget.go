package network

import (
	"cmp"

	"cchost/pdk"
)

func wget(c *pdk.Call) {
	method := "GET"
	if c.Has("--post-data", "--post-file", "--body-data", "--body-file") {
		method = "POST"
	}
	request(c, transfer{
		method: cmp.Or(c.Value("--method"), method), urls: c.Operands, hasBody: method == "POST",
		rerouted: c.Value("--max-redirect") != "0" || c.Has("-i"), headers: c.Values("--header"),
		said: c.Values("--header", "--post-data", "--body-data", "-U", "--referer", "--user", "--password", "--http-user", "--http-password"),
	})
	// Each line of -i's file is looked up as a host.
	for _, file := range c.Values("--post-file", "--body-file", "--load-cookies", "-i") {
		upload(c, file, nil)
	}
	for _, file := range c.Values("-O", "-o", "-a", "--save-cookies", "--rejected-log", "--hsts-file") {
		save(c, file)
	}
	dir := c.Value("-P")
	switch {
	case c.Has("-O", "--spider"):
	case c.Has("-r", "-m", "-p", "-x", "-i", "--content-disposition", "--trust-server-names", "-E"):
		c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("output"), Paths: []string{pdk.Join(dir, pdk.Name)}})
		c.NotUnderstood("which files the server has it write")
	default:
		for _, url := range c.Operands {
			save(c, pdk.Join(cmp.Or(dir, "."), cmp.Or(remoteName(url), "index.html")))
		}
	}
}
