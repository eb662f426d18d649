package engine

import (
	"cchost/host/internal/blueprint"
	"cchost/host/internal/config"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/facts/zone"
	"cchost/host/internal/policy"
	"cchost/host/internal/rules"
)

// A Call is one use of a tool, with what the agent says of its surroundings.
type Call struct {
	Tool  string
	Input map[string]any
	// Metadata, if set, is the caller's word on the tool. The configuration can only add that it needs approval.
	Metadata *config.Tool
	Mode     policy.Mode
	Dir      string
	TmpDir   string
	// AddedDirs count as the project, and PlanDir holds the agent's plans.
	AddedDirs []string
	PlanDir   string
	// Rules are the user's rules in the agent's own settings, and Err says that those could not be read.
	Rules rules.List
	Err   error
	// Unconfined says that the call asks to leave the agent's sandbox.
	Unconfined bool
	// Files has what was looked up for this call so far.
	Files disk.Resolver
}

// A Request is a call, with who makes it and where.
type Request struct {
	Call
	Agent, Session string
	// Project is what [Engine.Project] returns for the call.
	Project     string
	ConfigHome  string
	User, Shell string
	CDPath      bool
	// Own lists further files that the agent must not change, such as the hook itself.
	Own []string
	// Moved lists the agents' folders that are not in their usual place.
	Moved []zone.Move

	// previewed, if set, takes the place of the trusted plugins.
	previewed *blueprint.Set
	// review is set by [Engine.Decide].
	review review
}
