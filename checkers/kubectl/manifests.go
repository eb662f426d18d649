package main

import (
	"strings"

	"cchost/checkers/internal/has"
	"cchost/pdk"
)

// checkManifests reports the files and addresses that kubectl loads.
func checkManifests(c *pdk.Call) {
	beneath := &pdk.Filter{Include: []string{"*.json", "*.yaml", "*.yml"}, Depth: 1}
	if c.Has("--recursive") {
		beneath.Depth = 0
	}
	for _, name := range commaSeparated(c, "--filename") {
		switch {
		case name == "-":
			c.Add(pdk.Effect{Kind: pdk.Read})
		case has.Prefix(name, "http://", "https://"):
			c.Add(pdk.Effect{Kind: pdk.Fetch, Data: []string{name}})
		default:
			if strings.ContainsAny(name, "*?[") {
				c.NotUnderstood("which files " + name + " matches")
			}
			read(c, name, nil)
			read(c, name, beneath)
		}
	}
	for _, source := range commaSeparated(c, "--from-file") {
		if _, file, keyed := strings.Cut(source, "="); keyed {
			source = file
		}
		read(c, source, &pdk.Filter{Depth: 1})
	}
	for _, file := range commaSeparated(c, "--from-env-file") {
		read(c, file, nil)
	}
	for _, dir := range c.Values("--kustomize") {
		read(c, dir, nil)
		c.Add(pdk.Effect{Kind: pdk.Inspect, ID: c.ID("kustomize"), Phrase: "builds a kustomization, which can load other folders, addresses and secrets"})
	}
}

// commaSeparated returns the items of a flag that takes a line of CSV.
func commaSeparated(c *pdk.Call, flag string) []string {
	var items []string
	for _, list := range c.Values(flag) {
		if strings.ContainsAny(list, "\"\r\n") {
			c.NotUnderstood("the quoting in " + flag)
		}
		items = append(items, strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '"' })...)
	}
	return items
}

func read(c *pdk.Call, path string, beneath *pdk.Filter) {
	c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{path}, Tree: beneath})
}
