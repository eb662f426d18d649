package steps

import "cchost/pdk"

// Tool is the metadata of one of an agent's tools.
type Tool struct {
	// ReadOnly says that the tool changes nothing.
	ReadOnly bool `toml:"read_only" json:"read_only"`
	// Danger is none, low, medium or high. High goes to a person.
	Danger pdk.Danger `toml:"danger" json:"danger"`
	// Approval says that a person must always approve.
	Approval bool `toml:"approval" json:"approval,omitempty"`
	// Leave says that the tool is part of the agent's own workings: cchost has no opinion on it in any mode.
	Leave bool `toml:"leave" json:"leave,omitempty"`

	// Command, Path and URL name the input that holds shell text, a file or an address.
	Command string `toml:"command" json:"command,omitempty"`
	Path    string `toml:"path" json:"path,omitempty"`
	URL     string `toml:"url" json:"url,omitempty"`
	// NamesOnly says that a read-only tool shows no contents of Path.
	NamesOnly bool `toml:"names_only" json:"names_only,omitempty"`
	// Pattern names the input of a search beneath Path, which skips what
	// .gitignore names unless the input Include is given.
	Pattern string `toml:"pattern" json:"pattern,omitempty"`
	Include string `toml:"include" json:"include,omitempty"`
}

// NeedsApproval reports whether every call goes to a person.
func (t Tool) NeedsApproval() bool { return t.Approval || t.Danger == pdk.High }
