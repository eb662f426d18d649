package main

import "cchost/pdk"

func init() { pdk.Register(pdk.Handlers{"tool": tool}) }

func main() {}

func tool(c *pdk.Call) { c.Add(pdk.Effect{ID: c.ID(c.Value("--id"))}) }
