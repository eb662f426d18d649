// Package system judges the programs that show or change this machine: its processes, services and variables.
package system

import "cchost/pdk"

// Handlers has the code of each program whose spec cannot say it all.
var Handlers = pdk.Handlers{
	// specs/credentials.toml
	"envsubst": envsubst,

	// specs/facts.toml
	"printenv": printenv,
	"sysctl":   sysctl,
	"which":    which,

	// specs/processes.toml
	"kill":    kill,
	"killall": killByName,
	"pkill":   killByName,
	"ps":      ps,
	"tmux":    tmux,
}
