package main

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// shapes holds the JSON fields that GitHub, not an author, gives their form.
var shapes = map[string]string{
	"number":          pdk.Number,
	"databaseId":      pdk.Number,
	"jobs.databaseId": pdk.Number,
	"attempt":         pdk.Number,
	"headSha":         pdk.Token,
	"headRefOid":      pdk.Token,
	"baseRefOid":      pdk.Token,
	"mergeCommit.oid": pdk.Token,
	"commits.oid":     pdk.Token,
	"state":           pdk.Token,
	"status":          pdk.Token,
	"owner.login":     pdk.Token,
	"nameWithOwner":   pdk.Token + "/" + pdk.Token,
}

// ownerSlashName lists the long ways of asking for nameWithOwner.
var ownerSlashName = []string{`"\(.owner.login)/\(.name)"`, `.owner.login + "/" + .name`, `.owner.login+"/"+.name`}

// printed returns what a --json query prints, where its --jq picks one field.
func printed(c *pdk.Call) *pdk.Output {
	if !c.Has("--jq") || c.Has("--template", "--web", "--log", "--log-failed", "--help") {
		return nil
	}
	program := c.Value("--jq")
	if c.Verb == "repo view" && slices.Contains(ownerSlashName, program) {
		program = ".nameWithOwner"
	}
	name, many, ok := pickedField(program)
	var shape string
	switch {
	case !ok:
	case c.Verb == "api":
		asksForUser := len(c.Operands) == 1 && is.OneOf(c.Operands[0], "user /user")
		if asksForUser && name == "login" && c.Only("--jq") {
			shape = pdk.Token
		}
	case !c.Has("--json"):
	case isOwnBranch(c, name):
		shape = pdk.Name
	case c.Verb == "repo view" && name == "name" && len(c.Operands) == 0 && isOwnRepository(c):
		shape = pdk.Token
	case slices.Contains([]string{"pr view", "pr list", "issue view", "issue list", "run view", "run list", "repo view", "repo list"}, c.Verb):
		shape = shapes[name]
	}
	if shape == "" {
		return nil
	}
	return &pdk.Output{Kind: pdk.Line, Text: shape, Many: many}
}

// isOwnBranch reports whether the field names a branch that the user or the
// project's maintainers chose. A stranger's can be called --output=x.
func isOwnBranch(c *pdk.Call, name string) bool {
	if !isOwnRepository(c) {
		return false
	}
	switch c.Verb + " " + name {
	case "pr view headRefName", "repo view defaultBranchRef.name":
		return len(c.Operands) == 0
	case "pr view baseRefName":
		return !strings.Contains(strings.Join(c.Operands, ""), ":")
	}
	return false
}

func isOwnRepository(c *pdk.Call) bool {
	_, other := c.Getenv("GH_REPO")
	return !other && !c.Has("--repo")
}

// pickedField reads a jq program that is only a path, such as .[0].jobs[].id,
// and returns the names in it: "jobs.id".
func pickedField(program string) (name string, many, ok bool) {
	var names []string
	program = strings.TrimSuffix(strings.TrimSpace(program), " // empty")
	for step := range strings.SplitSeq(program, "|") {
		rest := strings.TrimSpace(step)
		if !strings.HasPrefix(rest, ".") || strings.Contains(rest, "..") {
			return "", false, false
		}
		for rest != "" {
			rest = strings.TrimPrefix(rest, ".")
			if word := leadingWord(rest); word != "" {
				names, rest = append(names, word), rest[len(word):]
				continue
			}
			index, after, closed := strings.Cut(rest, "]")
			if !closed || strings.TrimRight(index, "-0123456789") != "[" {
				return "", false, false
			}
			many, rest = many || index == "[", after
		}
	}
	return strings.Join(names, "."), many, true
}
