package main

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// plainFields, and all beneath them, hold no variables, arguments or labels.
var plainFields = []string{
	".Architecture", ".Created", ".CreatedAt", ".Driver", ".ID", ".Id", ".Image", ".LogPath", ".Mountpoint", ".Mounts",
	".Name", ".NetworkSettings", ".Os", ".Platform", ".RepoDigests", ".RepoTags", ".RestartCount", ".Size", ".State",
	".Config.ExposedPorts", ".Config.Hostname", ".Config.Image", ".Config.User", ".Config.Volumes", ".Config.WorkingDir",
	".HostConfig.Binds", ".HostConfig.Memory", ".HostConfig.NanoCpus", ".HostConfig.NetworkMode",
	".HostConfig.PortBindings", ".HostConfig.Privileged", ".HostConfig.RestartPolicy",
}

// plainWords are the keywords and functions that see only their arguments.
var plainWords = []string{
	"if", "else", "range", "with", "end", ":=", "|",
	"and", "eq", "index", "join", "json", "len", "lower", "ne", "not", "or", "print", "printf", "println", "upper",
}

// checkInspect makes a query of an `inspect` whose format picks plain fields.
func checkInspect(c *pdk.Call) {
	if c.Understood() && picksPlainFields(c.Value("--format")) {
		c.Drop(pdk.Inspect)
		c.Add(pdk.Effect{Kind: pdk.Query, ID: c.ID("fields")})
	}
}

// picksPlainFields reports whether a Go template can show only plainFields.
func picksPlainFields(template string) bool {
	// Without an action it may be "json", or empty, and both show everything.
	if !pdk.Known(template) || !strings.Contains(template, "{{") {
		return false
	}
	// narrowed says, for each open block, whether the dot is a plain field by now.
	narrowed := []bool{false}
	for {
		_, rest, found := strings.Cut(template, "{{")
		if !found {
			return true
		}
		var action string
		if action, template, found = strings.Cut(rest, "}}"); !found {
			return false
		}
		words, top := actionWords(action), len(narrowed)-1
		if len(words) == 0 || top == 0 && is.OneOf(words[0], "else end") {
			return false
		}
		switch words[0] {
		case "else":
			narrowed[top] = narrowed[top-1]
		case "end":
			narrowed = narrowed[:top]
		case "if":
			narrowed = append(narrowed, narrowed[top])
		case "range", "with":
			narrowed = append(narrowed, true)
		}
		isNarrowed := words[0] != "end" && narrowed[top]
		if slices.ContainsFunc(words, func(word string) bool { return !isPlainWord(word, isNarrowed) }) {
			return false
		}
	}
}

// actionWords splits the text between braces, leaving out marks that trim blanks.
func actionWords(action string) []string {
	action = strings.TrimSuffix(strings.TrimPrefix(action, "- "), " -")
	// A field of what stands in brackets is as plain as a field of a variable.
	action = strings.ReplaceAll(action, ").", ") $result.")
	return strings.FieldsFunc(action, func(r rune) bool { return strings.ContainsRune(" (),", r) })
}

func isPlainWord(word string, narrowed bool) bool {
	if text, quoted := strings.CutPrefix(word, `"`); quoted {
		text, closed := strings.CutSuffix(text, `"`)
		return closed && consistsOf(strings.ReplaceAll(text, `\n`, ""), "./:%_-")
	}
	switch word[0] {
	case '$': // a bare one is the whole object
		name, _, _ := strings.Cut(word[1:], ".")
		return name != "" && consistsOf(word[1:], "._")
	case '.':
		isWithin := func(field string) bool { return strings.HasPrefix(word+".", field+".") }
		return consistsOf(word, "._") && (narrowed || slices.ContainsFunc(plainFields, isWithin))
	}
	return slices.Contains(plainWords, word) || strings.Trim(word, "0123456789") == ""
}

// consistsOf reports whether s holds only letters, digits and the given marks.
func consistsOf(s, marks string) bool { return pdk.Known(s) && is.MadeOf(s, marks) }
