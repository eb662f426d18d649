// Package settings is for a read that a project's own files can turn into more: they name
// code to run, or the server that gets the user's token. A checker cannot look into
// a file, so the read is a task of the project wherever one exists.
package settings

import "cchost/pdk"

// What a file of settings may do. Each completes a phrase that ends with the file's name.
const (
	RunsCode    = "may run code named in "
	PicksServer = "may send the user's token to a server named in "
)

// BunEnvFiles are what Bun, and any program that is built on it, loads from the working folder.
const BunEnvFiles = ".env .env.local .env.development .env.development.local .env.production .env.production.local .env.test .env.test.local"

// Here is for files that the program looks for in the working folder only.
func Here(c *pdk.Call, risk string, names ...string) { add(c, pdk.Exists, risk, names) }

// Above is for files that the program looks for in each parent folder too.
func Above(c *pdk.Call, risk string, names ...string) { add(c, pdk.Inherited, risk, names) }

// Key is for a JSON file, here or above, that matters only if it has the key.
func Key(c *pdk.Call, risk, name, key string) {
	when := &pdk.Condition{Test: pdk.Mentioned, Arg: name + " " + key}
	c.Add(pdk.Effect{Kind: pdk.Task, ID: c.ID("settings"), Danger: pdk.Low, Phrase: risk + name + ", under " + key, When: when})
}

func add(c *pdk.Call, test pdk.Test, risk string, names []string) {
	c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{"."}, Quiet: true, Phrase: "takes its settings from"})
	id := c.ID("settings")
	for _, name := range names {
		c.Add(pdk.Effect{Kind: pdk.Task, ID: id, Danger: pdk.Low, Phrase: risk + name, When: &pdk.Condition{Test: test, Arg: name}})
	}
}
