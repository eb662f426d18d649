package analysis

import (
	"path"
	"strings"

	"cchost/checkers/internal/acts"
	"cchost/checkers/internal/is"
	"cchost/pdk"
)

func (in *interpreter) spawn(function string, c call) {
	usesShell, _ := in.option(c.from(1).without(isArray), "shell").without(atom.isData).truth()
	for _, command := range c.at(0).without(atom.isNothing).strings() {
		switch strings.TrimSuffix(function, "Sync") {
		case "exec", "execaCommand":
			in.Shell(command, in.folder(c))
		case "spawn", "execFile", "execa", "sync", "cross-spawn":
			in.runEach([]string{command}, c.at(1), in.folder(c), usesShell)
		}
	}
}

// folder returns the cwd among a call's options.
func (in *interpreter) folder(c call) string {
	dir, _ := in.option(c.from(0), "cwd").without(atom.isNothing).without(atom.isData).only(textKind)
	return dir
}

// maxCommands bounds the commands of one call.
const maxCommands = 16

// runEach records a command for each way to choose the arguments.
func (in *interpreter) runEach(start []string, lists value, dir string, usesShell bool) {
	if !lists.may(isArray) {
		lists = in.tuple(site{role: "no arguments"})
	}
	for _, list := range lists {
		if !isArray(list) {
			continue
		}
		commands := [][]string{start}
		for _, f := range list.object.fields {
			var longer [][]string
			for _, command := range commands {
				for _, word := range f.value.strings() {
					longer = append(longer, append(command[:len(command):len(command)], word))
				}
			}
			in.spend(len(longer))
			commands = longer[:min(len(longer), maxCommands)]
		}
		for _, command := range commands {
			if len(list.object.items.value) > 0 {
				command = append(command, pdk.Any)
			}
			if usesShell {
				in.Shell(strings.Join(command, " "), dir)
			} else {
				in.Run(command, dir)
			}
		}
	}
}

// asOneWord is for a value in a tagged template, which Bun and zx quote for the shell.
func asOneWord(v value) (words value) {
	for _, word := range v.strings() {
		if !is.MadeOf(path.Clean(word), "._-/=:@"+acts.Home+acts.Here) {
			word = pdk.Any
		}
		words = union(words, text(word))
	}
	return words
}

func (in *interpreter) tagged(tag, template value) {
	isShell := func(a atom) bool {
		return a.kind == nativeKind && is.OneOf(a.text, "Bun.$ bun.$ zx.$ execa.$ execa.execa $")
	}
	for _, line := range template.strings() {
		if tag.may(isShell) {
			in.Shell(line, "")
		} else {
			in.Query(line)
		}
	}
}
