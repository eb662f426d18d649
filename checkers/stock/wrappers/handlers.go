// Package wrappers judges the programs that run other commands. It finds the
// nested command and hands it back to the host, which judges it in turn.
package wrappers

import "cchost/pdk"

// Handlers has the code of each program whose spec cannot say it all.
var Handlers = pdk.Handlers{
	// specs/privilege.toml
	"doas": sudo,
	"su":   su,
	"sudo": sudo,

	// specs/shells.toml
	"bash": shellOf("bash"),
	"ksh":  shellOf("bash"),
	"sh":   shellOf("sh"),
	"zsh":  shellOf("zsh"),

	// specs/wrappers.toml
	"env":      env,
	"flock":    flock,
	"parallel": parallel,
	"script":   recordTerminal,
	"watch":    watch,
	"xargs":    xargs,
}
