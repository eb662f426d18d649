package main

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// sameVerbs lists the verbs that go by several names, other than `rm` for `container rm` and its like.
var sameVerbs = [][]string{
	{"ps", "container ls"},
	{"images", "image ls"},
	{"rmi", "image rm"},
	{"build", "image build", "buildx build"},
	{"bake", "buildx bake"},
	{"info", "system info"},
	{"events", "system events"},
}

// shortcuts lists, for each group, the verbs that need not name it.
var shortcuts = [][]string{
	{"container", "attach", "commit", "cp", "create", "diff", "exec", "export", "inspect", "kill", "logs", "pause", "port", "rename", "restart", "rm", "run", "start", "stats", "stop", "top", "unpause", "update", "wait"},
	{"image", "history", "import", "load", "pull", "push", "save", "tag"},
}

func namesOf(verb string) []string {
	for _, names := range sameVerbs {
		if slices.Contains(names, verb) {
			return names
		}
	}
	for _, group := range shortcuts {
		if short := strings.TrimPrefix(verb, group[0]+" "); slices.Contains(group[1:], short) {
			return []string{short, group[0] + " " + short}
		}
	}
	return nil
}

// maxObjects bounds the equivalents of one call.
const maxObjects = 100

// addEquivalents spells the call with each name of its verb, and for each of the objects that it treats alike.
func addEquivalents(c *pdk.Call) {
	names := namesOf(c.Verb)
	if names == nil {
		return
	}
	takesMany := slices.Contains([]string{"inspect", "kill", "pause", "restart", "rm", "rmi", "save", "start", "stats", "stop", "unpause", "update", "wait"}, names[0])
	for _, verb := range names {
		if !takesMany || len(c.Operands) == 0 {
			c.Amounts(verb, c.Operands...)
			continue
		}
		for _, object := range c.Operands[:min(len(c.Operands), maxObjects)] {
			c.Amounts(verb, object)
		}
		if len(c.Operands) > maxObjects {
			c.Amounts(verb, pdk.Name)
		}
	}
}
