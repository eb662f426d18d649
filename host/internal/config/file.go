// Package config reads checkers.toml in its layers, and keeps the record of trusted projects.
package config

import (
	"errors"
	"fmt"
	"strings"

	"cchost/host/internal/steps"

	"github.com/BurntSushi/toml"
)

// Format is the version of checkers.toml. A file that states none has the first.
const Format = 1

// FileName is the name of the file in each layer.
const FileName = "checkers.toml"

// A File is one checkers.toml.
type File struct {
	Format   int                `toml:"format"`
	Profile  string             `toml:"profile"`
	Modes    map[string]string  `toml:"modes"`
	Plan     Plan               `toml:"plan"`
	Paths    Paths              `toml:"paths"`
	Programs map[string]Program `toml:"programs"`
	Tools    map[string]Tool    `toml:"tools"`
	Allow    []Rule             `toml:"allow"`
	Ask      []Rule             `toml:"ask"`
	Deny     []Rule             `toml:"deny"`
	// Indexes maps a name to the address or folder of an index of checkers.
	Indexes  map[string]string `toml:"indexes"`
	Checkers map[string]Pin    `toml:"checkers"`
}

// A Pin is a checker that `cchost install` installs, and only with that digest.
type Pin struct {
	Version string `toml:"version"`
	Digest  string `toml:"digest"`
	// Source is an OCI reference, or a path from the file's folder. Without it the indexes are searched.
	Source string `toml:"source,omitempty"`
}

// Plan softens plan mode.
type Plan struct {
	// Ask lists the classes that it asks about instead of denying.
	Ask []string `toml:"ask"`
}

// Paths adds to the zones.
type Paths struct {
	Secret    []string `toml:"secret"`
	Protected []string `toml:"protected"`
	Project   []string `toml:"project"`
	System    []string `toml:"system"`
}

// Program is what the user declares of a command that starts with certain words.
type Program struct {
	ReadOnly bool `toml:"read_only"`
}

// A Rule has one of Effect, Command, Path and Tool, or else only a Target.
type Rule struct {
	Effect  string `toml:"effect,omitempty"`
	Command string `toml:"command,omitempty"`
	Path    string `toml:"path,omitempty"`
	Tool    string `toml:"tool,omitempty"`
	// Access limits a path rule to "read" or "write".
	Access string `toml:"access,omitempty"`
	// Target limits it to some branches, hosts, contexts, profiles or databases. See [ParseTarget].
	Target  string `toml:"target,omitempty"`
	Message string `toml:"message,omitempty"`
}

// Subject returns what the rule is about.
func (r Rule) Subject() string { return r.Effect + r.Command + r.Path + r.Tool }

// Text returns how people are shown the rule.
func (r Rule) Text() string {
	if r.Target == "" {
		return r.Subject()
	}
	return strings.TrimSpace(r.Subject() + " --target " + r.Target)
}

// The names that a file may use.
var (
	Profiles = []string{"dev", "ci", "prod"}
	Modes    = []string{"default", "acceptEdits", "plan", "bypassPermissions", "dontAsk", "auto"}
	dangers  = []string{"none", "low", "medium", "high"}
)

// Parse reads one file. Its errors start with name and a line number.
func Parse(name string, data []byte, checkID IDCheck) (*File, error) {
	file, err := decode(string(data), checkID)
	if wrong := mistake(""); errors.As(err, &wrong) {
		return nil, fmt.Errorf("%s:%d: %s", name, lineOf(string(data), wrong, checkID), wrong)
	}
	if syntax := (toml.ParseError{}); errors.As(err, &syntax) {
		return nil, fmt.Errorf("%s:%d: %s", name, syntax.Position.Line, syntax.Message)
	} else if err != nil {
		// These read: toml: line 3 (last key "x"): incompatible types...
		return nil, fmt.Errorf("%s:%s", name, strings.Replace(strings.TrimPrefix(err.Error(), "toml: line "), " (", ": (", 1))
	}
	return file, nil
}

func decode(source string, checkID IDCheck) (*File, error) {
	file := &File{Format: Format}
	meta, err := toml.Decode(source, file)
	if err != nil {
		return nil, err
	}
	if file.Format != Format {
		return nil, mistakef("this cchost reads format %d, not %d", Format, file.Format)
	}
	for _, key := range meta.Keys() {
		if err := checkKey(key); err != nil {
			return nil, err
		}
	}
	return file, errors.Join(file.validate(checkID), checkEmptyTargets(file, meta))
}

// A Tool is the metadata of an agent's tool.
type Tool = steps.Tool
