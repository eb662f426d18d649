package main

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// markReplay amends what the spec says may be repeated with nobody watching.
func markReplay(c *pdk.Call) {
	isForce := func(name string) bool { return strings.HasPrefix(name, "--force") }
	forces := func(f pdk.Flag) bool { return slices.ContainsFunc(f.Names, isForce) }
	if slices.ContainsFunc(c.Request.Args, isForce) || slices.ContainsFunc(c.Flags, forces) {
		c.Replay = pdk.Unsafe
	}
	if at := slices.IndexFunc(c.Effects, func(e pdk.Effect) bool { return isOwn(c, e) }); at >= 0 && mergesWithoutCommit(c) {
		c.Effects[at].Replay = pdk.Safe
	}
}

func mergesWithoutCommit(c *pdk.Call) bool {
	undoes := func(arg string) bool { return arg == "--commit" || arg == "--no-ff" || arg == "--no-squash" }
	return c.Verb == "merge" && c.Has("--ff-only", "--no-commit", "--squash") && !slices.ContainsFunc(c.Request.Args, undoes)
}
