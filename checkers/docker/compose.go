package main

import (
	"path"
	"slices"
	"strings"

	"cchost/pdk"
)

// checkCompose reports the files that Compose loads: its errors quote them.
func checkCompose(c *pdk.Call) {
	for _, file := range c.Values("--file") {
		readSource(c, file)
		if file == "-" {
			// Such text can fill any variable into an error message.
			c.Add(pdk.Effect{Kind: pdk.Inspect, ID: c.ID("stdin"), Phrase: "fills the environment into a configuration from standard input"})
		}
	}
	if c.Does(pdk.Query) || c.Verb == "compose config" {
		checkIncludes(c)
	}
	// Of the folder's .env, as of the one in the project, only `config` shows anything.
	for _, dir := range c.Values("--project-directory") {
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{pdk.Join(dir, "compose.yaml")}})
	}
	showsValues := c.Verb == "compose config" && !listsNames(c)
	for _, file := range c.Values("--env-file") {
		if showsValues || !isProjectEnvFile(file) {
			c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{file}})
		}
	}
	if c.Verb == "compose config" && !showsValues {
		c.Effects = slices.DeleteFunc(c.Effects, func(e pdk.Effect) bool { return e.Kind == pdk.Inspect && e.ID == c.ID() })
		c.Add(pdk.Effect{Kind: pdk.Query, ID: c.ID("names")})
	}
}

// checkIncludes minds that even `ps` fetches what a file includes or extends, from any server that it names.
func checkIncludes(c *pdk.Call) {
	files := c.Values("--file")
	if len(files) == 0 {
		for _, name := range []string{"compose", "compose.override", "docker-compose", "docker-compose.override"} {
			for _, dir := range append(c.Values("--project-directory"), ".") {
				files = append(files, pdk.Join(dir, name+".yaml"), pdk.Join(dir, name+".yml"))
			}
		}
	}
	if !c.Has("--file") {
		for _, file := range append(c.Values("--env-file"), pdk.Join(c.Value("--project-directory"), ".env")) {
			when := &pdk.Condition{Test: pdk.Mentioned, Arg: file + " COMPOSE_FILE"}
			c.Add(pdk.Effect{Kind: pdk.Task, Danger: pdk.Low, Phrase: "may fetch what " + file + " names as COMPOSE_FILE", When: when})
		}
	}
	for _, file := range files {
		for _, key := range []string{"include", "extends"} {
			when := &pdk.Condition{Test: pdk.Mentioned, Arg: file + " " + key}
			c.Add(pdk.Effect{Kind: pdk.Task, Danger: pdk.Low, Phrase: "may fetch what " + file + " names under " + key, When: when})
		}
	}
}

// listsNames reports whether `config` prints names, or nothing, in place of the
// whole configuration. A value such as --quiet=false is not understood.
func listsNames(c *pdk.Call) bool {
	return c.Understood() && !c.Has("--variables", "--environment") &&
		c.Has("--quiet", "--services", "--volumes", "--networks", "--profiles", "--images", "--models")
}

// isProjectEnvFile reports whether a file is the kind that Compose loads unasked:
// variables, in or beneath the current folder.
func isProjectEnvFile(file string) bool {
	name := path.Base(file)
	isBeneath := pdk.Known(file) && !path.IsAbs(file) && !strings.Contains(file, "..")
	return isBeneath &&
		(strings.HasPrefix(name, ".env.") || strings.HasSuffix(name, ".env"))
}
