package main

import (
	"cmp"
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/pdk"
	"cchost/pdk/widen"
)

// checkJujutsu adds the files that a jj command shows, and the settings that matter.
func checkJujutsu(c *pdk.Call) {
	switch c.Verb {
	case "version", "help":
		return
	case "config get", "config list":
		if len(c.Operands) > 0 && (!pdk.Known(c.Operands[0]) || pdk.SecretName(c.Operands[0])) {
			c.Add(pdk.Effect{Kind: pdk.Secret, ID: c.ID("secret"), Phrase: "can print a credential from jj's configuration"})
		}
	case "config set":
		if len(c.Operands) > 0 && !parseKey(c.Operands[0]).in(plainJujutsuKeys) {
			c.Add(change(c, "code", pdk.High, "sets "+c.Operands[0]+", and jj's settings can make later commands run other code"))
		}
	case "file show", "file annotate", "file search":
		readFilesets(c, c.Operands, c.Verb == "file search")
		c.Add(pdk.Effect{Kind: pdk.Read, Paths: c.OperandsOr("."), Tree: &pdk.Filter{SkipIgnored: true}, Match: searchedByJujutsu(c), AsData: true})
		showJujutsu(c, &pdk.Contents{View: pdk.Files, Pathspecs: c.Operands}, searchedByJujutsu(c))
	case "git remote list":
		showAddresses(c, nil)
		doubtOwnStore(c)
	case "git push":
		c.Equivalents = pushedByJujutsu(c)
	}
	if showsDiff(c) {
		var filesets []string
		if slices.Contains([]string{"diff", "interdiff", "log"}, c.Verb) {
			filesets = c.Operands
		}
		readFilesets(c, filesets, false)
		showJujutsu(c, diffOfJujutsu(c, filesets), nil)
	} else if searchesHistory(c) {
		showJujutsu(c, &pdk.Contents{View: pdk.Patches, Revisions: []string{anyRevision}, Untracked: true}, nil)
	}
	if templateShowsMore(c) {
		c.NotUnderstood("which files or settings the template shows")
	}
	obey(c, ".", true)
}

var plainJujutsuKeys = []string{
	"user.", "colors.", "revsets.", "revset-aliases.", "templates.", "template-aliases.", "ui.color", "ui.paginate",
	"ui.*.style", "git.fetch", "git.push", "git.private-commits", "snapshot.max-new-file-size",
}

func showsDiff(c *pdk.Call) bool {
	byDefault := slices.Contains([]string{"diff", "interdiff", "show"}, c.Verb)
	return c.Has("--patch", "--git", "--color-words", "--context") ||
		byDefault && !c.Has("--summary", "--stat", "--types", "--name-only", "--no-patch")
}

func templateShowsMore(c *pdk.Call) bool {
	template := c.Value("--template")
	return !pdk.Within(template, pdk.Digits) ||
		slices.ContainsFunc([]string{"git(", "color_words", "config"}, func(word string) bool {
			return strings.Contains(strings.Join(strings.Fields(template), ""), word)
		})
}

// readFilesets understands plain paths only, of a language that also has patterns and operators.
func readFilesets(c *pdk.Call, filesets []string, quiet bool) {
	for _, fileset := range filesets {
		if strings.ContainsAny(fileset, wildcards+`:"'()|&~{ `+"\t\n") || !pdk.Within(fileset, pdk.RefName) {
			c.NotUnderstood("which files " + fileset + " stands for")
		}
	}
	c.Add(pdk.Effect{Kind: pdk.Read, Paths: append([]string{"."}, filesets...), Quiet: quiet, AsData: true, Git: &pdk.Git{}})
}

// diffOfJujutsu starts from the working copy's change, whose parent is git's HEAD.
// Unlike git, jj tracks every new file that is not ignored.
func diffOfJujutsu(c *pdk.Call, filesets []string) *pdk.Contents {
	contents := &pdk.Contents{View: pdk.Changes, Revisions: []string{"HEAD"}, Pathspecs: filesets, Untracked: true}
	if c.Verb != "diff" && c.Verb != "show" {
		contents.Revisions = []string{anyRevision}
	}
	return contents
}

// showJujutsu reports stored files. Of jj's revisions only the working copy and its parent are understood.
func showJujutsu(c *pdk.Call, contents *pdk.Contents, match []string) {
	revisions := c.Values("-r", "--from", "--to", "--at-operation")
	if c.Verb == "show" {
		revisions = append(revisions, c.Operands...)
	}
	isAtOperation := func(f pdk.Flag) bool { return f.Is("--at-operation", "--ignore-working-copy") }
	showsChangesSinceHead := contents.View == pdk.Changes && slices.Index(contents.Revisions, "HEAD") == 0
	switch revisions = slices.DeleteFunc(revisions, func(revision string) bool { return revision == "@" }); {
	case slices.ContainsFunc(slices.Concat(c.Outer, c.Flags), isAtOperation):
		contents.Revisions = []string{anyRevision}
	case slices.Equal(revisions, []string{"@-"}) && !c.Has("--from", "--to") && showsChangesSinceHead:
		contents.View, contents.NoWalk, contents.Untracked = pdk.Patches, true, false
	case len(revisions) > 0:
		contents.Revisions = []string{anyRevision}
	}
	search(c, contents, match, true)
	doubtOwnStore(c)
}

// doubtOwnStore covers a workspace that git cannot use, whose objects and settings the host does not find.
func doubtOwnStore(c *pdk.Call) {
	c.Add(pdk.Effect{
		Kind: pdk.Inspect, Phrase: "shows a part of a repository that is not colocated with git's, and so is not checked for secrets",
		When: &pdk.Condition{Test: pdk.Inherited, Arg: ".git", Not: true},
	})
}

// searchedByJujutsu returns what a file must hold to match a search for plain text.
func searchedByJujutsu(c *pdk.Call) []string {
	pattern := strings.Trim(c.Value("--pattern"), "*")
	if pattern == "" || strings.ContainsAny(pattern, wildcards+":{.+(|^$") {
		return nil
	}
	return widen.Patterns([]string{pattern}, widen.Fixed, false)
}

// searchesHistory reports whether a revset picks commits by the lines that they change.
func searchesHistory(c *pdk.Call) bool {
	return slices.ContainsFunc(c.Request.Args, func(arg string) bool {
		return has.Part(arg, "diff_contains", "diff_lines")
	})
}

// pushedByJujutsu returns the pushes of git that do the same.
func pushedByJujutsu(c *pdk.Call) (pushes [][]string) {
	if c.Has("--dry-run") {
		return nil
	}
	remote, bookmarks := cmp.Or(c.Value("--remote"), pdk.Name), c.Values("--bookmark")
	if len(bookmarks) == 0 || !c.Only("--remote", "--bookmark", "--allow-new") {
		bookmarks = append(bookmarks, pdk.Name)
	}
	for _, bookmark := range bookmarks {
		if strings.ContainsAny(bookmark, wildcards+":|~&(\"") {
			bookmark = pdk.Name
		}
		pushes = append(pushes, []string{"git", "push", remote, bookmark})
	}
	return pushes
}
