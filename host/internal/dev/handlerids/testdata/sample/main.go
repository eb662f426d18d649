package main

import "cchost/pdk"

func init() { pdk.Register(pdk.Handlers{"tool": tool}) }

func main() {}

var verbs = map[string]pdk.Handler{"push": push}

func tool(c *pdk.Call) {
	add(c, "host")
	c.Add(pdk.Effect{ID: c.Request.Program + ".always"})
	if handle := verbs[c.Verb]; handle != nil {
		handle(c)
	}
	switch c.Verb {
	case "", "push":
	case "pull":
		add(c, "cached")
	default:
		add(c, "other")
	}
	if c.Verb != "push" || !c.Has("--url") {
		return
	}
	add(c, "url")
}

func push(c *pdk.Call) { add(c, "force") }

func add(c *pdk.Call, id string) { c.Add(pdk.Effect{ID: c.ID(id)}) }
