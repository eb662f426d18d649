package main

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// A configKey is a configuration key in lower case, with any subsection
// replaced by a star: "remote.*.url".
type configKey string

func parseKey(name string) configKey {
	name = strings.ToLower(name)
	first, last := strings.IndexByte(name, '.'), strings.LastIndexByte(name, '.')
	if first < last {
		name = name[:first] + ".*" + name[last:]
	}
	return configKey(name)
}

// in reports whether the key is listed. An entry such as "color." is a whole section.
func (k configKey) in(list []string) bool {
	return slices.ContainsFunc(list, func(entry string) bool {
		return entry == string(k) || strings.HasSuffix(entry, ".") && strings.HasPrefix(string(k), entry)
	})
}

var (
	// harmlessKeys can run nothing and reach no other file, whatever their value.
	harmlessKeys = []string{
		"color.", "advice.", "column.", "i18n.", "versionsort.",
		"core.quotepath", "core.abbrev", "core.autocrlf", "core.safecrlf", "core.filemode", "core.whitespace", "core.longpaths",
		"diff.renames", "diff.renamelimit", "diff.algorithm", "diff.context", "diff.noprefix", "diff.mnemonicprefix", "diff.colormoved",
		"log.date", "log.decorate", "log.mailmap", "log.showsignature", "log.abbrevcommit",
		"status.short", "status.branch", "status.relativepaths", "status.showuntrackedfiles", "grep.linenumber",
		"branch.sort", "tag.sort", "user.name", "user.email", "init.defaultbranch", "commit.gpgsign", "tag.gpgsign",
		"merge.conflictstyle", "pull.rebase", "pull.ff", "rebase.autosquash", "rebase.autostash",
	}
	// commandKeys hold a command for the shell.
	commandKeys = []string{
		"pager.", "core.pager", "core.editor", "sequence.editor", "core.fsmonitor", "core.sshcommand", "core.askpass",
		"core.gitproxy", "core.alternaterefscommand", "diff.external", "diff.*.command", "diff.*.textconv",
		"filter.*.clean", "filter.*.smudge", "filter.*.process", "merge.*.driver", "interactive.difffilter",
		"difftool.*.cmd", "mergetool.*.cmd", "man.*.cmd", "browser.*.cmd", "guitool.*.cmd", "trailer.*.cmd", "trailer.*.command",
		"hook.*.command", "tar.*.command", "gpg.program", "gpg.*.program", "gpg.*.defaultkeycommand", "imap.tunnel",
		"remote.*.uploadpack", "remote.*.receivepack", "uploadpack.packobjectshook", "gc.recentobjectshook",
	}
	// bangKeys hold a command for the shell if their value starts with "!".
	bangKeys = []string{"alias.", "credential.helper", "credential.*.helper", "submodule.*.update"}
	// redirectingKeys lead git to other code, files or hosts.
	redirectingKeys = []string{
		"include.", "includeif.", "url.", "protocol.", "safe.", "trace2.", "sendemail.", "instaweb.", "lfs.*.path",
		"core.hookspath", "core.worktree", "init.templatedir", "remote.*.vcs", "remote.*.proxy", "remote.*.mirror",
		"difftool.*.path", "mergetool.*.path", "man.*.path", "browser.*.path",
		"http.proxy", "http.*.proxy", "http.sslverify", "http.*.sslverify",
	}
)

// switchesOff reports whether a command setting switches the program off.
func switchesOff(key configKey, value string) bool {
	switch {
	case key == "core.fsmonitor":
		return value == "" || value == "false"
	case key.in([]string{"core.pager", "pager.", "core.editor", "sequence.editor"}):
		return slices.Contains([]string{"", "cat", "true", "false", ":"}, value)
	}
	return false
}

// applySettings judges each `git -c key=value`.
func applySettings(c *pdk.Call) {
	for _, setting := range globalValues(c, "-c") {
		applySetting(c, setting)
		c.Prints = nil // even a colour changes it
	}
}

func applySetting(c *pdk.Call, setting string) {
	name, value, _ := strings.Cut(setting, "=")
	key := parseKey(name)
	if pdk.Known(name) && (key.in(harmlessKeys) || switchesOff(key, value)) {
		return
	}
	c.Add(pdk.Effect{
		Kind: pdk.Exec, ID: "git.setting", Data: []string{setting},
		Phrase: "sets " + name + ", and git's settings can run code",
	})
	script, bang := strings.CutPrefix(value, "!")
	switch {
	case value == "":
	case key.in(commandKeys), key.in(bangKeys) && bang:
		runScript(c, script)
	case key.in([]string{"alias."}):
		runScript(c, "git "+value)
	}
}

var commandVariables = []string{
	"GIT_PAGER", "PAGER", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "EDITOR", "VISUAL", "GIT_EXTERNAL_DIFF", "GIT_SSH_COMMAND",
}

// applyVariables looks into the variables that hold commands. The spec already
// leaves them unknown; this finds the dangers in them.
func applyVariables(c *pdk.Call) {
	for _, v := range c.Request.Env {
		if slices.Contains(commandVariables, v.Name) && !switchesOff("core.pager", v.Value) {
			runScript(c, v.Value)
		}
	}
}
